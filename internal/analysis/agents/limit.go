package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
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
func namesLimit(op *ssa.BinOp) bool {
	if !compares(op) {
		return false
	}
	x, y, w := counter(op.X), counter(op.Y), words()
	if anyIn(w.Streaks, x, y) || !anyIn(w.Limits, x, y) {
		return false
	}
	if bound, ok := plain(op.Y).(*ssa.Const); ok {
		return inMemory(op.X) && (bound.Int64() > 1 || w.Remainders.In(x))
	}
	return !isConst(op.X) && anyIn(w.Bounds, x, y)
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
	kept := slices.ContainsFunc(users[*ssa.Phi](sum), func(phi *ssa.Phi) bool { return phi.Comment == name }) ||
		slices.ContainsFunc(users[*ssa.Store](sum), func(store *ssa.Store) bool { return nameOf(store.Addr) == name })
	return name, kept && name != ""
}

// limited reports whether a loop has a step limit: a number that changes on
// every step and can keep the next from being taken.
func (s *survey) limited(c cycle, events []event) bool {
	advanced := c.advanced()
	for block := range c.blocks {
		for _, instr := range block.Instrs {
			test, ok := instr.(*ssa.BinOp)
			if !ok || !isBasic(test.Type(), types.IsBoolean) || !isBasic(test.X.Type(), types.IsNumeric) {
				continue
			}
			if s.boundsHistory(c, test) {
				return true
			}
			for _, name := range []string{counter(test.X), counter(test.Y)} {
				if advanced[name] != nil && !c.goesRound(events, advanced[name]) && !s.isStreak(c, name) && c.canStop(test) {
					return true
				}
			}
		}
	}
	return total(events)&counts != 0
}

// advanced returns the blocks that change each counter. An inner loop, which
// runs over the tool calls, is taken to run at least once.
func (c cycle) advanced() map[string]blocks {
	found := map[string]blocks{}
	loops := cycles(c.header.Parent())
	for block := range c.blocks {
		for _, instr := range block.Instrs {
			name, ok := advances(instr)
			if !ok {
				continue
			}
			if found[name] == nil {
				found[name] = blocks{}
			}
			found[name][block] = true
			for _, inner := range loops {
				if inner.blocks[block] && len(inner.blocks) < len(c.blocks) && inner.always(block) && !inner.declares(name, c) {
					found[name][inner.header] = true
				}
			}
			if slices.ContainsFunc(loops, func(inner cycle) bool { return inner.blocks[block] && inner.declares(name, c) }) {
				delete(found[name], block)
			}
		}
	}
	return found
}

// always reports whether every pass of the loop goes through a block.
func (c cycle) always(block *ssa.BasicBlock) bool {
	return !slices.ContainsFunc(c.header.Preds, func(latch *ssa.BasicBlock) bool { return c.blocks[latch] && !block.Dominates(latch) })
}

// declares reports whether a loop inside another starts a counter afresh each time.
func (c cycle) declares(name string, outer cycle) bool {
	return len(c.blocks) < len(outer.blocks) && slices.ContainsFunc(c.header.Instrs, func(instr ssa.Instruction) bool {
		phi, ok := instr.(*ssa.Phi)
		return ok && phi.Comment == name && slices.ContainsFunc(c.header.Preds, func(pred *ssa.BasicBlock) bool {
			return !c.blocks[pred] && isConst(phi.Edges[slices.Index(c.header.Preds, pred)])
		})
	})
}

// isStreak reports whether a counter starts again when the call changes, or on every pass.
func (s *survey) isStreak(c cycle, name string) bool {
	restarts := func(block *ssa.BasicBlock) bool {
		for guard := range guards(block) {
			for v := range sources(condition(guard.from)) {
				if instr, ok := v.(ssa.Instruction); ok && s.compared(instr)&(toolName|toolArgs) != 0 {
					return true
				}
			}
			break
		}
		return c.always(block)
	}
	for block := range c.blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				if nameOf(instr.Addr) == name && isConst(instr.Val) && restarts(block) {
					return true
				}
			case *ssa.Phi:
				for i, pred := range block.Preds {
					if instr.Comment == name && isConst(instr.Edges[i]) && c.blocks[pred] && restarts(pred) {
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
func (c cycle) canStop(test *ssa.BinOp) bool {
	return len(users[*ssa.If](test)) == 0 || anyIn(words().Bounds, counter(test.X), counter(test.Y)) || c.exitsOn(test)
}

// exitsOn reports whether a condition leaves the loop, alone or with the next one.
func (c cycle) exitsOn(test ssa.Value) bool {
	leaves := func(block *ssa.BasicBlock) bool { return !c.blocks[block] }
	return slices.ContainsFunc(users[*ssa.If](test), func(branch *ssa.If) bool {
		return slices.ContainsFunc(branch.Block().Succs, func(next *ssa.BasicBlock) bool {
			return leaves(next) || next.Comment == "cond.true" && slices.ContainsFunc(next.Succs, leaves)
		})
	})
}

// boundsHistory reports whether a comparison ends the loop when the conversation has grown too long.
func (s *survey) boundsHistory(c cycle, test *ssa.BinOp) bool {
	length := callOf(test.X)
	if length == nil || calleeName(length.Common()) != "len" || !s.shapes.holds(length.Call.Args[0].Type(), func(s shape) bool { return s.message }) {
		return false
	}
	if bound, ok := test.Y.(*ssa.Const); ok && bound.Int64() <= 1 {
		return false
	}
	return c.exitsOn(test)
}
