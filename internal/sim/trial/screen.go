package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// fuelPerScreen keeps the look at a loop that is no retry cheap.
const fuelPerScreen = 40_000

// screen tries a loop or a recursion cheaply, knowing nothing of what comes before it and following few calls.
// It returns nil if that may be a retry, and otherwise its rejection.
func (e *Engine) screen(fn *ir.Func, candidate ir.Retry) *Observation {
	m := e.newSimulation()
	m.Fuel = fuelPerScreen
	defer m.noteGivingUp(fn)
	f, start := &machine.Frame{Func: fn}, unknownState(fn)
	var c *cycle
	if candidate.Recursive {
		c = m.recursion(f, start)
	} else {
		m.startCounters(f, candidate.Loop, start)
		c = m.loopCycle(f, candidate.Loop, start)
	}
	rejection := m.screenCycle(m.newStudy(c))
	if m.OutOfFuel() {
		rejection = outOfFuel
	}
	if !rejection.Holds() {
		return nil
	}
	return &Observation{Rejection: rejection, Notes: m.Log.Reasons()}
}

func (m *simulation) screenCycle(q *study) site.Reason {
	if q.bounded {
		return site.Reason{}
	}
	q.Shallow = true
	survey := m.survey(q)
	if len(survey.ops) == 0 && q.Loop != 0 && m.engine.testsOutcome(q.Frame.Func, q.Loop) {
		return site.Reason{} // the operation lies deeper than this look goes
	}
	if len(survey.ops) == 0 {
		return noOperation
	}
	ops, rejection := m.retriedOperations(q, survey, m.tryAnyFailure(q, survey))
	if len(ops) > 0 || m.isPoller(survey) {
		return site.Reason{}
	}
	// What a call does with its arguments is for the study to see, if the call has a body that reaches out and success leaves.
	byArguments := rejection.ID == nextNumber.ID || rejection.ID == nextResult.ID || rejection.ID == nextItem.ID
	if byArguments && slices.ContainsFunc(survey.ops, func(op *state.Operation) bool {
		return op.Callee.Body != nil && op.Attempt.Remote() && len(survey.repeatsOf(op)) == 0
	}) {
		return site.Reason{}
	}
	return rejection
}

// unknownState returns a state of a function in which nothing is known of any register.
func unknownState(fn *ir.Func) *state.State {
	s := &state.State{Path: state.Path{Trace: &state.Trace{}}, Regs: make([]*value.Value, fn.Regs)}
	set := func(r ir.Reg, t ir.TypeID) { s.Regs[r] = value.UnknownOf(screenID.With(value.ID(r)), fn.Type(t), 0) }
	for _, block := range fn.Blocks {
		for _, phi := range block.Phis {
			set(phi.Dst, phi.Type)
		}
		for _, in := range block.Instrs {
			if in.Dst >= 0 {
				set(in.Dst, in.Type)
			}
		}
	}
	for i, v := range slices.Concat(fn.Params, fn.Free) {
		set(ir.Reg(i), v.Type)
	}
	return s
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
