package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// EndsAtEOF reports whether a function compares the error of one of its calls with io.EOF.
func (e *Program) EndsAtEOF(fn *ir.Func, call *ir.Instr) bool {
	ends, done := e.endsAtEOF[call]
	if done {
		return ends
	}
	errs, eofs := []ir.Reg{call.Dst}, []ir.Reg{}
	for _, in := range fn.Instrs() {
		has := func(regs []ir.Reg) bool {
			return slices.ContainsFunc(in.Args, func(r ir.Reg) bool { return slices.Contains(regs, r) })
		}
		switch {
		case in.Op == ir.Load && fn.Const(in.Args[0]).Pkg == "io" && fn.Const(in.Args[0]).Str == "EOF":
			eofs = append(eofs, in.Dst)
		case in.Op == ir.Extract && in.Args[0] == call.Dst:
			errs = append(errs, in.Dst)
		case in.Op == ir.Binary || in.Op == ir.Call:
			ends = ends || has(errs) && has(eofs)
		}
	}
	e.endsAtEOF[call] = ends
	return ends
}
