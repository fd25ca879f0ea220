package unboundedretry

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// loopInstead turns a function that returns a call of itself, with the
// same arguments, into a counted loop. Its signature has no room for a count.
func loopInstead(r *attempt.Retry) {
	a := r.Attempt()
	ret, ok := r.Parent(r.Site.Stmt).(*ast.ReturnStmt)
	if a == nil || a.Err == nil || !ok || len(ret.Results) != 1 || !sameArguments(r) || inLoop(r, ret) {
		return
	}
	points := a.Rounds()
	if len(points) != 1 || points[0].Next == nil || points[0].Pos <= a.Stmt.Pos() || !r.Visible(a.Err, points[0].Pos) {
		return
	}
	p, body := points[0], r.Body
	most, count := r.Name("maxAttempts", "attemptLimit"), r.Name("attempt", "try")
	guard := edit.Block("if "+count+" >= "+most, a.GiveUp(p, most)) + "\n"
	again := "continue"
	if ret == body.List[len(body.List)-1] {
		again = ""
	}
	pass := r.Between(body.Lbrace+1, p.Pos) + strings.ReplaceAll(guard, "\n", "\n"+r.Indent(p.Pos)) +
		r.Between(p.Pos, ret.Pos()) + again + r.Between(ret.End(), body.Rbrace)
	r.Text(body) // abandons the fix if the body cannot be indented
	pass = strings.ReplaceAll(strings.TrimSpace(pass), "\n"+r.Indent(body.List[0].Pos()), "\n")
	loop := edit.Block("for "+count+" := 1; ; "+count+"++", pass)
	r.Replace(body, strings.TrimSpace(edit.Block("", r.Constant(most, catalog.Attempts), loop)))
}

// sameArguments reports whether the call passes on the function's own receiver and parameters, unchanged.
func sameArguments(r *attempt.Retry) bool {
	call, sig := r.Site.Stmt.(*ast.CallExpr), r.Func(r.Site.Stmt.Pos()).Sig
	if sel, ok := call.Fun.(*ast.SelectorExpr); ok && (r.Var(sel.X) == nil || r.Var(sel.X) != sig.Recv()) {
		return false
	}
	for i, arg := range call.Args {
		if i >= sig.Params().Len() || r.Var(arg) != sig.Params().At(i) || len(r.Stores(sig.Params().At(i))) > 0 {
			return false
		}
	}
	return len(call.Args) == sig.Params().Len()
}

func inLoop(r *attempt.Retry, n ast.Node) bool {
	return slices.ContainsFunc(slices.Collect(r.Around(n.Pos())), func(outer ast.Node) bool { return edit.LoopBody(outer) != nil })
}
