// Package load turns package patterns into type-checked packages, without compiling anything.
//
// The go command lists the packages. They are checked here rather than by
// go/packages, for two reasons: of a dependency only the declarations and the
// retry helpers are needed, and after a fix only the edited packages and their
// importers have to be checked again. The declarations of dependencies are kept
// in the cache, as export data.
package load

import (
	"go/ast"
	"go/token"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/driver/cache"
)

// A Program is a set of packages with everything below them. Only [Program.Stream] changes it.
type Program struct {
	Fset  *token.FileSet
	Roots []*packages.Package // those that the patterns name, once they are checked; a file is in only one of them

	listing *Listing
	units   map[string]*unit // by package ID

	textsMu sync.Mutex
	texts   map[string][]byte // the user's files as they were parsed, or as they are edited
	changed atomic.Bool
}

// A unit is a package as the go command lists it, and the outcome of checking it.
type unit struct {
	listed      *packages.Package
	named       bool                 // by the patterns
	source, key cache.Key            // of its own files, and of all below it too
	sums        map[string]cache.Key // of the files, as they went into the key
	checked     *packages.Package
	withoutC    []*ast.FuncDecl // the functions that cannot be checked without the C declarations
}

// Check parses and type-checks the packages. What is wrong with them is left to [Program.Problems].
func (l *Listing) Check() *Program { return l.Open().Whole() }

// Open returns the program with nothing checked yet, and so with no Roots: see [Program.Whole] and [Program.Stream].
func (l *Listing) Open() *Program {
	p := &Program{Fset: token.NewFileSet(), listing: l, units: map[string]*unit{}, texts: map[string][]byte{}}
	p.add(l.roots)
	for _, root := range l.roots {
		p.units[root.ID].named = true
	}
	p.identify()
	return p
}

// Dir returns the directory in which the packages were listed.
func (p *Program) Dir() string { return p.listing.query.Dir }

// Listed returns the packages that the patterns name, as the go command has listed them.
func (p *Program) Listed() []*packages.Package { return p.listing.roots }

// A Visitor works on each package as soon as that is checked. Its functions are called on all cores.
type Visitor struct {
	Skim  func(listed *packages.Package) bool // whether the declarations are enough; if nil, they never are
	Visit func(checked *packages.Package)     // called after it has returned for the package's imports
}

// Afresh returns the program with nothing checked, for [Program.Stream].
func (p *Program) Afresh() *Program {
	next := p.clone()
	for _, u := range next.units {
		u.checked = nil
	}
	return next
}

// Stream checks some of the listed packages with all below them, and makes them the roots.
// It holds a package's syntax only until the visitor has seen it.
func (p *Program) Stream(roots []*packages.Package, visitor Visitor) { p.check(roots, visitor) }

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

// whole reports whether all of a package is checked, and all its errors count.
func (p *Program) whole(u *unit) bool { return u.named || p.Own(u.listed) }

// Own reports whether the package belongs to the user.
func (p *Program) Own(pkg *packages.Package) bool {
	if isStandard(pkg) {
		return p.listing.Standard
	}
	return pkg.Name == "" || originOf(pkg).Own(false)
}
