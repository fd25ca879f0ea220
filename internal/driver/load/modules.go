package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Split divides a query into one for each module that its directories are in,
// since the go command sees one module or workspace at a time. A tree that is
// in no module, such as the root of many, stands for the modules below it, and
// so does the lack of any pattern.
func (q Query) Split(ctx context.Context) ([]Query, error) {
	s := &splitter{whole: q, home: moduleRoot(q.Dir), workspace: sync.OnceValue(func() []string { return mainModules(ctx, q.Dir) })}
	patterns := q.Patterns
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	for _, pattern := range patterns {
		if err := s.place(pattern); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
	}
	if len(q.Patterns) == 0 {
		for _, root := range s.nested {
			s.addModule(root)
			s.queries[0].optional = true
		}
	}
	for _, root := range s.nested {
		inWorkspace := slices.Contains(patterns, "work") && slices.Contains(s.workspace(), root)
		if !slices.Contains(s.named, root) && !inWorkspace && !slices.Contains(s.queries[0].leftOut, root) {
			s.queries[0].leftOut = append(s.queries[0].leftOut, root)
		}
	}
	return s.queries, nil
}

// A splitter gathers the queries that one is split into.
type splitter struct {
	whole     Query
	home      string          // the root of the module that the query's directory is in, or ""
	workspace func() []string // the roots of the main modules there
	queries   []Query
	named     []string // the roots of the other modules that patterns point into
	nested    []string // the roots of the modules at which a "..." stops
}

func (s *splitter) place(pattern string) error {
	if !isDirectory(pattern) {
		s.add(s.whole.Dir, pattern)
		return nil
	}
	tree, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	dir := absolute(s.whole.Dir, tree)
	root := moduleRoot(dir)
	var below []string
	if isTree {
		var err error
		if below, err = modulesBelow(dir); err != nil && root == "" {
			return err
		}
	}
	switch {
	case root == "" && len(below) > 0:
		for _, root := range below {
			s.addModule(root)
		}
		return nil
	case root == s.home || root == "":
		s.add(s.whole.Dir, pattern)
	default:
		s.route(root, absolute(s.whole.Dir, pattern))
	}
	s.nested = append(s.nested, below...)
	return nil
}

// addModule adds a module that the user did not name, and that may have no packages, as one that only pins tools.
func (s *splitter) addModule(root string) {
	if query := s.route(root, filepath.Join(root, "...")); query.Dir == root || len(s.whole.Patterns) == 0 {
		query.optional = true
	}
}

// route lists the modules of a workspace together, so that what they share is read once.
func (s *splitter) route(root, pattern string) *Query {
	s.named = append(s.named, root)
	if slices.Contains(s.workspace(), root) {
		return s.add(s.whole.Dir, pattern)
	}
	query := s.add(root, pattern)
	query.alone = outsideWorkspace(root)
	return query
}

func (s *splitter) add(dir, pattern string) *Query {
	i := slices.IndexFunc(s.queries, func(other Query) bool { return other.Dir == dir })
	if i < 0 {
		query := s.whole
		query.Dir, query.Patterns = dir, nil
		i, s.queries = len(s.queries), append(s.queries, query)
	}
	s.queries[i].Patterns = append(s.queries[i].Patterns, pattern)
	return &s.queries[i]
}

// Home returns the root of the module that dir is in, or else dir.
func Home(dir string) string { return cmp.Or(moduleRoot(dir), dir) }

// moduleRoot returns the nearest directory at or above dir that holds a go.mod, or "".
func moduleRoot(dir string) string { return holder(dir, "go.mod") }

// holder returns the nearest directory at or above dir that holds a file of that name, or "".
func holder(dir, name string) string {
	for {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// modulesBelow returns the roots of the modules strictly below a directory.
// It skips the directories that the go command's own patterns skip.
func modulesBelow(tree string) (roots []string, err error) {
	ignored := ignoredBy(moduleRoot(tree))
	err = fs.WalkDir(os.DirFS(tree), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == ".":
			return err
		case errors.Is(err, fs.ErrPermission): // such as the volume of a container
			return nil
		case err != nil:
			return err
		case entry.IsDir() && (isSkipped(entry.Name()) || ignored(filepath.Join(tree, path))):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() == "go.mod" && path != "go.mod":
			roots = append(roots, filepath.Join(tree, filepath.Dir(path)))
		}
		return nil
	})
	return roots, err
}

// isSkipped reports whether a directory holds none of the user's packages. One with a version is of a module cache.
func isSkipped(name string) bool {
	return slices.Contains([]string{"vendor", "testdata", "node_modules"}, name) ||
		strings.ContainsAny(name[:1], "._") || strings.Contains(name, "@v")
}

// mainModules returns the directories of the modules that the go command works on in dir.
func mainModules(ctx context.Context, dir string) []string {
	command := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	command.Dir = dir
	out, _ := command.Output() // if the workspace is broken, listing its packages says how
	return strings.Split(string(out), "\n")
}
