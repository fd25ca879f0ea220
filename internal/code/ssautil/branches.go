package ssautil

import (
	"iter"

	"golang.org/x/tools/go/ssa"
)

// An Edge leads from one block to the next.
type Edge struct{ From, To *ssa.BasicBlock }

// Condition returns what a block branches on, or nil.
func Condition(block *ssa.BasicBlock) ssa.Value {
	if branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If); ok {
		return branch.Cond
	}
	return nil
}

// Guards yields the branches that every path to a block has taken, the nearest first.
func Guards(block *ssa.BasicBlock) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for b := block; b != nil; b = b.Idom() {
			if len(b.Preds) == 1 && Condition(b.Preds[0]) != nil && !yield(Edge{b.Preds[0], b}) {
				return
			}
		}
	}
}

// Reach returns the blocks that control comes to from one, over one or more open edges.
func Reach(from *ssa.BasicBlock, open func(Edge) bool) map[*ssa.BasicBlock]bool {
	seen := map[*ssa.BasicBlock]bool{}
	for queue := []*ssa.BasicBlock{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].Succs {
			if !seen[next] && open(Edge{queue[0], next}) {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return seen
}
