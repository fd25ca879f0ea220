package unboundedretry

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/attempt"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site) []analysis.SuggestedFix {
	r := attempt.New(pass, pkg, s)
	switch {
	case r == nil:
		return nil
	case s.Bound.Broken == site.StuckCounter:
		advance(r)
		return r.Done("Count every attempt")
	case s.Bound.Broken == site.RenewedTimer:
		startOnce(r)
		return r.Done("Start the timer before the loop")
	case !r.HandWritten():
		r.SetCount()
	case s.Form == site.Recursion:
		loopInstead(r)
	default:
		limit(r)
	}
	return r.Done("Limit the attempts and return the last error")
}

// limit gives up, on each way to another attempt, once the attempts have run out.
func limit(r *attempt.Retry) {
	a, setup := r.Attempt(), r.Setup()
	if a == nil || setup == nil {
		return
	}
	points := a.Rounds()
	if len(points) > 3 {
		return
	}
	most := r.Limit(setup, attempt.Count(catalog.Attempts))
	spent := counter(r, setup) + " >= " + most
	for _, p := range points {
		cond := spent
		if !p.Failed && successGoesRound(a) {
			if cond += " && " + a.ErrName() + " != nil"; a.Resp != nil {
				a.Abandon()
			}
			p.Failed = true
		}
		a.Put(p, edit.Block("if "+cond, a.GiveUp(p, most)))
	}
}

// successGoesRound reports whether the loop's condition may be what ends it after a success.
func successGoesRound(a *attempt.Attempt) bool {
	loop, ok := a.Site.Stmt.(*ast.ForStmt)
	return ok && loop.Cond != nil && slices.ContainsFunc(a.Free(loop.Cond), func(id *ast.Ident) bool { return a.Var(id) != nil && a.Changes(a.Var(id)) })
}

// counter returns the expression, with the simple statement that it needs, for the number of attempts made.
func counter(r *attempt.Retry, setup ast.Stmt) string {
	loop, ok := r.Site.Stmt.(*ast.ForStmt)
	if ok && loop.Init == nil && loop.Post == nil {
		name := r.Name("attempt", "try")
		if loop.Cond == nil {
			r.Insert(loop.Body.Lbrace, name+" := 1; ; "+name+"++ ")
		} else {
			r.Splice(loop.For, loop.Cond.Pos(), "for "+name+" := 1; ")
			r.Splice(loop.Cond.End(), loop.Body.Lbrace, "; "+name+"++ ")
		}
		return name
	}
	if v, first := headCounter(r); first == "0" {
		return v.Name() + "+1"
	} else if first == "1" {
		return v.Name()
	}
	name := r.Name("attempts", "failures")
	r.Before(setup, name+" := 0")
	return name + "++; " + name
}

// headCounter returns the int that the head of the loop, and nothing else, counts up, and its first value.
func headCounter(r *attempt.Retry) (*types.Var, string) {
	loop, ok := r.Site.Stmt.(*ast.ForStmt)
	if !ok {
		return nil, ""
	}
	step, counts := loop.Post.(*ast.IncDecStmt)
	init, starts := loop.Init.(*ast.AssignStmt)
	if !counts || !starts || step.Tok != token.INC || len(init.Lhs) != 1 {
		return nil, ""
	}
	v := r.Var(step.X)
	if v == nil || v != r.Var(init.Lhs[0]) || slices.ContainsFunc(r.Stores(v), func(s edit.Store) bool { return edit.Holds(loop.Body, s.Node.Pos()) }) {
		return nil, ""
	}
	return v, types.ExprString(init.Rhs[0])
}
