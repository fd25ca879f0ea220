package ir_test

import (
	"go/token"
	"go/types"
	"testing"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
)

func TestPositionsSurviveAnotherFileSet(t *testing.T) {
	pkg := codetest.Load(t, "-- example.com/m/a.go --\npackage m\r\n\r\nfunc a() { println(\"é\"); b(1) }\n"+
		"-- example.com/m/b.go --\npackage m\n\nfunc b(n int) {\n\tfor range n {\n\t\ta()\n\t}\n}")
	src := codetest.Result[*source.Package](t, source.New(func() source.Options { return source.Options{} }), pkg)
	unit, origins := ir.Lower(ir.Input{
		Package: src.SSA, Funcs: src.Funcs, Files: src.Files, Info: pkg.TypesInfo, Own: true,
		Version: func(*types.Package) string { return "" },
	})
	unit.Locate(pkg.Fset, src.Files, origins)

	fset := token.NewFileSet()
	fset.AddFile("importer.go", -1, 1000)
	place := unit.Layout().Place(fset, "example.com/m")
	copied := unit.Copy(place)
	for _, fn := range unit.Funcs() {
		for p, in := range fn.Instrs() {
			if got, want := fset.Position(copied.Func(fn.Name).Instr(p).Pos()), pkg.Fset.Position(in.Pos()); got != want {
				t.Errorf("an instruction of %s is at %v, want %v", fn.Name, got, want)
			}
		}
	}
	if got := fset.Position(place(unit.Func("b").Loops[0].Head.From)).String(); got != "example.com/m/b.go:4:2" {
		t.Errorf("the loop is at %s", got)
	}
}
