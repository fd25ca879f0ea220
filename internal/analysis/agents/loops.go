package agents

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/settings/symbol"
)

type blocks map[*ssa.BasicBlock]bool

// A cycle is a natural loop.
type cycle struct {
	header *ssa.BasicBlock
	blocks blocks
}

// cycles returns the natural loops of a function, inner ones first.
func cycles(fn *ssa.Function) []cycle {
	var found []cycle
	for _, header := range fn.Blocks {
		queue := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *ssa.BasicBlock) bool { return !header.Dominates(pred) })
		if len(queue) == 0 {
			continue
		}
		c := cycle{header, blocks{header: true}}
		for ; len(queue) > 0; queue = queue[1:] {
			if !c.blocks[queue[0]] {
				c.blocks[queue[0]] = true
				queue = append(queue, queue[0].Preds...)
			}
		}
		found = append(found, c)
	}
	slices.SortStableFunc(found, func(a, b cycle) int { return cmp.Compare(len(a.blocks), len(b.blocks)) })
	return found
}

func having(events []event, t traits) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.traits&t == 0 })
}

// goesRound reports whether a model that keeps asking for tools can keep
// the loop going, with no error and without entering a closed block.
func (c cycle) goesRound(events []event, closed blocks) bool {
	open := func(e edge) bool { return c.blocks[e.to] && !closed[e.to] && !e.fails() }
	for _, ask := range having(events, asks) {
		after := reach(ask.Block(), open)
		for _, run := range having(events, runs|answers) {
			if after[run.Block()] && reach(run.Block(), open)[ask.Block()] {
				return true
			}
		}
	}
	return false
}

// findLoops records the agent loops of a function, and reports whether it has any.
func (s *survey) findLoops(fn *ssa.Function, events []event) (found bool) {
	if t := total(events); t&asks == 0 || !t.steps() {
		return false
	}
	for _, c := range cycles(fn) {
		var inside, outside []event
		for _, e := range events {
			if c.blocks[e.Block()] {
				inside = append(inside, e)
			} else {
				outside = append(outside, e)
			}
		}
		if loop := s.describeLoop(c, inside); loop != nil {
			s.found.Loops = append(s.found.Loops, loop)
			events, found = outside, true
		}
	}
	return found
}

func (s *survey) describeLoop(c cycle, events []event) *Loop {
	if !total(events).steps() {
		return nil
	}
	inputs := c.inputs(events)
	waiting := blocks{}
	for _, input := range inputs {
		waiting[input.Block()] = true
	}
	if !c.goesRound(events, waiting) {
		return nil
	}
	loop := &Loop{Func: symbol.Holder(c.header.Parent()), Stmt: s.statement(c)}
	counted := false
	switch stmt := loop.Stmt.(type) {
	case nil:
		return nil
	case *ast.RangeStmt:
		if counted = isBasic(s.pass.TypesInfo.TypeOf(stmt.X), types.IsInteger); !counted {
			return nil
		}
	}
	if c.indexesItems() || !c.heedsAnswer(events, len(inputs) > 0) {
		return nil
	}
	for _, run := range having(events, runs|answers) {
		loop.Runs = append(loop.Runs, run.Pos())
	}
	slices.Sort(loop.Runs)
	for _, input := range inputs {
		loop.Inputs = append(loop.Inputs, input.Pos())
	}
	loop.Limited = counted || s.limited(c, events)
	loop.Notices = slices.ContainsFunc(having(events, notices), func(e event) bool { return !c.forgets(e) })
	return loop
}

// inputs returns the events that wait for something new before the model is
// asked. What is read after that is the answer's stream, or an approval.
func (c cycle) inputs(events []event) []event {
	questions := having(events, asks)
	return slices.DeleteFunc(having(events, reads), func(input event) bool {
		return slices.ContainsFunc(questions, func(ask event) bool { return precedes(ask, input) }) ||
			!slices.ContainsFunc(questions, func(ask event) bool {
				return precedes(input, ask) || reach(input.Block(), func(e edge) bool { return c.blocks[e.to] && e.to != c.header })[ask.Block()]
			}) || input.traits&(runs|answers) != 0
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
		return ok && c.blocks[made.Block()]
	}
	return false
}

// indexesItems reports whether the loop's counter runs over the elements of a list.
func (c cycle) indexesItems() bool {
	test, ok := condition(c.header).(*ssa.BinOp)
	return ok && nameOf(test.Y) == "len" && len(users[*ssa.IndexAddr](test.X)) > 0
}

// heedsAnswer reports whether the loop can end for a reason other than an error
// or a count. One that cannot is a series of separate rounds.
func (c cycle) heedsAnswer(events []event, interactive bool) bool {
	for block := range c.blocks {
		if c.blocks[block.Succs[0]] && c.blocks[block.Succs[len(block.Succs)-1]] {
			continue
		}
		if err, _ := errorTest(block); err != nil {
			continue
		}
		if test, ok := condition(block).(*ssa.BinOp); !ok || !c.isCounter(test.X) && !c.isCounter(test.Y) {
			return true
		}
	}
	return interactive
}

func (c cycle) isCounter(v ssa.Value) bool {
	phi, ok := withoutOffset(v).(*ssa.Phi)
	return ok && phi.Block() == c.header && isBasic(phi.Type(), types.IsInteger)
}

// statement returns the syntax of a loop, or nil.
func (s *survey) statement(c cycle) ast.Node {
	var first, last token.Pos
	for block := range c.blocks {
		for _, instr := range block.Instrs {
			if _, ok := instr.(ssa.CallInstruction); ok && instr.Pos().IsValid() {
				first, last = min(cmp.Or(first, instr.Pos()), instr.Pos()), max(last, instr.Pos())
			}
		}
	}
	var label ast.Node
	ast.Inspect(c.header.Parent().Syntax(), func(n ast.Node) bool {
		if stmt, ok := n.(*ast.LabeledStmt); ok && stmt.Label.Name == c.header.Comment && label == nil {
			label = stmt
		}
		return true
	})
	if label != nil {
		return label
	}
	for _, n := range s.path(first, last+1) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return n
		case *ast.FuncLit:
			return nil
		}
	}
	return nil
}
