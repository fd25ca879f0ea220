package ir_test

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
)

func lower(t *testing.T, pkg *packages.Package) *ir.Unit {
	t.Helper()
	src := codetest.Result[*source.Package](t, source.New(func() source.Options { return source.Options{} }), pkg)
	unit, _ := ir.Lower(ir.Input{
		Package: src.SSA, Funcs: src.Funcs, Files: src.Files, Info: pkg.TypesInfo, Own: src.Own,
		Version: func(*types.Package) string { return "" },
	})
	return unit
}

func unitOf(t *testing.T, text string) *ir.Unit {
	t.Helper()
	return lower(t, codetest.Load(t, "package m\n"+text))
}

// callOf returns the place of a function's first call that is written with a name.
func callOf(t *testing.T, fn *ir.Func, name string) ir.Point {
	t.Helper()
	for b, block := range fn.Blocks {
		if i := slices.IndexFunc(block.Instrs, func(in ir.Instr) bool { return in.Op == ir.Call && in.Name == name }); i >= 0 {
			return ir.Point{Block: b, Index: i}
		}
	}
	t.Fatalf("%s does not call %s", fn.Name, name)
	return ir.Point{}
}

func TestCallees(t *testing.T) {
	fn := unitOf(t, `
		type Store interface{ Put() }
		type Disk[T any] struct{}
		func (*Disk[T]) Put() {}
		func each[T any](T) {}
		func f(store Store, disk *Disk[int], hook func()) { store.Put(); disk.Put(); each(1); hook(); println() }`).Func("f")
	for written, want := range map[string]ir.Callee{
		"store.Put": {Name: "Store.Put", Method: true, Dynamic: true},
		"disk.Put":  {Name: "Disk.Put", Method: true},
		"each":      {Name: "each"},
		"println":   {Name: "println", Builtin: true},
	} {
		c := fn.Callee(fn.Instr(callOf(t, fn, written)).Callee)
		if got := (ir.Callee{Name: c.Name, Method: c.Method, Dynamic: c.Dynamic, Builtin: c.Builtin}); got != want {
			t.Errorf("%s calls %+v, want %+v", written, got, want)
		}
	}
	if hook := fn.Instr(callOf(t, fn, "hook")); fn.Callee(hook.Callee) != nil || hook.Args[0] != 2 {
		t.Errorf("the call of the third parameter is %+v", hook)
	}
}

func TestLoopsNest(t *testing.T) {
	fn := unitOf(t, `func before(); func outer() bool; func inner()
		func f(limit int) { before(); for { if outer() { return }; for try := 0; try < limit; try++ { inner() } } }`).Func("f")
	if len(fn.Loops) != 2 || fn.Loops[0].Parent != 0 || fn.Loops[1].Parent != 1 {
		t.Fatalf("the loops are %+v", fn.Loops)
	}
	if !fn.Loops[0].Endless || fn.Loops[1].Endless || !strings.Contains(fn.Loops[1].Names, "try limit") {
		t.Errorf("the loops are %+v", fn.Loops)
	}
	for name, depth := range map[string]int{"before": 0, "outer": 1, "inner": 2} {
		for loop := range 3 {
			if got := fn.Within(callOf(t, fn, name).Block, loop); got != (loop <= depth) {
				t.Errorf("%s is within loop %d: %t", name, loop, got)
			}
		}
	}
}

func TestLiveRegisters(t *testing.T) {
	fn := unitOf(t, `func use(int); func more() bool; func done()
		func f(once, always, never int) { use(once); for more() { use(always) }; done() }`).Func("f")
	const once, always, never ir.Reg = 0, 1, 2
	live := fn.LiveIn()
	if got := live[fn.Loops[0].Header]; !slices.Equal(got, []ir.Reg{always}) {
		t.Errorf("live at the loop: %v", got)
	}
	if got := live[callOf(t, fn, "done").Block]; len(got) > 0 {
		t.Errorf("live after the loop: %v", got)
	}
	if !fn.Uses(once) || fn.Uses(never) {
		t.Error("Uses is wrong about a parameter")
	}
}

func TestCallGraph(t *testing.T) {
	unit := unitOf(t, `
		func top() { ping(); self() }
		func ping() { go func() { pong() }() }
		func pong() { with(ping) }
		func with(func()) {}
		func self() { self() }`)
	order := unit.CalleesFirst()
	for _, pair := range [][2]string{{"with", "pong"}, {"ping", "top"}, {"self", "top"}} {
		if slices.Index(order, unit.Func(pair[0])) > slices.Index(order, unit.Func(pair[1])) {
			t.Errorf("%s comes after %s, which mentions it", pair[0], pair[1])
		}
	}
	ping := unit.Func("ping")
	for name, want := range map[string]bool{"pong": true, "ping$1": true, "top": false, "with": false, "self": false} {
		if ping.MutuallyRecursive(unit.Func(name)) != want {
			t.Errorf("ping and %s are mutually recursive: want %t", name, want)
		}
	}
}

func TestMakers(t *testing.T) {
	unit := unitOf(t, `
		var fixed, changed = []int{1}, []int{2}
		func f() { changed = fixed }`)
	if unit.Maker("fixed") == nil || unit.Maker("changed") != nil {
		t.Errorf("the makers are %v", unit.Makers)
	}
}

func TestTypes(t *testing.T) {
	fn := unitOf(t, `
		type Code int
		func (Code) Error() string { return "" }
		const Busy Code = 7
		type Body struct { Next *Body; Size int }
		func (*Body) Read([]byte) (int, error) { return 0, nil }
		func f(*Body) error { return Busy }`).Func("f")
	body := fn.Type(fn.Params[0].Type)
	if !body.Reader || body.Error || body.Symbol() != codetest.Module+".Body" {
		t.Errorf("*Body is %+v", body)
	}
	if size := body.Base().Member("Next").Base().Member("Size"); size.Kind != ir.Int {
		t.Errorf("Next.Size is %+v", size)
	}
	if c := fn.Consts[0]; c.Kind != ir.Sentinel || c.Str != "Busy" || !fn.Type(c.Type).Error {
		t.Errorf("Busy is %+v", c)
	}
}
