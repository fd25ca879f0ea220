package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// A cycle is a natural loop.
type cycle struct{ *ssautil.Loop }

// cycles returns the loops of a function, inner ones first.
func cycles(fn *ssa.Function) []cycle {
	var found []cycle
	for _, loop := range slices.Backward(ssautil.Loops(fn)) {
		found = append(found, cycle{loop})
	}
	return found
}

func having(events []event, t traits) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.traits&t == 0 })
}

// goesRound reports whether a model that keeps asking for tools can keep
// the loop going, with no error and without entering a closed block.
func (c cycle) goesRound(events []event, closed blocks) bool {
	open := func(e edge) bool { return c.Holds(e.To) && !closed[e.To] && !fails(e) }
	for _, ask := range having(events, asks) {
		after := ssautil.Reach(ask.Block(), open)
		for _, run := range having(events, runs|answers) {
			if after[run.Block()] && ssautil.Reach(run.Block(), open)[ask.Block()] {
				return true
			}
		}
	}
	return false
}

// findLoops records a verdict on each loop of a function, and reports whether any is an agent's.
func (s *survey) findLoops(fn *ssa.Function, events []event) (found bool) {
	for _, c := range cycles(fn) {
		var inside, outside []event
		for _, e := range events {
			if c.Holds(e.Block()) {
				inside = append(inside, e)
			} else {
				outside = append(outside, e)
			}
		}
		if rejection := s.reject(c, inside); rejection.Holds() {
			s.decideLoop(fn, c.Stmt, rejection)
			continue
		}
		s.addLoop(c, inside)
		// To the loops around it, all that it does is one event.
		events, found = append(outside, event{inside[0].Instruction, drives}), true
	}
	return found
}

// reject returns why a loop with some events is no agent's, or no reason if it is one.
func (s *survey) reject(c cycle, events []event) site.Reason {
	no := func(id, claim string) site.Reason { return because(id, claim, token.NoPos) }
	switch t := total(events); {
	case t&asks == 0 && t&drives != 0:
		return because("agent.outer", "the agent loop is another, within this one", having(events, drives)[0].Pos())
	case t&asks == 0:
		return no("agent.no-question", "nothing in it asks a model")
	case !t.steps():
		return no("agent.no-step", "it hands the model no result of a tool")
	case !s.mayStep(c):
		return no("agent.items", "it runs over items, and not until the model is done")
	}
	inputs, waiting := c.inputs(events), blocks{}
	for _, input := range inputs {
		waiting[input.Block()] = true
	}
	switch {
	case !c.goesRound(events, nil):
		return no("agent.no-way-back", "after a tool has run, it asks the model again only on an error")
	case !c.goesRound(events, waiting):
		return because("agent.waits", "it waits for new input before each question", inputs[0].Pos())
	case len(inputs) == 0 && !c.heedsAnswer():
		return no("agent.rounds", "only an error or a count ends it, so its passes are separate rounds")
	}
	return site.Reason{}
}

func (s *survey) addLoop(c cycle, events []event) {
	fn := c.Header.Parent()
	loop := &Loop{Func: ssautil.HolderName(fn), Stmt: c.Stmt}
	for _, run := range having(events, runs|answers) {
		loop.Runs = append(loop.Runs, run.Pos())
	}
	slices.Sort(loop.Runs)
	for _, input := range c.inputs(events) {
		loop.Inputs = append(loop.Inputs, input.Pos())
	}
	s.accept(fn, loop, s.limit(c, events), slices.DeleteFunc(having(events, notices), c.forgets))
}

// accept records an agent loop with its guards: its limit, if that holds, and the events that notice a repeated call.
func (s *survey) accept(fn *ssa.Function, loop *Loop, limit site.Reason, noticing []event) {
	loop.Limited, loop.Notices = limit.Holds(), len(noticing) > 0
	reasons := []site.Reason{because("agent.loop", "it asks a model, runs tools and asks again", token.NoPos)}
	if loop.Limited {
		reasons = append(reasons, limit)
	}
	if loop.Notices {
		reasons = append(reasons, because("agent.repeats", "it compares a call's arguments with others", noticing[0].Pos()))
	}
	s.found.Loops = append(s.found.Loops, loop)
	s.decideLoop(fn, loop.Stmt, reasons...)
}

// inputs returns the events that wait for something new before the model is
// asked. What is read after that is the answer's stream, or an approval.
func (c cycle) inputs(events []event) []event {
	questions := having(events, asks)
	samePass := func(e edge) bool { return c.Holds(e.To) && e.To != c.Header }
	return slices.DeleteFunc(having(events, reads), func(input event) bool {
		later := ssautil.Reach(input.Block(), samePass)
		askedBefore := slices.ContainsFunc(questions, func(ask event) bool { return precedes(ask, input) })
		askedAfter := slices.ContainsFunc(questions, func(ask event) bool { return precedes(input, ask) || later[ask.Block()] })
		return askedBefore || !askedAfter || input.traits&(runs|answers) != 0
	})
}

func precedes(a, b event) bool {
	if a.Block() == b.Block() {
		return slices.Index(a.Block().Instrs, a.Instruction) <= slices.Index(a.Block().Instrs, b.Instruction)
	}
	return a.Block().Dominates(b.Block())
}

// forgets reports whether an event writes to a map that each pass makes anew.
func (c cycle) forgets(e event) bool {
	if update, ok := e.Instruction.(*ssa.MapUpdate); ok {
		made, ok := update.Map.(*ssa.MakeMap)
		return ok && c.Holds(made.Block())
	}
	return false
}

// indexesItems reports whether the loop's counter runs over the elements of a list.
func (c cycle) indexesItems() bool {
	test, ok := ssautil.Condition(c.Header).(*ssa.BinOp)
	return ok && nameOf(test.Y) == "len" && len(ssautil.Users[*ssa.IndexAddr](test.X)) > 0
}

// heedsAnswer reports whether the loop can end for a reason other than an error
// or a count. One that cannot is a series of separate rounds.
func (c cycle) heedsAnswer() bool {
	for _, block := range c.Blocks {
		if c.Holds(block.Succs[0]) && c.Holds(block.Succs[len(block.Succs)-1]) {
			continue
		}
		if err, _ := errorTest(block); err != nil {
			continue
		}
		if test, ok := ssautil.Condition(block).(*ssa.BinOp); !ok || !c.isCounter(test.X) && !c.isCounter(test.Y) {
			return true
		}
	}
	return false
}

// isCounter holds for an integer that the loop carries and adds to. One that it only replaces is a state.
func (c cycle) isCounter(v ssa.Value) bool {
	phi, ok := withoutOffset(v).(*ssa.Phi)
	steps := func(sum *ssa.BinOp) bool { return sum.Op == token.ADD || sum.Op == token.SUB }
	return ok && phi.Block() == c.Header && isBasic(phi.Type(), types.IsInteger) && slices.ContainsFunc(ssautil.Users[*ssa.BinOp](phi), steps)
}
