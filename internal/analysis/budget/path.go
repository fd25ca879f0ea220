package budget

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// costliestPath returns the spending of the path through a function that retries most.
// Branches that exclude each other do not add up. All that lies in a loop counts, once.
func (g *graph) costliestPath(fn *ssa.Function) Spending {
	best := make([]Spending, len(fn.Blocks)) // from each block on
	for _, component := range components(fn) {
		var own, rest Spending
		for _, block := range component {
			for _, call := range callsIn(block) {
				own = own.then(g.spending(call))
			}
			for _, next := range block.Succs {
				rest = rest.or(best[next.Index])
			}
		}
		for _, block := range component {
			best[block.Index] = own.then(rest)
		}
	}
	return best[0]
}

// components returns the strongly connected sets of a function's blocks, each after those that it leads to.
func components(fn *ssa.Function) [][]*ssa.BasicBlock {
	var all [][]*ssa.BasicBlock
	var stack []*ssa.BasicBlock
	low := make([]int, len(fn.Blocks)) // the lowest depth of the stack that each block reaches; 0 until it is visited
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		stack = append(stack, block)
		depth := len(stack)
		low[block.Index] = depth
		for _, next := range block.Succs {
			if low[next.Index] == 0 {
				visit(next)
			}
			low[block.Index] = min(low[block.Index], low[next.Index])
		}
		if low[block.Index] < depth {
			return
		}
		component := slices.SortedFunc(slices.Values(stack[depth-1:]), func(a, b *ssa.BasicBlock) int { return a.Index - b.Index })
		for _, member := range component {
			low[member.Index] = len(fn.Blocks) + 1
		}
		all, stack = append(all, component), stack[:depth-1]
	}
	visit(fn.Blocks[0])
	return all
}

// step returns the spending of one pass of an agent loop.
func (g *graph) step(loop ast.Node) Spending {
	fn := g.holder(loop)
	if fn == nil {
		return Spending{}
	}
	switch loop.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
	default:
		return g.summarize(fn).Spending
	}
	var total Spending
	for _, call := range calls(fn) {
		if within(call.Common().Pos(), loop) {
			total = total.then(g.spending(call))
		}
	}
	return total
}
