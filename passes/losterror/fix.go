package losterror

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil {
		return nil
	}
	a, ret := r.Attempt(), edit.Enclosing[*ast.ReturnStmt](r.Fix, s.Exhaustion.Pos)
	switch {
	case s.Exhaustion.Loss == site.Swallowed && !r.HandWritten():
		checkResult(r)
	case a == nil:
	case s.Exhaustion.Loss == site.Swallowed:
		tell(a, ret)
	case ret != nil && s.Exhaustion.Loss == site.AlwaysNil:
		assign(a, ret)
	case ret != nil && madeError(r, ret) != nil:
		wrap(a, ret)
	case !r.HandWritten():
		last := r.Declare()
		a.Record(last)
		r.AddCause(last)
	}
	return append(r.Done("Keep the last error"), edit.Advise("Keep the error of each attempt in a variable, and have %s report it when they run out", s.Func)...)
}

// madeError returns the new error or the sentinel that a statement returns, or nil.
func madeError(r *attempt.Retry, ret *ast.ReturnStmt) ast.Expr {
	if len(ret.Results) == 0 || edit.Holds(ret, r.Site.Stmt.Pos()) {
		return nil
	}
	last := ret.Results[len(ret.Results)-1]
	if v := r.Var(last); v != nil && v.Kind() != types.PackageVar || !edit.IsError(r.TypeOf(last)) {
		return nil
	}
	return last
}

// lastFailure returns the name of a variable that holds the last failure at pos, and whether that is never nil.
func lastFailure(a *attempt.Attempt, pos token.Pos) (name string, certain bool) {
	counted := a.Site.Bound.Limit == site.Count
	if a.Resp == nil && a.Repeats(pos) && pos > a.Statement(a.Stmt).End() && a.Parent(a.Statement(a.Stmt)) == a.Body {
		p := a.At(edit.Enclosing[ast.Stmt](a.Fix, pos))
		return a.Expose(p), p.Failed
	}
	if a.Err != nil && a.Resp == nil && a.Visible(a.Err, pos) {
		return a.Err.Name(), counted && !slices.ContainsFunc(a.Rounds(), func(p attempt.Point) bool { return !p.Failed })
	}
	// Another goroutine would read the variable while the attempts write it.
	if a.HandWritten() && a.Func(pos).Node != a.Func(a.Site.Stmt.Pos()).Node {
		a.Abandon()
	}
	name = a.Declare(pos)
	// A pass that goes round without an error, as a poll does, must not leave an old one to be reported.
	if a.Resp == nil && a.Err != nil && a.Stands(a.Stmt) && slices.ContainsFunc(a.Rounds(), func(p attempt.Point) bool { return p.Answered }) {
		for _, other := range a.Attempts() {
			if other.Resp == nil && other.Err != nil && a.Stands(other.Stmt) {
				a.After(other.Stmt, name+" = "+other.Err.Name())
			}
		}
		return name, false
	}
	return name, a.Record(name) && counted
}
