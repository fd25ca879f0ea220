package wiring

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A Graph traces values through the code that one package can see. It is not safe for concurrent use.
type Graph struct {
	code      *ir.Program
	units     []*ir.Unit // where callers and stores are looked for
	bodies    ir.DefUses
	sources   map[ir.Slot][]Source
	arguments map[operand][]Source

	uses      map[ir.Subject][]ir.Use
	providers map[ir.Slot][]ir.Use // by the type that each is offered as
}

// New returns the graph of a package. A program's main package searches all of the user's code that it can see.
// Any other searches only itself and its direct imports, so that its cost does not grow with the module.
func New(code *ir.Program) *Graph {
	units := code.Near()
	if code.Own.Main {
		units = code.All()
	}
	units = slices.DeleteFunc(units, func(u *ir.Unit) bool { return !u.Own })
	slices.SortFunc(units, func(a, b *ir.Unit) int { return cmp.Compare(a.Path, b.Path) })
	return &Graph{
		code: code, units: units, bodies: ir.DefUses{}, sources: map[ir.Slot][]Source{}, arguments: map[operand][]Source{},
		uses: map[ir.Subject][]ir.Use{},
	}
}

// IsMain reports whether the graph is that of a whole program.
func (g *Graph) IsMain() bool { return g.code.Own.Main }

// Units returns the user's packages that the graph searches, by path.
func (g *Graph) Units() []*ir.Unit { return g.units }

// A Source is where a value that reaches a slot is made.
type Source struct {
	ir.Use        // the instruction that hands the value on
	Reg    ir.Reg // its operand

	Type   *ir.Type   // the dynamic type, for an interface
	Callee *ir.Callee // the function, for a func value

	Passed  bool // a caller chooses it, so other instances may hold something else
	Default bool // a caller may put something else in its place
	Here    bool // the graph's own package has a hand in it
	Local   bool // the object that it goes into is made for a request, and kept nowhere
}

// Symbol names the type or the function that a source makes, if that is known without running it.
func (s Source) Symbol() string {
	switch {
	case s.Callee != nil:
		return s.Callee.Symbol()
	case s.Type != nil:
		return s.Type.Symbol()
	}
	return ""
}

// Sources returns what is put in a field or a package variable, or behind an interface.
func (g *Graph) Sources(slot ir.Slot) []Source {
	sources, done := g.sources[slot]
	if !done {
		t := g.newTrace()
		if !t.captured(slot) && !t.slot(slot, way{}) {
			t.byName(slot, way{})
		}
		t.markDefaults()
		sources, g.sources[slot] = t.found, t.found
	}
	return sources
}

// Arguments returns what is passed for a function's parameter.
func (g *Graph) Arguments(fn *ir.Func, param int) []Source {
	key := operand{fn, ir.Reg(param)}
	if _, done := g.arguments[key]; !done {
		t := g.newTrace()
		t.param(fn, param, way{})
		g.arguments[key] = t.found
	}
	return g.arguments[key]
}

// IsFixed reports whether a field is only ever set as its struct is made.
func (g *Graph) IsFixed(slot ir.Slot) bool {
	return !slices.ContainsFunc(g.Stores(slot), func(store ir.Use) bool {
		base := g.bodies.Of(store.Func).Def(g.baseOf(store))
		return base == nil || base.Op != ir.Alloc
	})
}

// IsSetLater reports whether a method sets a field of its receiver.
func (g *Graph) IsSetLater(slot ir.Slot) bool {
	return slices.ContainsFunc(g.Stores(slot), func(store ir.Use) bool {
		return store.Func.Method && g.baseOf(store) == 0
	})
}

// baseOf returns the struct whose field a store sets.
func (g *Graph) baseOf(store ir.Use) ir.Reg {
	addr := store.Instr().Args[0]
	if field := g.bodies.Of(store.Func).Def(addr); field != nil {
		return field.Args[0]
	}
	return addr
}

// IsOwn reports whether a package is one of the user's.
func (g *Graph) IsOwn(pkg string) bool {
	unit := g.code.Unit(pkg)
	return unit != nil && unit.Own
}

// search returns the uses of a subject in the units that are searched, and in the package that declares it.
func (g *Graph) search(s ir.Subject) []ir.Use {
	uses, done := g.uses[s]
	if done {
		return uses
	}
	byPath := func(u *ir.Unit, path string) int { return cmp.Compare(u.Path, path) }
	if _, searched := slices.BinarySearchFunc(g.units, s.Pkg, byPath); !searched && g.IsOwn(s.Pkg) {
		uses = append(uses, g.code.Unit(s.Pkg).Uses(s)...)
	}
	for _, unit := range g.units {
		uses = append(uses, unit.Uses(s)...)
	}
	g.uses[s] = uses
	return uses
}

// Stores returns the stores to a slot. A field of another module's struct has none that says anything of the rest.
func (g *Graph) Stores(slot ir.Slot) []ir.Use {
	if !g.IsOwn(slot.Pkg) {
		return nil
	}
	return g.search(ir.StoresTo(slot))
}

// funcOf returns the body of a static callee, or nil.
func (g *Graph) funcOf(callee *ir.Callee) *ir.Func {
	if callee == nil || callee.Dynamic || g.code.Unit(callee.Pkg) == nil {
		return nil
	}
	return g.code.Unit(callee.Pkg).Func(callee.Name)
}
