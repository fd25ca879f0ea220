package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
)

// A Query is one question to the go command.
type Query struct {
	Dir      string   // where the go command runs
	Patterns []string // if there are none, [Query.Split] takes every module at and below Dir
	Tags     string   // comma-separated build tags
	Tests    bool
	Cache    *cache.Store // may be nil

	alone    bool     // its module is no part of the workspace around it
	optional bool     // the user did not name its patterns, which may so match nothing
	leftOut  []string // the directories of the modules at which its patterns stop
}

// A Listing is the go command's answer: packages and their files, none of them read yet.
type Listing struct {
	Standard bool // the standard library is itself the code under analysis

	query   Query
	roots   []*packages.Package
	target  target
	needCgo []string // the files that the patterns would name if cgo were on
}

// List asks the go command. It does not ask for the files as they are compiled, since that runs the C compiler.
func (q Query) List(ctx context.Context) (*Listing, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
		packages.NeedModule | packages.NeedForTest
	target, err := q.target(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := q.load(ctx, mode)
	if err != nil {
		return nil, err
	}
	l := &Listing{query: q, roots: withoutTwins(listed), target: target}
	l.Standard = len(listed) > 0 && !slices.ContainsFunc(listed, func(pkg *packages.Package) bool { return !isStandard(pkg) })
	if target.Cgo != "1" {
		l.needCgo, err = l.cgoFiles(ctx)
	}
	return l, err
}

func (q Query) load(ctx context.Context, mode packages.LoadMode, env ...string) ([]*packages.Package, error) {
	config := &packages.Config{Mode: mode, Context: ctx, Dir: q.Dir, Tests: q.Tests, Env: append(q.environment(), env...)}
	if q.Tags != "" {
		config.BuildFlags = []string{"-tags=" + q.Tags}
	}
	listed, err := packages.Load(config, q.Patterns...)
	if err != nil {
		return nil, goError(err)
	}
	return listed, nil
}

func (q Query) environment() []string {
	env := append(os.Environ(), "PWD="+q.Dir)
	if os.Getenv("CC") == "" {
		// The go command turns cgo off if CC is not set and no compiler is installed. None is needed here.
		env = append(env, "CC=cc")
	}
	if q.alone {
		env = append(env, "GOWORK=off")
	}
	return env
}

// A target is what the go command would build for.
type target struct {
	GOARCH, GOROOT string
	Cgo            string `json:"CGO_ENABLED"`
}

func (q Query) target(ctx context.Context) (t target, err error) {
	command := exec.CommandContext(ctx, "go", "env", "-json", "GOARCH", "GOROOT", "CGO_ENABLED")
	command.Dir, command.Env = q.Dir, q.environment()
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go env: %w; stderr: %s", err, exit.Stderr)
	}
	if err != nil {
		return t, goError(err)
	}
	return t, json.Unmarshal(out, &t)
}

// cgoFiles returns the files that are left out only because cgo is off.
func (l *Listing) cgoFiles(ctx context.Context) (files []string, err error) {
	all, err := l.query.load(ctx, packages.NeedName|packages.NeedFiles|packages.NeedForTest, "CGO_ENABLED=1")
	listed := map[string]bool{}
	for _, pkg := range l.roots {
		for _, name := range pkg.GoFiles {
			listed[name] = true
		}
	}
	for _, pkg := range withoutTwins(all) {
		files = append(files, slices.DeleteFunc(pkg.GoFiles, func(name string) bool { return listed[name] })...)
	}
	slices.Sort(files)
	return files, err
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
	if l.query.optional {
		return nil
	}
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
