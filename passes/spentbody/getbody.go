package spentbody

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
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
			draft := func() []edit.Proposal { return renewInGetBody(pass, s, assign, reader) }
			return rule.At(s, nil, message, draft).Showing(
				rule.Step(lit.Body.List[0].Pos(), "GetBody returns the same reader to each caller"),
				rule.Step(renewal.Pos(), "the next attempt gets what the first has left of it"),
			), true
		}
	}
	return rule.Finding{}, false
}

// renewInGetBody makes the function that an assignment gives to GetBody return a new reader of the same bytes.
func renewInGetBody(pass *analysis.Pass, s *site.Site, assign *ast.AssignStmt, reader *types.Var) []edit.Proposal {
	advice := edit.Advise("Keep the bytes of %s, and return a new bytes.Reader of them from GetBody", reader.Name())
	r := attempt.Of(edit.New(pass, s.Stmt.Pos()), s)
	if repeatsPost(r) {
		r.Doubt(repeatDoubt)
	}
	returned := assign.Rhs[0].(*ast.FuncLit).Body.List[0].(*ast.ReturnStmt).Results[0]
	var fresh string
	switch _, made := (body{Retry: r, v: reader}).made(); {
	case r.Calls(made, "bytes.NewReader", "strings.NewReader") && isSteady(r.Fix, made, returned.Pos()):
		fresh = r.Text(made)
	case edit.IsNamed(reader.Type(), "bytes", "Buffer"):
		data := r.Name("data", "payload")
		r.Before(assign, data+" := "+reader.Name()+".Bytes()")
		fresh = r.Sprintf("$bytes.NewReader(%s)", data)
	default:
		return advice
	}
	if wrapper, ok := returned.(*ast.CallExpr); ok {
		r.Replace(wrapper.Args[0], fresh)
	} else {
		r.Replace(returned, r.Sprintf("$io.NopCloser(%s)", fresh))
	}
	return append(r.Done("Return a new reader from GetBody"), advice...)
}

// isSteady reports whether a call's one argument is a variable that is set once, and has the same name at pos.
func isSteady(f *edit.Fix, call ast.Expr, pos token.Pos) bool {
	v := f.Var(call.(*ast.CallExpr).Args[0])
	if v == nil || !f.Visible(v, pos) {
		return false
	}
	return !slices.ContainsFunc(f.Stores(v), func(store edit.Store) bool { return store.Node.Pos() > call.Pos() })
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
