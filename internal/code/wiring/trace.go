package wiring

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// maxSteps bounds a trace. What takes more is no dependency that is wired in once, but data.
const maxSteps = 400

// A trace is one search for sources.
type trace struct {
	*Graph
	seen  map[operand]bool
	slots map[ir.Slot]bool
	found []Source
	open  bool // a caller that is out of sight may pass something else
}

type operand struct {
	fn  *ir.Func
	reg ir.Reg
}

// A way is what a trace has met between the slot and the current operand. Its fields are those of [Source].
type way struct{ passed, here, local bool }

func (g *Graph) newTrace() *trace {
	return &trace{Graph: g, seen: map[operand]bool{}, slots: map[ir.Slot]bool{}}
}

// markDefaults marks the sources that may never be used: any that a caller is seen to replace,
// and a function, such as a predicate, or what a setter stores, that one can.
func (t *trace) markDefaults() {
	replaced := slices.ContainsFunc(t.found, func(s Source) bool { return s.Passed && !s.Local })
	for i, s := range t.found {
		t.found[i].Default = !s.Passed && (replaced || t.open && (s.Callee != nil || s.Func.Method))
	}
}

// captured follows the stores to a variable that a literal captures, and reports whether the slot names one.
func (t *trace) captured(slot ir.Slot) bool {
	literal, name, _ := strings.Cut(slot.Name, " ")
	if name == "" {
		return false
	}
	fn := t.code.Unit(slot.Pkg).Func(literal)
	i := slices.IndexFunc(fn.Free, func(v ir.Var) bool { return v.Name == name })
	// The function that a helper runs in a goroutine is its caller's operation, and no dependency.
	cell, typ := ir.Reg(len(fn.Params)+i), fn.Type(fn.Free[i].Type).Elem()
	if typ.Kind != ir.Signature || !t.isRunOnTheSpot(fn) || !t.isParameter(fn, cell) {
		t.load(t.bodies.Of(fn), cell, typ, way{})
	}
	return true
}

// isParameter reports whether a variable that a literal captures is a parameter of a function around it.
func (t *trace) isParameter(literal *ir.Func, cell ir.Reg) bool {
	b, addr := t.bodies.Origin(literal, cell)
	return slices.ContainsFunc(b.StoresTo(addr, false), func(store ir.Use) bool { return b.IsParam(store.Instr().Args[1]) })
}

// isRunOnTheSpot reports whether the function that makes a literal does nothing but start it, call it or defer it.
func (t *trace) isRunOnTheSpot(literal *ir.Func) bool {
	made, ok := literal.Binding()
	if !ok {
		return false
	}
	b, closure := t.bodies.Of(made.Func), made.Instr().Dst
	return !slices.ContainsFunc(b.Users(closure), func(p ir.Point) bool {
		in := b.Instr(p)
		return in.Op != ir.Go && in.Op != ir.Call && in.Op != ir.Defer || in.Callee != 0 || in.Args[0] != closure
	})
}

// CapturedSlot returns the slot of a variable that a literal captures.
func CapturedSlot(literal *ir.Func, name string) ir.Slot {
	return ir.Slot{Pkg: literal.Unit().Path, Name: literal.Name + " " + name}
}

// slot follows the stores to a slot, and reports whether there are any.
func (t *trace) slot(slot ir.Slot, w way) bool {
	stores := t.Stores(slot)
	if !t.slots[slot] {
		t.slots[slot] = true
		for _, store := range stores {
			on := w
			on.passed = w.passed || store.Func.Unit().Path != slot.Pkg
			t.value(store, store.Instr().Args[1], on)
		}
	}
	return len(stores) > 0
}

