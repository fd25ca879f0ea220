package agents

import (
	"go/token"
	"iter"

	"golang.org/x/tools/go/ssa"
)

// condition returns what a block branches on, or nil.
func condition(block *ssa.BasicBlock) ssa.Value {
	if branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If); ok {
		return branch.Cond
	}
	return nil
}

// errorTest returns the error that a block compares with nil, and where it goes if there is one.
func errorTest(block *ssa.BasicBlock) (err ssa.Value, failed *ssa.BasicBlock) {
	test, ok := condition(block).(*ssa.BinOp)
	if !ok || !isError(test.X.Type()) || !isNil(test.Y) {
		return nil, nil
	}
	if test.Op == token.NEQ {
		return current(test.X), block.Succs[0]
	}
	return current(test.X), block.Succs[1]
}

// An edge leads from one block to the next.
type edge struct{ from, to *ssa.BasicBlock }

// guards yields the branches that every way to a block has taken, the nearest first.
func guards(block *ssa.BasicBlock) iter.Seq[edge] {
	return func(yield func(edge) bool) {
		for ; block != nil; block = block.Idom() {
			if len(block.Preds) == 1 && condition(block.Preds[0]) != nil && !yield(edge{block.Preds[0], block}) {
				return
			}
		}
	}
}

// fails reports whether an edge is taken only after an error.
func (e edge) fails() bool {
	_, failed := errorTest(e.from)
	return failed == e.to
}

// reach returns the blocks that control comes to from one, over one or more open edges.
func reach(from *ssa.BasicBlock, open func(edge) bool) blocks {
	seen := blocks{}
	for queue := []*ssa.BasicBlock{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].Succs {
			if !seen[next] && open(edge{queue[0], next}) {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return seen
}
