package ir

import (
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/source"
)

// Declared lists the sentinels and the error types of a package.
type Declared struct {
	Pkg   string
	Names []string
}

// maxDeclared is the number of errors beyond which a package's list says nothing of any one of its functions.
const maxDeclared = 48

// declaredErrors lists the errors of the package, and those that the imports which it calls export.
// Only a direct import is known whole in every driver.
func (l *lowerer) declaredErrors() {
	called := map[string]bool{}
	for _, c := range l.unit.code.Callees {
		called[c.Pkg] = true
	}
	own := l.Package.Pkg
	for _, pkg := range append([]*types.Package{own}, own.Imports()...) {
		if pkg != own && (!called[pkg.Path()] || source.IsStandard(pkg.Path(), own.Path())) {
			continue
		}
		names := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool {
			obj := pkg.Scope().Lookup(name)
			return pkg != own && !obj.Exported() || !declaresError(obj)
		})
		if len(names) > 0 && len(names) <= maxDeclared {
			l.unit.Errors = append(l.unit.Errors, Declared{pkg.Path(), names})
		}
	}
	slices.SortFunc(l.unit.Errors, func(a, b Declared) int { return strings.Compare(a.Pkg, b.Pkg) })
}

func declaresError(obj types.Object) bool {
	switch obj.(type) {
	case *types.Var, *types.Const:
		return types.Implements(obj.Type(), errorType)
	case *types.TypeName:
		named, ok := obj.Type().(*types.Named)
		return ok && named.NumMethods() > 0 && named.TypeParams() == nil && types.Implements(types.NewPointer(named), errorType)
	}
	return false
}

// ErrorsOf returns the names of the errors that a package declares, as far as the program knows them.
func (p *Program) ErrorsOf(pkg string, caller *Unit) []string {
	for _, unit := range []*Unit{p.Unit(pkg), caller} {
		if unit == nil {
			continue
		}
		if i := slices.IndexFunc(unit.Errors, func(d Declared) bool { return d.Pkg == pkg }); i >= 0 {
			return unit.Errors[i].Names
		}
	}
	return nil
}
