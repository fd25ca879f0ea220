package trial

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

func (m *simulation) recursion(f *machine.Frame, start *state.State) *cycle {
	c := &cycle{form: site.Recursion, frame: f, start: start}
	for i, param := range f.Func.Params {
		c.carried = append(c.carried, ir.Reg(i))
		c.names += " " + param.Name
	}
	returned := map[*state.State]machine.Outcome{}
	c.pass = func(t *trial) (again []*state.State, exits []machine.Flow) {
		f.Returns, t.recursing = nil, nil
		m.Region(f, 0, machine.FlowsTo(0, t.states))
		for _, o := range f.Returns {
			s := &state.State{Path: o.Path}
			returned[s], exits = o, append(exits, machine.Flow{State: s})
		}
		return m.Settle(t.recursing, c.carried, f.Depth), exits
	}
	c.follow = func(exits []machine.Flow) (outcomes []machine.Outcome) {
		for _, exit := range exits {
			outcomes = append(outcomes, returned[exit.State])
		}
		return outcomes
	}
	return c
}

// Recurses takes the call by which the function under study calls itself, or is called by its callee, for the start of the next pass.
func (t *trial) Recurses(f *machine.Frame, w state.Path, args []*value.Value) bool {
	if t.Form != site.Recursion || f != t.Frame && !f.Func.MutuallyRecursive(t.Frame.Func) {
		return false
	}
	fn := t.Frame.Func
	if t.m.engine.targetOf(f.Func, f.Instr) != fn {
		return false
	}
	switch failed := w.Trace.Failed; {
	case f == t.Frame:
	case failed == nil && t.m.engine.callsItself(fn):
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

// maxDetour is how many functions may stand between a function and its call of itself.
const maxDetour = 3

// leadsBack reports whether a call of from leads to one of fn within a few calls.
func (e *Engine) leadsBack(from, fn *ir.Func, depth int) bool {
	if from == fn || from == nil || depth == 0 || !from.MutuallyRecursive(fn) {
		return from == fn
	}
	return find(from, func(in *ir.Instr) bool { return e.leadsBack(e.targetOf(from, in), fn, depth-1) }) != nil
}

// mayRetryThrough reports whether a function that calls out may be run again by another that it calls.
func (e *Engine) mayRetryThrough(fn, other *ir.Func) bool {
	if other == nil || !other.MutuallyRecursive(fn) {
		return false
	}
	takesContext := slices.ContainsFunc(fn.Params, func(p ir.Var) bool { return calls.IsContextType(fn.Type(p.Type)) })
	return (takesContext || e.SummaryOf(fn).Remote) && e.leadsBack(other, fn, maxDetour)
}

// targetOf returns the body that a call or a go statement runs, or nil. That may be the
// function literal itself, through the variable that it is assigned to.
func (e *Engine) targetOf(fn *ir.Func, in *ir.Instr) *ir.Func {
	switch {
	case in.Op != ir.Call && in.Op != ir.Go:
		return nil
	case in.Callee != 0:
		return e.KnowCallee(fn.Callee(in.Callee)).Body
	case len(fn.Free) > 0 && isOwnVariable(fn, in.Args[0]):
		return fn
	}
	return nil
}

// isOwnVariable reports whether a register of a function literal is loaded from the variable that holds the literal.
func isOwnVariable(literal *ir.Func, reg ir.Reg) bool {
	load := find(literal, func(in *ir.Instr) bool { return in.Op == ir.Load && in.Dst == reg })
	parent := literal.Unit().Func(literal.Name[:max(strings.LastIndex(literal.Name, "$"), 0)])
	if load == nil || parent == nil {
		return false
	}
	free := int(load.Args[0]) - len(literal.Params)
	if free < 0 || free >= len(literal.Free) {
		return false
	}
	made := find(parent, func(in *ir.Instr) bool {
		return in.Op == ir.Closure && parent.Callee(parent.Consts[^in.Args[0]].Callee).Name == literal.Name
	})
	return made != nil && find(parent, func(in *ir.Instr) bool {
		return in.Op == ir.Store && in.Args[0] == made.Args[1+free] && in.Args[1] == made.Dst
	}) != nil
}

func (e *Engine) callsItself(fn *ir.Func) bool {
	return find(fn, func(in *ir.Instr) bool { return e.targetOf(fn, in) == fn }) != nil
}

// detourOf returns the function that a call runs, or that it has time.AfterFunc run, or nil.
func (e *Engine) detourOf(fn *ir.Func, in *ir.Instr) *ir.Func {
	if callee := fn.Callee(in.Callee); callee != nil && callee.Symbol() == "time.AfterFunc" {
		return e.closureIn(fn, in.Args[1])
	}
	return e.targetOf(fn, in)
}
