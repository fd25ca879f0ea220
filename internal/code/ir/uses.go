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

// Uses is the cross-reference of a unit. Its lists are in the order of the code.
type Uses struct {
	Stores   map[Slot][]Use   // to a field or a package variable
	Boxes    map[Slot][]Use   // the conversions to a named interface, of values that are then used
	Calls    map[string][]Use // by the callee's symbol
	Closures map[string]Use   // where each literal is bound, by its name
	Provided []Use            // the conversions of a function with results to an empty interface
}

// Uses returns the unit's cross-reference, which is made on first use.
func (u *Unit) Uses() *Uses { return u.uses() }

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

func (u *Unit) findUses() *Uses {
	uses := &Uses{
		Stores: map[Slot][]Use{}, Boxes: map[Slot][]Use{}, Calls: map[string][]Use{}, Closures: map[string]Use{},
	}
	for _, fn := range u.Funcs {
		uses.add(fn)
	}
	return uses
}

func (x *Uses) add(fn *Func) {
	fields := map[Reg]Slot{} // an address is taken in a block that comes before its use
	for p, in := range fn.Instrs() {
		use := Use{fn, p}
		switch in.Op {
		case FieldAddr:
			fields[in.Dst] = fn.SlotOf(in)
		case Store:
			slot := fields[in.Args[0]]
			if c := fn.Const(in.Args[0]); c.Kind == Global {
				slot = Slot{c.Pkg, c.Str}
			}
			if slot.Name != "" {
				x.Stores[slot] = append(x.Stores[slot], use)
			}
		case Box:
			switch t, from := fn.Type(in.Type), fn.Type(in.Owner); {
			case len(t.Methods) == 0 && from.Kind == Signature && len(from.Returns) > 0:
				x.Provided = append(x.Provided, use)
			case len(t.Methods) > 0 && t.Name != "" && !t.Error && fn.Uses(in.Dst):
				x.Boxes[Slot{t.Pkg, t.Name}] = append(x.Boxes[Slot{t.Pkg, t.Name}], use)
			}
		case Closure:
			x.Closures[fn.Callee(fn.Const(in.Args[0]).Callee).Name] = use
		case Call, Go, Defer:
			if callee := fn.Callee(in.Callee); callee != nil && !callee.Builtin {
				x.Calls[callee.Symbol()] = append(x.Calls[callee.Symbol()], use)
			}
		}
	}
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
