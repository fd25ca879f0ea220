package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// dropRenewal removes a draw that replaces the key which the first attempt has sent.
func (k *fixer) dropRenewal(top step, draw *ast.CallExpr) bool {
	if again, ok := k.Site.Stmt.(*ast.CallExpr); ok && k.Site.Form == site.Recursion && edit.Holds(again, draw.Pos()) {
		i := slices.IndexFunc(again.Args, func(arg ast.Expr) bool { return edit.Holds(arg, draw.Pos()) })
		if params := k.Func(again.Pos()).Sig.Params(); i >= 0 && i < params.Len() && isString(params.At(i).Type()) {
			k.Replace(again.Args[i], params.At(i).Name())
		} else {
			k.Abandon()
		}
		return true
	}
	stmt := k.Statement(draw)
	later, conditional := stmt.Pos() > top.call.End(), !edit.Holds(k.Parent(stmt), top.call.Pos())
	if edit.Holds(stmt, top.call.Pos()) || !later && !conditional && k.Primed() == nil {
		return false
	}
	if !k.setBefore(stmt) {
		// Made once, such a key would still differ from the first attempt's.
		if later {
			k.Abandon()
		}
		return later
	}
	if guard, ok := k.Parent(k.Parent(stmt)).(*ast.IfStmt); ok && len(guard.Body.List) == 1 && guard.Init == nil && guard.Else == nil && k.Stands(guard) {
		stmt = guard
	}
	k.Cut(stmt)
	k.Retire("", stmt)
	return true
}

// setBefore reports whether what a statement stores to already holds a key when the attempts start.
func (k *fixer) setBefore(stmt ast.Stmt) bool {
	var target ast.Expr
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if stmt.Tok != token.ASSIGN || len(stmt.Lhs) != 1 {
			return false
		}
		target = stmt.Lhs[0]
	case *ast.ExprStmt:
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok || passes(k.write, call) {
			return false
		}
		target = call
	default:
		return false
	}
	if v := k.Var(target); v != nil {
		stores := k.Stores(v)
		if edit.IsError(v.Type()) {
			return false
		}
		return v.Kind() == types.ParamVar || len(stores) > 0 && !k.Repeats(stores[0].Node.Pos()) && stores[0].Value != nil && !k.IsConst(stores[0].Value)
	}
	for _, id := range k.Free(target) {
		if v := k.Var(id); v != nil && k.Site.Form == site.Recursion && v.Kind() == types.ParamVar {
			return true
		}
	}
	for e := range edit.Within[ast.Expr](k.Decl) {
		id, _ := e.(*ast.Ident)
		member := id != nil && k.Info.Uses[id] != nil && k.Info.Uses[id].Parent() == nil && k.isKey(id.Name)
		if e.Pos() < k.Site.Stmt.Pos() && !k.Repeats(e.Pos()) && (member || k.namesKey(e)) {
			return true
		}
	}
	return false
}