// value follows an operand of an instruction.
func (t *trace) value(use ir.Use, r ir.Reg, w way) {
	b := t.bodies.Of(use.Func)
	if t.seen[operand{use.Func, r}] || len(t.seen) > maxSteps {
		return
	}
	t.seen[operand{use.Func, r}] = true
	w.here = w.here || use.Func.Unit() == t.code.Own
	in := b.Def(r)
	switch {
	case b.FuncIn(r) != nil:
		t.add(Source{Use: use, Reg: r, Callee: b.FuncIn(r)}, w)
	case b.IsParam(r):
		t.param(use.Func, int(r), w)
	case in == nil:
		for end, arg := range b.Incoming(r) {
			t.value(end, arg, w)
		}
	case in.Op == ir.Box:
		t.add(Source{Use: b.Where(r), Reg: in.Args[0], Type: b.Type(in.Owner)}, w)
	case in.Op == ir.Copy:
		t.value(b.Where(r), in.Args[0], w)
	case in.Op == ir.Load:
		t.load(b, in.Args[0], b.Type(in.Type), w)
	case in.Op == ir.Field:
		t.field(b.SlotOf(in), b.Type(in.Type), w)
	case in.Op == ir.Call:
		t.result(Source{Use: use, Reg: r}, in, 0, w)
	case in.Op == ir.Extract && b.Def(in.Args[0]).Op == ir.Call:
		t.result(Source{Use: use, Reg: r}, b.Def(in.Args[0]), int(in.N), w)
	case in.Op == ir.Alloc:
		t.add(Source{Use: use, Reg: r}, w)
	default:
		t.byType(b.Type(in.Type), w)
	}
}

func (t *trace) add(s Source, w way) {
	s.Passed, s.Here, s.Local = s.Passed || w.passed, s.Here || w.here, s.Local || w.local
	t.found = append(t.found, s)
}

// load follows what is read from an address.
func (t *trace) load(b *ir.DefUse, addr ir.Reg, typ *ir.Type, w way) {
	b, addr = t.bodies.Origin(b.Func, addr)
	if in := b.Def(addr); in == nil || in.Op != ir.Alloc {
		t.field(b.SlotAt(addr), typ, w)
		return
	}
	for _, store := range b.StoresTo(addr, false) {
		t.value(store, store.Instr().Args[1], w)
	}
}

func (t *trace) field(slot ir.Slot, typ *ir.Type, w way) {
	if !t.slot(slot, w) {
		t.byType(typ, w)
	}
}

// param follows the arguments of a function's callers.
func (t *trace) param(fn *ir.Func, i int, w way) {
	calls := t.search(ir.CallsOf(fn))
	if w.passed = true; len(calls) == 0 {
		t.open = t.open || !t.IsMain()
		t.byType(fn.Type(fn.Params[i].Type), w)
	}
	for _, call := range calls {
		if args := call.Instr().Args; len(args) == len(fn.Params) {
			on := w
			on.local = w.local || t.makesLocalObject(call)
			t.value(call, args[i], on)
		}
	}
}

// makesLocalObject reports whether a constructor's result is only used on the spot, to send what the function has
// been given. Such a function is a caller with a client of its own. It does not put a program together.
func (t *trace) makesLocalObject(call ir.Use) bool {
	b, made := t.bodies.Of(call.Func), call.Instr().Dst
	if users := b.Users(made); len(users) > 0 && b.Instr(users[0]).Op == ir.Extract {
		made = b.Instr(users[0]).Dst
	}
	isData := func(r ir.Reg) bool { return b.IsParam(r) && !b.Type(b.Params[r].Type).Is("context", "Context") }
	sends := false
	for _, p := range b.Users(made) {
		in := b.Instr(p)
		if callee := b.Callee(in.Callee); callee == nil || !callee.Method || in.Args[0] != made {
			return false
		}
		sends = sends || slices.ContainsFunc(in.Args[1:], isData)
	}
	return sends && !b.Unit().Main
}

// result follows the result of a call, which s hands on.
func (t *trace) result(s Source, call *ir.Instr, index int, w way) {
	typ := s.Func.Type(t.bodies.Of(s.Func).Def(s.Reg).Type)
	if typ.Kind != ir.Interface && typ.Kind != ir.Signature {
		t.add(s, w)
		return
	}
	fn := t.funcOf(s.Func.Callee(call.Callee))
	if fn == nil && t.IsOwn(typ.Pkg) {
		t.byType(typ, w)
		return
	}
	before := len(t.found)
	if fn != nil {
		for _, ret := range fn.Returns() {
			t.value(ret, ret.Instr().Args[index], w)
		}
	}
	// Unless the callee has a choice, the call is the better source: it shows this instance's arguments.
	if made := t.found[before:]; len(made) <= 1 {
		if len(made) == 1 {
			s.Type, s.Callee = made[0].Type, made[0].Callee
		}
		t.found = t.found[:before]
		t.add(s, w)
	}
}

func slotOfType(t *ir.Type) ir.Slot { return ir.Slot{Pkg: t.Base().Pkg, Name: t.Base().Name} }
