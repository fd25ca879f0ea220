package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// maxRetryDepth is how many calls below a body that is not run a retry may lie, as for [maxWriteDepth].
const maxRetryDepth = 3

// A Retry is one that lies in a body which is not run, or below it.
type Retry struct {
	ir.Retry
	Way []ir.Use // the calls that lead from the body to the retry's function
	In  *ir.Func
}

// RetryBelow returns the nearest retry of passing failures whose error a function is given, or nil.
func (e *Program) RetryBelow(fn *ir.Func) *Retry {
	found, done := e.retries[fn]
	if !done {
		found = e.findRetry(fn)
		e.retries[fn] = found
	}
	return found
}

func (e *Program) findRetry(body *ir.Func) *Retry {
	seen := map[*ir.Func]bool{body: true}
	for work := []Retry{{In: body}}; len(work) > 0; work = work[1:] {
		at := work[0]
		surfaces := func(r ir.Retry) bool {
			return r.Repeats != "" && (r.Loop != 0 || returnsErrorOf(at.In, at.In.Instr(r.Point)))
		}
		if i := slices.IndexFunc(at.In.Retries, surfaces); i >= 0 {
			at.Retry = at.In.Retries[i]
			return &at
		}
		if len(at.Way) == maxRetryDepth {
			continue
		}
		for p, in := range at.In.Instrs() {
			callee := at.In.Callee(in.Callee)
			if in.Op != ir.Call || callee == nil || callee.Builtin {
				continue
			}
			if next := e.KnowCallee(callee).Body; next != nil && !seen[next] && returnsErrorOf(at.In, in) {
				seen[next] = true
				work = append(work, Retry{In: next, Way: append(slices.Clip(at.Way), ir.Use{Func: at.In, Point: p})})
			}
		}
	}
	return nil
}

// returnsErrorOf reports whether the error of a call flows into what its function returns, by itself or wrapped.
func returnsErrorOf(fn *ir.Func, call *ir.Instr) bool {
	sig := fn.Type(call.Owner)
	if callee := fn.Callee(call.Callee); callee != nil {
		sig = callee.Signature()
	}
	if ErrorResult(sig) < 0 {
		return false
	}
	holds := map[ir.Reg]bool{call.Dst: true}
	held := func(r ir.Reg) bool { return holds[r] }
	bases := map[ir.Reg]ir.Reg{}
	for _, block := range fn.Blocks { // in reverse postorder, so one sweep follows all that goes round no loop
		for _, phi := range block.Phis {
			holds[phi.Dst] = slices.ContainsFunc(phi.Args, held)
		}
		for _, in := range block.Instrs {
			switch {
			case in.Op == ir.IndexAddr || in.Op == ir.FieldAddr:
				bases[in.Dst] = in.Args[0]
			case !slices.ContainsFunc(in.Args, held):
			case in.Op == ir.Return:
				return true
			case in.Op == ir.Store:
				holds[in.Args[0]] = true
				if base, inside := bases[in.Args[0]]; inside {
					holds[base] = true
				}
			case in.Dst >= 0 && (in.Op != ir.Extract && in.Op != ir.Call && in.Op != ir.Binary || fn.Type(in.Type).Error):
				holds[in.Dst] = true
			}
		}
	}
	return false
}
