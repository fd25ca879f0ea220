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

func importsTesting(tree *ast.File) bool {
	return slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		return path == "testing" || slices.ContainsFunc(frameworks, func(module string) bool { return strings.HasPrefix(path+"/", module+"/") })
	})
}

// isHarness reports whether a package exists for tests: within its module, it lies under a folder for them.
func isHarness(pass *analysis.Pass) bool {
	if pass.Module == nil {
		return false
	}
	folders := strings.Split(strings.TrimPrefix(pass.Pkg.Path(), pass.Module.Path), "/")
	return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(testFolders, folder) })
}
