// Package load turns package patterns into type-checked packages, without compiling anything.
//
// The go command lists the packages. They are checked here rather than by
// go/packages, for two reasons: of a dependency only the declarations and the
// retry helpers are needed, and after a fix only the edited packages and their
// importers have to be checked again.
package load

import (
	"fmt"
	"go/token"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
)

// A Program is a set of packages with everything below them. It is never changed once returned.
type Program struct {
	Fset  *token.FileSet
	Roots []*packages.Package // those that the patterns name; a file is in only one of them

	listing *Listing
	units   map[string]*unit // by package ID

	textsMu sync.Mutex
	texts   map[string][]byte // the user's files as they were parsed, or as they are edited
}

// A unit is a package as the go command lists it, and the outcome of checking it.
type unit struct {
	listed   *packages.Package
	checked  *packages.Package
	withoutC bool // cgo failed, so the package was checked without its C declarations
}

// Check parses and type-checks the packages. What is wrong with them is left to [Program.Problems].
func (l *Listing) Check() *Program {
	p := &Program{Fset: token.NewFileSet(), listing: l, units: map[string]*unit{}, texts: map[string][]byte{}}
	p.add(l.roots)
	p.check(l.roots)
	return p
}

// add registers the listed packages that are new.
func (p *Program) add(listed []*packages.Package) {
	for pkg := range packages.Postorder(listed) {
		if p.units[pkg.ID] == nil {
			p.units[pkg.ID] = &unit{listed: pkg}
		}
	}
}

func originOf(pkg *packages.Package) source.Origin {
	if pkg.Module == nil {
		return source.Origin{ImportPath: pkg.PkgPath}
	}
	return source.Origin{ImportPath: pkg.PkgPath, Module: pkg.Module.Path, Version: pkg.Module.Version}
}

// isStandard does not hold for a package that was not found, which has no name.
func isStandard(pkg *packages.Package) bool { return pkg.Name != "" && originOf(pkg).Standard() }

// own reports whether the package belongs to the user, and so is read whole.
func (p *Program) own(pkg *packages.Package) bool {
	if isStandard(pkg) {
		return p.listing.Standard
	}
	return originOf(pkg).Version == ""
}

// A Problem is a reason why some code could not be analyzed.
type Problem struct {
	Pos     string // "file:line:column", or empty
	Message string
	Warning bool // every package that was asked for could be analyzed in spite of it
}

// maxErrors is how many errors of one package are worth reading.
const maxErrors = 10

// Problems returns what is wrong with the packages, dependencies first.
func (p *Program) Problems() []Problem {
	var problems []Problem
	seen := map[Problem]bool{}
	for _, pattern := range p.listing.unmatched() {
		problems = append(problems, Problem{Message: pattern + " matches no packages"})
	}
	for pkg := range packages.Postorder(p.Roots) {
		if u := p.units[pkg.ID]; u.withoutC {
			problems = append(problems, Problem{Warning: true, Message: fmt.Sprintf(
				"cgo failed in %s, so it is read without its C declarations: %s", pkg.PkgPath, cause(u.listed.Errors[0].Msg))})
		}
		for _, err := range pkg.Errors[:min(len(pkg.Errors), maxErrors)] {
			problem := Problem{Pos: strings.TrimPrefix(err.Pos, "-"), Message: strings.TrimSpace(err.Msg)}
			if strings.Contains(err.Msg, "requires newer Go version") {
				problem.Message += "; build retrylint again with the newer Go"
			}
			if !seen[problem] { // a package and its test variant have the same errors
				seen[problem] = true
				problems = append(problems, problem)
			}
		}
	}
	for _, pkg := range p.Roots {
		if pkg.IllTyped && pkg.Name != "" {
			why := "it does not compile"
			if len(pkg.Errors) == 0 {
				why = "a package below it does not compile"
			}
			problems = append(problems, Problem{Message: fmt.Sprintf("%s was not analyzed: %s", pkg.PkgPath, why)})
		}
	}
	return problems
}

// cause returns the first line of a tool's output that is not the go command's heading.
func cause(output string) string {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "#") {
			return strings.TrimSpace(line)
		}
	}
	return output
}
