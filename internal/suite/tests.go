package suite

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
)

// importsTesting reports whether a file imports what only tests need.
func importsTesting(tree *ast.File) bool {
	return slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		if path == "testing" {
			return needsTesting(tree, spec)
		}
		return catalog.IsTestFramework(path)
	})
}

// needsTesting reports whether a file uses more of package testing than Testing, which is there for production code.
func needsTesting(tree *ast.File, spec *ast.ImportSpec) bool {
	name := "testing"
	if spec.Name != nil {
		name = spec.Name.Name
	}
	for node := range ast.Preorder(tree) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok && x.Name == name && node.Sel.Name != "Testing" {
				return true
			}
		case *ast.Ident:
			if name == "." && slices.Contains([]string{"T", "B", "F", "M", "TB"}, node.Name) {
				return true
			}
		}
	}
	return false
}

// isHarness reports whether a package exists for tests: within its module, it lies under a folder for them.
func isHarness(pass *analysis.Pass) bool {
	if pass.Module == nil {
		return false
	}
	folders := strings.Split(strings.TrimPrefix(pass.Pkg.Path(), pass.Module.Path), "/")
	return guess.New(catalog.Words{}).TestFolder(folders).Fired()
}
