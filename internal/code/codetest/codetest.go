// Package codetest type-checks and analyzes small programs in process, for the tests of other packages.
package codetest

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

// Module is the path of the user's module.
const Module = "example.com/m"

// Load type-checks a txtar archive, and returns its last package. A file's folder is its import path, and a package
// follows those that it imports. A folder within [Module] is the user's, and any other is a dependency.
// A text without headings is the one file of the package Module.
func Load(t testing.TB, archive string) *packages.Package {
	t.Helper()
	files := txtar.Parse([]byte(archive)).Files
	if len(files) == 0 {
		files = []txtar.File{{Name: Module + "/m.go", Data: []byte(archive)}}
	}
	fset, loaded := token.NewFileSet(), program{}
	var pkg *packages.Package
	for i, file := range files {
		dir := path.Dir(file.Name)
		if loaded[dir] == nil {
			pkg = newPackage(fset, dir)
			loaded[dir] = pkg
		}
		tree, err := parser.ParseFile(fset, file.Name, file.Data, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		pkg.Syntax = append(pkg.Syntax, tree)
		if i+1 == len(files) || path.Dir(files[i+1].Name) != dir {
			loaded.check(t, pkg)
		}
	}
	return pkg
}

func newPackage(fset *token.FileSet, importPath string) *packages.Package {
	module := &packages.Module{Path: importPath, Version: "v1.0.0"}
	if strings.HasPrefix(importPath+"/", Module+"/") {
		module = &packages.Module{Path: Module, Main: true}
	}
	return &packages.Package{
		ID: importPath, PkgPath: importPath, Fset: fset, Module: module, Imports: map[string]*packages.Package{},
		TypesSizes: types.SizesFor("gc", "amd64"),
		TypesInfo: &types.Info{
			Types:        map[ast.Expr]types.TypeAndValue{},
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         map[*ast.Ident]types.Object{},
			Implicits:    map[ast.Node]types.Object{},
			Instances:    map[*ast.Ident]types.Instance{},
			Scopes:       map[ast.Node]*types.Scope{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			FileVersions: map[*ast.File]string{},
		},
	}
}

// A program holds the packages of an archive, by import path.
type program map[string]*packages.Package

func (p program) check(t testing.TB, pkg *packages.Package) {
	t.Helper()
	standard.Lock()
	defer standard.Unlock()
	var err error
	if pkg.Types, err = (&types.Config{Importer: p}).Check(pkg.PkgPath, pkg.Fset, pkg.Syntax, pkg.TypesInfo); err != nil {
		t.Fatal(err)
	}
	pkg.Name = pkg.Types.Name()
	for _, imported := range pkg.Types.Imports() {
		if below := p[imported.Path()]; below != nil {
			pkg.Imports[below.PkgPath] = below
		}
	}
}

// standard reads each package of the standard library once, from its export data.
var standard = struct {
	sync.Mutex
	types.Importer
}{Importer: importer.Default()}

// Import implements types.Importer.
func (p program) Import(importPath string) (*types.Package, error) {
	if pkg := p[importPath]; pkg != nil {
		return pkg.Types, nil
	}
	return standard.Import(importPath)
}

// Result runs an analyzer on a package and those below it, and returns its result for that package.
// Facts are encoded and decoded on their way, as they are under go vet.
func Result[T any](t testing.TB, a *analysis.Analyzer, pkg *packages.Package) T {
	t.Helper()
	graph, err := checker.Analyze([]*analysis.Analyzer{a}, []*packages.Package{pkg}, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	for action := range graph.All() {
		if action.Err != nil {
			t.Fatalf("%v: %v", action, action.Err)
		}
	}
	return graph.Roots[0].Result.(T)
}

// Shuffle returns a Go file with its declarations in another order. Comments between them are lost.
func Shuffle(t testing.TB, r *rand.Rand, text string) string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	head := []string{"package " + file.Name.Name}
	var rest []string
	for _, decl := range file.Decls {
		source := text[decl.Pos()-file.FileStart : decl.End()-file.FileStart]
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			head = append(head, source)
		} else {
			rest = append(rest, source)
		}
	}
	r.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return strings.Join(slices.Concat(head, rest), "\n\n") + "\n"
}
