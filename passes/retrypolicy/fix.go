package retrypolicy

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// lowerCount returns the fix that makes a site stop after fewer attempts.
// There is one if the count is written once, and nothing else depends on it.
func lowerCount(pass *analysis.Pass, s *site.Site, attempts int) []edit.Proposal {
	f := edit.New(pass, s.Stmt.Pos())
	if f == nil || s.Bound.Limit != site.Count {
		return nil
	}
	// A count may leave out the first attempt, or start at 1.
	isCount := func(e ast.Expr) bool {
		n, ok := f.IntOf(e)
		return ok && s.Bound.Attempts-1 <= int(n) && int(n) <= s.Bound.Attempts+1
	}
	limits := slices.DeleteFunc(limitsOf(f, s), func(e ast.Expr) bool { return !isCount(e) })
	if len(limits) != 1 {
		return nil
	}
	literal, name := literalOf(f, limits[0])
	if literal == nil || !isCount(literal) {
		return nil
	}
	for node := range ast.Preorder(f.Decl) {
		if other, ok := node.(*ast.BasicLit); ok && other != literal && name == nil &&
			(isCount(other) || other.Kind == token.STRING && strings.Contains(other.Value, strconv.Itoa(s.Bound.Attempts))) {
			return nil
		}
	}
	count, _ := f.IntOf(literal)
	f.Aim.Limit = true
	f.Replace(literal, strconv.Itoa(int(count)-s.Bound.Attempts+attempts))
	return f.Done(fmt.Sprintf("Stop after %d attempts", attempts))
}

// limitsOf returns the expressions, one of which may be a site's count.
func limitsOf(f *edit.Fix, s *site.Site) []ast.Expr {
	if loop, ok := s.Stmt.(*ast.RangeStmt); ok {
		return []ast.Expr{loop.X}
	}
	if call, ok := s.Stmt.(*ast.CallExpr); ok && s.Form == site.Helper && !edit.Holds(f.Decl, s.Bound.Pos) {
		return slices.Clone(call.Args)
	}
	if !edit.Holds(f.Decl, s.Bound.Pos) {
		return nil
	}
	for node := range f.Around(s.Bound.Pos) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			return []ast.Expr{node.X, node.Y}
		case *ast.CallExpr:
			return slices.Clone(node.Args)
		}
	}
	return nil
}

// literalOf returns the number that an expression is, or that defines it, and then the constant
// too. It returns nil for a constant that is used outside the declaration, or may be.
func literalOf(f *edit.Fix, e ast.Expr) (*ast.BasicLit, *types.Const) {
	if literal, ok := e.(*ast.BasicLit); ok {
		return literal, nil
	}
	if sum, ok := e.(*ast.BinaryExpr); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
		e = sum.X
	}
	ident, _ := e.(*ast.Ident)
	name, ok := f.Info.Uses[ident].(*types.Const)
	if !ok || name.Exported() || !edit.Holds(f.File, name.Pos()) {
		return nil, nil
	}
	if len(f.UsesOf(name)) > len(f.References(name)) {
		return nil, nil
	}
	for node := range ast.Preorder(f.File) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 && spec.Names[0].Pos() == name.Pos() {
			literal, _ := spec.Values[0].(*ast.BasicLit)
			return literal, name
		}
	}
	return nil, nil
}
