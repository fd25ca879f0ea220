package ir

import "iter"

// A Slot is a place that holds a dependency: a field ("Type.field"), a package variable,
// or any value of a named interface type.
type Slot struct{ Pkg, Name string }

// A Use is one instruction of a function.
type Use struct {
	Func *Func
	Point
}

// Instr returns the instruction.
func (u Use) Instr() *Instr { return u.Func.Instr(u.Point) }

// A Subject is what the cross-reference of a unit lists the uses of.
type Subject struct {
	Kind subjectKind
	Slot
}

type subjectKind uint8

const (
	stored subjectKind = iota
	boxed
	called
	bound
	provided
)

// StoresTo stands for the stores to a field or a package variable.
func StoresTo(slot Slot) Subject { return Subject{stored, slot} }

// BoxesOf stands for the conversions to a named interface, of values that are then used.
func BoxesOf(iface Slot) Subject { return Subject{boxed, iface} }

// CallsOf stands for the calls of a function.
func CallsOf(fn *Func) Subject { return Subject{called, Slot{fn.unit.Path, fn.Name}} }

// Providers stands for the conversions of a function with results to an empty interface.
func Providers() Subject { return Subject{Kind: provided} }

// Uses returns the instructions of a subject, in the order of the code.
func (u *Unit) Uses(s Subject) []Use {
	if u.view != nil {
		return u.view.uses(s)
	}
	return u.uses()[s]
}

// Binding returns the instruction that makes a closure of a literal, if any does.
func (f *Func) Binding() (Use, bool) {
	uses := f.unit.Uses(Subject{bound, Slot{Name: f.Name}})
	if len(uses) == 0 {
		return Use{}, false
	}
	return uses[len(uses)-1], true
}

// Instrs yields the instructions of a function.
func (f *Func) Instrs() iter.Seq2[Point, *Instr] {
	return func(yield func(Point, *Instr) bool) {
		for b, block := range f.Blocks {
			for i := range block.Instrs {
				if !yield(Point{Block: b, Index: i}, &block.Instrs[i]) {
					return
				}
			}
		}
	}
}

// SlotOf returns the field that a FieldAddr or a Field instruction selects. It is zero if the struct has no name.
func (f *Func) SlotOf(in *Instr) Slot {
	owner := f.Type(in.Owner)
	if owner.Name == "" {
		return Slot{}
	}
	return Slot{owner.Pkg, owner.Name + "." + in.Name}
}

// Const returns the constant that an operand is, or one that is absent if it is a register.
func (f *Func) Const(r Reg) Const {
	if r >= 0 {
		return Const{}
	}
	return f.Consts[^r]
}

func (u *Unit) findUses() map[Subject][]Use {
	uses := map[Subject][]Use{}
	for _, fn := range u.code.Funcs {
		fields := map[Reg]Slot{} // an address is taken in a block that comes before its use
		for p, in := range fn.Instrs() {
			if in.Op == FieldAddr {
				fields[in.Dst] = fn.SlotOf(in)
			} else if s, ok := fn.subjectOf(in, fields); ok {
				uses[s] = append(uses[s], Use{fn, p})
			}
		}
	}
	return uses
}

func (f *Func) subjectOf(in *Instr, fields map[Reg]Slot) (Subject, bool) {
	switch in.Op {
	case Store:
		slot := fields[in.Args[0]]
		if c := f.Const(in.Args[0]); c.Kind == Global {
			slot = Slot{c.Pkg, c.Str}
		}
		return StoresTo(slot), slot.Name != ""
	case Box:
		t, from := f.Type(in.Type), f.Type(in.Owner)
		if len(t.Methods) == 0 {
			return Providers(), from.Kind == Signature && len(from.Returns) > 0
		}
		return BoxesOf(Slot{t.Pkg, t.Name}), t.Name != "" && !t.Error && f.Uses(in.Dst)
	case Closure:
		return Subject{bound, Slot{Name: f.Callee(f.Const(in.Args[0]).Callee).Name}}, true
	case Call, Go, Defer:
		if callee := f.Callee(in.Callee); callee != nil && !callee.Builtin {
			return Subject{called, Slot{callee.Pkg, callee.Name}}, true
		}
	}
	return Subject{}, false
}

// Mentions reports whether a function calls, or takes as a value, one of its own unit that passes a test.
func (f *Func) Mentions(test func(*Func) bool) bool {
	for other := range f.mentioned() {
		if test(other) {
			return true
		}
	}
	return false
}
