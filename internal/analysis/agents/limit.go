package agents

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// withoutOffset returns x for x+1 or x-1, and any other value as it is.
func withoutOffset(v ssa.Value) ssa.Value {
	if sum, ok := plain(v).(*ssa.BinOp); ok && (sum.Op == token.ADD || sum.Op == token.SUB) && isConst(sum.Y) {
		return plain(sum.X)
	}
	return plain(v)
}

// counter names the variable or field that a number is read from. A variable
// is known by its name, since it may be a register in one place and a cell in another.
func counter(v ssa.Value) string { return nameOf(withoutOffset(v)) }

// compares reports whether an operation compares two whole numbers.
func compares(op *ssa.BinOp) bool {
	return isBasic(op.Type(), types.IsBoolean) && isBasic(op.X.Type(), types.IsInteger)
}

// namesLimit reports whether the names in a comparison show a count of steps
// that is kept in memory, where its changes cannot be followed, and its limit.
func (s *survey) namesLimit(op *ssa.BinOp) bool {
	if !compares(op) {
		return false
	}
	x, y := counter(op.X), counter(op.Y)
	steps := guesser.CountsSteps(x, y)
	if !steps.Fired() || s.loopNotes.guessed(guesser.CountsStreak(x, y), op.Pos()) {
		return false
	}
	bounded := !isConst(op.X) && guesser.BoundsSteps(x, y).Fired()
	if bound, ok := plain(op.Y).(*ssa.Const); ok {
		bounded = inMemory(op.X) && (bound.Int64() > 1 || guesser.StepsLeft(x).Fired())
	}
	return bounded && s.loopNotes.guessed(steps, op.Pos())
}

func inMemory(v ssa.Value) bool {
	v = withoutOffset(v)
	field, _ := fieldOf(loaded(v))
	return field != nil || callOf(v) != nil
}

// advances reports whether an instruction adds to a counter or takes from it, and returns the counter.
func advances(instr ssa.Instruction) (string, bool) {
	sum, ok := instr.(*ssa.BinOp)
	if !ok || sum.Op != token.ADD && sum.Op != token.SUB || !isBasic(sum.Type(), types.IsNumeric) {
		return "", false
	}
	name := counter(sum.X)
	joins := func(phi *ssa.Phi) bool { return phi.Comment == name }
	stores := func(store *ssa.Store) bool { return nameOf(store.Addr) == name }
	kept := slices.ContainsFunc(ssautil.Users[*ssa.Phi](sum), joins) ||
		slices.ContainsFunc(ssautil.Users[*ssa.Store](sum), stores)
	return name, kept && name != ""
}

// limit returns a loop's step limit: a number that changes on every
// step and can keep the next from being taken. It is no reason if there is none.
func (s *survey) limit(c cycle, events []event) site.Reason {
	if _, counted := c.Stmt.(*ast.RangeStmt); counted {
		return limitAt(c.Stmt.Pos())
	}
	advanced := c.advanced()
	countsSteps := func(name string) bool {
		return advanced[name] != nil && !c.goesRound(events, advanced[name]) && !s.isStreak(c, name)
	}
	for test := range ssautil.In[*ssa.BinOp](c.Blocks...) {
		if !isBasic(test.Type(), types.IsBoolean) || !isBasic(test.X.Type(), types.IsNumeric) {
			continue
		}
		counted := countsSteps(counter(test.X)) || countsSteps(counter(test.Y))
		if counted && s.canStop(c, test) || s.boundsHistory(c, test) {
			return limitAt(test.Pos())
		}
	}
	if counting := having(events, counts); len(counting) > 0 {
		return limitAt(counting[0].Pos())
	}
	return site.Reason{}
}

func limitAt(pos token.Pos) site.Reason { return because("agent.limit", "its steps are limited", pos) }

