package agents

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
)

// importers looks for middleware in the packages that import the analyzed one.
//
// Servers are put together above their handlers, and facts only travel up. So
// the module's files are read from disk, for their syntax alone. What is found
// there can only withhold a finding.
type importers struct {
	modules sync.Map // directory → func() map[string]*outline
}

// An outline is what matters here of one package.
type outline struct {
	imports   []string
	converter bool // it declares a wrapper that turns a handler's error into a result
}

// convert reports whether a package above this one has a converter, or imports one that has.
func (im *importers) convert(pass *analysis.Pass) bool {
	if pass.Module == nil {
		return false
	}
	inner, ok := strings.CutPrefix(pass.Pkg.Path(), pass.Module.Path)
	dir := filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename)
	root, rooted := strings.CutSuffix(dir, filepath.FromSlash(inner))
	if !ok || !rooted {
		return false
	}
	read, _ := im.modules.LoadOrStore(root, sync.OnceValue(func() map[string]*outline { return readModule(root, pass.Module.Path) }))
	packages := read.(func() map[string]*outline)()

	converter := func(importPath string) bool {
		return importPath != pass.Pkg.Path() && packages[importPath] != nil && packages[importPath].converter
	}
	above := map[string]bool{}
	for queue := []string{pass.Pkg.Path()}; len(queue) > 0; queue = queue[1:] {
		for importPath, pkg := range packages {
			if above[importPath] || !slices.Contains(pkg.imports, queue[0]) {
				continue
			}
			if pkg.converter || slices.ContainsFunc(pkg.imports, converter) {
				return true
			}
			above[importPath] = true
			queue = append(queue, importPath)
		}
	}
	return false
}

// readModule outlines the packages of a module. A file that cannot be read holds no converter.
func readModule(root, module string) map[string]*outline {
	packages, files := map[string]*outline{}, os.DirFS(root)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir():
			_, err := fs.Stat(files, path.Join(name, "go.mod"))
			if err == nil || strings.ContainsAny(entry.Name()[:1], "._") || slices.Contains([]string{"testdata", "vendor", "node_modules"}, entry.Name()) {
				return fs.SkipDir
			}
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			importPath := path.Join(module, path.Dir(name))
			if packages[importPath] == nil {
				packages[importPath] = &outline{}
			}
			text, _ := fs.ReadFile(files, name)
			packages[importPath].add(text)
		}
		return nil
	})
	return packages
}

func (o *outline) add(text []byte) {
	mode := parser.ImportsOnly
	if slices.ContainsFunc(sdks(), func(s *sdk) bool { return s.Result != "" && bytes.Contains(text, []byte(s.Result)) }) {
		mode = parser.SkipObjectResolution
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", text, mode)
	if err != nil {
		return
	}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		o.imports = append(o.imports, importPath)
	}
	for _, decl := range file.Decls {
		o.converter = o.converter || declaresConverter(decl)
	}
}

// declaresConverter reports whether a declaration calls one of its parameters
// for a result and an error, and answers that error with a result.
func declaresConverter(decl ast.Decl) bool {
	params, errs := map[string]bool{}, map[string]bool{}
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.FuncType:
			for _, field := range n.Params.List {
				for _, name := range field.Names {
					params[name.Name] = true
				}
			}
		case *ast.AssignStmt:
			if call, ok := n.Rhs[0].(*ast.CallExpr); ok && len(n.Lhs) == 2 && params[identName(call.Fun)] && len(call.Args) >= 2 {
				errs[identName(n.Lhs[1])] = true
			}
		}
	}
	for n := range ast.Preorder(decl) {
		if branch, ok := n.(*ast.IfStmt); ok && testsAny(branch.Cond, errs) && makesResult(branch.Body) {
			return true
		}
	}
	return false
}

func testsAny(cond ast.Expr, errs map[string]bool) bool {
	for n := range ast.Preorder(cond) {
		if name, ok := n.(*ast.Ident); ok && errs[name.Name] {
			return true
		}
	}
	return false
}

// makesResult reports whether a block returns something and a nil error, or names an SDK's failed result.
func makesResult(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			if len(n.Results) == 2 && identName(n.Results[0]) != "nil" && identName(n.Results[1]) == "nil" {
				return true
			}
		case *ast.Ident:
			if slices.ContainsFunc(sdks(), func(s *sdk) bool { return n.Name == s.Result || slices.Contains(s.Errors, n.Name) }) {
				return true
			}
		}
	}
	return false
}

func identName(e ast.Expr) string {
	if name, ok := e.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}
