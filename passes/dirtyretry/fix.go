package dirtyretry

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// fixes empties a local variable at the start of each attempt, if it is certainly empty at the start of the first.
func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, subject ast.Expr) []edit.Proposal {
	id, ok := subject.(*ast.Ident)
	r := attempt.New(pass, pkg, s)
	if !ok || r == nil || r.Body == nil || slices.Contains([]site.LeftoverKind{site.Stale, site.Erased, site.Shifted}, s.Leftover.Kind) || s.Form == site.Goto {
		return nil
	}
	v, _ := pass.TypesInfo.Uses[id].(*types.Var)
	inBody := r.Body.Pos() <= id.Pos() && id.Pos() < r.Body.End()
	if v == nil || !inBody || v.Pos() > min(r.Body.Pos(), s.Stmt.Pos()) {
		return nil
	}
	empty := emptyValue(r, pass.TypesInfo, v)
	if empty == "" || !isUntouchedUntil(r, pass.TypesInfo, v, s.Stmt) {
		return nil
	}
	if s.Leftover.Kind == site.Written {
		if !hasMethod(v.Type(), "Reset") {
			return nil
		}
		r.Prepend(r.Body, v.Name()+".Reset()")
	} else {
		r.Prepend(r.Body, v.Name()+" = "+empty)
	}
	return r.Done("Reset " + v.Name() + " at the start of each attempt")
}

// emptyValue returns the expression that puts a variable back as it is declared, or "" if it is not declared empty.
func emptyValue(r *attempt.Retry, info *types.Info, v *types.Var) string {
	zero := "nil"
	if basic, ok := v.Type().Underlying().(*types.Basic); ok {
		if zero = "0"; basic.Info()&types.IsString != 0 {
			zero = `""`
		}
	}
	switch initial, declared := initializer(r, v); {
	case !declared:
		return ""
	case initial == nil:
		return zero
	case !isEmpty(info, initial):
		return ""
	case zero == "nil":
		return v.Name() + "[:0]" // it stays a list that is not nil
	}
	return zero
}

// initializer returns the value that a local variable is declared with, which is nil for the zero value.
// It reports false for a parameter, and for a value that is one of several results.
func initializer(r *attempt.Retry, v *types.Var) (ast.Expr, bool) {
	stores := r.Stores(v)
	if v.Kind() != types.LocalVar || len(stores) == 0 {
		return nil, v.Kind() == types.ResultVar
	}
	spec := edit.Enclosing[*ast.ValueSpec](r.Fix, v.Pos())
	return stores[0].Value, stores[0].Value != nil || spec != nil && spec.Values == nil
}

// isEmpty reports whether an expression is zero, an empty list or buffer, or a new hash.
func isEmpty(info *types.Info, e ast.Expr) bool {
	if c := info.Types[e].Value; c != nil {
		return c.Kind() == constant.String && constant.StringVal(c) == "" || c.Kind() == constant.Int && constant.Sign(c) == 0
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND && isEmpty(info, e.X)
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	case *ast.CallExpr:
		if builtin, ok := typeutil.Callee(info, e).(*types.Builtin); ok {
			return builtin.Name() == "new" && info.Types[e.Args[0]].IsType() || builtin.Name() == "make" && len(e.Args) > 1 && isEmpty(info, e.Args[1])
		}
		return len(e.Args) == 0 && hasMethod(info.TypeOf(e), "Sum")
	}
	return false
}

// isUntouchedUntil reports whether a variable is as it was declared whenever control reaches the site: nothing
// before that mentions it, and no loop or literal around the site leaves its declaration outside.
func isUntouchedUntil(r *attempt.Retry, info *types.Info, v *types.Var, stmt ast.Node) bool {
	for node := range r.Around(stmt.Pos()) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			if node != stmt && node.Pos() > v.Pos() {
				return false
			}
		case *ast.FuncDecl:
			for n := range ast.Preorder(node) {
				if id, ok := n.(*ast.Ident); ok && info.Uses[id] == v && id.Pos() < min(r.Body.Pos(), stmt.Pos()) && !isReturned(r, id) {
					return false
				}
			}
		}
	}
	return true
}

func isReturned(r *attempt.Retry, id *ast.Ident) bool {
	_, ok := r.Parent(id).(*ast.ReturnStmt)
	return ok
}
