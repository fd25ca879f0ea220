package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// findRecursion records the agent loop that a ring of functions makes, each of which calls the next.
func (s *survey) findRecursion(ring []*ssa.Function) {
	own := make([][]event, len(ring)) // the events of each, without its calls into the ring
	var all traits
	for i, fn := range ring {
		own[i] = slices.DeleteFunc(slices.Clone(s.events[fn]), func(e event) bool { return s.enters(e.Instruction, ring...) })
		all |= total(own[i])
	}
	asker := slices.IndexFunc(own, func(events []event) bool { return total(events)&asks != 0 })
	if asker < 0 || !all.steps() || slices.ContainsFunc(s.found.Loops, func(l *Loop) bool { return l.Func == symbol.Holder(ring[asker]) }) {
		return
	}
	var again ssa.Instruction
	for i, fn := range ring {
		call := s.onward(fn, ring[(i+1)%len(ring)], own[i])
		if call == nil {
			return
		}
		if i == asker {
			again = call
		}
	}
	if stmt := s.callAt(again.Pos()); stmt != nil {
		s.found.Loops = append(s.found.Loops, &Loop{
			Func: symbol.Holder(ring[asker]), Stmt: stmt,
			Limited: all&counts != 0 || countsDepth(ring), Notices: all&notices != 0,
		})
		for _, fn := range ring {
			s.summaries[fn].Traits = drives
		}
	}
}

// enters reports whether an instruction is sure to call one of the functions, or hands it to a call.
func (s *survey) enters(instr ssa.Instruction, fns ...*ssa.Function) bool {
	_, ok := instr.(ssa.CallInstruction)
	return ok && slices.ContainsFunc(operands(instr), func(v ssa.Value) bool { return slices.Contains(fns, s.function(v)) })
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
				reach(e.Block(), func(e edge) bool { return !e.fails() })[call.Block()]
		})
	}
	for call := range instructions[ssa.CallInstruction](fn) {
		waits := func(input event) bool {
			return precedes(input, event{Instruction: call}) && !slices.ContainsFunc(questions, func(ask event) bool { return precedes(ask, input) })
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
		for op := range instructions[*ssa.BinOp](fn) {
			_, param := withoutOffset(op.X).(*ssa.Parameter)
			lasting := param || loaded(withoutOffset(op.X)) != nil
			if !lasting || !isBasic(op.X.Type(), types.IsInteger) || words().Streaks.In(counter(op.X)) {
				continue
			}
			changed = changed || op.Op == token.ADD || op.Op == token.SUB
			compared = compared || compares(op)
		}
	}
	return changed && compared
}
