package load

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Query is one question to the go command.
type Query struct {
	Dir      string // where the go command runs
	Patterns []string
	Tags     string // comma-separated build tags
	Tests    bool
}

// A Listing is the go command's answer: packages and their files, none of them read yet.
type Listing struct {
	Standard bool // the standard library is itself the code under analysis

	query Query
	roots []*packages.Package
}

// List asks the go command.
func (q Query) List(ctx context.Context) (*Listing, error) {
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports |
			packages.NeedDeps | packages.NeedModule | packages.NeedTypesSizes | packages.NeedForTest,
		Context: ctx,
		Dir:     q.Dir,
		Tests:   q.Tests,
	}
	if q.Tags != "" {
		config.BuildFlags = []string{"-tags=" + q.Tags}
	}
	listed, err := packages.Load(config, q.Patterns...)
	if err != nil {
		return nil, goError(err)
	}
	standard := !slices.ContainsFunc(listed, func(pkg *packages.Package) bool { return !isStandard(pkg) })
	return &Listing{Standard: standard, query: q, roots: withoutTwins(listed)}, nil
}

// goError returns what the go command said, without the wrapping of go/packages.
func goError(err error) error {
	if _, missing := exec.LookPath("go"); missing != nil {
		return fmt.Errorf("the go command is needed to list packages: %w", missing)
	}
	if _, said, _ := strings.Cut(err.Error(), "stderr: "); strings.TrimSpace(said) != "" {
		return errors.New(strings.TrimSpace(said))
	}
	return err
}

// withoutTwins drops generated test mains, and each package whose files are also in its test variant.
func withoutTwins(listed []*packages.Package) []*packages.Package {
	twins := map[string]bool{}
	for _, pkg := range listed {
		if pkg.ForTest != "" {
			twins[pkg.ForTest+".test"] = true
			twins[pkg.PkgPath] = true
		}
	}
	return slices.DeleteFunc(listed, func(pkg *packages.Package) bool { return twins[pkg.ID] })
}

// Dirs returns the directories of the packages that the patterns name.
func (l *Listing) Dirs() []string {
	var dirs []string
	for _, pkg := range l.roots {
		if pkg.Dir != "" {
			dirs = append(dirs, pkg.Dir)
		}
	}
	return dirs
}

// unmatched returns the patterns that match nothing, of which the go command only warns.
func (l *Listing) unmatched() []string {
	if len(l.roots) == 0 {
		return l.query.Patterns
	}
	return slices.DeleteFunc(slices.Clone(l.query.Patterns), func(pattern string) bool {
		tree, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		if !ok || strings.Contains(tree, "...") {
			return true
		}
		return slices.ContainsFunc(l.roots, func(pkg *packages.Package) bool {
			if pkg.ID == pattern { // it stands for an error of the pattern's own
				return true
			}
			if isDirectory(pattern) {
				return within(absolute(l.query.Dir, tree), pkg.Dir)
			}
			return strings.HasPrefix(pkg.PkgPath+"/", tree+"/")
		})
	})
}

func isDirectory(pattern string) bool {
	return build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern)
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
