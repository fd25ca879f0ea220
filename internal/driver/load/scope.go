package load

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Scope tells which packages a run can speak for.
type Scope struct {
	analyzed map[string]bool   // by import path
	modules  map[string]string // the directory of each module, by its path
}

// Scope returns the program's scope.
func (p *Program) Scope() Scope {
	s := Scope{analyzed: map[string]bool{}, modules: map[string]string{}}
	for _, pkg := range p.Roots {
		s.analyzed[pkg.PkgPath] = !pkg.IllTyped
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
	for module, dir := range s.modules {
		if rest, ok := strings.CutPrefix(strings.TrimSuffix(importPath, "_test"), module+"/"); ok {
			if _, err := os.Stat(filepath.Join(dir, rest)); errors.Is(err, fs.ErrNotExist) {
				return true
			}
		}
	}
	return false
}
