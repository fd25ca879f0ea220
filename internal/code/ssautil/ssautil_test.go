package ssautil_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

func build(t *testing.T, text string) (*packages.Package, *ssa.Package) {
	t.Helper()
	pkg := codetest.Load(t, "package m\n"+text)
	built := ssa.NewProgram(pkg.Fset, 0).CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, false)
	built.Build()
	return pkg, built
}

// callsIn returns the names of the functions that some blocks call, sorted.
func callsIn(blocks ...*ssa.BasicBlock) string {
	var names []string
	for call := range ssautil.In[*ssa.Call](blocks...) {
		if callee := ssautil.Callee(call.Common()); callee != nil {
			names = append(names, callee.Name())
		}
	}
	slices.Sort(names)
	return strings.Join(names, "")
}

const letters = "func a() bool; func b() bool; func c() bool\n"

func TestLoops(t *testing.T) {
	for body, want := range map[string]string{
		"a()":                                       "",
		"for a() { b() }; c()":                      "for:ab",
		"for range 3 { a() }; for b() {}":           "range:a for:b",
		"for a() { for b() { c() } }":               "for:abc for:bc",
		"for { if a() { c(); return }; b() }":       "for:ab",
		"for { a(); break }":                        "",
		"again: a(); if b() { goto again }":         "label:ab",
		"for a() { func() { for b() {} }() }":       "for:a",
		"for { c(); for a() { b() } }":              "for:abc for:ab",
		"if a() { goto y }; x: b(); y: c(); goto x": "", // two entries, so no header
	} {
		_, pkg := build(t, letters+"func f() {"+body+"}")
		var got []string
		statements := map[ast.Stmt]bool{}
		for _, loop := range ssautil.Loops(pkg.Func("f")) {
			form := map[string]string{"*ast.ForStmt": "for", "*ast.RangeStmt": "range", "*ast.LabeledStmt": "label"}
			got = append(got, form[fmt.Sprintf("%T", loop.Stmt)]+":"+callsIn(loop.Blocks...))
			if statements[loop.Stmt] || !loop.Holds(loop.Header) {
				t.Errorf("%s: two loops share a statement, or one lacks its header", body)
			}
			statements[loop.Stmt] = true
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: loops are %q, want %q", body, got, want)
		}
	}
}

func TestGuardsAndReach(t *testing.T) {
	_, pkg := build(t, letters+"func d(); func f() { if !a() { return }; if b() { c() }; d() }")
	block := func(name string) *ssa.BasicBlock {
		blocks := pkg.Func("f").Blocks
		return blocks[slices.IndexFunc(blocks, func(b *ssa.BasicBlock) bool { return callsIn(b) == name })]
	}
	for name, want := range map[string]string{"a": "", "c": "ba", "d": "a"} {
		got := ""
		for guard := range ssautil.Guards(block(name)) {
			got += callsIn(guard.From)
		}
		if got != want {
			t.Errorf("%s is guarded by %q, want %q", name, got, want)
		}
	}
	reached := ssautil.Reach(block("a"), func(e ssautil.Edge) bool { return e.To != block("c") })
	if reached[block("a")] || reached[block("c")] || !reached[block("d")] {
		t.Errorf("with the way to c closed, a reaches %v", reached)
	}
}

// The components are held against reachability, worked out the slow way.
func TestComponents(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		const size = 9
		var edges [size][]int
		var reaches [size][size]bool
		for range r.IntN(2 * size) {
			from, to := r.IntN(size), r.IntN(size)
			edges[from], reaches[from][to] = append(edges[from], to), true
		}
		for via := range size {
			for pair := range size * size {
				from, to := pair/size, pair%size
				reaches[from][to] = reaches[from][to] || from == to || reaches[from][via] && reaches[via][to]
			}
		}
		components := ssautil.Components(r.Perm(size), func(n int) []int { return edges[n] })
		var place [size]int
		for i, component := range components {
			for _, n := range component {
				place[n] = i
			}
		}
		if len(slices.Concat(components...)) != size {
			t.Fatalf("%v has the components %v", edges, components)
		}
		for pair := range size * size {
			from, to := pair/size, pair%size
			mutual := reaches[from][to] && reaches[to][from]
			if mutual != (place[from] == place[to]) || reaches[from][to] && place[from] < place[to] {
				t.Fatalf("%v has the components %v, which is wrong for %d and %d", edges, components, from, to)
			}
		}
	}
}

const stores = `package m
type Store interface { Get(); Put() }
type Value struct{}; func (Value) Get() {}; func (Value) Put() {}
type Mixed struct{}; func (Mixed) Get() {}; func (*Mixed) Put() {}
type Generic[T any] struct{}; func (*Generic[T]) Get() {}; func (*Generic[T]) Put() {}
type Half struct{}; func (Half) Get() {}
type Alias = Value
func direct(s Store) { s.Get() }
func constrained[S Store](s S) { s.Get() }
func static(s Value) { s.Get() }
`

func TestResolver(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5 {
		_, pkg := build(t, strings.TrimPrefix(codetest.Shuffle(t, r, stores), "package m"))
		resolver := ssautil.NewResolver(pkg.Pkg)
		const all = "Generic.Get Mixed.Get Value.Get"
		for caller, want := range map[string]string{"direct": all, "constrained": all, "static": ""} {
			var got []string
			for call := range ssautil.Instructions[*ssa.Call](pkg.Func(caller)) {
				for _, fn := range resolver.Bodies(pkg.Prog, call.Common()) {
					got = append(got, ssautil.HolderName(fn))
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s may run %v, want %s", caller, got, want)
			}
		}
	}
}

func TestNamesAgree(t *testing.T) {
	pkg, built := build(t, `
		type T struct{}
		type G[K comparable, V any] struct{}
		func F() { _ = func() { _ = func() {} } }
		func (T) Value() {}
		func (t (*T)) Pointer() {}
		func (*G[K, V]) Generic() { _ = func() {} }`)
	var got []string
	for _, decl := range pkg.Syntax[0].Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		obj := pkg.TypesInfo.Defs[decl.Name].(*types.Func)
		innermost := built.Prog.FuncValue(obj)
		for len(innermost.AnonFuncs) > 0 {
			innermost = innermost.AnonFuncs[0]
		}
		name := ssautil.FuncName(obj)
		if ssautil.HolderName(innermost) != name {
			t.Errorf("%s is also named %s", name, ssautil.HolderName(innermost))
		}
		got = append(got, name)
	}
	if want := []string{"F", "T.Value", "T.Pointer", "G.Generic"}; !slices.Equal(got, want) {
		t.Errorf("the names are %v, want %v", got, want)
	}
}
