package run

import (
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// leftOut returns the files in a package's folder that its pass lacks: those for other builds,
// and the tests, which the go command does not list unless it loads them. Fixes must not break them.
func leftOut(pass *analysis.Pass) []string {
	if len(pass.Files) == 0 {
		return pass.IgnoredFiles
	}
	nameOf := func(file *ast.File) string { return pass.Fset.File(file.Package).Name() }
	dir := filepath.Dir(nameOf(pass.Files[0]))
	names := slices.Clone(pass.IgnoredFiles)
	entries, _ := os.ReadDir(dir) // the go command has just read it
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		loaded := slices.ContainsFunc(pass.Files, func(file *ast.File) bool { return nameOf(file) == name })
		if strings.HasSuffix(name, "_test.go") && !loaded && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
