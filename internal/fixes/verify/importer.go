package verify

import (
	_ "embed"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/txtar"
)

//go:embed stubs.txtar
var stubsText []byte

// stubs holds, by import path, declarations of all that fixes use of the packages that they may newly import.
var stubs = sync.OnceValue(func() map[string][]byte {
	byPath := map[string][]byte{}
	for _, file := range txtar.Parse(stubsText).Files {
		byPath[file.Name] = file.Data
	}
	return byPath
})

// An importer serves the imports of an edited package. A driver provides only those that the
// package has, and of their own imports perhaps only the types that they name. The rest are stubs.
type importer struct {
	fset     *token.FileSet
	direct   map[string]*types.Package // by the path in the source, and the stubs made so far
	indirect map[string]*types.Package
	parsed   []*token.File
}

func newImporter(pass *analysis.Pass) *importer {
	imp := &importer{fset: pass.Fset, direct: map[string]*types.Package{"unsafe": types.Unsafe}, indirect: map[string]*types.Package{}}
	for _, file := range pass.Files {
		for _, spec := range file.Imports {
			if name := pass.TypesInfo.PkgNameOf(spec); name != nil {
				path, _ := strconv.Unquote(spec.Path.Value)
				imp.direct[path] = name.Imported()
			}
		}
	}
	for queue := slices.Clone(pass.Pkg.Imports()); len(queue) > 0; queue = queue[1:] {
		if pkg := queue[0]; imp.indirect[pkg.Path()] == nil {
			imp.indirect[pkg.Path()] = pkg
			queue = append(queue, pkg.Imports()...)
		}
	}
	return imp
}

// Import implements [types.Importer].
func (imp *importer) Import(path string) (*types.Package, error) {
	switch {
	case imp.direct[path] != nil:
		return imp.direct[path], nil
	case stubs()[path] != nil:
		return imp.stub(path)
	case imp.indirect[path] != nil:
		return imp.indirect[path], nil
	}
	return nil, errors.New("nothing is known of it")
}

// stub builds a package from its stub. A type that the driver knows takes
// the place of the stub's, so that a time.Duration is the one that other packages take.
func (imp *importer) stub(path string) (*types.Package, error) {
	file, err := parser.ParseFile(imp.fset, path, stubs()[path], parser.SkipObjectResolution)
	imp.parsed = append(imp.parsed, imp.fset.File(file.FileStart))
	if err != nil {
		return nil, err
	}
	pkg := types.NewPackage(path, file.Name.Name)
	if known := imp.indirect[path]; known != nil {
		for _, name := range known.Scope().Names() {
			if obj, ok := known.Scope().Lookup(name).(*types.TypeName); ok {
				pkg.Scope().Insert(obj)
			}
		}
	}
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool { return pkg.Scope().Lookup(typeOf(decl)) != nil })
	config := &types.Config{Importer: imp, IgnoreFuncBodies: true}
	if err := types.NewChecker(config, imp.fset, pkg, nil).Files([]*ast.File{file}); err != nil {
		return nil, err
	}
	imp.direct[path] = pkg
	return pkg, nil
}

// typeOf returns the name of the type that a stub's declaration declares or gives a method, or "".
func typeOf(decl ast.Decl) string {
	switch decl := decl.(type) {
	case *ast.GenDecl:
		if spec, ok := decl.Specs[0].(*ast.TypeSpec); ok {
			return spec.Name.Name
		}
	case *ast.FuncDecl:
		if decl.Recv != nil {
			return strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")
		}
	}
	return ""
}

// release takes the stubs out of the driver's file set.
func (imp *importer) release() {
	for _, file := range imp.parsed {
		imp.fset.RemoveFile(file)
	}
}
