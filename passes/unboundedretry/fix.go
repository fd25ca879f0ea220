package unboundedretry

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil {
		return nil
	}
	r.Aim.Limit = true
	switch {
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
	if isMeantToLast(r) || s.Bound.Broken == "" && (waitsForSomething(r) || outlastsLimit(r)) {
		r.Doubt("the retry may give up, as it seems to be meant to go on until it works")
	}
	return append(r.Done("Limit the attempts and return the last error"), advice(r)...)
}

func advice(r *attempt.Retry) []edit.Proposal {
	if !r.ReturnsError(r.Site.Stmt.Pos()) {
		return edit.Advise("Give %s an error result, and return the last error from it after a number of attempts", r.Site.Func)
	}
	return edit.Advise("Count the attempts in %s, and return the last error when they run out", r.Site.Func)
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
	most := r.Limit(setup, catalog.Attempts)
	added := ""
	for _, p := range points {
		made := ownCount(r, p.Pos)
		if made == "" {
			if added == "" {
				added = newCount(r, setup)
			}
			made = added
		}
		cond := made + " >= " + most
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

// ownCount returns the number of attempts made at pos by the loop's own counter, or "".
func ownCount(r *attempt.Retry, pos token.Pos) string {
	switch v, first := r.CounterAt(pos); {
	case v != nil && first == 0:
		return v.Name() + "+1"
	case v != nil && first == 1:
		return v.Name()
	}
	return ""
}

// newCount adds a counter. It returns the expression, with the simple statement that it needs, for the number of attempts made.
func newCount(r *attempt.Retry, setup ast.Stmt) string {
	if loop, ok := r.Site.Stmt.(*ast.ForStmt); ok && loop.Init == nil && loop.Post == nil {
		name := r.Name("attempt", "try")
		r.LoopHead(loop, name+" := 1", name+"++")
		return name
	}
	name := r.Name("attempts", "failures")
	r.Before(setup, name+" := 0")
	return name + "++; " + name
}
