package config

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	fileNames     = []string{".retrylint.yml", ".retrylint.yaml"}
	golangciNames = []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"}
)

// Find returns the configuration file of the package in dir: the nearest, up to
// the repository's root. It returns "" if there is none.
func Find(dir string) (string, error) {
	for dir := range upward(dir) {
		switch found := present(dir, fileNames...); len(found) {
		case 1:
			return found[0], nil
		case 2:
			return "", fmt.Errorf("%s and %s both exist; keep one", found[0], found[1])
		}
	}
	return "", nil
}

// Configured returns, in lexical order, a folder for each configuration file that
// applies to a package that the go command can reach from dir, and perhaps others.
func Configured(dir string) []string {
	dir, _ = filepath.Abs(dir)
	top := outermostModule(dir)
	dirs := []string{top, dir}
	for _, root := range slices.Compact([]string{top, dir}) {
		// The separator makes the walk enter a root that is a symbolic link.
		root += string(filepath.Separator)
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // the go command cannot read it either
			case entry.IsDir() && path != root && holdsNoOwnPackage(entry.Name()):
				return filepath.SkipDir
			case slices.Contains(fileNames, entry.Name()):
				dirs = append(dirs, filepath.Dir(path))
			}
			return nil
		})
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// outermostModule returns the highest folder of the repository, from dir up, that is a module or a workspace; or else dir.
func outermostModule(dir string) string {
	top := dir
	for dir := range upward(dir) {
		if len(present(dir, "go.mod", "go.work")) > 0 {
			top = dir
		}
	}
	return top
}

func holdsNoOwnPackage(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata" || name == "vendor" || name == "node_modules"
}

// golangciFile returns the nearest configuration of golangci-lint, which does not tell its plugins, with its folder.
// Without one, that is the working directory.
func golangciFile() (dir, file string) {
	for dir := range upward(".") {
		if found := present(dir, golangciNames...); len(found) > 0 {
			return dir, found[0]
		}
	}
	dir, _ = os.Getwd()
	return dir, ""
}

// upward yields a folder and those above it, up to the root of its repository if it is in one.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir, err := filepath.Abs(dir)
		for err == nil && yield(dir) && len(present(dir, ".git", ".hg")) == 0 && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

// present returns the paths of those names that exist in a folder.
func present(dir string, names ...string) []string {
	var paths []string
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