// advanced returns the blocks that change each counter. An inner loop, which
// runs over the tool calls, is taken to run at least once.
func (c cycle) advanced() map[string]blocks {
	found := map[string]blocks{}
	loops := cycles(c.Header.Parent())
	for instr := range ssautil.In[ssa.Instruction](c.Blocks...) {
		name, ok := advances(instr)
		if !ok {
			continue
		}
		if found[name] == nil {
			found[name] = blocks{}
		}
		block, restarted := instr.Block(), false
		for _, inner := range loops {
			switch {
			case !inner.Holds(block) || len(inner.Blocks) >= len(c.Blocks):
			case inner.restarts(name):
				restarted = true
			case inner.always(block):
				found[name][inner.Header] = true
			}
		}
		if !restarted {
			found[name][block] = true
		}
	}
	return found
}

// always reports whether every pass of the loop goes through a block.
func (c cycle) always(block *ssa.BasicBlock) bool {
	bypasses := func(latch *ssa.BasicBlock) bool { return c.Holds(latch) && !block.Dominates(latch) }
	return !slices.ContainsFunc(c.Header.Preds, bypasses)
}

// restarts reports whether a loop starts a counter afresh each time that it is entered.
func (c cycle) restarts(name string) bool {
	for phi := range ssautil.In[*ssa.Phi](c.Header) {
		for i, pred := range c.Header.Preds {
			if phi.Comment == name && !c.Holds(pred) && isConst(phi.Edges[i]) {
				return true
			}
		}
	}
	return false
}

// isStreak reports whether a counter starts again when the call changes, or on every pass.
func (s *survey) isStreak(c cycle, name string) bool {
	restarts := func(block *ssa.BasicBlock) bool {
		for guard := range ssautil.Guards(block) {
			for v := range sources(ssautil.Condition(guard.From)) {
				if instr, ok := v.(ssa.Instruction); ok && s.compared(instr)&(toolName|toolArgs) != 0 {
					return true
				}
			}
			break
		}
		return c.always(block)
	}
	for _, block := range c.Blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				if nameOf(instr.Addr) == name && isConst(instr.Val) && restarts(block) {
					return true
				}
			case *ssa.Phi:
				for i, pred := range block.Preds {
					if instr.Comment == name && isConst(instr.Edges[i]) && c.Holds(pred) && restarts(pred) {
						return true
					}
				}
			}
		}
	}
	return false
}

// canStop reports whether a comparison can end the loop. One with a named
// limit, or whose outcome is kept as a value, is trusted to.
func (s *survey) canStop(c cycle, test *ssa.BinOp) bool {
	kept := len(ssautil.Users[*ssa.If](test)) == 0
	return kept || c.exitsOn(test) || s.loopNotes.guessed(guesser.BoundsSteps(counter(test.X), counter(test.Y)), test.Pos())
}

// exitsOn reports whether a condition leaves the loop, alone or with the next one.
func (c cycle) exitsOn(test ssa.Value) bool {
	leaves := func(block *ssa.BasicBlock) bool { return !c.Holds(block) }
	return slices.ContainsFunc(ssautil.Users[*ssa.If](test), func(branch *ssa.If) bool {
		return slices.ContainsFunc(branch.Block().Succs, func(next *ssa.BasicBlock) bool {
			return leaves(next) || next.Comment == "cond.true" && slices.ContainsFunc(next.Succs, leaves)
		})
	})
}

// boundsHistory reports whether a comparison ends the loop when the conversation has grown too long.
func (s *survey) boundsHistory(c cycle, test *ssa.BinOp) bool {
	length := callOf(test.X)
	if length == nil || !isBuiltin(length.Common()) || calleeName(length.Common()) != "len" {
		return false
	}
	if !s.shapes.holds(length.Call.Args[0].Type(), func(s shape) bool { return s.message }) {
		return false
	}
	if bound, ok := test.Y.(*ssa.Const); ok && bound.Int64() <= 1 {
		return false
	}
	return c.exitsOn(test)
}
