package load

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Split divides a query into one for each module that its directories are in,
// since the go command sees one module or workspace at a time. A tree that is
// in no module, such as the root of many, stands for the modules below it.
func (q Query) Split(ctx context.Context) ([]Query, error) {
	home := moduleRoot(q.Dir)
	var queries []Query
	add := func(dir, pattern string) {
		i := slices.IndexFunc(queries, func(other Query) bool { return other.Dir == dir })
		if i < 0 {
			i, queries = len(queries), append(queries, Query{Dir: dir, Tags: q.Tags, Tests: q.Tests})
		}
		queries[i].Patterns = append(queries[i].Patterns, pattern)
	}
	// The modules of a workspace are listed together, so that what they share is read once.
	var workspace []string
	route := func(root, pattern string) {
		if workspace == nil {
			workspace = mainModules(ctx, q.Dir)
		}
		if slices.Contains(workspace, root) {
			root = q.Dir
		}
		add(root, pattern)
	}

	for _, pattern := range q.Patterns {
		tree, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		dir := absolute(q.Dir, tree)
		switch root := moduleRoot(dir); {
		case !isDirectory(pattern) || root == home && (root != "" || !isTree):
			add(q.Dir, pattern)
		case root != "":
			route(root, absolute(q.Dir, pattern))
		default:
			roots, err := modulesBelow(dir)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", pattern, err)
			}
			if len(roots) == 0 {
				add(q.Dir, pattern)
			}
			for _, root := range roots {
				route(root, filepath.Join(root, "..."))
			}
		}
	}
	return queries, nil
}

// Home returns the root of the module that dir is in, or else dir.
func Home(dir string) string { return cmp.Or(moduleRoot(dir), dir) }

// moduleRoot returns the nearest directory at or above dir that holds a go.mod, or "".
func moduleRoot(dir string) string {
	for {
		if info, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil && !info.IsDir() {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// modulesBelow skips the directories that the go command's own patterns skip.
func modulesBelow(tree string) (roots []string, err error) {
	err = fs.WalkDir(os.DirFS(tree), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		switch {
		case path != "." && entry.IsDir() && (name == "vendor" || name == "testdata" || name == "node_modules" || name[0] == '.' || name[0] == '_'):
			return fs.SkipDir
		case name == "go.mod":
			roots = append(roots, filepath.Join(tree, filepath.Dir(path)))
		}
		return nil
	})
	return roots, err
}

// mainModules returns the directories of the modules that the go command works on in dir, and is never nil.
func mainModules(ctx context.Context, dir string) []string {
	command := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	command.Dir = dir
	out, _ := command.Output() // if the workspace is broken, listing its packages says how
	return strings.Split(string(out), "\n")
}
