package budget

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// deadLettersAbove returns, for each site, the dead-letter functions that the package's callers of its function reach.
func (g *graph) deadLettersAbove(sites []*site.Site) map[*site.Site][]symbol.Symbol {
	above := map[*ssa.Function][]symbol.Symbol{}
	var descend func(fn *ssa.Function, letter symbol.Symbol)
	descend = func(fn *ssa.Function, letter symbol.Symbol) {
		for call := range calls(fn) {
			for _, callee := range g.reached(call.Common()) {
				if callee = declared(callee); !slices.Contains(above[callee], letter) {
					above[callee] = append(above[callee], letter)
					descend(callee, letter)
				}
			}
		}
	}
	for _, fn := range g.funcs {
		for _, letter := range g.ownDeadLetters(fn) {
			descend(fn, letter)
		}
	}
	bySite := map[*site.Site][]symbol.Symbol{}
	for _, s := range sites {
		// A helper's site ends with the helper, so the function that calls it is a caller too.
		if bySite[s] = above[g.homes[s]]; s.Form == site.Helper && g.homes[s] != nil {
			bySite[s] = slices.Concat(bySite[s], g.ownDeadLetters(g.homes[s]))
		}
	}
	return bySite
}

// ownDeadLetters returns the dead-letter functions that fn can hand a failure to. Those
// below a call that is given no error serve some other failure, such as another site's.
func (g *graph) ownDeadLetters(fn *ssa.Function) []symbol.Symbol {
	var letters []symbol.Symbol
	for call := range calls(fn) {
		if name := symbolOf(ssautil.Callee(call.Common())); g.sinks[name] {
			letters = append(letters, name)
		}
		if slices.ContainsFunc(call.Common().Args, isError) || underErrorTest(call.Block()) {
			for _, callee := range g.callees(call.Common()) {
				letters = append(letters, g.summarize(callee).DeadLetters...)
			}
		}
	}
	return letters
}

func isError(v ssa.Value) bool {
	return types.Identical(v.Type(), types.Universe.Lookup("error").Type())
}

// underErrorTest reports whether a block runs only once some error has been found to differ from nil, or from a sentinel.
func underErrorTest(block *ssa.BasicBlock) bool {
	for guard := range ssautil.Guards(block) {
		test, ok := ssautil.Condition(guard.From).(*ssa.BinOp)
		if ok && isError(test.X) && (test.Op == token.NEQ) == (guard.From.Succs[0] == guard.To) {
			return true
		}
	}
	return false
}
