package budget

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// costliestPath returns the spending of the path through a function that retries most.
// Branches that exclude each other do not add up. All that lies in a loop counts, once.
func (g *graph) costliestPath(fn *ssa.Function) Spending {
	successors := func(block *ssa.BasicBlock) []*ssa.BasicBlock { return block.Succs }
	best := make([]Spending, len(fn.Blocks)) // from each block on
	for _, component := range ssautil.Components(fn.Blocks[:1], successors) {
		slices.SortFunc(component, func(a, b *ssa.BasicBlock) int { return a.Index - b.Index })
		var own, rest Spending
		for _, block := range component {
			for call := range ssautil.In[ssa.CallInstruction](block) {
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
	for call := range calls(fn) {
		if within(call.Common().Pos(), loop) {
			total = total.then(g.spending(call))
		}
	}
	return total
}
