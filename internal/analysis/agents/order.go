package agents

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// summarizeAll summarizes the functions, callees first.
//
// Among functions that call each other, the one that is taken first sees what all the others do, and they see nothing
// of it. So it is chosen by what it is, and never by where it is declared.
func (s *survey) summarizeAll() {
	for _, component := range ssautil.Components(s.code.Funcs, s.callees) {
		if len(component) > 1 {
			s.sortEntries(component)
		}
		for _, fn := range component {
			s.summarize(fn)
		}
	}
}

// callees returns the package's functions that fn may run, or hands to a call.
func (s *survey) callees(fn *ssa.Function) (found []*ssa.Function) {
	s.guard(fn, func() {
		for instr := range ssautil.Instructions[ssa.CallInstruction](fn) {
			found = append(found, s.bodies(instr.Common())...)
			for _, arg := range instr.Common().Args {
				if callback := s.function(arg); s.owns(callback) {
					found = append(found, callback)
				}
			}
		}
	})
	return found
}

// sortEntries puts first the function that is likeliest to drive the others.
func (s *survey) sortEntries(component []*ssa.Function) {
	const (
		looping = iota // a tool that starts an agent comes back to the agent's loop
		exported
		other
	)
	rank := map[*ssa.Function]int{}
	for _, fn := range component {
		s.guard(fn, func() {
			switch {
			case slices.ContainsFunc(cycles(fn), s.mayStep):
				rank[fn] = looping
			case fn.Object() != nil && fn.Object().Exported():
				rank[fn] = exported
			default:
				rank[fn] = other
			}
		})
	}
	slices.SortFunc(component, func(a, b *ssa.Function) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a.String(), b.String()))
	})
}

// mayStep reports whether a loop has a form that an agent's can have: it does not run over items.
func (s *survey) mayStep(c cycle) bool {
	if stmt, ok := c.Stmt.(*ast.RangeStmt); ok && !isBasic(s.pass.TypesInfo.TypeOf(stmt.X), types.IsInteger) {
		return false
	}
	return c.Stmt != nil && !c.indexesItems()
}
