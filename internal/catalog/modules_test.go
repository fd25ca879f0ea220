package catalog_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A module is the source of one version of a module, or of the standard library.
type module struct {
	Path, Version, Dir, Error string

	std     *module // nil for the standard library itself
	checked map[string]*types.Package
}

// newestGo holds the packages, such as uuid, that an older Go lacks.
var newestGo = fmt.Sprintf("golang.org/toolchain@v0.0.1-go1.27.3.%s-%s", runtime.GOOS, runtime.GOARCH)

// download returns the standard library and the modules of testdata/modules.txt.
// They are taken without their dependencies, so that any versions can stand side by side.
func download(t *testing.T) []*module {
	t.Helper()
	list, err := os.ReadFile("testdata/modules.txt")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"mod", "download", "-json", newestGo}
	for line := range strings.Lines(string(list)) {
		if !strings.HasPrefix(line, "#") {
			args = append(args, strings.Fields(line)...)
		}
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
	out, failure := cmd.Output()

	var modules []*module
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		m := &module{checked: map[string]*types.Package{}}
		if err := decoder.Decode(m); err != nil || m.Error != "" {
			t.Fatalf("go mod download: %v %s", err, m.Error)
		}
		if len(modules) == 0 {
			m.Path, m.Version, m.Dir = "std", "", filepath.Join(m.Dir, "src")
		} else {
			m.std = modules[0]
		}
		modules = append(modules, m)
	}
	if failure != nil {
		t.Fatalf("go mod download: %v\n%s", failure, &stderr)
	}
	return modules
}

// packages returns the import paths of the module's directories that hold Go files.
func (m *module) packages(t *testing.T) []string {
	t.Helper()
	var paths []string
	seen := map[string]bool{}
	err := fs.WalkDir(os.DirFS(m.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		dir := path.Dir(name)
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "vendor":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !seen[dir]:
			seen[dir] = true
			if m.std != nil {
				dir = path.Join(m.Path, dir)
			}
			paths = append(paths, dir)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// Import type-checks the declarations of a package of the module or of the standard library.
// What they take from other modules has an invalid type.
func (m *module) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg, ok := m.checked[importPath]; ok {
		return pkg, nil
	}
	dir, inside := strings.CutPrefix(importPath+"/", m.Path+"/")
	if !inside && m.std != nil {
		return m.std.Import(importPath)
	}
	fset := token.NewFileSet()
	files, err := parseDir(fset, filepath.Join(m.Dir, dir))
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: m, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	m.checked[importPath], _ = config.Check(importPath, fset, files, nil)
	return m.checked[importPath], nil
}

func parseDir(fset *token.FileSet, dir string) ([]*ast.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	linux := build.Default
	linux.GOOS, linux.GOARCH, linux.CgoEnabled = "linux", "amd64", false
	var files []*ast.File
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		if ok, _ := linux.MatchFile(dir, entry.Name()); ok {
			// A file in syntax newer than this Go's still yields its other declarations.
			file, err := parser.ParseFile(fset, filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
			if file == nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// A symbol is a declaration under the name by which entries know it.
type symbol struct {
	types.Object
	name string // "Client.Do"
}

func symbolsOf(pkg *types.Package) []symbol {
	var symbols []symbol
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		if obj.Exported() {
			symbols = append(symbols, symbol{obj, name})
		}
		named, ok := obj.Type().(*types.Named)
		if !ok || named.Obj() != obj {
			continue
		}
		for _, member := range membersOf(named) {
			if member.Exported() {
				symbols = append(symbols, symbol{member, name + "." + member.Name()})
			}
		}
	}
	return symbols
}

// membersOf returns the methods and fields that a type declares itself.
func membersOf(named *types.Named) []types.Object {
	var members []types.Object
	for method := range named.Methods() {
		members = append(members, method)
	}
	switch t := named.Underlying().(type) {
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			members = append(members, method)
		}
	case *types.Struct:
		for field := range t.Fields() {
			members = append(members, field)
		}
	}
	return members
}
