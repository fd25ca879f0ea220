package wiring

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// Carriers tells which values may hold something that retries what it is given: a library's retrying client, or a
// type or a function of the user's with a retry whose operation its callers choose. It may say so of too many.
// It remembers its answers, so the retries of the code must be known before it is asked.
type Carriers struct {
	*Graph
	makesClient func(pkg, name string) bool
	answers     map[operand]answer
	made        map[Source]bool
	slots       map[ir.Slot]bool
	methods     map[*ir.Unit]map[string][]*ir.Head // by the name of their type
}

// An answer says what an operand holds by itself, and which slots it is read from.
type answer struct {
	holds bool
	slots []ir.Slot
}

// NewCarriers returns the carriers of a graph. MakesClient holds for the functions and types of retrying clients.
func NewCarriers(g *Graph, makesClient func(pkg, name string) bool) *Carriers {
	return &Carriers{
		Graph: g, makesClient: makesClient, answers: map[operand]answer{}, made: map[Source]bool{},
		slots: map[ir.Slot]bool{}, methods: map[*ir.Unit]map[string][]*ir.Head{},
	}
}

// Operand reports whether an operand carries a retry by the code that computes it.
// It also returns the fields and package variables that it is read from, which may give it one.
func (c *Carriers) Operand(fn *ir.Func, r ir.Reg) (holds bool, slots []ir.Slot) {
	key := operand{fn, r}
	a, done := c.answers[key]
	if !done {
		c.answers[key] = answer{}
		c.find(c.bodies.Of(fn), r, &a)
		c.answers[key] = a
	}
	return a.holds, a.slots
}

// Source reports whether what a source makes carries a retry.
func (c *Carriers) Source(s Source) bool {
	if _, done := c.made[s]; !done {
		c.made[s] = c.source(s, map[operand]bool{})
	}
	return c.made[s]
}

// Slot reports whether something that carries a retry is wired into a slot.
func (c *Carriers) Slot(slot ir.Slot) bool {
	if _, done := c.slots[slot]; !done {
		c.slots[slot] = c.among(c.Sources(slot), map[operand]bool{})
	}
	return c.slots[slot]
}

func (c *Carriers) among(sources []Source, seen map[operand]bool) bool {
	return slices.ContainsFunc(sources, func(s Source) bool { return !s.Local && !s.Default && c.source(s, seen) })
}

func (c *Carriers) source(s Source, seen map[operand]bool) bool {
	if seen[operand{s.Func, s.Reg}] || len(seen) > maxSteps {
		return false
	}
	seen[operand{s.Func, s.Reg}] = true
	holds, slots := c.Operand(s.Func, s.Reg)
	if holds || s.Type != nil && c.retriesByMethod(s.Type) {
		return true
	}
	if slices.ContainsFunc(slots, func(slot ir.Slot) bool { return c.among(c.Sources(slot), seen) }) {
		return true
	}
	// What a constructor makes is taken to hold all that it is given.
	for i, param := range s.Func.Params {
		isReceiver := i == 0 && s.Func.Method
		if !isReceiver && MayHold(s.Func.Type(param.Type)) && c.among(c.Arguments(s.Func, i), seen) {
			return true
		}
	}
	return false
}

func (c *Carriers) find(b *ir.DefUse, r ir.Reg, a *answer) {
	from := func(fn *ir.Func, operands ...ir.Reg) {
		for _, r := range operands {
			holds, slots := c.Operand(fn, r)
			a.holds = a.holds || holds
			a.read(slots...)
		}
	}
	in := b.Def(r)
	declaring, cell := c.bodies.Origin(b.Func, r)
	held := c.funcOf(b.FuncIn(r))
	switch {
	case held != nil && retriesForCallers(&held.Head):
		a.holds = true
	case declaring != b:
		from(declaring.Func, cell)
	case in == nil:
		for _, arg := range b.Incoming(r) {
			from(b.Func, arg)
		}
	case !MayHold(b.Type(in.Type)):
	case in.Op == ir.Alloc:
		made := b.Type(in.Type).Elem()
		a.holds = made.Name != "" && c.makesClient(made.Pkg, made.Name)
		for _, store := range b.StoresTo(r, true) {
			from(b.Func, store.Instr().Args[1])
		}
	case in.Op == ir.Call:
		from(b.Func, in.Args...)
		callee := b.Callee(in.Callee)
		a.holds = a.holds || callee != nil && c.makesClient(callee.Pkg, callee.Name)
		if fn := c.funcOf(callee); fn != nil && len(c.answers) < maxAnswers {
			for _, ret := range fn.Returns() {
				from(fn, ret.Instr().Args...)
			}
		}
	default:
		from(b.Func, in.Args...)
		switch in.Op {
		case ir.Box:
			a.holds = a.holds || c.retriesByMethod(b.Type(in.Owner))
		case ir.Load:
			a.read(b.SlotAt(in.Args[0]))
		case ir.Field:
			a.read(b.SlotOf(in))
		}
	}
}

// Limits that keep the answers small in code that passes one object through everything.
const (
	maxAnswers = 200_000
	maxSlots   = 8
)

func (a *answer) read(slots ...ir.Slot) {
	for _, slot := range slots {
		if slot.Name != "" && len(a.slots) < maxSlots && !slices.Contains(a.slots, slot) {
			a.slots = append(a.slots, slot)
		}
	}
}

// retriesByMethod reports whether a type, or one that it embeds, has a method that retries for its callers.
func (c *Carriers) retriesByMethod(t *ir.Type) bool {
	t = t.Base()
	embeds := func(v ir.Var) bool { return v.Embedded && c.declaresRetrier(t.Of(v.Type).Base()) }
	return c.declaresRetrier(t) || t.Kind == ir.Struct && slices.ContainsFunc(t.Vars, embeds)
}

func (c *Carriers) declaresRetrier(t *ir.Type) bool {
	unit := c.code.Unit(t.Pkg)
	if unit == nil {
		return false
	}
	if c.methods[unit] == nil {
		c.methods[unit] = map[string][]*ir.Head{}
		for fn := range unit.Heads() {
			if name, _, _ := strings.Cut(fn.Name, "."); fn.Method {
				c.methods[unit][name] = append(c.methods[unit][name], fn)
			}
		}
	}
	return slices.ContainsFunc(c.methods[unit][t.Name], retriesForCallers)
}

// retriesForCallers reports whether a function's callers choose what it retries, and not only how.
func retriesForCallers(fn *ir.Head) bool {
	return slices.ContainsFunc(fn.Retries, func(r ir.Retry) bool { return r.Open > 1 && !r.Polls })
}

// MayHold reports whether a value of the type can be, or lead to, a client or a function.
func MayHold(t *ir.Type) bool {
	isData := t.Error || t.Is("context", "Context") || t.Is("net/http", "Response")
	switch {
	case isData:
		return false
	case t.Kind == ir.List, t.Kind == ir.Array:
		return t.Elem().Kind > ir.String
	}
	return t.Kind > ir.String && t.Kind != ir.Chan && t.Kind != ir.Map
}
