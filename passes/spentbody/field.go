package spentbody

import (
	"go/ast"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// renewField serves a reader over memory that is made in the literal of a request: each attempt
// gives the request a new one. It reports whether the body is of that kind.
func renewField(r *attempt.Retry) bool {
	made := edit.Enclosing[*ast.CallExpr](r.Fix, r.Site.SpentBody.Made)
	if made == nil || !r.Calls(made, "bytes.NewReader", "strings.NewReader") || !edit.Holds(r.Decl, made.Pos()) {
		return false
	}
	field, ok := r.Parent(made).(*ast.KeyValueExpr)
	assign := edit.Enclosing[*ast.AssignStmt](r.Fix, made.Pos())
	if !ok || assign == nil || len(assign.Lhs) != 1 || subject(r, assign.Rhs[0]) != r.Parent(field) {
		return false
	}
	request, name := r.Var(assign.Lhs[0]), r.Var(field.Key)
	uses := slices.DeleteFunc(r.References(request), func(id *ast.Ident) bool { return !r.Repeats(id.Pos()) })
	if request == nil || name == nil || len(uses) == 0 || !r.Fits(made, uses[0].Pos()) {
		return false
	}
	// The argument is evaluated again for each attempt.
	changes := slices.ContainsFunc(r.Free(made), func(id *ast.Ident) bool { return len(r.Stores(r.Var(id))) > 1 || r.Changes(r.Var(id)) })
	calls := slices.ContainsFunc(slices.Collect(edit.Within[*ast.CallExpr](made.Args[0])), func(call *ast.CallExpr) bool {
		return !r.Info.Types[call.Fun].IsType()
	})
	if changes || calls {
		r.Doubt(r.Text(made.Args[0]) + " is the same on every attempt")
	}
	r.Ahead(uses[0], request.Name()+"."+name.Name()+" = "+r.Text(made))
	return true
}
