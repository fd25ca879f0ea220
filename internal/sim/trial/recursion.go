package trial

import (
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// Recursion returns the cycle of a function that calls itself.
func (m *Simulator) Recursion(f *machine.Frame, start *state.State) *Cycle {
	c := &Cycle{Form: site.Recursion, Frame: f, Start: start}
	for i, param := range f.Func.Params {
		c.Carried = append(c.Carried, ir.Reg(i))
		c.Names += " " + param.Name
	}
	returned := map[*state.State]machine.Outcome{}
	c.Pass = func(t *Trial) (again []*state.State, exits []machine.Flow) {
		f.Returns, t.recursing = nil, nil
		m.Region(f, 0, machine.FlowsTo(0, t.States))
		for _, o := range f.Returns {
			s := &state.State{Path: o.Path}
			returned[s], exits = o, append(exits, machine.Flow{State: s})
		}
		return m.Settle(t.recursing, c.Carried, f.Depth), exits
	}
	c.Follow = func(exits []machine.Flow) (outcomes []machine.Outcome) {
		for _, exit := range exits {
			outcomes = append(outcomes, returned[exit.State])
		}
		return outcomes
	}
	return c
}

// Recurses takes the call by which the function under study calls itself, or is called by its callee, for the start of the next pass.
func (t *Trial) Recurses(f *machine.Frame, w state.Path, args []*value.Value) bool {
	if t.Form != site.Recursion || f != t.Frame && !f.Func.MutuallyRecursive(t.Frame.Func) {
		return false
	}
	fn := t.Frame.Func
	if t.m.finder.TargetOf(f.Func, f.Instr) != fn {
		return false
	}
	switch failed := w.Trace.Failed; {
	case f == t.Frame:
	case failed == nil && t.m.finder.CallsItself(fn):
		return false // a later step has gone back to the start, which is no pass of this cycle
	case failed != nil && failed.Top == t.TopID():
		return true // the failure is met and answered further down, so the retry is another function's
	}
	next := &state.State{Path: w, Regs: make([]*value.Value, fn.Regs)}
	copy(next.Regs, t.Start.Regs[:len(fn.Params)+len(fn.Free)])
	copy(next.Regs, args[len(args)-len(fn.Params):])
	t.recursing = append(t.recursing, next)
	return true
}
