package budget

import (
	"fmt"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

const (
	maxDraws   = 6       // keeps facts and messages small
	maxRetries = 1 << 30 // sums double with each level of calls
)

// A summary is what one call of a function can do, at any depth.
type summary struct {
	Spending
	DeadLetters []symbol.Symbol
	Meters      bool // it draws on a counter that outlives the call
}

// AFact marks a summary as a fact.
func (*summary) AFact() {}

func (s *summary) String() string {
	return fmt.Sprintf("retries=%d deadLetters=%v meters=%t", s.Retries, s.DeadLetters, s.Meters)
}

func (s *summary) empty() bool { return s.Retries == 0 && len(s.DeadLetters) == 0 && !s.Meters }

// portable returns the summary without what has a meaning in this package only.
func (s *summary) portable() *summary {
	return &summary{s.from(token.NoPos), s.DeadLetters, s.Meters}
}

// from returns the spending as it looks from a call in another package.
func (s Spending) from(call token.Pos) Spending {
	seen := Spending{Retries: s.Retries}
	for _, draw := range s.Draws {
		seen.Draws = append(seen.Draws, Draw{Op: draw.Op, Retries: draw.Retries, call: call})
	}
	return seen
}

func (s Spending) then(next Spending) Spending {
	draws := slices.Concat(s.Draws, next.Draws)
	return Spending{min(s.Retries, maxRetries-next.Retries) + next.Retries, draws[:min(len(draws), maxDraws)]}
}

func (s Spending) or(other Spending) Spending {
	if other.Retries > s.Retries {
		return other
	}
	return s
}

// maxComponent is the most mutually recursive functions that are each summarized as the one that is called first.
// The cost of that is the square of their number. In a larger set, only the first by name is.
const maxComponent = 32

// summarizeAll summarizes the functions, callees first, in a way that does not depend on the order of declarations.
func (g *graph) summarizeAll() {
	for _, component := range ssautil.Components(g.funcs, g.successors) {
		slices.SortFunc(component, byName)
		entered := map[*ssa.Function]*summary{}
		for _, entry := range component {
			if len(component) <= maxComponent {
				for _, member := range component {
					delete(g.summaries, member)
				}
			}
			entered[entry] = g.summarize(entry)
		}
		maps.Copy(g.summaries, entered)
	}
}

// summarize returns a function's summary. A call back into a function that is being summarized adds nothing.
func (g *graph) summarize(fn *ssa.Function) *summary {
	fn = declared(fn)
	if known := g.summaries[fn]; known != nil {
		return known
	}
	sum := &summary{}
	g.summaries[fn] = sum
	if len(fn.Blocks) == 0 {
		if obj := fn.Object(); obj != nil && obj.Pkg() != nil && obj.Pkg() != g.pass.Pkg {
			g.pass.ImportObjectFact(obj, sum)
		}
		return sum
	}
	var letters []symbol.Symbol
	for call := range calls(fn) {
		if name := symbolOf(ssautil.Callee(call.Common())); g.sinks[name] {
			letters = append(letters, name)
		}
		for _, callee := range g.reached(call.Common()) {
			letters = append(letters, g.summarize(callee).DeadLetters...)
		}
	}
	slices.Sort(letters)
	*sum = summary{g.costliestPath(fn), slices.Compact(letters), g.meters(fn, func(token.Pos) bool { return true })}
	return sum
}

// spending returns the retries of one call: those of the site that it stands for, of its callee and of its callbacks.
func (g *graph) spending(call ssa.CallInstruction) Spending {
	of := func(fn *ssa.Function) Spending {
		if len(declared(fn).Blocks) == 0 {
			return g.summarize(fn).from(call.Common().Pos())
		}
		return g.summarize(fn).Spending
	}
	var total, inner Spending
	for _, callee := range g.callees(call.Common()) {
		inner = inner.or(of(callee))
	}
	for _, s := range g.sites[call] {
		own := g.retries(s)
		if s.Form == site.Helper { // the callee's loop is this very site
			inner = own.or(inner)
		} else {
			total = total.then(own)
		}
	}
	for _, callback := range callbacks(call.Common()) {
		inner = inner.then(of(callback))
	}
	return total.then(inner)
}

// retries returns what a site can spend, if that is a known count that no shared counter cuts short.
func (g *graph) retries(s *site.Site) Spending {
	counted := s.Kind == site.Retry && s.Bound.Limit == site.Count && s.Bound.Attempts > 1
	if !counted || s.Bound.Shared || g.metered(s) {
		return Spending{}
	}
	n := min(s.Bound.Attempts-1, maxRetries)
	return Spending{n, []Draw{{Op: s.Attempt.Name, Retries: n, site: s}}}
}
