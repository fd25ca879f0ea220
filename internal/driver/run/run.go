// Package run runs the analyzers on a loaded program, and gathers what they say.
package run

import (
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/suite"
)

// A Result is the outcome of one analysis.
type Result struct {
	Findings []finding.Finding // sorted
	Sites    []Site            // sorted; only those in files that are reported
	Problems []load.Problem    // the program's, and those of the analysis
	Gaps     []load.Problem    // those of the Problems that tell of a retry that was given up
	Scopes   []load.Scope      // what was looked at
	Offers   []Offer           // the findings that have a fix, which Add leaves out
}

// An Offer is a finding that has a fix, with the form in which the suite gave it.
type Offer struct {
	finding.Finding
	Raw suite.Finding
	In  *packages.Package
}

// A Site is a retry site with its place.
type Site struct {
	*site.Site
	Span    finding.Span
	Package string // the import path
}

// Failed reports whether some of the code that was asked for could not be analyzed.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Problems, func(p load.Problem) bool { return !p.Warning })
}

// Covers reports whether the result holds all the findings of the package with that import path.
func (r *Result) Covers(importPath string) bool {
	return slices.ContainsFunc(r.Scopes, func(scope load.Scope) bool { return scope.Covers(importPath) })
}

// Add adds another result to r.
func (r *Result) Add(other *Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Sites = append(r.Sites, other.Sites...)
	r.Problems = append(r.Problems, other.Problems...)
	r.Gaps = append(r.Gaps, other.Gaps...)
	r.Scopes = append(r.Scopes, other.Scopes...)
	r.sort()
}

func (r *Result) sort() {
	r.Findings = finding.Sort(r.Findings)
	slices.SortStableFunc(r.Sites, func(a, b Site) int { return finding.ComparePositions(a.Span.Start, b.Span.Start) })
}

// Run applies the suite to the packages that compile.
func Run(program *load.Program, s *suite.Suite) (*Result, error) {
	roots := slices.DeleteFunc(slices.Clone(program.Roots), func(pkg *packages.Package) bool { return pkg.IllTyped })
	// The checker reads files from disk, where the last round's fixes are not.
	judge := *s.Judge
	judge.Run = func(pass *analysis.Pass) (any, error) {
		pass.ReadFile, pass.IgnoredFiles = program.ReadFile, leftOut(pass)
		return s.Judge.Run(pass)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{s.Model, &judge}, roots, nil)
	if err != nil {
		return nil, err
	}
	result := &Result{Problems: program.Problems(), Scopes: []load.Scope{program.Scope()}}
	for action := range graph.All() {
		if action.Err != nil && !slices.ContainsFunc(action.Deps, func(dep *checker.Action) bool { return dep.Err != nil }) {
			result.Problems = append(result.Problems, load.Problem{
				Message: fmt.Sprintf("%s failed on %s: %v", action.Analyzer.Name, action.Package.PkgPath, action.Err),
			})
		}
	}

	code := newIndex(program)
	sites := map[*packages.Package][]*site.Site{}
	for _, action := range graph.Roots { // the model's come first
		pkg := action.Package
		switch outcome := action.Result.(type) {
		case *site.Package:
			sites[pkg] = outcome.Sites
			result.addSites(code, s, pkg, outcome)
		case []suite.Finding:
			for _, f := range outcome {
				result.addFinding(code, pkg, f, sites[pkg])
			}
		}
	}
	result.sort()
	return result, nil
}

func (r *Result) addSites(code *index, s *suite.Suite, pkg *packages.Package, described *site.Package) {
	for _, found := range described.Sites {
		if file := fileAt(pkg, found.Stmt.Pos()); file != nil && s.Reports(pkg.Fset, file) {
			r.Sites = append(r.Sites, Site{Site: found, Span: code.span(found.Stmt.Pos(), found.Stmt.End()), Package: pkg.PkgPath})
		}
	}
	for _, fn := range described.Unfinished {
		if file := fileAt(pkg, fn.Pos); file != nil && s.Reports(pkg.Fset, file) {
			gap := load.Problem{Pos: pkg.Fset.Position(fn.Pos).String(), Message: suite.GivenUp(fn), Warning: true}
			if r.Problems = append(r.Problems, gap); fn.Callee == "" {
				r.Gaps = append(r.Gaps, gap)
			}
		}
	}
	if slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool { return s.Reports(pkg.Fset, file) }) {
		r.Problems = append(r.Problems, code.program.WithoutC(pkg)...)
	}
}

func (r *Result) addFinding(code *index, pkg *packages.Package, f suite.Finding, sites []*site.Site) {
	if f.Rule == suite.Fault {
		r.Problems = append(r.Problems, load.Problem{Pos: pkg.Fset.Position(f.Pos).String(), Message: f.Message})
		return
	}
	found := code.finding(pkg, f, sites)
	r.Findings = append(r.Findings, found)
	if len(found.Fixes) > 0 {
		r.Offers = append(r.Offers, Offer{found, f, pkg})
	}
}
