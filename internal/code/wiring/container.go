package wiring

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// byType follows what a container would give for a named type or, if there is none, what is converted to it.
func (t *trace) byType(typ *ir.Type, w way) {
	named := slotOfType(typ)
	if t.byName(named, w) && typ.Kind == ir.Interface && !t.IsMain() {
		t.ownRunner(typ, w)
	}
}

// byName is byType for the type with a name. It reports whether that is the user's, and nothing is known of it.
func (t *trace) byName(named ir.Slot, w way) (unknown bool) {
	if named.Name == "" || t.slots[typeKey(named)] {
		return false
	}
	t.slots[typeKey(named)], w.passed = true, true
	provided := false
	for _, box := range t.providersOf(named) {
		provided = t.provider(box, named, w) || provided
	}
	if provided || !t.IsOwn(named.Pkg) {
		return false
	}
	boxes := t.search(ir.BoxesOf(named))
	for _, box := range boxes {
		t.value(box, box.Instr().Dst, w)
	}
	return len(boxes) == 0
}

// ownRunner follows the one method in an interface's package that has the name of one of the interface's, and
// that retries a callback. Such a pair, as of a store and its transactions, is made to be wired together.
func (t *trace) ownRunner(iface *ir.Type, w way) {
	var found []*ir.Func
	unit := t.code.Unit(iface.Pkg)
	for head := range unit.Heads() {
		if _, name, _ := strings.Cut(head.Name, "."); !head.Method || !iface.Has(name) || !retriesForCallers(head) {
			continue
		}
		fn := unit.Func(head.Name)
		if slices.ContainsFunc(fn.Params, func(p ir.Var) bool { return fn.Type(p.Type).Kind == ir.Signature }) {
			found = append(found, fn)
		}
	}
	if len(found) == 1 {
		t.add(Source{Use: ir.Use{Func: found[0]}, Type: found[0].Type(found[0].Params[0].Type)}, w)
	}
}

// typeKey keeps a type apart from the slots that a trace has visited for their stores.
func typeKey(named ir.Slot) ir.Slot { return ir.Slot{Pkg: named.Pkg, Name: "type " + named.Name} }

// providersOf returns the functions that are handed to a container, and that provide a named type.
func (g *Graph) providersOf(named ir.Slot) []ir.Use {
	if g.providers == nil {
		g.providers = map[ir.Slot][]ir.Use{}
		for _, unit := range g.units {
			for _, box := range unit.Uses(ir.Providers()) {
				sig := box.Func.Type(box.Instr().Owner)
				for _, t := range append(offeredAs(g.bodies.Of(box.Func), box.Instr().Dst), slotOfType(sig.Of(sig.Returns[0]))) {
					if !slices.Contains(g.providers[t], box) {
						g.providers[t] = append(g.providers[t], box)
					}
				}
			}
		}
	}
	return g.providers[named]
}

// provider follows what a provider of the named type returns, and reports whether its body is seen.
func (t *trace) provider(box ir.Use, named ir.Slot, w way) bool {
	b, sig := t.bodies.Of(box.Func), box.Func.Type(box.Instr().Owner)
	result := sig.Of(sig.Returns[0])
	w.here = w.here || box.Func.Unit() == t.code.Own
	fn := t.funcOf(b.FuncIn(box.Instr().Args[0]))
	if fn == nil {
		return false
	}
	before := len(t.found)
	for _, ret := range fn.Returns() {
		t.value(ret, ret.Instr().Args[0], w)
	}
	for i := before; i < len(t.found) && slotOfType(result) != named && result.Kind != ir.Interface; i++ {
		t.found[i].Type = result
	}
	return true
}

// offeredAs returns the interfaces that are named, as new(I), in a call that is given a provider.
func offeredAs(b *ir.DefUse, provider ir.Reg) (interfaces []ir.Slot) {
	var visit func(r ir.Reg)
	visit = func(r ir.Reg) {
		switch in := b.Def(r); {
		case in == nil:
		case in.Op == ir.Alloc && b.Type(in.Type).Elem().Kind == ir.Interface:
			interfaces = append(interfaces, slotOfType(b.Type(in.Type)))
		case in.Op == ir.Alloc && b.Type(in.Type).Elem().Kind == ir.Array:
			for _, store := range b.StoresTo(r, true) {
				visit(store.Instr().Args[1])
			}
		case in.Op == ir.Call, in.Op == ir.Box, in.Op == ir.Slice, in.Op == ir.Copy:
			for _, arg := range in.Args {
				visit(arg)
			}
		}
	}
	for _, p := range b.Users(provider) {
		if call := b.Instr(p); call.Op == ir.Call {
			visit(call.Args[len(call.Args)-1])
		}
	}
	return interfaces
}
