package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/settings/spelling"
)

// A Problem is a reason why some code could not be analyzed.
type Problem struct {
	Pos     string // "file:line:column", or empty
	Message string
	Warning bool // it does not fail the run
}

const (
	maxErrors = 10 // how many errors of one package are worth reading
	maxNamed  = 10 // how many things one warning names
)

// Problems returns what is wrong with the packages, dependencies first.
func (p *Program) Problems() []Problem {
	problems := p.listing.problems()
	seen := map[Problem]bool{}
	for pkg := range packages.Postorder(p.Roots) {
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

// WithoutC returns a warning if some functions of a package cannot be analyzed without the C declarations.
func (p *Program) WithoutC(pkg *packages.Package) []Problem {
	dropped := p.units[pkg.ID].withoutC
	if len(dropped) == 0 {
		return nil
	}
	var names []string
	for _, fn := range dropped {
		names = append(names, fn.Name.Name)
	}
	message := "not analyzed, since the types that C declares cannot be inferred there: " + some(names)
	return []Problem{{Pos: p.Fset.Position(dropped[0].Pos()).String(), Message: message, Warning: true}}
}

// problems tells what the patterns ask for, or may seem to, and the listing lacks.
func (l *Listing) problems() (problems []Problem) {
	for _, pattern := range l.unmatched() {
		problems = append(problems, Problem{Message: pattern + " matches no packages"})
	}
	warn := func(format string, names []string) {
		if len(names) > 0 {
			problems = append(problems, Problem{Warning: true, Message: fmt.Sprintf(format, some(names))})
		}
	}
	warn("a pattern stops at other modules, which leaves out %s; with no pattern, every module is analyzed", l.query.shown(l.query.leftOut))
	warn("cgo is off, which leaves out %s; set CGO_ENABLED=1, for which retrylint needs no C compiler", l.query.shown(l.needCgo))

	var dependencies []string
	for _, pkg := range l.roots {
		foreign := pkg.Name != "" && !originOf(pkg).Own(l.Standard)
		if foreign || source.IsVendored(pkg.Dir, pkg.PkgPath) && !l.Standard {
			dependencies = append(dependencies, pkg.PkgPath)
		}
	}
	slices.Sort(dependencies)
	warn("findings are not reported in dependencies, so not in %s", dependencies)
	return problems
}

// shown returns paths as the user would type them.
func (q Query) shown(paths []string) (shown []string) {
	for _, path := range paths {
		if rel, err := filepath.Rel(q.Dir, path); err == nil && filepath.IsLocal(rel) {
			path = "./" + filepath.ToSlash(rel)
		}
		shown = append(shown, path)
	}
	return shown
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	if len(names) > maxNamed {
		names = append(slices.Clone(names[:maxNamed]), fmt.Sprintf("%d more", len(names)-maxNamed))
	}
	return spelling.List(names, "and")
}
