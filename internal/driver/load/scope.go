package load

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/source"
)

// A Scope tells which packages a run can speak for.
type Scope struct {
	analyzed map[string]bool   // by import path
	modules  map[string]string // the directory of each module, by its path
	goroot   string
}

// Scope returns the program's scope.
func (p *Program) Scope() Scope {
	s := Scope{analyzed: map[string]bool{}, modules: map[string]string{}, goroot: p.listing.target.GOROOT}
	for _, pkg := range p.listing.roots {
		checked := p.units[pkg.ID].checked // only what compiles comes from the cache
		s.analyzed[pkg.PkgPath] = checked == nil || !checked.IllTyped
		if pkg.Module != nil {
			s.modules[pkg.Module.Path] = pkg.Module.Dir
		}
	}
	return s
}

// Covers reports whether the package was analyzed, or is gone from a module that was.
func (s Scope) Covers(importPath string) bool {
	if analyzed, ok := s.analyzed[importPath]; ok {
		return analyzed
	}
	return s.gone(importPath)
}

func (s Scope) gone(importPath string) bool {
	for module, dir := range s.modules {
		if rest, ok := strings.CutPrefix(strings.TrimSuffix(importPath, "_test"), module+"/"); ok && isMissing(dir, rest) {
			return true
		}
	}
	return false
}

// Lacks reports whether there is certainly no package with that import path:
// it would lie in a module that was analyzed, or in the standard library, and has no folder there.
func (s Scope) Lacks(importPath string) bool {
	looksStandard := func(path string) bool { return source.Origin{ImportPath: path}.Standard() }
	if looksStandard(importPath) && !slices.ContainsFunc(slices.Collect(maps.Keys(s.modules)), looksStandard) {
		return isMissing(s.goroot, "src", importPath)
	}
	return s.gone(importPath)
}

func isMissing(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return errors.Is(err, fs.ErrNotExist)
}
