package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/driver/cgo"
)

// check checks whatever is still unchecked at and below the roots, and makes them the program's.
func (p *Program) check(roots []*packages.Package, visitor Visitor) {
	p.walk(roots, func(u *unit) {
		if u.checked != nil {
			return
		}
		p.checkUnit(u, visitor.Skim == nil || !visitor.Skim(u.listed))
		if visitor.Visit != nil {
			visitor.Visit(u.checked)
			u.checked.Syntax, u.checked.TypesInfo = nil, nil
		}
	})
	p.Roots = []*packages.Package{}
	for _, root := range roots {
		p.Roots = append(p.Roots, p.units[root.ID].checked)
	}
}

// walk is [Walk] for the units, whose imports may have been edited since they were listed.
func (p *Program) walk(roots []*packages.Package, visit func(*unit)) {
	walk(roots,
		func(pkg *packages.Package) map[string]*packages.Package { return p.units[pkg.ID].listed.Imports },
		func(pkg *packages.Package) { visit(p.units[pkg.ID]) })
}

// checkUnit checks a package whose imports are checked. Of the user's own it takes all, and of a dependency
// what its importers and the model need. Without bodies, it takes only the declarations of either.
func (p *Program) checkUnit(u *unit, bodies bool) {
	whole := p.whole(u)
	pkg := new(*u.listed)
	u.checked = pkg
	pkg.Fset, pkg.TypesInfo, pkg.Errors = p.Fset, &types.Info{}, slices.Clone(pkg.Errors)
	pkg.Imports, pkg.TypesSizes = map[string]*packages.Package{}, types.SizesFor("gc", p.listing.target.GOARCH)
	for path, imported := range u.listed.Imports {
		pkg.Imports[path] = p.units[imported.ID].checked
		pkg.IllTyped = pkg.IllTyped || pkg.Imports[path].IllTyped
	}
	if pkg.PkgPath == "unsafe" {
		pkg.Types = types.Unsafe
		return
	}

	if !whole && p.importTypes(u) {
		return
	}
	files, read := p.parse(u, bodies)
	// After an error of the go command or the parser, type errors are only its echoes.
	echoes := len(pkg.Errors) > 0 || pkg.IllTyped
	checked := p.checkFiles(pkg, files, read && bodies)
	if slices.ContainsFunc(files, source.ImportsC) {
		u.withoutC = cgo.Excuse(files, &checked)
	}
	if pkg.Types = checked.Types; read && bodies {
		pkg.Syntax, pkg.TypesInfo = files, checked.Info
	}
	for _, err := range checked.Errors {
		// Dropping bodies leaves imports unused, which is a soft error.
		if !echoes && (whole || !err.Soft) {
			pkg.Errors = append(pkg.Errors, packages.Error{Pos: p.Fset.Position(err.Pos).String(), Msg: err.Msg, Kind: packages.TypeError})
		}
	}
	if !whole && (isStandard(pkg) || usesSWIG(pkg)) {
		// It compiles. What cannot be read of it, as a Go newer than retrylint, matters only to code that uses it.
		pkg.Errors = slices.DeleteFunc(pkg.Errors, func(err packages.Error) bool { return err.Kind != packages.ListError })
	}
	pkg.IllTyped = pkg.IllTyped || len(pkg.Errors) > 0
	if !read && !whole && !pkg.IllTyped {
		p.exportTypes(u)
	}
}

// checkFiles runs the type checker, on the bodies too if they are read, or if they tell what C declares.
func (p *Program) checkFiles(pkg *packages.Package, files []*ast.File, read bool) cgo.Checked {
	usesC := slices.ContainsFunc(files, source.ImportsC)
	check := func(into, c *types.Package) cgo.Checked {
		checked := cgo.Checked{Types: into, Info: &types.Info{}}
		if read || usesC {
			checked.Info = newInfo()
		}
		config := &types.Config{
			Importer:         importer{pkg.Imports, c},
			Sizes:            pkg.TypesSizes,
			IgnoreFuncBodies: !read && !usesC,
			Error: func(err error) {
				if e, ok := errors.AsType[types.Error](err); ok {
					checked.Errors = append(checked.Errors, e)
				}
			},
		}
		if pkg.Module != nil && pkg.Module.GoVersion != "" {
			config.GoVersion = "go" + pkg.Module.GoVersion
		}
		_ = types.NewChecker(config, p.Fset, into, checked.Info).Files(files) // config.Error has seen every error
		return checked
	}
	if usesC {
		return cgo.Check(pkg.PkgPath, pkg.Name, files, check)
	}
	return check(types.NewPackage(pkg.PkgPath, pkg.Name), nil)
}

// usesSWIG reports whether some of the package's Go code exists only in a build.
func usesSWIG(pkg *packages.Package) bool {
	return slices.ContainsFunc(pkg.OtherFiles, func(name string) bool { return strings.HasPrefix(filepath.Ext(name), ".swig") })
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

type importer struct {
	imports map[string]*packages.Package
	c       *types.Package // nil unless the package uses cgo
}

func (i importer) Import(path string) (*types.Package, error) {
	switch pkg := i.imports[path]; {
	case pkg != nil:
		return pkg.Types, nil
	case path == "unsafe":
		return types.Unsafe, nil
	case path == "C" && i.c != nil:
		return i.c, nil
	}
	return nil, fmt.Errorf("the go command did not list %s", path)
}
