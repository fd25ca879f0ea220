// Package load turns package patterns into type-checked packages, without compiling anything.
//
// The go command lists the packages. They are checked here rather than by
// go/packages, for two reasons: of a dependency only the declarations and the
// retry helpers are needed, and after a fix only the edited packages and their
// importers have to be checked again.
package load

import (
	"go/ast"
	"go/token"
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
	withoutC []*ast.FuncDecl // the functions that cannot be checked without the C declarations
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
	origin := source.Origin{ImportPath: pkg.PkgPath}
	if m := pkg.Module; m != nil {
		origin.Module, origin.Version, origin.Local = m.Path, m.Version, m.Replace != nil && m.Replace.Version == ""
	}
	return origin
}

// isStandard does not hold for a package that was not found, which has no name.
func isStandard(pkg *packages.Package) bool { return pkg.Name != "" && originOf(pkg).Standard() }

// own reports whether the package belongs to the user, and so is read whole.
func (p *Program) own(pkg *packages.Package) bool {
	if isStandard(pkg) {
		return p.listing.Standard
	}
	return pkg.Name == "" || originOf(pkg).Own(false)
}
