// Package repo knows the git repository around the code: its root, the base of a branch, and copies of its commits.
package repo

import (
	"os"
	"path/filepath"
)

// Root returns the root of the repository that dir is in, or else dir.
func Root(dir string) string {
	dir = Resolve(dir)
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return root
		}
		if root == filepath.Dir(root) {
			return dir
		}
	}
}

// Path returns a file's path from a root as git writes it.
func Path(root, file string) string {
	if rel, err := filepath.Rel(root, Resolve(file)); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

// Resolve follows the symbolic links in a path, if it exists.
func Resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
