package load

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
)

// Store returns the cache, which may be nil.
func (p *Program) Store() *cache.Store { return p.listing.query.Cache }

// Key stands for the code of a package and of all below it, as it is built. It does not depend on where the
// files lie. It is zero if there is no cache, or if something is wrong with the package.
func (p *Program) Key(pkg *packages.Package) cache.Key { return p.units[pkg.ID].key }

// identify gives a key to each unit that lacks one.
func (p *Program) identify() {
	if p.Store() == nil {
		return
	}
	p.walk(p.listing.roots, func(u *unit) {
		if u.key == (cache.Key{}) && len(u.listed.Errors) == 0 {
			u.key = p.keyOf(u)
		}
	})
}

func (p *Program) keyOf(u *unit) cache.Key {
	pkg := u.listed
	h := cache.NewHash("source").Strings(pkg.ID, pkg.Name, p.listing.target.GOARCH, fmt.Sprint(originOf(pkg), p.whole(u), usesSWIG(pkg)))
	if pkg.Module != nil {
		h.Strings(pkg.Module.GoVersion)
	}
	u.sums = map[string]cache.Key{}
	for _, name := range pkg.GoFiles {
		text, err := p.read(u, name)
		if err != nil {
			return cache.Key{}
		}
		u.sums[name] = sha256.Sum256(text)
		h.Strings(filepath.Base(name)).Key(u.sums[name])
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		h.Strings(path).Key(p.units[pkg.Imports[path].ID].key)
	}
	return h.Sum()
}

// Changed reports whether a dependency's file was not the same when it was parsed as when its key was made.
// Nothing more is then worth storing.
func (p *Program) Changed() bool { return p.changed.Load() }
