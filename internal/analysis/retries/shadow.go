package retries

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// staleError returns the use, after a loop, of an error variable that is nil there because the attempt
// declares its own of the same name. In SSA such a variable is just the constant nil, so this reads the syntax.
func staleError(info *types.Info, file *ast.File, loop ast.Node, attempt *ast.CallExpr) *ast.Ident {
	inner := errorDeclaredBy(info, file, attempt)
	if inner == nil || inner.Pos() < loop.Pos() {
		return nil
	}
	_, found := inner.Parent().Parent().LookupParent(inner.Name(), loop.Pos())
	outer, ok := found.(*types.Var)
	if !ok || outer.Kind() != types.LocalVar && outer.Kind() != types.ResultVar || !types.Identical(outer.Type(), inner.Type()) {
		return nil
	}
	isNil, assigned := true, map[*ast.Ident]bool{}
	for n := range ast.Preorder(enclosingFunc(file, loop)) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				if id, ok := target.(*ast.Ident); ok && info.ObjectOf(id) == outer {
					isNil, assigned[id] = false, true
				}
			}
		case *ast.ValueSpec:
			isNil = isNil && (len(n.Values) == 0 || !slices.ContainsFunc(n.Names, func(id *ast.Ident) bool { return info.Defs[id] == outer }))
		case *ast.UnaryExpr:
			if id, ok := n.X.(*ast.Ident); ok && n.Op == token.AND && info.Uses[id] == outer {
				return nil
			}
		case *ast.IfStmt:
			isNil = isNil || n.End() <= loop.Pos() && returnsOn(info, n, outer)
		case *ast.Ident:
			if n.Pos() < loop.End() || info.Uses[n] != outer {
				continue
			}
			if isNil && !assigned[n] {
				return n
			}
			return nil
		}
	}
	return nil
}

// errorDeclaredBy returns the error variable that a short declaration gives the last result of a call to, or nil.
func errorDeclaredBy(info *types.Info, file *ast.File, call *ast.CallExpr) *types.Var {
	path, _ := astutil.PathEnclosingInterval(file, call.Pos(), call.End())
	assign, ok := path[1].(*ast.AssignStmt)
	if !ok {
		return nil
	}
	id, _ := assign.Lhs[len(assign.Lhs)-1].(*ast.Ident)
	if v, ok := info.Defs[id].(*types.Var); ok && v.Parent() != nil && types.Identical(v.Type(), types.Universe.Lookup("error").Type()) {
		return v
	}
	return nil
}

// returnsOn reports whether a statement is "if v != nil { ...; return }", after which v is nil.
func returnsOn(info *types.Info, stmt *ast.IfStmt, v *types.Var) bool {
	test, ok := stmt.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ || stmt.Init != nil || len(stmt.Body.List) == 0 {
		return false
	}
	id, _ := test.X.(*ast.Ident)
	_, returns := stmt.Body.List[len(stmt.Body.List)-1].(*ast.ReturnStmt)
	return returns && info.Uses[id] == v && info.Types[test.Y].IsNil()
}

func enclosingFunc(file *ast.File, node ast.Node) ast.Node {
	path, _ := astutil.PathEnclosingInterval(file, node.Pos(), node.End())
	for _, n := range path {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n
		}
	}
	return file
}

// findStaleError records a loss that no log excuses: the code after the loop tests or prints an error that is always nil.
func (f *finder) findStaleError(found *study.Observation) {
	s := found.Site
	e := &s.Exhaustion
	if s.Form != site.Loop || s.Attempt.Call == nil || !e.Followed || e.Loss == site.AlwaysNil || found.Conduct.ReturnsCause {
		return
	}
	i := slices.IndexFunc(f.src.Files, func(file *ast.File) bool { return file.FileStart <= s.Stmt.Pos() && s.Stmt.Pos() < file.FileEnd })
	if use := staleError(f.pass.TypesInfo, f.src.Files[i], s.Stmt, s.Attempt.Call); use != nil {
		e.Loss, e.Pos = site.AlwaysNil, cmp.Or(e.Pos, use.Pos())
	}
}
