package losterror

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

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
	return r.Done("Keep the last error")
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
	if a.Err != nil && a.Resp == nil && a.Visible(a.Err, pos) {
		return a.Err.Name(), counted && !slices.ContainsFunc(a.Rounds(), func(p attempt.Point) bool { return !p.Failed })
	}
	// Another goroutine would read the variable while the attempts write it.
	if a.HandWritten() && a.Func(pos).Node != a.Func(a.Site.Stmt.Pos()).Node {
		a.Abandon()
	}
	name = a.Declare(pos)
	return name, a.Record(name) && counted
}

// wrap adds the last failure to the error that says that the attempts have run out.
func wrap(a *attempt.Attempt, ret *ast.ReturnStmt) {
	made := madeError(a.Retry, ret)
	last, certain := lastFailure(a, ret.Pos())
	if certain && extendMessage(a, made, last) {
		return
	}
	same := func(e ast.Expr) bool { return a.Var(e) != nil && a.Var(e) == a.Var(made) }
	if !a.GoAtLeast("go1.20") || slices.ContainsFunc(a.Pass.Files, func(file *ast.File) bool { return a.Compares(file, same) }) {
		a.Abandon()
	}
	if certain {
		a.Insert(made.Pos(), a.Sprintf(`$fmt.Errorf("%%w: %%w", `))
	} else {
		a.Insert(made.Pos(), a.Sprintf("$errors.Join("))
	}
	a.Insert(made.End(), ", "+last+")")
}

// extendMessage ends the message of errors.New or fmt.Errorf with the cause.
func extendMessage(a *attempt.Attempt, made ast.Expr, cause string) bool {
	call, ok := made.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || call.Ellipsis.IsValid() {
		return false
	}
	fn := a.Callee(call)
	message, ok := call.Args[0].(*ast.BasicLit)
	if !ok || fn == nil || strings.Contains(message.Value, "%[") || strings.Contains(message.Value, "%w") && !a.GoAtLeast("go1.20") {
		return false
	}
	text, quote := message.Value[:len(message.Value)-1], message.Value[:1]
	switch fn.FullName() {
	case "errors.New":
		a.Replace(call.Fun, a.Sprintf("$fmt.Errorf"))
		text = strings.ReplaceAll(text, "%", "%%")
	case "fmt.Errorf":
	default:
		return false
	}
	a.Replace(message, text+": %w"+quote)
	a.AddArg(call, cause)
	return true
}
