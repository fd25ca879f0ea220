package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/site"
)

// fuelPerScreen keeps the look at a loop that is no retry cheap.
const fuelPerScreen = 40_000

// A Candidate is a place in a function that may be a retry.
type Candidate struct {
	ir.Retry
	Screened *Observation // the rejection, if a first look has shown that it is none
}

// Candidates returns the places of a function that may retry, inner ones first, after a first look at each.
func (e *Engine) Candidates(fn *ir.Func) (candidates []Candidate) {
	for _, at := range e.In(fn) {
		c := Candidate{Retry: at}
		switch {
		case at.Loop != 0 && !e.MayFail(fn, at.Loop) && !e.TestsOutcome(fn, at.Loop):
			c.Screened = neverFails
		case at.Loop != 0, at.Recursive && e.TargetOf(fn, fn.Instr(at.Point)) == fn:
			c.Screened = e.screen(fn, at)
		}
		candidates = append(candidates, c)
	}
	return candidates
}

var neverFails = rejected(infallible)

// screen tries a loop or a recursion cheaply, knowing nothing of what comes before it and following few calls.
// It returns nil if that may be a retry, and otherwise its rejection.
func (e *Engine) screen(fn *ir.Func, at ir.Retry) *Observation {
	m := e.newSimulation()
	m.Fuel = fuelPerScreen
	f, start := &machine.Frame{Func: fn}, trial.UnknownState(fn)
	var c *trial.Cycle
	if at.Recursive {
		c = m.Recursion(f, start)
	} else {
		m.startCounters(f, at.Loop, start)
		c = m.LoopCycle(f, at.Loop, start)
	}
	q := m.newStudy(c)
	rejection := m.screenCycle(q)
	if m.OutOfFuel() {
		// A walk over a tree or a parser's loop is long too, and nobody would take it for a retry.
		takesContext := slices.ContainsFunc(fn.Params, func(p ir.Var) bool { return calls.IsContextType(fn.Type(p.Type)) })
		rejection, e.givenUp[fn] = outOfFuel, e.givenUp[fn] || takesContext || e.SummaryOf(fn).Pauses || e.SummaryOf(fn).Remote
	}
	if !rejection.Holds() {
		return nil
	}
	return &Observation{Rejection: rejection, Notes: m.Log.Reasons()}
}

func (m *simulation) screenCycle(q *study) site.Reason {
	if q.Bounded || q.Loop != 0 && m.engine.AsksOwnPolicy(q.Frame.Func, q.Loop) {
		return site.Reason{}
	}
	q.Shallow = true
	survey := m.survey(q)
	if len(survey.Ops) == 0 && q.Loop != 0 && m.engine.TestsOutcome(q.Frame.Func, q.Loop) {
		return site.Reason{} // the operation lies deeper than this look goes
	}
	if len(survey.Ops) == 0 {
		return noOperation
	}
	ops, rejection := m.retriedOperations(q, survey, m.tryAnyFailure(q, survey))
	if len(ops) > 0 || m.isPoller(survey) {
		return site.Reason{}
	}
	// What a call does with its arguments is for the study to see, if the call has a body that reaches out and success leaves.
	byArguments := rejection.ID == nextNumber.ID || rejection.ID == nextResult.ID || rejection.ID == nextItem.ID
	if byArguments && slices.ContainsFunc(survey.Ops, func(op *state.Operation) bool {
		return op.Callee.Body != nil && op.Attempt.Remote() && len(survey.RepeatsOf(op)) == 0
	}) {
		return site.Reason{}
	}
	return rejection
}

// startCounters gives a loop's integers the constants that they start from, so that a step back cancels a step on.
func (m *simulation) startCounters(f *machine.Frame, loop int, s *state.State) {
	header := f.Func.Loops[loop-1].Header
	for b, block := range f.Func.Blocks {
		for _, edge := range block.Succs {
			if edge.To != header || f.Func.Within(b, loop) {
				continue
			}
			for _, phi := range f.Func.Blocks[header].Phis {
				if first := phi.Args[edge.Pred]; first < 0 && f.Func.Type(phi.Type).Kind == ir.Int {
					s.Regs[phi.Dst] = m.Operand(f, s, first)
				}
			}
		}
	}
}
