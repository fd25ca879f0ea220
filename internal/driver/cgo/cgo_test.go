package cgo

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"
)

type importer struct{ c *types.Package }

func (i importer) Import(path string) (*types.Package, error) {
	if path == "C" {
		return i.c, nil
	}
	return types.Unsafe, nil
}

// build checks some code, and builds its SSA form if it has no errors. That panics on any type that does not fit.
func build(t *testing.T, code string) (errors, dropped int) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", "package a\nimport \"C\"\nimport \"unsafe\"\nvar _ unsafe.Pointer\n"+code, 0)
	if err != nil {
		t.Fatal(err)
	}
	files := []*ast.File{file}
	checked := Check("a", "a", files, func(pkg, c *types.Package) (checked Checked) {
		checked.Types, checked.Info = pkg, &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, Implicits: map[ast.Node]types.Object{},
		}
		config := &types.Config{Importer: importer{c}, Error: func(err error) { checked.Errors = append(checked.Errors, err.(types.Error)) }}
		_ = types.NewChecker(config, fset, pkg, checked.Info).Files(files)
		return checked
	})
	dropped = len(Excuse(files, &checked))
	if len(checked.Errors) == 0 {
		program := ssa.NewProgram(fset, 0)
		for _, imported := range checked.Types.Imports() {
			program.CreatePackage(imported, nil, nil, true)
		}
		program.CreatePackage(checked.Types, files, checked.Info, false).Build()
	}
	return len(checked.Errors), dropped
}

func TestUsesOfC(t *testing.T) {
	for _, test := range []struct {
		name, code      string
		errors, dropped int
	}{
		{name: "none"},
		{name: "status", code: `func f() bool { rc := C.step(C.int(1), nil); return rc < 0 || rc == C.BUSY }`},
		{name: "errno", code: `func f() error { C.sync(); _, err := C.sync(); return err }`},
		{name: "strings", code: `func f(s string) string { c := C.CString(s); defer C.free(unsafe.Pointer(c)); return C.GoString(c) }`},
		{name: "handle", code: `type db struct{ h *C.conn }; func f(d *db) bool { d.h = C.open(); return d.h != nil }`},
		{name: "nil result", code: `func f() bool { h := C.open(); return h == nil }`},
		{name: "struct", code: `func f() int { var st C.info; C.stat(&st); return int(st.size) }`},
		{name: "literal", code: `func f() { C.set(C.struct_point{x: 1, y: C.int(2)}) }`},
		{name: "field of a result", code: `func f() int { return int(C.last().code) }`},
		{name: "constants", code: `const a, b = C.A, C.B; func f(n int) { switch n { case a, b: }; for range C.MAX { _ = n / a } }`},
		{name: "string constant", code: `func f() string { return C.VERSION }`},
		{name: "array", code: `var buf [C.SIZE]C.char; func f() { C.fill(&buf[9]) }`},
		{name: "length", code: `const n = C.SIZE; func f() { _, _ = make([]byte, C.PATH_MAX+1), make([]int, 0, n) }`},
		{name: "variable", code: `func f() { C.verbose = 1; C.hook(unsafe.Pointer(C.callback)) }`},
		{name: "bool", code: `func f() { if C.ready() { return } }`},
		{name: "nested fields", code: `func f() int { return int(C.last().inner.code) }; func g() {}`, dropped: 1},
		{name: "initializer", code: `var code = C.last().inner.code`},
		{name: "a mistake of the user's", code: `func f() { C.step(); var s string = 1; _ = s }`, errors: 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			if errors, dropped := build(t, test.code); errors != test.errors || dropped != test.dropped {
				t.Errorf("got %d errors and %d functions dropped, want %d and %d", errors, dropped, test.errors, test.dropped)
			}
		})
	}
}
