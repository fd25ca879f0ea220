// Package sharedkey finds the writes that go out under an idempotency key which other operations have too.
package sharedkey

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// fuel is what the scan of one function may take.
const fuel = 60_000

// A scan runs a function once, and looks for writes that go out under a key that others have too.
type scan struct {
	scenario.Passive
	m      *models.Interpreter
	root   *ir.Func
	fixed  []value.KeyPart // the keys that have been set to a value that is always the same
	loops  []*itemLoop     // those around the current instruction
	shared []Key
}

// A Key is a site.SharedKey whose loop is still a number.
type Key struct {
	site.SharedKey
	In   *ir.Func
	Loop int
}

type itemLoop struct {
	fn       *ir.Func
	number   int
	serial   int // of the last draw before it
	retries  bool
	suspects map[value.ID]Key // by operation
}

// Find returns the keys that different operations of a function share.
func Find(p *calls.Program, fn *ir.Func) []Key {
	if name := calls.Declared(fn.Name); name == "main" || name == "init" || !p.UsesKeys(fn, 3) {
		return nil
	}
	m := models.NewInterpreter(p)
	a := &scan{m: m, root: fn}
	a.Phase, m.Fuel = scenario.Scanning, fuel
	m.SetMode(a)
	m.Start(fn, value.FromParam)
	return a.shared
}

// OnLoop runs one pass of a loop of the function, which stands for every pass.
func (a *scan) OnLoop(f *machine.Frame, loop int, states []*state.State) ([]machine.Flow, bool) {
	if !f.InRoot() {
		return nil, false
	}
	retries, cause := scenario.RetriesAt(f.Func, ir.Point{Loop: loop}), value.FromCounter
	if retries {
		cause = 0
	}
	a.loops = append(a.loops, &itemLoop{f.Func, loop, a.m.Serial, retries, map[value.ID]Key{}})
	again, exits := a.m.AnyPass(f, loop, states, cause)
	a.leave(again)
	return exits, true
}

// leave ends a loop. Its suspects are confirmed if it goes on to the next item after they have succeeded.
func (a *scan) leave(again []*state.State) {
	loop := a.loops[len(a.loops)-1]
	a.loops = a.loops[:len(a.loops)-1]
	for _, s := range again {
		for sent := s.Trace.Sent; sent != nil; sent = sent.Next {
			if key, ok := loop.suspects[sent.Op.ID]; ok {
				a.report(key)
			}
		}
	}
}

func (a *scan) report(key Key) {
	if key.Set.IsValid() && !slices.ContainsFunc(a.shared, func(known Key) bool { return known.Set == key.Set }) {
		a.shared = append(a.shared, key)
	}
}

// sharing returns the way in which a key is the same in every call of the function that chooses it, or "".
func (a *scan) sharing(key *value.Value) site.Sharing {
	if key == nil || key.Origin == nil || !calls.SameDeclaration(key.Origin, a.root) {
		return ""
	}
	if _, exact := key.Exact(); exact && key.Taint&^value.FromGlobal == 0 {
		return site.ConstantKey
	}
	madeAtStart := key.Fresh != nil && key.Fresh.AtStart
	if madeAtStart && key.DependsOn(value.FromGlobal) && key.Taint&^(value.FromGlobal|value.FromRandom|value.FromClock) == 0 {
		return site.ProcessKey
	}
	return ""
}

// Storing makes a counter of a number that a loop over items stores, since the one pass that is run stands for all.
func (a *scan) Storing(val *value.Value) *value.Value {
	if val.Kind == value.Number && len(a.loops) > 0 && !a.loops[len(a.loops)-1].retries {
		return val.Tainted(value.FromCounter)
	}
	return val
}

// NextTaint implements [machine.Mode].
func (a *scan) NextTaint(f *machine.Frame) value.Taint {
	if f.InRoot() {
		return value.FromItem
	}
	return 0
}

// OnStore notes a fixed key as it is set, since one that is set on only some paths is lost when they merge.
func (a *scan) OnStore(w *state.Path, addr, val *value.Value) {
	if addr.Kind != value.Ref || len(addr.Path) == 0 {
		return
	}
	m, name := a.m, addr.Path[len(addr.Path)-1]
	if !m.IsKeyName(name) {
		return
	}
	if key := m.PlainKey(w, val); a.sharing(key) != "" {
		a.fixed = append(a.fixed, value.KeyPart{Name: name, Value: key, SetAt: m.Here()})
	}
}

// Perform implements [scenario.Mode].
func (a *scan) Perform(c *calls.Call, op *state.Operation) []machine.Outcome {
	a.observeOperation(c, op)
	return a.m.Succeed(c, op, value.Nil)
}

func (a *scan) observeOperation(c *calls.Call, op *state.Operation) {
	t := c.Note()
	t.Sent = &state.OpList{Op: op, Next: t.Sent}
	if op.Write == nil || c.Body != nil {
		return
	}
	name := cmp.Or(op.Write.What, c.Text)
	for _, used := range op.Write.Keys {
		if used.Value == nil || used.Identity {
			continue
		}
		for _, key := range append([]value.KeyPart{used}, a.fixed...) {
			survives := key.Value == used.Value || mayBeMerged(used.Value)
			varies := op.Write.Payload&(value.FromParam|value.FromShared|value.FromResult|value.FromItem) != 0
			if sharing := a.sharing(key.Value); sharing != "" && key.Name == used.Name && survives && varies {
				set := cmp.Or(key.SetAt.Root, op.At.Root)
				a.report(Key{SharedKey: site.SharedKey{Sharing: sharing, Op: name, Slot: key.Name, Set: set, Sent: op.At.Root}})
			}
		}
		a.suspect(op, name, used)
	}
}

// suspect notes a write of a loop's item whose key owes nothing to that loop.
func (a *scan) suspect(op *state.Operation, name string, used value.KeyPart) {
	chosen := used.Value.Fresh != nil || used.Value.Kind == value.Text || used.Value.Taint == value.FromParam
	if !chosen || op.Write.Payload&value.FromItem == 0 || used.Value.DependsOn(value.FromItem|value.FromCounter|value.FromResult|value.FromUnseen) {
		return
	}
	for _, loop := range slices.Backward(a.loops) {
		if loop.retries {
			continue
		}
		if used.Value.Fresh == nil || used.Value.Fresh.AtStart || used.Value.Fresh.Serial <= loop.serial {
			set := cmp.Or(used.SetAt.Root, op.At.Root)
			key := Key{site.SharedKey{Sharing: site.HoistedKey, Op: name, Slot: used.Name, Set: set, Sent: op.At.Root}, loop.fn, loop.number}
			if used.Value.Fresh != nil {
				key.Made = used.Value.Fresh.At.Root
			}
			loop.suspects[op.ID] = key
		}
		return
	}
}

// mayBeMerged reports whether a string may be what is left of several, where paths have merged.
func mayBeMerged(v *value.Value) bool {
	return v.Kind == value.Unknown || v.Kind == value.Text && v.ID != value.TextOf(v.Str).ID
}
