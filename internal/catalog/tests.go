package catalog

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed data/tests/frameworks.yml
var testFrameworkData []byte

var testFrameworks = lazily[[]string](testFrameworkData)

// IsTestFramework reports whether only tests import a package.
func IsTestFramework(importPath string) bool {
	return slices.ContainsFunc(testFrameworks(), func(module string) bool { return strings.HasPrefix(importPath+"/", module+"/") })
}
