package suite

import (
	"bytes"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// Skipped is the name under which a driver that sees one package at a time is told what was not analyzed,
// through no bug of retrylint's. The command sees the whole program, and so finds out more by itself.
const Skipped = "skipped"

// GivenUp words the warning about a function whose simulation was given up.
func GivenUp(fn site.Unfinished) string {
	if fn.Callee != "" {
		return fn.Callee + " takes too long to simulate, so a write that " + fn.Func + " repeats in it may be missing from the findings"
	}
	return fn.Func + " takes too long to simulate, so a retry in it may be missing from the findings"
}

func (s *Suite) skipped() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     Skipped,
		Doc:      "report code that was not analyzed, and configured names that match nothing",
		Requires: []*analysis.Analyzer{s.Source, s.Model},
		Run:      func(pass *analysis.Pass) (any, error) { return nil, s.reportSkipped(pass) },
	}
}

func (s *Suite) reportSkipped(pass *analysis.Pass) error {
	if !pass.ResultOf[s.Source].(*source.Package).Own {
		return nil
	}
	u, err := s.setupOf(pass)
	if err != nil {
		return err
	}
	files := filesOf(pass)
	shown := slices.IndexFunc(files, u.reports)
	if shown < 0 {
		return nil
	}
	warn := func(pos token.Pos, message string) {
		pass.Report(analysis.Diagnostic{Pos: pos, Category: string(rule.Warning), Message: plain.Line(message)})
	}
	for _, fn := range pass.ResultOf[s.Model].(*site.Package).Unfinished {
		if u.reports(files.at(fn.Pos)) {
			warn(fn.Pos, GivenUp(fn))
		}
	}
	for _, name := range pass.IgnoredFiles {
		if !build.Default.CgoEnabled && !u.Excludes(name) && needsCgo(pass, name) {
			warn(files[shown].Package, "cgo is off, which leaves out "+filepath.Base(name))
		}
	}
	for _, warning := range viewOf(pass).Unmatched(u.Names) {
		warn(files[shown].Package, warning)
	}
	return nil
}

// needsCgo reports whether a file imports "C", and is meant for this system.
func needsCgo(pass *analysis.Pass, name string) bool {
	text, err := pass.ReadFile(name)
	if err != nil || !strings.HasSuffix(name, ".go") {
		return false
	}
	context := build.Default
	context.CgoEnabled = true
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	if ok, _ := context.MatchFile(filepath.Split(name)); !ok {
		return false
	}
	tree, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
	return err == nil && source.ImportsC(tree)
}

// viewOf returns a package and its imports from other modules. Those of its own module speak for themselves.
func viewOf(pass *analysis.Pass) View {
	byPath := map[string]*types.Package{pass.Pkg.Path(): pass.Pkg}
	for _, imported := range pass.Pkg.Imports() {
		if pass.Module != nil && !strings.HasPrefix(imported.Path()+"/", pass.Module.Path+"/") {
			byPath[imported.Path()] = imported
		}
	}
	view := View{Packages: map[string]string{}, Absent: func(string) bool { return false }}
	for path, pkg := range byPath {
		view.Packages[path] = pkg.Name()
	}
	view.Declares = func(path, name string) bool { return symbol.Declared(byPath[path], name, byPath[path] == pass.Pkg) }
	return view
}
