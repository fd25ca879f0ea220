package retrypolicy

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/budget"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/spelling"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// undelivered returns the message for a site that runs out without reaching the dead-letter function, or "".
func undelivered(pass *analysis.Pass, s *site.Site, above *budget.Package) string {
	runsOut := s.Bound.Limit == site.Count || s.Bound.Limit == site.Deadline
	if !runsOut || !s.Exhaustion.Followed || !answersForFailure(pass, s) {
		return ""
	}
	reached := func(sink symbol.Symbol) bool {
		return slices.Contains(s.Exhaustion.Calls, string(sink)) || s.Exhaustion.Returned && slices.Contains(above.DeadLetters[s], sink)
	}
	paced := slices.DeleteFunc(rulings(s, above.Policy), func(r ruling) bool { return !r.paced() || len(r.entry.Sinks) == 0 })
	// One failure's way out is followed, and a site may choose its dead letter by the code.
	if len(paced) == 0 || slices.ContainsFunc(paced, func(r ruling) bool { return slices.ContainsFunc(r.entry.Sinks, reached) }) {
		return ""
	}
	entry := paced[0].entry
	return fmt.Sprintf("%s runs out of attempts without reaching the dead letter, but the policy says %s; hand the last error to %s",
		s.Attempt.Name, entry, entry.Sinks[0].Short())
}

// answersForFailure reports whether the dead letter is the site's to reach. A helper that
// retries a callback knows nothing of the work, and leaves that to its callers. Any other keeps it.
func answersForFailure(pass *analysis.Pass, s *site.Site) bool {
	isFunc := func(expr ast.Expr) bool {
		_, ok := pass.TypesInfo.TypeOf(expr).Underlying().(*types.Signature)
		return ok
	}
	if call, ok := s.Stmt.(*ast.CallExpr); ok && s.Form == site.Helper {
		return slices.ContainsFunc(call.Args, isFunc)
	}
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Pos() <= s.Stmt.Pos() && s.Stmt.Pos() < fn.End() {
				return !s.Exhaustion.Returned || !slices.ContainsFunc(fn.Type.Params.List, func(param *ast.Field) bool { return isFunc(param.Type) })
			}
		}
	}
	return true
}

// overdrafts reports each request that can exceed the budget, at the site where it does.
func overdrafts(above *budget.Package) (findings []rule.Finding) {
	if above.Policy.Budget == nil {
		return nil
	}
	budget, reported := *above.Policy.Budget, map[token.Pos]bool{}
	for _, request := range above.Requests {
		if request.Steps <= budget/request.Retries {
			continue
		}
		s, pos := crossing(request.Draws, budget).Place()
		if s != nil {
			pos = s.Stmt.Pos()
		}
		switch message := overdraft(request, budget); {
		case reported[pos]:
		case s != nil:
			findings = append(findings, rule.At(s, s.Attempt.Chain, message, nil))
		default:
			findings = append(findings, rule.AtPos(pos, message, nil))
		}
		reported[pos] = true
	}
	return findings
}

// crossing returns the draw that takes the sum past the budget, or else the last.
func crossing(draws []budget.Draw, budget int) budget.Draw {
	for _, draw := range draws {
		if budget -= draw.Retries; budget < 0 {
			return draw
		}
	}
	return draws[len(draws)-1]
}

func overdraft(request budget.Request, budget int) string {
	var parts []string
	listed := 0
	for _, draw := range request.Draws {
		parts, listed = append(parts, fmt.Sprintf("%d of %s", draw.Retries, draw.Op)), listed+draw.Retries
	}
	if listed < request.Retries {
		parts = append(parts, fmt.Sprintf("%d more", request.Retries-listed))
	}
	scope := "one request to " + request.Func
	if request.Agent {
		scope = "each step of the agent loop in " + request.Func
	}
	retries := "retries"
	if request.Retries == 1 {
		retries = "retry"
	}
	return fmt.Sprintf("%s can make %d %s (%s) with no shared counter, but the policy says retry_budget: %d; draw all retries from one budget",
		scope, request.Retries, retries, spelling.List(parts, "and"), budget)
}
