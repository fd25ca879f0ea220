package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// findRecursion records the agent loop that a ring of functions makes, each of which calls the next.
func (s *survey) findRecursion(ring []*ssa.Function) {
	own := make([][]event, len(ring)) // the events of each, without its calls into the ring
	entersRing := func(e event) bool { return s.enters(e.Instruction, ring...) }
	var all traits
	for i, fn := range ring {
		own[i] = slices.DeleteFunc(slices.Clone(s.events[fn]), entersRing)
		all |= total(own[i])
	}
	asker := slices.IndexFunc(own, func(events []event) bool { return total(events)&asks != 0 })
	if asker < 0 {
		return
	}
	fn := ring[asker]
	again, rejection := s.stepAround(ring, own, asker)
	switch {
	case !all.steps():
		rejection = because("agent.no-step", "it hands the model no result of a tool", token.NoPos)
	case slices.ContainsFunc(ring, s.holdsLoop):
		rejection = because("agent.nested", "a tool starts another agent, whose steps a loop takes", token.NoPos)
	}
	if rejection.Holds() {
		s.decideLoop(fn, fn.Syntax(), rejection)
		return
	}
	stmt := s.callAt(again.Pos())
	if stmt == nil {
		return
	}
	events, limit := slices.Concat(own...), site.Reason{}
	if all&counts != 0 || countsDepth(ring) {
		limit = limitAt(token.NoPos)
	}
	s.accept(fn, &Loop{Func: ssautil.HolderName(fn), Stmt: stmt}, limit, having(events, notices))
	for _, member := range ring {
		s.summaries[member].Traits = drives
	}
}

// stepAround returns the call by which the asker goes on, or why a step does not lead all the way round.
func (s *survey) stepAround(ring []*ssa.Function, own [][]event, asker int) (again ssa.Instruction, _ site.Reason) {
	for i, fn := range ring {
		call := s.onward(fn, ring[(i+1)%len(ring)], own[i])
		if call == nil {
			return nil, because("agent.no-way-back", "it comes back to itself only on an error or with new input", fn.Pos())
		}
		if i == asker {
			again = call
		}
	}
	return again, site.Reason{}
}

func (s *survey) holdsLoop(fn *ssa.Function) bool {
	return slices.ContainsFunc(s.found.Loops, func(l *Loop) bool { return l.Func == ssautil.HolderName(fn) })
}

// enters reports whether an instruction is sure to call one of the functions, or hands it to a call.
func (s *survey) enters(instr ssa.Instruction, fns ...*ssa.Function) bool {
	_, ok := instr.(ssa.CallInstruction)
	isMember := func(v ssa.Value) bool { return slices.Contains(fns, s.function(v)) }
	return ok && slices.ContainsFunc(ssautil.Operands(instr), isMember)
}

// onward returns the call by which fn goes on to the next function of its
// ring after its own part of a step, with no failure and no new input; or nil.
func (s *survey) onward(fn, next *ssa.Function, events []event) ssa.Instruction {
	questions, steps := having(events, asks), having(events, runs|answers)
	if len(steps) == 0 {
		steps = questions
	}
	follows := func(call ssa.Instruction) bool {
		return len(steps) == 0 || slices.ContainsFunc(steps, func(e event) bool {
			return precedes(e, event{Instruction: call}) && e.Block() == call.Block() ||
				ssautil.Reach(e.Block(), func(e edge) bool { return !fails(e) })[call.Block()]
		})
	}
	for call := range ssautil.Instructions[ssa.CallInstruction](fn) {
		waits := func(input event) bool {
			askedBefore := slices.ContainsFunc(questions, func(ask event) bool { return precedes(ask, input) })
			return !askedBefore && precedes(input, event{Instruction: call})
		}
		if s.enters(call, next) && follows(call) && !slices.ContainsFunc(having(events, reads), waits) {
			return call
		}
	}
	return nil
}

// countsDepth reports whether the functions compare a number that they pass on, or keep, changed.
func countsDepth(ring []*ssa.Function) bool {
	changed, compared := false, false
	for _, fn := range ring {
		for op := range ssautil.Instructions[*ssa.BinOp](fn) {
			_, param := withoutOffset(op.X).(*ssa.Parameter)
			lasting := param || loaded(withoutOffset(op.X)) != nil
			if !lasting || !isBasic(op.X.Type(), types.IsInteger) || guesser.CountsStreak(counter(op.X)).Fired() {
				continue
			}
			changed = changed || op.Op == token.ADD || op.Op == token.SUB
			compared = compared || compares(op)
		}
	}
	return changed && compared
}
