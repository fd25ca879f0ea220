package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// This file makes a trial the mode of its interpreter.

// OnEnter implements [machine.Mode].
func (t *Trial) OnEnter(f *machine.Frame, s *state.State) bool {
	TaintLists(f, s)
	t.noteAside(f, s)
	return false
}

// TaintLists marks the maps and slices that a function is passed, and that are not known.
func TaintLists(f *machine.Frame, s *state.State) {
	for i, param := range f.Func.Params {
		kind, arg := f.Func.Type(param.Type).Kind, s.Regs[i]
		if (kind == ir.Map || kind == ir.List) && arg.Kind == value.Unknown && !arg.DependsOn(value.FromShared) {
			s.Regs[i] = arg.Tainted(value.FromList)
		}
	}
}

// OnEval implements [machine.Mode].
func (t *Trial) OnEval(f *machine.Frame, w *state.Path, args []*value.Value, result *value.Value) {
	switch f.Instr.Op {
	case ir.Binary:
		t.recordTest(f, w, state.Event{Operands: args}, result)
	case ir.Assert:
		if f.Instr.Flag {
			t.recordTest(f, w, state.Event{Operands: args}, result.Parts(2)[1])
		}
	case ir.IndexAddr:
		t.observeIndex(f, w, args[1])
	case ir.Slice:
		t.observeIndex(f, w, args[2])
	case ir.MapUpdate:
		t.observeUpdate(f, w, args[1], args[2])
	}
}

// OnCount implements [machine.Mode].
func (t *Trial) OnCount(op token.Token, a, b *value.Value) {
	if t.CounterOps != nil {
		t.CounterOps[value.ID(op).With(a.Fingerprint()).With(b.Fingerprint())] = true
	}
}

// OnBranch implements [machine.Mode].
func (t *Trial) OnBranch(f *machine.Frame, s *state.State, canBeTrue, canBeFalse bool) {
	t.observeCounter(f, s)
	if canBeTrue && canBeFalse && s.Trace.Failed != nil {
		t.observeOption(f, s)
	}
	if canBeTrue != canBeFalse && s.Trace.Failed != nil && t.IsOpen() {
		t.Decided += value.ID(f.Block).Named(f.Func.Name).With(value.TruthOf(canBeFalse).ID)
	}
}

// OnEdge implements [machine.Mode].
func (t *Trial) OnEdge(f *machine.Frame, s *state.State, edge ir.Edge) {
	if s.Trace.Failed != nil && f.Depth <= t.Frame.Depth+1 {
		s.Note().Route = s.Trace.Route.With(value.ID(edge.To))
	}
}

// OnDeath implements [machine.Mode].
func (t *Trial) OnDeath(w state.Path) { t.Died = append(t.Died, w) }

// Epoch implements [machine.Mode].
func (t *Trial) Epoch() int { return t.Pass }

// NextTaint implements [machine.Mode].
func (t *Trial) NextTaint(f *machine.Frame) value.Taint {
	if t.InBody(f) {
		return value.FromItem
	}
	return 0
}

// GrowthTaint makes a counter of a list that the site, or a retry within it, makes longer in each pass.
func (t *Trial) GrowthTaint(f *machine.Frame) value.Taint {
	switch {
	case t.InBody(f):
		return value.FromCounter
	case len(f.Func.Retries) > 0:
		return value.FromInner
	}
	return 0
}

// RandomPicksItem is false for attempts that are counted as such: they may go to a replica at random, and still be one operation.
func (t *Trial) RandomPicksItem() bool { return !t.Counted }

// OnFork notes a condition that paths have taken both ways.
func (t *Trial) OnFork(condition value.ID) {
	if t.Forked == nil {
		t.Forked = map[value.ID]*ir.Instr{}
	}
	if t.Forked[condition] == nil {
		t.Forked[condition], t.Forks = t.m.Top.Instr, append(t.Forks, condition)
	}
}

// observeUpdate notes that the site adds what has failed to a set, so as to choose something else next.
func (t *Trial) observeUpdate(f *machine.Frame, w *state.Path, key, val *value.Value) {
	if t.HasFailed(w.Trace) && t.IsOwn(f) && key.Kind != value.Number && !key.DependsOn(OfFailure) &&
		(val.Kind == value.Truth || val.Kind == value.Record && len(val.Type.Vars) == 0) {
		w.Note().TookItem = true
	}
}

// observeIndex notes that the site's loop takes the element of a list that its counter picks.
func (t *Trial) observeIndex(f *machine.Frame, w *state.Path, index *value.Value) {
	if w.Trace.Failed != nil && t.InBody(f) && index.DependsOn(value.FromCounter) {
		w.Note().TookItem = true
	}
}

// observeOption notes a branch on a flag or a name that the function's caller chooses, or that its receiver holds.
func (t *Trial) observeOption(f *machine.Frame, s *state.State) {
	reg := f.Instr.Args[0]
	condition := t.m.Operand(f, s, reg)
	const chosenElsewhere = value.FromParam | value.FromShared
	if !condition.DependsOn(chosenElsewhere) || condition.DependsOn(^(chosenElsewhere | value.FromCheck)) {
		return
	}
	isName := func(r ir.Reg) bool { return r < 0 && f.Func.Consts[^r].Kind == ir.Text }
	comparesNumbers := slices.ContainsFunc(f.Func.Blocks[f.Block].Instrs, func(in ir.Instr) bool {
		return in.Dst == reg && in.Op == ir.Binary && !slices.ContainsFunc(in.Args, isName)
	})
	if !comparesNumbers {
		t.Options = append(t.Options, condition.ID)
	}
}
