// Package run runs the analyzers on a loaded program, and gathers what they say.
package run

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/suite"
)

// A Result is the outcome of one analysis.
type Result struct {
	Findings []finding.Finding // sorted
	Sites    []Site            // sorted; only those in files that are reported
	Rejected []Rejection       // sorted; the candidates in those files that are no sites
	Problems []load.Problem    // the program's, and those of the analysis
	Gaps     []load.Problem    // those of the Problems that tell of a retry that was given up
	Remarks  []Remark          // only while the packages' results are gathered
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

// A Rejection is a candidate that is no site.
type Rejection struct {
	At      token.Position
	Func    string
	Because site.Reason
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
	r.append(other)
	r.sort()
}

func (r *Result) append(other *Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Sites = append(r.Sites, other.Sites...)
	r.Rejected = append(r.Rejected, other.Rejected...)
	r.Problems = append(r.Problems, other.Problems...)
	r.Gaps = append(r.Gaps, other.Gaps...)
	r.Scopes = append(r.Scopes, other.Scopes...)
}

func (r *Result) sort() {
	r.Findings = finding.Sort(r.Findings)
	slices.SortStableFunc(r.Rejected, func(a, b Rejection) int { return finding.ComparePositions(a.At, b.At) })
	slices.SortStableFunc(r.Sites, func(a, b Site) int { return finding.ComparePositions(a.Span.Start, b.Span.Start) })
}

// Run applies the suite to the packages that compile, in a program that has been checked.
func Run(program *load.Program, s *suite.Suite) (*Result, error) {
	e := newEngine(program, s)
	for _, pkg := range program.Roots {
		e.roots[pkg.ID] = true
	}
	load.Walk(program.Roots, func(pkg *packages.Package) {
		if e.ready(pkg) {
			result, err := e.analyze(pkg, ir.NewReading())
			e.record(pkg, outcome{result, err})
		}
	})
	return e.gather(program), nil
}

// describe returns what the analyzers have made of a root.
func (e *engine) describe(pkg *packages.Package, done results) *Result {
	result, code, described := &Result{}, newIndex(e.program), done[e.suite.Model].(*site.Package)
	result.addSites(code, e.suite, pkg, described)
	for _, f := range done[e.suite.Judge].([]suite.Finding) {
		result.addFinding(code, pkg, f, described.Sites)
	}
	return result
}

// gather adds up the outcomes, in an order that does not depend on which of them the cache held.
func (e *engine) gather(program *load.Program) *Result {
	total := &Result{Problems: program.Problems(), Scopes: []load.Scope{program.Scope()}}
	for pkg := range packages.Postorder(program.Roots) {
		if err := e.outcomes[pkg.ID].err; err != nil {
			total.Problems = append(total.Problems, load.Problem{Message: err.Error()})
		}
	}
	for _, pkg := range program.Listed() {
		if result := e.outcomes[pkg.ID].result; result != nil {
			total.append(result)
			total.Offers = append(total.Offers, result.Offers...)
			total.Remarks = append(total.Remarks, result.Remarks...)
		}
	}
	total.sort()
	total.settle()
	return total
}

func (r *Result) addSites(code *index, s *suite.Suite, pkg *packages.Package, described *site.Package) {
	for _, found := range described.Sites {
		if file := fileAt(pkg, found.Stmt.Pos()); file != nil && s.Reports(pkg.Fset, file) {
			r.Sites = append(r.Sites, Site{Site: found, Span: code.span(found.Stmt.Pos(), found.Stmt.End()), Package: pkg.PkgPath})
		}
	}
	for _, c := range described.Candidates {
		if c.Site != nil || c.Rejection.ID == site.Infallible {
			continue
		}
		if file := fileAt(pkg, c.Stmt.Pos()); file != nil && s.Reports(pkg.Fset, file) {
			c.Rejection.Pos = token.NoPos
			r.Rejected = append(r.Rejected, Rejection{pkg.Fset.Position(c.Stmt.Pos()), c.Func, c.Rejection})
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
	if isRemark(f) {
		r.Remarks = append(r.Remarks, Remark{pkg.Fset.Position(f.Pos), f.Message, f.Rule == suite.Withdrawn})
		return
	}
	found := code.finding(pkg, f, sites)
	r.Findings = append(r.Findings, found)
	if len(found.Fixes) > 0 {
		r.Offers = append(r.Offers, Offer{found, f, pkg})
	}
}
