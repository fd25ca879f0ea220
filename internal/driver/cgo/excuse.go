package cgo

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// Excuse takes out the errors that may come from a wrong guess at C: those of each declaration whose first error
// is in a statement that has to do with C. Since go/ssa cannot build such a declaration, a function loses its
// body, and a variable its initializer. It returns those functions.
func Excuse(files []*ast.File, checked *Checked) (dropped []*ast.FuncDecl) {
	if len(checked.Errors) == 0 {
		return nil
	}
	code := inspector.New(files)
	excused := map[ast.Node]bool{}
	checked.Errors = slices.DeleteFunc(checked.Errors, func(err types.Error) bool {
		decl := declarationAt(files, err.Pos)
		if spec, ok := decl.(*ast.ImportSpec); ok {
			return spec.Path.Value == `"C"` // it need not be used
		}
		if _, judged := excused[decl]; !judged && decl != nil {
			path := statementAround(code, err.Pos)
			excused[decl] = len(path) > 0 && involvesC(path[len(path)-1], checked.Info)
			if fn, ok := decl.(*ast.FuncDecl); ok && excused[decl] {
				dropped = append(dropped, fn)
			}
		}
		return excused[decl]
	})
	if len(dropped) > 0 {
		// The checker gives up on the operands of a bad expression, and may take their imports for unused.
		checked.Errors = slices.DeleteFunc(checked.Errors, func(err types.Error) bool {
			_, isImport := declarationAt(files, err.Pos).(*ast.ImportSpec)
			return isImport && err.Soft
		})
	}
	for _, fn := range dropped {
		fn.Body = nil
	}
	checked.Info.InitOrder = slices.DeleteFunc(checked.Info.InitOrder, func(init *types.Initializer) bool {
		return excused[declarationAt(files, init.Rhs.Pos())]
	})
	return dropped
}

// declarationAt returns the top-level function or spec at a position, or nil.
func declarationAt(files []*ast.File, pos token.Pos) ast.Node {
	holds := func(node ast.Node) bool { return node.Pos() <= pos && pos < node.End() }
	for _, file := range files {
		if pos < file.FileStart || pos > file.FileEnd {
			continue
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok {
				if i := slices.IndexFunc(group.Specs, func(spec ast.Spec) bool { return holds(spec) }); i >= 0 {
					return group.Specs[i]
				}
			} else if holds(decl) {
				return decl
			}
		}
	}
	return nil
}

// involvesC reports whether a statement, without its blocks, names something that C declares or gives a type or value.
func involvesC(statement ast.Node, info *types.Info) (found bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.Ident:
			if object := info.Uses[node]; object != nil {
				found = found || IsC(object.Pkg()) || isUnknown(object) || holdsC(object.Type(), maxDepth)
			}
		}
		return !found
	})
	return found
}

// IsC reports whether a package is one that [Check] has made up.
func IsC(pkg *types.Package) bool {
	return pkg != nil && pkg.Name() == "C" && strings.HasSuffix(pkg.Path(), "/C")
}

func isUnknown(object types.Object) bool {
	c, ok := object.(*types.Const)
	return ok && c.Val().Kind() == constant.Unknown && c.Type() != types.Typ[types.Invalid]
}

// maxDepth ends the search in a recursive type.
const maxDepth = 4

// holdsC reports whether a type is one of C's, or a pointer to or a list of such.
func holdsC(t types.Type, depth int) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && IsC(named.Obj().Pkg()) {
		return true
	}
	container, ok := t.Underlying().(interface{ Elem() types.Type })
	return ok && depth > 0 && holdsC(container.Elem(), depth-1)
}
