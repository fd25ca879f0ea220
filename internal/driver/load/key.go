package load

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/driver/cache"
)

// Store returns the cache, which may be nil.
func (p *Program) Store() *cache.Store { return p.listing.query.Cache }

// Key stands for the code of a package and of all below it, as it is built. It does not depend on where the
// files lie. It is zero if there is no cache, or if something is wrong with the package.
func (p *Program) Key(pkg *packages.Package) cache.Key { return p.units[pkg.ID].key }

// SourceKey is like Key, but leaves out the packages below.
func (p *Program) SourceKey(pkg *packages.Package) cache.Key { return p.units[pkg.ID].source }

// DeclarationsKey stands for what one of the user's packages declares. Edits of its bodies and comments leave it as it is.
func (p *Program) DeclarationsKey(pkg *packages.Package) cache.Key {
	u := p.units[pkg.ID]
	if u.source == (cache.Key{}) || p.mayUseC(u) {
		return u.source
	}
	h := p.newHash(u)
	for _, name := range u.listed.GoFiles {
		text, _ := p.Hold(name) // it has been read for the key of its source
		done := 0
		for gap := range source.Gaps(text) {
			h.Bytes(text[done:gap.From])
			done = gap.To
		}
		h.Bytes(text[done:]).Strings(filepath.Base(name))
	}
	return h.Sum()
}

// identify gives a key to each unit that lacks one.
func (p *Program) identify() {
	if p.Store() == nil {
		return
	}
	p.walk(p.listing.roots, func(u *unit) {
		if u.key == (cache.Key{}) && len(u.listed.Errors) == 0 {
			u.source = p.sourceKeyOf(u)
			u.key = p.keyOf(u)
		}
	})
}

// newHash starts a key of a package's code with how it is built.
func (p *Program) newHash(u *unit) *cache.Hash {
	pkg := u.listed
	h := cache.NewHash("source").Strings(pkg.ID, pkg.Name, p.listing.target.GOARCH, fmt.Sprint(originOf(pkg), p.whole(u), usesSWIG(pkg)))
	if pkg.Module != nil {
		h.Strings(pkg.Module.GoVersion)
	}
	return h
}

func (p *Program) sourceKeyOf(u *unit) cache.Key {
	h := p.newHash(u)
	u.sums = map[string]cache.Key{}
	for _, name := range u.listed.GoFiles {
		text, err := p.read(u, name)
		if err != nil {
			return cache.Key{}
		}
		u.sums[name] = sha256.Sum256(text)
		h.Strings(filepath.Base(name)).Key(u.sums[name])
	}
	return h.Sum()
}

func (p *Program) keyOf(u *unit) cache.Key {
	h := cache.NewHash("package").Key(u.source)
	for _, path := range slices.Sorted(maps.Keys(u.listed.Imports)) {
		h.Strings(path).Key(p.units[u.listed.Imports[path].ID].key)
	}
	return h.Sum()
}

// Changed reports whether a dependency's file was not the same when it was parsed as when its key was made.
// Nothing more is then worth storing.
func (p *Program) Changed() bool { return p.changed.Load() }
