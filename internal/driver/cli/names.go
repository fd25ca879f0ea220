package cli

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// unmatched warns of the configured names that the program shows to be wrong.
// One in a package that the run does not reach may well be right.
func unmatched(program *load.Program, configs []*config.Config) (warnings []load.Problem) {
	var names []config.Name
	for _, c := range configs {
		names = append(names, c.Names...)
	}
	scope, loaded := program.Scope(), map[string][]*packages.Package{} // with their test variants
	for pkg := range packages.Postorder(program.Roots) {
		loaded[pkg.PkgPath] = append(loaded[pkg.PkgPath], pkg)
	}
	found := func(r symbol.Reading) bool {
		return slices.ContainsFunc(loaded[r.Package], func(pkg *packages.Package) bool { return pkg.IllTyped || declares(pkg.Types, r.Name) })
	}
	for _, name := range names {
		readings := name.Readings()
		// Either its package is loaded, or it lies in the user's module and has no folder, however it is read.
		known := slices.ContainsFunc(readings, func(r symbol.Reading) bool { return loaded[r.Package] != nil }) ||
			!slices.ContainsFunc(readings, func(r symbol.Reading) bool { return !scope.Covers(r.Package) })
		if known && !slices.ContainsFunc(readings, found) {
			warnings = append(warnings, load.Problem{Warning: true, Message: name.Unmatched.Error()})
		}
	}
	return warnings
}

// declares reports whether a package has a "Name" or a "Type.Member".
func declares(pkg *types.Package, name string) bool {
	name, member, isMember := strings.Cut(name, ".")
	object := pkg.Scope().Lookup(name)
	if object != nil && isMember {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, member)
	}
	return object != nil
}
