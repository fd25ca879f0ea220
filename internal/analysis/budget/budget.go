// Package budget is the analyzer that looks at retry sites from the functions
// above them, for what a policy asks of a whole request: that its retries stay
// within the budget, and that a failure reaches the dead letter.
package budget

import (
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// A Package is what the analyzer found in one package.
type Package struct {
	Policy   *policy.Policy // nil if the package has none, and then nothing else is set
	Requests []Request      // in source order

	// DeadLetters holds the policy's dead-letter functions that the callers of each site's function can reach.
	DeadLetters map[*site.Site][]symbol.Symbol
	Faults      []site.Fault
}

// A Request is a handler or an agent loop, with the retries that one run of it can make outside any shared counter.
type Request struct {
	Func  string // the top-level function that is or holds it
	Agent bool   // it is an agent loop, and Spending is that of one step
	Steps int    // how many steps the loop can take, at least; 1 for a handler
	Spending
}

// Spending is the most retries that one path through some code can make.
type Spending struct {
	Retries int
	Draws   []Draw // the first few sites on that path
}

// A Draw is one site's part in a Spending.
type Draw struct {
	Op      string
	Retries int

	site *site.Site
	call token.Pos
}

// Place returns the site if it lies in the analyzed package, and otherwise the call that leads to it.
func (d Draw) Place() (*site.Site, token.Pos) { return d.site, d.call }

// New returns the analyzer whose result is a *Package.
func New(src, model, loops *analysis.Analyzer, policyOf func(*analysis.Pass) *policy.Policy) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "retrybudget",
		Doc:        "add up the retries under each handler and agent loop",
		Requires:   []*analysis.Analyzer{src, model, loops},
		ResultType: reflect.TypeFor[*Package](),
		FactTypes:  []analysis.Fact{(*summary)(nil)},
		Run: func(pass *analysis.Pass) (any, error) {
			pkg := &Package{}
			if code := pass.ResultOf[src].(*source.Package); code.Own && code.SSA != nil {
				if pkg.Policy = policyOf(pass); pkg.Policy != nil {
					pkg.describe(pass, code, pass.ResultOf[model].(*site.Package), pass.ResultOf[loops].(*agents.Package))
				}
			}
			return pkg, nil
		},
	}
}

func (p *Package) describe(pass *analysis.Pass, code *source.Package, model *site.Package, found *agents.Package) {
	defer func() {
		if cause := recover(); cause != nil {
			p.Faults = append(p.Faults, site.Fault{Cause: fmt.Sprint("retrypolicy: ", cause)})
		}
	}()
	// Each run of a handler is a request of its own.
	sites := slices.DeleteFunc(slices.Clone(model.Sites), func(s *site.Site) bool { return s.Handler != nil })
	g := newGraph(pass, code.Funcs, sites, p.Policy)
	g.summarizeAll()
	for _, fn := range code.Funcs {
		sum := g.summarize(fn)
		if obj := fn.Object(); obj != nil && obj.Exported() && !sum.empty() {
			pass.ExportObjectFact(obj, sum.portable())
		}
		if isHandler(fn) && sum.Retries > 0 {
			p.Requests = append(p.Requests, Request{Func: ssautil.HolderName(fn), Steps: 1, Spending: sum.Spending})
		}
	}
	for _, loop := range found.Loops {
		if step := g.step(loop.Stmt); step.Retries > 0 {
			request := Request{Func: loop.Func, Agent: true, Steps: steps(pass.TypesInfo, loop), Spending: step}
			p.Requests = append(p.Requests, request)
		}
	}
	p.DeadLetters = g.deadLettersAbove(sites)
}

func within(pos token.Pos, node ast.Node) bool { return node.Pos() <= pos && pos < node.End() }
