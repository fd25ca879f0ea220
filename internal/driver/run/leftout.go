package run

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// leftOut returns the files in a package's folder that its pass lacks: those for other builds,
// and the tests, which the go command does not list unless it loads them. Fixes must not break them.
func leftOut(pkg *packages.Package) []string {
	names := slices.Clone(pkg.IgnoredFiles)
	entries, _ := os.ReadDir(pkg.Dir) // the go command has just read it
	for _, entry := range entries {
		name := filepath.Join(pkg.Dir, entry.Name())
		if strings.HasSuffix(name, "_test.go") && !slices.Contains(pkg.GoFiles, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
