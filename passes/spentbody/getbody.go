package spentbody

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// falseRenewal returns the finding of a retry that renews its body by a GetBody which hands out one reader every time.
// The simulation cannot tell where the function is set on one branch only, so this goes by the function's own text.
func falseRenewal(pass *analysis.Pass, s *site.Site) (rule.Finding, bool) {
	if s.SpentBody != nil || !s.Attempt.HTTP || !slices.Contains(check.Kinds, s.Kind) {
		return rule.Finding{}, false
	}
	f := edit.New(pass, s.Stmt.Pos())
	if f == nil {
		return rule.Finding{}, false
	}
	decl, renewal := edit.Enclosing[*ast.FuncDecl](f, s.Stmt.Pos()), renewalIn(f, s.Stmt)
	if decl == nil || renewal == nil {
		return rule.Finding{}, false
	}
	for assign := range edit.Within[*ast.AssignStmt](decl) {
		lit, ok := assign.Rhs[0].(*ast.FuncLit)
		if !ok || edit.Holds(s.Stmt, assign.Pos()) || requestOfGetBody(f, assign.Lhs[0]) != requestOfGetBody(f, renewal.Fun) {
			continue
		}
		if reader := onlyReader(f, lit); reader != nil && !f.Uses(s.Stmt, reader) { // a use may rewind or refill it
			message := fmt.Sprintf("%s is retried with a body that the first attempt has consumed, because GetBody returns %s every time; "+
				"have it make a new reader", rule.Operation(s), reader.Name())
			advice := func() []edit.Proposal {
				return edit.Advise("Keep the bytes of %s, and return a new bytes.Reader of them from GetBody", reader.Name())
			}
			return rule.At(s, nil, message, advice).Showing(
				rule.Step(lit.Body.List[0].Pos(), "GetBody returns the same reader to each caller"),
				rule.Step(renewal.Pos(), "the next attempt gets what the first has left of it"),
			), true
		}
	}
	return rule.Finding{}, false
}

func renewalIn(f *edit.Fix, retry ast.Node) *ast.CallExpr {
	for call := range edit.Within[*ast.CallExpr](retry) {
		if requestOfGetBody(f, call.Fun) != nil {
			return call
		}
	}
	return nil
}

// requestOfGetBody returns the variable req if the expression is req.GetBody, and otherwise nil.
func requestOfGetBody(f *edit.Fix, e ast.Expr) *types.Var {
	field, ok := e.(*ast.SelectorExpr)
	if !ok || field.Sel.Name != "GetBody" || !edit.IsNamed(f.TypeOf(field.X), "net/http", "Request") {
		return nil
	}
	return f.Var(field.X)
}

// onlyReader returns the variable that a function does nothing but return, as it is or behind a NopCloser, or nil.
func onlyReader(f *edit.Fix, lit *ast.FuncLit) *types.Var {
	ret, ok := lit.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 2 {
		return nil
	}
	e := ret.Results[0]
	if call, ok := e.(*ast.CallExpr); ok && f.Calls(call, "io.NopCloser", "io/ioutil.NopCloser") {
		e = call.Args[0]
	}
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	if v := f.Var(e); v != nil && !edit.Holds(lit, v.Pos()) {
		return v
	}
	return nil
}
