package apply

import (
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/repo"
)

// paths holds the names under which a program has each of its files, by the file's real name.
// A file that is linked into several packages is fixed for the first of them, and must compile in all.
type paths map[string][]string

func pathsIn(program *load.Program) paths {
	all := paths{}
	for _, pkg := range program.Roots {
		for _, name := range pkg.GoFiles {
			real := repo.Resolve(name)
			all[real] = append(all[real], name)
		}
	}
	for _, names := range all {
		slices.Sort(names)
	}
	return all
}

// of returns every name of a file.
func (p paths) of(name string) []string {
	if names := p[repo.Resolve(name)]; names != nil {
		return names
	}
	return []string{name}
}

// shares reports whether two packages have a file in common.
func (p paths) shares(pkg, other *packages.Package) bool {
	return slices.ContainsFunc(pkg.GoFiles, func(name string) bool {
		return slices.ContainsFunc(p.of(name), func(path string) bool { return slices.Contains(other.GoFiles, path) })
	})
}
