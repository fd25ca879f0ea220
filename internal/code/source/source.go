// Package source decides which code is read, and builds its SSA form.
//
// Every driver must read the same bodies, or their findings would differ: the
// user's own modules whole, a dependency only for its retry helpers, and the
// standard library not at all.
package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// Options choose what is read. They are asked for on first use, after flags are parsed.
type Options struct {
	Tests    bool // read test files
	Standard bool // the standard library is itself the code under analysis
}

// A Package is the part of a package that is read.
type Package struct {
	Own   bool            // it belongs to the user's modules
	Files []*ast.File     // the files that are read; empty if none is
	SSA   *ssa.Package    // nil if nothing is read
	Funcs []*ssa.Function // those with a body, literals and the initializer included, in source order
	Fault string          // why the SSA form could not be built, if so

	// Focus, if it is set, holds for the positions of the only functions whose retries are asked for.
	Focus func(token.Pos) bool
}

// New returns the analyzer whose result is a *Package.
func New(options func() Options) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "retrysource",
		Doc:        "build the SSA form of the code that retrylint reads",
		ResultType: reflect.TypeFor[*Package](),
		Run:        func(pass *analysis.Pass) (any, error) { return read(pass, options()), nil },
	}
}

func read(pass *analysis.Pass, options Options) (pkg *Package) {
	origin := originOf(pass)
	if origin.Standard() && !options.Standard {
		return &Package{}
	}
	pkg = &Package{Own: origin.Own(options.Standard)}
	for _, file := range pass.Files {
		if options.Tests && pkg.Own || !IsTest(pass.Fset, file) {
			pkg.Files = append(pkg.Files, file)
		}
	}
	wanted := func(decl *ast.FuncDecl) bool { return pkg.Own || ReadsDependency(pass.Pkg.Name(), decl) }
	if len(pkg.Files) == 0 || !pkg.Own && !slices.ContainsFunc(pkg.Files, func(file *ast.File) bool { return declares(file, wanted) }) {
		return &Package{}
	}
	defer func() {
		if cause := recover(); cause != nil {
			pkg.SSA, pkg.Funcs, pkg.Fault = nil, nil, fmt.Sprint(cause)
		}
	}()
	pkg.build(pass, wanted)
	return pkg
}

// IsTest reports whether the file is a test file.
func IsTest(fset *token.FileSet, file *ast.File) bool {
	return strings.HasSuffix(fset.Position(file.Package).Filename, "_test.go")
}

func declares(file *ast.File, wanted func(*ast.FuncDecl) bool) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Body != nil && wanted(fn)
	})
}

// build hands go/ssa copies of the files without the unwanted bodies, as it has no way to build single functions.
func (p *Package) build(pass *analysis.Pass, wanted func(*ast.FuncDecl) bool) {
	info := *pass.TypesInfo
	info.FileVersions = map[*ast.File]string{}
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool {
		return !p.Own || !slices.ContainsFunc(p.Files, func(file *ast.File) bool {
			return file.FileStart <= init.Rhs.Pos() && init.Rhs.Pos() < file.FileEnd
		})
	})
	var files []*ast.File
	var decls []*ast.FuncDecl
	for _, file := range pass.Files {
		read := slices.Contains(p.Files, file)
		clone := *file
		clone.Decls = slices.Clone(file.Decls)
		for i, decl := range clone.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			switch {
			case !ok || fn.Body == nil:
			case read && wanted(fn):
				decls = append(decls, fn)
			default:
				clone.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
			}
		}
		info.FileVersions[&clone] = pass.TypesInfo.FileVersions[file]
		files = append(files, &clone)
	}

	program := ssa.NewProgram(pass.Fset, 0)
	var imports []*ssa.Package
	for _, imported := range pass.Pkg.Imports() {
		imports = append(imports, program.CreatePackage(imported, nil, nil, true))
	}
	p.SSA = program.CreatePackage(pass.Pkg, files, &info, false)
	p.SSA.Build()
	for _, imported := range imports {
		// Each importer of an SDK would hold all its members to the end of the run. Now only those that the code names stay.
		*imported = ssa.Package{Prog: program, Pkg: imported.Pkg}
	}

	for _, decl := range decls {
		if obj, ok := info.Defs[decl.Name].(*types.Func); ok {
			p.add(program.FuncValue(obj))
		}
	}
	p.add(p.SSA.Func("init"))
}

func (p *Package) add(fn *ssa.Function) {
	if fn == nil || len(fn.Blocks) == 0 {
		return
	}
	p.Funcs = append(p.Funcs, fn)
	for _, literal := range fn.AnonFuncs {
		p.add(literal)
	}
}
