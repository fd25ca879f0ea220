package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/driver/cgo"
)

// check checks, in parallel, whatever is still unchecked at and below the roots, and makes them the program's.
func (p *Program) check(roots []*packages.Package) {
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	done := map[string]chan struct{}{}
	var pending []*unit
	var visit func(id string)
	visit = func(id string) {
		u := p.units[id]
		if u.checked != nil || done[id] != nil {
			return
		}
		done[id] = make(chan struct{})
		pending = append(pending, u)
		for _, imported := range u.listed.Imports {
			visit(imported.ID)
		}
	}
	for _, root := range roots {
		visit(root.ID)
	}
	named := map[string]bool{}
	for _, root := range p.listing.roots {
		named[root.ID] = true
	}

	var group sync.WaitGroup
	for _, u := range pending {
		group.Go(func() {
			defer close(done[u.listed.ID])
			for _, imported := range u.listed.Imports {
				if wait := done[imported.ID]; wait != nil {
					<-wait
				}
			}
			cores <- struct{}{}
			p.checkUnit(u, named[u.listed.ID] || p.own(u.listed))
			<-cores
		})
	}
	group.Wait()

	p.Roots = nil
	for _, root := range roots {
		p.Roots = append(p.Roots, p.units[root.ID].checked)
	}
}

// checkUnit checks a package whose imports are checked: whole, or only as far as its importers and the model need.
func (p *Program) checkUnit(u *unit, whole bool) {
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

	files, read := p.parse(pkg, whole)
	// After an error of the go command or the parser, type errors are only its echoes.
	echoes := len(pkg.Errors) > 0 || pkg.IllTyped
	checked := p.checkFiles(pkg, files, read)
	u.withoutC = cgo.Excuse(files, &checked)
	if pkg.Types = checked.Types; read {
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
}

// checkFiles runs the type checker, on the bodies too if they are read.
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
			IgnoreFuncBodies: !read,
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

// parse returns a package's files, and whether any analyzer reads more of them than their types.
func (p *Program) parse(pkg *packages.Package, whole bool) (files []*ast.File, read bool) {
	standard := isStandard(pkg)
	for _, name := range pkg.GoFiles {
		text, err := p.ReadFile(name)
		if err != nil {
			pkg.Errors = append(pkg.Errors, packages.Error{Msg: err.Error(), Kind: packages.ParseError})
			continue
		}
		if whole {
			p.textsMu.Lock()
			p.texts[name] = text
			p.textsMu.Unlock()
		}
		mode := parser.SkipObjectResolution
		if whole || !standard && bytes.Contains(text, []byte("retrylint:")) {
			mode |= parser.ParseComments
			read = true
		}
		file, err := parser.ParseFile(p.Fset, name, text, mode)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			for _, e := range list {
				pkg.Errors = append(pkg.Errors, packages.Error{Pos: e.Pos.String(), Msg: e.Msg, Kind: packages.ParseError})
			}
		}
		if !whole && !standard && prune(file) {
			read = true
		}
		files = append(files, file)
	}
	return files, read
}

// prune drops the bodies of a dependency's file that the model does not read, and reports whether any is left.
func prune(file *ast.File) (left bool) {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if source.ReadsDependency(file.Name.Name, fn) {
				left = true
			} else {
				fn.Body = nil
			}
		}
	}
	return left
}

// ReadFile returns a file's content as the program sees it.
func (p *Program) ReadFile(name string) ([]byte, error) {
	p.textsMu.Lock()
	text, ok := p.texts[name]
	p.textsMu.Unlock()
	if ok {
		return text, nil
	}
	return os.ReadFile(name)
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
