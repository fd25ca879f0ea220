package cli

import (
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/suite"
)

// unmatched warns of the configured names that the program shows to be wrong.
func unmatched(program *load.Program, configs []*config.Config) (warnings []load.Problem) {
	var names []config.Name
	for _, c := range configs {
		names = append(names, c.Names...)
	}
	loaded := map[string][]*packages.Package{} // with their test variants
	view := suite.View{Packages: map[string]string{}, Absent: program.Scope().Lacks}
	for pkg := range packages.Postorder(program.Roots) {
		loaded[pkg.PkgPath], view.Packages[pkg.PkgPath] = append(loaded[pkg.PkgPath], pkg), pkg.Name
	}
	view.Declares = func(path, name string) bool {
		return slices.ContainsFunc(loaded[path], func(pkg *packages.Package) bool { return pkg.IllTyped || suite.Declares(pkg.Types, name) })
	}
	for _, message := range view.Unmatched(names) {
		warnings = append(warnings, load.Problem{Warning: true, Message: message})
	}
	return warnings
}
