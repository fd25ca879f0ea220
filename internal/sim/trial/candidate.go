package trial

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Candidates returns the places in a function that are worth a study, inner ones first.
// The functions that it calls must have been studied, so that the helpers among them are known.
func (e *Engine) Candidates(fn *ir.Func) (candidates []ir.Retry) {
	recursive := false
	for b, block := range fn.Blocks {
		for i := range block.Instrs {
			in, point := &block.Instrs[i], ir.Point{Block: b, Index: i}
			if in.Op != ir.Call {
				continue
			}
			if callee := fn.Callee(in.Callee); callee != nil && e.KnowCallee(callee).Body == fn {
				if !recursive && e.screen(fn, ir.Retry{Recursive: true}) {
					candidates = append(candidates, ir.Retry{Point: point, Recursive: true})
				}
				recursive = true
			} else if e.mayRetry(fn, in) {
				candidates = append(candidates, ir.Retry{Point: point})
			}
		}
	}
	for loop := len(fn.Loops); loop > 0; loop-- {
		if candidate := (ir.Retry{Point: ir.Point{Loop: loop}}); e.mayFail(fn, loop) && e.screen(fn, candidate) {
			candidates = append(candidates, candidate)
		}
	}
	return candidates
}

// mayRetry reports whether a call may run a library, a helper, a retrying client or an iterator.
func (e *Engine) mayRetry(fn *ir.Func, in *ir.Instr) bool {
	callee := fn.Callee(in.Callee)
	if callee == nil {
		t := fn.Type(in.Owner)
		// A variable that tests can replace may hold a library's function.
		return len(t.Vars) == 1 && len(t.Returns) == 0 && e.yieldMayFail(fn, in.Args[len(in.Args)-1]) ||
			guess.RetryWords.In(in.Name) && slices.ContainsFunc(t.Vars, func(v ir.Var) bool { return t.Of(v.Type).Kind == ir.Signature })
	}
	switch k := e.KnowCallee(callee); {
	case k.Runner != nil:
		return true
	case k.Body != nil:
		return slices.ContainsFunc(k.Body.Retries, func(r ir.Retry) bool { return r.Open > 0 })
	case k.Effect() == catalog.HTTP:
		return callee.Method && e.seesClients
	}
	return false
}

// YieldOf returns the body of the range over a function that a call starts, or nil.
func (e *Engine) YieldOf(fn *ir.Func, arg ir.Reg) *ir.Func {
	if body := e.closureIn(fn, arg); body != nil && body.Yield {
		return body
	}
	return nil
}

// closureIn returns the body of the closure that a function makes in a register, or nil.
func (e *Engine) closureIn(fn *ir.Func, reg ir.Reg) *ir.Func {
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if in.Op == ir.Closure && in.Dst == reg {
				return e.KnowCallee(fn.Callee(fn.Consts[^in.Args[0]].Callee)).Body
			}
		}
	}
	return nil
}

// literalOf returns the body of the function literal that a call runs on the spot, or nil.
func (e *Engine) literalOf(fn *ir.Func, call *ir.Instr) *ir.Func {
	if call.Callee != 0 || len(fn.Type(call.Owner).Returns) > 0 {
		return nil
	}
	if body := e.closureIn(fn, call.Args[0]); body != nil && strings.HasPrefix(body.Name, fn.Name+"$") {
		return body
	}
	return nil
}

func (e *Engine) yieldMayFail(fn *ir.Func, arg ir.Reg) bool {
	body := e.YieldOf(fn, arg)
	return body != nil && e.mayFail(body, 0)
}

// mayFail reports whether a loop makes a call that may be, or hide, an operation.
func (e *Engine) mayFail(fn *ir.Func, loop int) bool {
	for b, block := range fn.Blocks {
		if !fn.Within(b, loop) {
			continue
		}
		for _, in := range block.Instrs {
			if in.Op == ir.Make && fn.Type(in.Type).Kind == ir.Chan && models.CarriesOutcome(fn.Type(in.Type)) {
				return true
			}
			if in.Op != ir.Call {
				continue
			}
			if literal := e.literalOf(fn, &in); literal != nil && e.mayFail(literal, 0) {
				return true
			}
			sig, k := fn.Type(in.Owner), &state.Callee{}
			if callee := fn.Callee(in.Callee); callee != nil {
				sig, k = callee.Signature(), e.KnowCallee(callee)
			}
			tells := func(t ir.TypeID) bool {
				holdsError := slices.ContainsFunc(sig.Of(t).Vars, func(v ir.Var) bool { return calls.IsErrorType(sig.Of(v.Type)) })
				return calls.IsErrorType(sig.Of(t)) || k.Body != nil && (holdsError || sig.Of(t).Kind == ir.Int && e.SummaryOf(k.Body).Remote) || sig.Of(t).Kind == ir.Bool && (k.Body != nil || in.Callee == 0)
			}
			if k.Runner != nil || k.Reach != catalog.Pure && (slices.ContainsFunc(sig.Returns, tells) || k.Entry != nil && k.Entry.Deferred) {
				return true
			}
		}
	}
	return false
}

// fuelPerScreen keeps the look at a loop that is no retry cheap.
const fuelPerScreen = 40_000

// screen tries a loop or a recursion cheaply, knowing nothing of what comes
// before it and following few calls, and reports whether it may be a retry.
func (e *Engine) screen(fn *ir.Func, candidate ir.Retry) bool {
	m := e.newSimulation()
	m.Fuel = fuelPerScreen
	defer m.noteGivingUp(fn)
	f := &machine.Frame{Func: fn}
	start := &state.State{Path: state.Path{Trace: &state.Trace{}}, Regs: make([]*value.Value, fn.Regs)}
	for _, block := range fn.Blocks {
		for _, phi := range block.Phis {
			start.Regs[phi.Dst] = value.UnknownOf(value.ID(23).With(value.ID(phi.Dst)), fn.Type(phi.Type), 0)
		}
		for _, in := range block.Instrs {
			if in.Dst >= 0 {
				start.Regs[in.Dst] = value.UnknownOf(value.ID(23).With(value.ID(in.Dst)), fn.Type(in.Type), 0)
			}
		}
	}
	for i, v := range slices.Concat(fn.Params, fn.Free) {
		start.Regs[i] = value.UnknownOf(value.ID(23).With(value.ID(i)), fn.Type(v.Type), 0)
	}
	var c *cycle
	if candidate.Recursive {
		c = m.recursion(f, start)
	} else {
		c = m.loopCycle(f, candidate.Loop, start)
	}
	q := m.newStudy(c)
	if q.Counted {
		return true
	}
	q.Shallow = true
	survey := m.survey(q)
	if len(survey.ops) == 0 {
		return false
	}
	ops, _ := m.retriedOperations(q, survey, m.try(q, scenario.AnyFailure, idsOf(foremost(survey.ops, maxSurveyed))...))
	return (len(ops) > 0 || m.isPoller(survey)) && !m.Halted()
}

// seeClients reports whether the code in sight makes an HTTP client that retries.
func (e *Engine) seeClients(units []*ir.Unit) bool {
	for _, unit := range units {
		for _, callee := range unit.Callees {
			for _, library := range e.Catalog.Package(callee.Pkg, callee.Version) {
				if library.Retry != nil && library.Retry.On != nil && !library.Retry.BuiltIn {
					return true
				}
			}
			if callee.Symbol() == "net/http.RoundTripper.RoundTrip" {
				return true
			}
		}
	}
	return false
}
