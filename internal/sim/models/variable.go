package models

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A fieldScan is the mode that collects the addresses of one field while its constructor runs.
type fieldScan struct {
	scenario.Passive
	pkg, name string
	addrs     []*value.Value
}

// OnEval implements [machine.Mode].
func (s *fieldScan) OnEval(f *machine.Frame, _ *state.Path, _ []*value.Value, addr *value.Value) {
	if f.Instr.Op == ir.FieldAddr && s.name != "" && addr.Pkg == s.pkg && addr.Str == s.name {
		s.addrs = append(s.addrs, addr)
	}
}

// isGlobal reports whether a value is the address of a package variable.
func isGlobal(addr *value.Value) bool {
	return addr.Kind == value.Ref && addr.Pkg != "" && addr.Path == nil
}

// loadVariable is Load, with what is known of package variables and of fields that only a constructor sets.
func (m *Interpreter) loadVariable(f *machine.Frame, w *state.Path, addr *value.Value, t *ir.Type) *value.Value {
	global := isGlobal(addr)
	if global && t.Error && m.Root(w, addr).Value.Kind != value.Null && w.Heap.Get(addr.Obj) == nil {
		return value.SentinelOf(addr.Pkg, addr.Str, t)
	}
	if global {
		m.initialize(addr)
	}
	v := m.Load(w, addr, t)
	if given := m.wired(f, w, ir.Slot{Pkg: addr.Pkg, Name: addr.Str}, v); given != v && (global || !m.written(w, addr) && !m.isMadeHere(w, addr)) {
		return given
	}
	switch {
	case global && v.DependsOn(value.FromGlobal):
		return v.Inheriting(value.Provenance{Origin: f.Func})
	case global:
		return m.describedVariable(w, addr, v)
	case isUnknownState(w, v):
		if made := m.constructed(addr.Pkg, addr.Str); made != nil && !m.written(w, addr) {
			return made
		}
	}
	return v
}

// isUnknownState reports whether a value was there before the run, in shared memory or in a struct that is passed.
func isUnknownState(w *state.Path, v *value.Value) bool {
	isNews := v.DependsOn(value.FromFailure|value.FromBody|value.FromResult) && !v.DependsOn(value.FromShared)
	return v.Kind == value.Unknown && v.Aspect == value.Plain && !isNews && w.Heap.Get(v.ID) == nil
}

// isMadeHere reports whether an address lies in a struct that this path has made, and not merely copied.
func (m *Interpreter) isMadeHere(w *state.Path, addr *value.Value) bool {
	o := m.Root(w, addr)
	changedByOption := o.Value.Kind == value.Unknown && o.Value.DependsOn(value.FromParam)
	return o.Local && (changedByOption || o.Value.Kind == value.Record && len(o.Value.Fields) > 0)
}

// loadField is loadVariable for a field of a struct that is held by value.
func (m *Interpreter) loadField(f *machine.Frame, w *state.Path, of *value.Value) (*value.Value, bool) {
	slot := f.Func.SlotOf(f.Instr)
	if slot.Name == "" || of.Aspect != value.Plain || of.Field(f.Instr.Name) != nil {
		return nil, false
	}
	v := of.Member(f.Instr.Name, f.Func.Type(f.Instr.Type))
	if given := m.wired(f, w, slot, v); given != v || !isUnknownState(w, v) {
		return given, true
	}
	return cmp.Or(m.constructed(slot.Pkg, slot.Name), v), true
}

// written reports whether this path has stored to the field at an address.
func (m *Interpreter) written(w *state.Path, addr *value.Value) bool {
	content := m.Root(w, addr).Value
	for _, name := range addr.Path {
		f := content.Field(name)
		if f == nil {
			return false
		}
		content = f.Value
	}
	return true
}

// describedVariable adds what the catalog says of a library's variable.
func (m *Interpreter) describedVariable(w *state.Path, addr, v *value.Value) *value.Value {
	switch k := m.Know(addr.Pkg, addr.Str, ""); {
	case k.Option != nil:
		return v.Inheriting(value.Provenance{Settings: m.options.Apply(w, k.Retrier, k.Option, nil)})
	case addr.Pkg == "os" && addr.Str == "Stdin":
		return v.Tainted(value.FromPerson)
	case k.Effect() == catalog.Fresh:
		return v.Tainted(value.FromRandom)
	}
	return v
}

// initialize runs the initializer of a package variable that nothing else changes.
func (m *Interpreter) initialize(global *value.Value) {
	symbol := global.Pkg + "." + global.Str
	if _, done := m.Initial[symbol]; done {
		return
	}
	m.Initial[symbol] = nil
	w, ok := m.runMaker(global.Pkg, global.Str, &fieldScan{})
	if !ok || w.Heap.Get(global.Obj) == nil {
		return
	}
	content := w.Heap.Get(global.Obj).Value
	if content.Kind == value.Record && content.Rest != nil {
		content = content.Clone()
		content.Rest = nil
	}
	if content.Empty() && token.IsExported(global.Str) {
		return // it is there for another package to set
	}
	m.Initial[symbol] = content
	if content = m.lasting(&w, content, true); content != nil {
		m.Keep(w)
		m.Statics[global.Obj] = &state.Object{Value: content.Tainted(value.FromGlobal)}
	}
}

