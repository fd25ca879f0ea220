package suite

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// frameworks are the modules whose packages, like "testing", only tests import.
var frameworks = []string{"github.com/onsi/ginkgo", "github.com/onsi/gomega", "github.com/stretchr/testify", "github.com/cucumber/godog", "gotest.tools"}

// testFolders hold tests that are written as ordinary packages, and their helpers.
var testFolders = []string{"test", "tests", "e2e", "testing", "testutil", "testutils", "testhelper", "testhelpers", "mock", "mocks", "mocktest"}

// importsTesting reports whether a file imports what only tests need.
func importsTesting(tree *ast.File) bool {
	return slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		if path == "testing" {
			return needsTesting(tree, spec)
		}
		return slices.ContainsFunc(frameworks, func(module string) bool { return strings.HasPrefix(path+"/", module+"/") })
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
	return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(testFolders, folder) })
}
