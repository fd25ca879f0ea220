package load

import (
	"context"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
)

// Edit returns the program as it would be if the files had the given content.
// Its roots are only the packages that hold those files: see [Program.Whole].
// Every package that the edits cannot affect is shared with p.
func (p *Program) Edit(ctx context.Context, files map[string][]byte) (*Program, error) {
	next, err := p.Overlay(ctx, files)
	if err != nil {
		return nil, err
	}
	untouched := func(pkg *packages.Package) bool { return !holdsAny(pkg, files) }
	next.check(slices.DeleteFunc(slices.Clone(p.listing.roots), untouched), Visitor{})
	return next, nil
}

func holdsAny(pkg *packages.Package, files map[string][]byte) bool {
	return slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return files[name] != nil })
}

// Overlay is like Edit, but checks nothing, and so has no Roots.
func (p *Program) Overlay(ctx context.Context, files map[string][]byte) (*Program, error) {
	next := p.clone()
	maps.Copy(next.texts, files)
	importers := map[string][]string{}
	var stale []string
	for id, u := range p.units {
		for _, imported := range u.listed.Imports {
			importers[imported.ID] = append(importers[imported.ID], id)
		}
		if holdsAny(u.listed, files) {
			stale = append(stale, id)
		}
	}
	slices.Sort(stale)
	for _, id := range stale {
		if err := next.addImports(ctx, next.units[id], files); err != nil {
			return nil, err
		}
	}
	for seen := map[string]bool{}; len(stale) > 0; stale = stale[1:] {
		if id := stale[0]; !seen[id] {
			seen[id] = true
			u := next.units[id]
			u.checked, u.source, u.key, u.sums = nil, cache.Key{}, cache.Key{}, nil
			stale = append(stale, importers[id]...)
		}
	}
	next.identify()
	return next, nil
}

// Whole returns the program with all the roots that the patterns name, checked.
func (p *Program) Whole() *Program {
	next := p.clone()
	next.check(p.listing.roots, Visitor{})
	return next
}

func (p *Program) clone() *Program {
	next := &Program{Fset: p.Fset, listing: p.listing, units: map[string]*unit{}, texts: maps.Clone(p.texts)}
	next.changed.Store(p.Changed())
	for id, u := range p.units {
		next.units[id] = new(*u)
	}
	return next
}

// addImports gives a package the imports that its edited files bring, listing those that the program lacks.
// An import that would close a cycle is left out, for the type checker to complain of.
func (p *Program) addImports(ctx context.Context, u *unit, files map[string][]byte) error {
	u.listed = new(*u.listed)
	imports := map[string]*packages.Package{}
	maps.Copy(imports, u.listed.Imports)
	u.listed.Imports = imports
	for _, name := range u.listed.GoFiles {
		for _, path := range importPaths(files[name]) {
			if imports[path] != nil || path == "C" {
				continue
			}
			if p.units[path] == nil {
				query := p.listing.query
				query.Patterns, query.Tests = []string{path}, false
				more, err := query.List(ctx)
				if err != nil {
					return err
				}
				p.add(more.roots)
			}
			if imported := p.units[path]; imported != nil && !p.reaches(path, u.listed.PkgPath, map[string]bool{}) {
				imports[path] = imported.listed
			}
		}
	}
	return nil
}

func importPaths(text []byte) (paths []string) {
	if text == nil {
		return nil
	}
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly) // the full parse reports errors
	for _, spec := range file.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// reaches reports whether the package with that ID is, or imports at any depth, the one with that path.
func (p *Program) reaches(id, path string, seen map[string]bool) bool {
	if seen[id] {
		return false
	}
	seen[id] = true
	pkg := p.units[id].listed
	for _, imported := range pkg.Imports {
		if p.reaches(imported.ID, path, seen) {
			return true
		}
	}
	return pkg.PkgPath == path
}