// constructed returns the value that a field has wherever its struct is, if that is known.
func (m *Interpreter) constructed(pkg, name string) *value.Value {
	symbol := pkg + "." + name
	if v, done := m.Initial[symbol]; done {
		return v
	}
	m.Initial[symbol] = nil
	scan := &fieldScan{pkg: pkg, name: name}
	w, ok := m.runMaker(pkg, name, scan)
	if !ok {
		return nil
	}
	var v *value.Value
	for _, addr := range scan.addrs {
		if w.Heap.Get(addr.Obj) != nil {
			v = value.Join(v, m.Load(&w, addr, value.NoType), value.FromShared)
		}
	}
	if v != nil {
		if v = m.lasting(&w, v, false); v != nil && v.Kind != value.Text {
			m.Keep(w)
			m.Initial[symbol] = v
		}
	}
	return m.Initial[symbol]
}

func (m *Interpreter) runMaker(pkg, name string, scan *fieldScan) (state.Path, bool) {
	unit := m.Code.Unit(pkg)
	if unit == nil || unit.Maker(name) == nil {
		return state.Path{}, false
	}
	maker := NewInterpreter(m.Program)
	scan.Phase, maker.Fuel = scenario.Initializing, 4*fuelPerSetup
	maker.SetMode(scan)
	outcomes := maker.Start(unit.Maker(name), value.FromShared)
	if len(outcomes) == 0 || maker.Halted() {
		return state.Path{}, false
	}
	merged := &state.State{Path: outcomes[0].Path}
	for _, o := range outcomes[1:] {
		maker.MergeInto(merged, &state.State{Path: o.Path}, nil)
	}
	return merged.Path, true
}

// lasting returns as much of an initial value as stays true while the program
// runs, or nil. What a pointer leads to can change, unless it is a retry's settings.
func (m *Interpreter) lasting(w *state.Path, v *value.Value, tables bool) *value.Value {
	switch {
	case v.Kind == value.Number, v.Kind == value.Float, v.Kind == value.Text, v.Kind == value.Closure && v.Fields == nil:
		return v
	case m.options.Gather(w, v).Chosen() || m.hasOwnTransport(w, v):
		return v
	case tables && (v.Kind == value.Record || v.Kind == value.Ref && v.Type.Kind != ir.Pointer || v.Fresh != nil):
		return v
	case v.Boxed && v.Kind != value.ErrorValue:
		typed := value.UnknownOf(v.ID.With(1), v.Type, value.FromShared)
		typed.Boxed = true
		return typed
	}
	return nil
}

// Keep makes the objects of a maker's path visible to every path.
func (m *Interpreter) Keep(w state.Path) {
	w.Heap.Diff(nil, func(name value.ID, o, _ *state.Object) bool {
		inherits := o.Value.Kind == value.Record && o.Value.Rest != nil && o.Value.Rest.Settings != nil
		if o.Local || o.Value.Settings != nil || inherits {
			m.Statics[name] = &state.Object{Value: o.Value}
		}
		return true
	})
}

// messageOf returns the text of a sentinel, if its initializer shows it.
func (m *Interpreter) messageOf(pkg, name string) string {
	global := value.ID(0).Named(pkg).Named(name)
	m.initialize(&value.Value{Obj: global, Pkg: pkg, Str: name})
	if v := m.Initial[pkg+"."+name]; v != nil && v.Kind == value.ErrorValue {
		return v.Template()
	}
	return value.Hole
}

// isWatchingStores reports whether a store may mean more than a change of memory.
func (m *Interpreter) isWatchingStores() bool {
	return m.inTrial() || m.Scenario.Phase == scenario.Scanning
}

// store is an assignment, which may hand the cause or the failed response to other code.
func (m *Interpreter) store(w *state.Path, addr, val *value.Value) {
	val = m.mode.Storing(val)
	o := m.Assign(w, addr, val)
	m.mode.OnStore(w, addr, val)
	if addr.Path == nil && slices.Contains(w.Trace.Spent, addr.ID) {
		refill(w, func(spent value.ID) bool { return spent == addr.ID }) // the whole reader is replaced
	}
	if m.inTrial() && o.Local && o.Depth < m.Scenario.Frame.Depth && !m.hasLeftSite() {
		// What a helper's caller keeps, it can still tell.
		m.MarkReported(w, val)
	}
	if !o.Local && w.Trace.Failed != nil {
		m.Escape(w, val)
		w.Note().Admits = w.Trace.Admits || m.inAftermath() && val.Type.Error && val.IsNonNil()
		if val.Kind != value.Number && val.Type.Kind != ir.Int && !val.DependsOn(value.FromFailure|value.FromClock) {
			t := w.Note()
			t.Repaired, t.Reacted = true, t.Reacted || !m.inAttempts() || !m.Scenario.Usual[m.storePlace()]
		}
	} else if !o.Local && m.inAttempts() {
		m.Scenario.Usual[m.storePlace()] = true
	}
}

// storePlace names the instruction that is storing. It is the same in every pass.
func (m *Interpreter) storePlace() value.ID {
	f := m.Top
	return f.Path.With(f.Spot()).With(value.ID(f.Point().Index))
}

// hasLeftSite reports whether the run has gone on from a helper into its callers.
func (m *Interpreter) hasLeftSite() bool {
	f := m.Top
	for f != nil && f != m.Scenario.Frame {
		f = f.Parent
	}
	return f == nil
}
