package edit

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// IsError reports whether t is the type error itself.
func IsError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

// IsNamed reports whether t is the named type, or a pointer to it.
func IsNamed(t types.Type, path, name string) bool {
	named := ssautil.Named(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

// TypeOf returns the type of an expression, or nil.
func (f *Fix) TypeOf(e ast.Expr) types.Type { return f.Info.TypeOf(e) }

// IsNil reports whether an expression is the predeclared nil.
func (f *Fix) IsNil(e ast.Expr) bool { return f.Info.Types[e].IsNil() }

// IsConst reports whether an expression is a constant.
func (f *Fix) IsConst(e ast.Expr) bool { return f.Info.Types[e].Value != nil }

// StringOf returns the value of a string constant.
func (f *Fix) StringOf(e ast.Expr) (string, bool) {
	if value := f.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

// IntOf returns the value of a constant that is a whole number.
func (f *Fix) IntOf(e ast.Expr) (int64, bool) {
	if value := f.Info.Types[e].Value; value != nil {
		return constant.Int64Val(constant.ToInt(value))
	}
	return 0, false
}

// Callee returns the function or method that a call names, or nil.
func (f *Fix) Callee(call *ast.CallExpr) *types.Func {
	fn, _ := typeutil.Callee(f.Info, call).(*types.Func)
	return fn
}

// Calls reports whether e is a call of one of the functions, named as in "net/http.NewRequest".
func (f *Fix) Calls(e ast.Expr, functions ...string) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && f.Callee(call) != nil && slices.Contains(functions, f.Callee(call).FullName())
}

// Var returns the variable that an expression names, or nil if it is no plain name.
func (f *Fix) Var(e ast.Expr) *types.Var {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok || id.Name == "_" {
		return nil
	}
	v, _ := f.Info.ObjectOf(id).(*types.Var)
	return v
}

// NameOf returns the identifier that n is, or the y of x.y. It is nil for any other node.
func NameOf(n ast.Node) *ast.Ident {
	if selector, ok := n.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	id, _ := n.(*ast.Ident)
	return id
}

// NotNil returns the v of a condition "v != nil", and nil for any other.
func (f *Fix) NotNil(cond ast.Expr) *types.Var {
	if test, ok := cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && f.IsNil(test.Y) {
		return f.Var(test.X)
	}
	return nil
}
