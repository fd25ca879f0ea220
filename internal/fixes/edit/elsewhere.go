package edit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// MentionedElsewhere reports whether a file of the package that this build leaves out, such as a test, uses a name.
func MentionedElsewhere(pass *analysis.Pass, name string) bool {
	return elsewhere(pass, name, func(_ string, file *ast.File) bool {
		for n := range ast.Preorder(file) {
			if id, ok := n.(*ast.Ident); ok && id.Name == name {
				return true
			}
		}
		return false
	})
}

// declaredElsewhere reports whether a file that this build leaves out declares a name at the top level.
func declaredElsewhere(pass *analysis.Pass, name string) bool {
	return elsewhere(pass, name, func(_ string, file *ast.File) bool {
		return slices.ContainsFunc(topLevelNames(file), func(id *ast.Ident) bool { return id.Name == name })
	})
}

// elsewhere applies a test to the left-out files that hold a name. The driver lists them,
// and so knows that the result depends on them. One that cannot be read may hold anything.
func elsewhere(pass *analysis.Pass, name string, test func(path string, file *ast.File) bool) bool {
	return slices.ContainsFunc(pass.IgnoredFiles, func(path string) bool {
		if !strings.HasSuffix(path, ".go") {
			return false
		}
		text, err := pass.ReadFile(path)
		if err != nil || !strings.Contains(string(text), name) {
			return err != nil
		}
		// A file that does not parse is in no build, but what can be made of it is what its author will come back to.
		file, _ := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		return file.Name.Name == pass.Pkg.Name() && test(path, file)
	})
}

func topLevelNames(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		}
		return false
	})
	return names
}

// HoldsText reports whether code relies on a message: a test of the package quotes it, or other code compares something with it.
func HoldsText(pass *analysis.Pass, text string) bool {
	is := func(n ast.Node) bool {
		literal, ok := n.(*ast.BasicLit)
		if !ok {
			return false
		}
		value, _ := strconv.Unquote(literal.Value)
		return strings.Contains(value, text)
	}
	compares := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			return (n.Op == token.EQL || n.Op == token.NEQ) && (is(n.X) || is(n.Y))
		case *ast.CaseClause:
			return slices.ContainsFunc(n.List, func(e ast.Expr) bool { return is(e) })
		}
		return false
	}
	holds := func(name string, file *ast.File) bool {
		for n := range ast.Preorder(file) {
			if compares(n) || strings.HasSuffix(name, "_test.go") && is(n) {
				return true
			}
		}
		return false
	}
	return elsewhere(pass, text, holds) || slices.ContainsFunc(pass.Files, func(file *ast.File) bool {
		return holds(pass.Fset.File(file.Package).Name(), file)
	})
}
