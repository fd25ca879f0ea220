package load

import (
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// Declarations answers whether packages declare names. It checks a package only if the cache does not know.
type Declarations struct {
	program *Program
	listed  map[string][]*packages.Package // by import path, with their test variants
}

// Declarations returns those of every package of the program.
func (p *Program) Declarations() *Declarations {
	d := &Declarations{program: p.clone(), listed: map[string][]*packages.Package{}}
	for _, u := range p.units {
		d.listed[u.listed.PkgPath] = append(d.listed[u.listed.PkgPath], u.listed)
	}
	return d
}

// Packages returns the name of each package, by its import path.
func (d *Declarations) Packages() map[string]string {
	names := map[string]string{}
	for path, variants := range d.listed {
		names[path] = variants[0].Name
	}
	return names
}

// Has reports whether a package has a "Name" or a "Type.Member", or may have, for all that can be told.
func (d *Declarations) Has(path, name string) bool {
	p := d.program
	return slices.ContainsFunc(d.listed[path], func(pkg *packages.Package) bool {
		key := cache.NewHash("declares").Key(cache.Build()).Key(p.Key(pkg)).Strings(name).Sum()
		if answer, ok := p.Store().Get(key); ok {
			return len(answer) > 0
		}
		p.check([]*packages.Package{pkg}, Visitor{Skim: func(*packages.Package) bool { return true }})
		var answer []byte
		if checked := p.Roots[0]; checked.IllTyped || symbol.Declared(checked.Types, name, p.Own(pkg)) {
			answer = []byte("yes")
		}
		if !p.Changed() {
			p.Store().Put(key, answer)
		}
		return len(answer) > 0
	})
}
