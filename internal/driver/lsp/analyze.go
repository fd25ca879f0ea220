package lsp

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/suite"
)

// An outcome is what has come of a job.
type outcome struct {
	reports  map[string]*report // of the packages that compile, by folder
	problems []load.Problem     // for the log
	err      error              // what the user must be told
}

func (s *server) analyze(ctx context.Context, j *job) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o = outcome{err: fmt.Errorf("%s was not analyzed because of a bug in retrylint: %v", j.module, cause)}
		}
	}()
	if isDependency(j.module) {
		return outcome{}
	}
	o.reports = map[string]*report{}
	work := func(program *load.Program, rules *suite.Suite) (*run.Result, error) {
		program, err := withEdits(ctx, program, j.open)
		if err != nil {
			return nil, err
		}
		interruptible(ctx, rules.Judge, map[*analysis.Analyzer]bool{})
		result, err := run.Cached(program, rules)
		if err == nil && ctx.Err() == nil {
			addReports(o.reports, program, result, j.open)
			o.err = failure(program, result)
		}
		return result, err
	}
	result, err := s.options.Load(ctx, j.module, j.folders, work)
	if err != nil {
		return outcome{err: err}
	}
	o.problems = result.Problems
	return o
}

// failure returns why code that compiles was not analyzed, which nothing else would tell the user, or nil.
func failure(program *load.Program, result *run.Result) error {
	broken := func(pkg *packages.Package) bool { return !result.Covers(pkg.PkgPath) }
	i := slices.IndexFunc(result.Problems, func(p load.Problem) bool { return !p.Warning })
	if i < 0 || slices.ContainsFunc(program.Listed(), broken) {
		return nil
	}
	return errors.New(result.Problems[i].Message)
}

// withEdits returns the program with the text of the documents that differ from their files.
func withEdits(ctx context.Context, program *load.Program, open map[string]text) (*load.Program, error) {
	edited := map[string][]byte{}
	for path, current := range open {
		// A document that has never been saved is in no package yet.
		if saved, err := program.ReadFile(path); err == nil && text(saved) != current {
			edited[path] = []byte(current)
		}
	}
	if len(edited) == 0 {
		return program, nil
	}
	return program.Overlay(ctx, edited)
}

// interruptible makes an analyzer, and those that it requires, start on no package once a context has ended.
func interruptible(ctx context.Context, a *analysis.Analyzer, seen map[*analysis.Analyzer]bool) {
	if seen[a] {
		return
	}
	seen[a] = true
	analyze := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return analyze(pass)
	}
	for _, required := range a.Requires {
		interruptible(ctx, required, seen)
	}
}

// isDependency reports whether a module is one that the user has only followed a definition into.
func isDependency(module string) bool {
	return slices.ContainsFunc(dependencyRoots(), func(root string) bool {
		rel, err := filepath.Rel(root, module)
		return err == nil && filepath.IsLocal(rel)
	})
}

var dependencyRoots = sync.OnceValue(func() []string {
	out, _ := exec.Command("go", "env", "GOROOT", "GOMODCACHE").Output() // if it fails, listing the packages says why
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' || r == '\r' })
})
