package suite

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/source"
)

// frameworks are the modules whose packages, like "testing", only tests import.
var frameworks = []string{"github.com/onsi/ginkgo", "github.com/onsi/gomega", "github.com/stretchr/testify", "github.com/cucumber/godog", "gotest.tools"}

// testFolders hold tests that are written as ordinary packages.
var testFolders = []string{"test", "tests", "e2e"}

func importsTesting(tree *ast.File) bool {
	return slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		return path == "testing" || slices.ContainsFunc(frameworks, func(module string) bool { return strings.HasPrefix(path+"/", module+"/") })
	})
}

// isHarness reports whether a package exists for tests: it lies under a folder for them, and imports what they do.
func isHarness(pass *analysis.Pass) bool {
	return slices.ContainsFunc(strings.Split(pass.Pkg.Path(), "/")[1:], func(folder string) bool { return slices.Contains(testFolders, folder) }) &&
		slices.ContainsFunc(pass.Files, func(tree *ast.File) bool { return !source.IsTest(pass.Fset, tree) && importsTesting(tree) })
}
