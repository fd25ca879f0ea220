package key

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

// express writes an expression of the last step's declaration for the start of an
// earlier step's. For the first step, that is the place before the attempts.
// Parameters give way to the arguments that they get; any other local name makes it fail.
func (k *fixer) express(route []step, e ast.Expr, level int) (string, bool) {
	from, to := route[len(route)-1], route[level]
	var text strings.Builder
	done, ok := e.Pos(), true
	replace := func(n ast.Node, with string) {
		text.WriteString(from.Between(done, n.Pos()) + with)
		done = n.End()
	}
	free := from.Free(e)
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			ok = false
		case *ast.SelectorExpr:
			if id, _ := n.X.(*ast.Ident); id != nil {
				if pkg, qualified := k.Info.Uses[id].(*types.PkgName); qualified {
					replace(n, to.Qualifier(pkg.Imported())+n.Sel.Name)
					return false
				}
			}
			ok = ok && (len(route) > 1 || !k.assignedByAttempts(n))
		case *ast.Ident:
			if slices.Contains(free, n) {
				name, known := k.expressLocal(route, n, level)
				replace(n, name)
				ok = ok && known
			} else if obj := k.Info.Uses[n]; obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && from.Fix != to.Fix {
				replace(n, to.Ref(obj))
			}
		}
		return ok
	})
	return text.String() + from.Between(done, e.End()), ok
}

func (k *fixer) expressLocal(route []step, id *ast.Ident, level int) (string, bool) {
	from := route[len(route)-1]
	v := from.Var(id)
	if len(route) == 1 && k.Site.Form != site.Recursion {
		setup := k.Setup(id.Pos())
		return id.Name, setup != nil && k.Fits(id, setup.Pos()) && (v == nil || !k.Changes(v))
	}
	sig := k.Info.Defs[from.Decl.(*ast.FuncDecl).Name].(*types.Func).Signature()
	i := slices.Index(slices.Collect(sig.Params().Variables()), v)
	if v == nil || i < 0 && v != sig.Recv() || len(from.Stores(v)) > 0 {
		return "", false
	}
	if len(route) == level+1 {
		return id.Name, true
	}
	caller := route[len(route)-2]
	var arg ast.Expr
	if method, ok := caller.function().(*ast.SelectorExpr); ok && i < 0 {
		arg = method.X
	} else if caller.call != nil && i >= 0 && i < len(caller.call.Args) && !sig.Variadic() {
		arg = caller.call.Args[i]
	}
	switch arg.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.BasicLit:
		return k.express(route[:len(route)-1], arg, level)
	}
	return "", false
}

// assignedByAttempts reports whether the attempts store to the very field that e reads.
func (k *fixer) assignedByAttempts(e *ast.SelectorExpr) bool {
	for n := range ast.Preorder(k.Decl) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		}
		if slices.ContainsFunc(targets, func(target ast.Expr) bool {
			return k.Repeats(n.Pos()) && types.ExprString(target) == types.ExprString(e)
		}) {
			return true
		}
	}
	return false
}
