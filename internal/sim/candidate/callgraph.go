package candidate

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// maxDetour is how many functions may stand between a function and its call of itself.
const maxDetour = 3

// leadsBack reports whether a call of from leads to one of fn within a few calls.
func (f *Finder) leadsBack(from, fn *ir.Func, depth int) bool {
	if from == fn || from == nil || depth == 0 || !from.MutuallyRecursive(fn) {
		return from == fn
	}
	return find(from, func(in *ir.Instr) bool { return f.leadsBack(f.TargetOf(from, in), fn, depth-1) }) != nil
}

// mayRetryThrough reports whether a function that calls out may be run again by another that it calls.
func (f *Finder) mayRetryThrough(fn, other *ir.Func) bool {
	if other == nil || !other.MutuallyRecursive(fn) {
		return false
	}
	takesContext := slices.ContainsFunc(fn.Params, func(p ir.Var) bool { return calls.IsContextType(fn.Type(p.Type)) })
	return (takesContext || f.SummaryOf(fn).Remote) && f.leadsBack(other, fn, maxDetour)
}

// TargetOf returns the body that a call or a go statement runs, or nil. That may be the
// function literal itself, through the variable that it is assigned to.
func (f *Finder) TargetOf(fn *ir.Func, in *ir.Instr) *ir.Func {
	switch {
	case in.Op != ir.Call && in.Op != ir.Go:
		return nil
	case in.Callee != 0:
		return f.KnowCallee(fn.Callee(in.Callee)).Body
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

// CallsItself reports whether a function calls itself directly.
func (f *Finder) CallsItself(fn *ir.Func) bool {
	return find(fn, func(in *ir.Instr) bool { return f.TargetOf(fn, in) == fn }) != nil
}

// detourOf returns the function that a call runs, or that it has time.AfterFunc run, or nil.
func (f *Finder) detourOf(fn *ir.Func, in *ir.Instr) *ir.Func {
	if callee := fn.Callee(in.Callee); callee != nil && callee.Symbol() == "time.AfterFunc" {
		return f.closureIn(fn, in.Args[1])
	}
	return f.TargetOf(fn, in)
}
