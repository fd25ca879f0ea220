package ir

import (
	"iter"
	"slices"
)

// A DefUse is a function with the definition and the uses of each of its registers.
type DefUse struct {
	*Func
	defs  []Point // by register; the block is -1 if no instruction sets it
	phis  map[Reg]placedPhi
	users [][]Point // the constants first, and then the registers
}

type placedPhi struct {
	Phi
	block int
}

// DefUses makes the [DefUse] of each function once.
type DefUses map[*Func]*DefUse

// Of returns the DefUse of a function.
func (all DefUses) Of(fn *Func) *DefUse {
	if d := all[fn]; d != nil {
		return d
	}
	d := &DefUse{fn, slices.Repeat([]Point{{Block: -1}}, fn.Regs), map[Reg]placedPhi{}, make([][]Point, len(fn.Consts)+fn.Regs)}
	for p, in := range fn.Instrs() {
		if in.Dst >= 0 {
			d.defs[in.Dst] = p
		}
		for _, arg := range in.Args {
			d.users[len(fn.Consts)+int(arg)] = append(d.Users(arg), p)
		}
	}
	for i, block := range fn.Blocks {
		for _, phi := range block.Phis {
			d.phis[phi.Dst] = placedPhi{phi, i}
		}
	}
	all[fn] = d
	return d
}

// Origin follows a free variable to the function that declares it, and returns its register there.
// Any other operand is its own origin.
func (all DefUses) Origin(fn *Func, r Reg) (*DefUse, Reg) {
	for int(r) >= len(fn.Params) && int(r) < len(fn.Params)+len(fn.Free) {
		made, ok := fn.Binding()
		if !ok {
			break
		}
		fn, r = made.Func, made.Instr().Args[1+int(r)-len(fn.Params)]
	}
	return all.Of(fn), r
}

// Def returns the instruction that sets a register, or nil.
func (d *DefUse) Def(r Reg) *Instr {
	if r >= 0 && d.defs[r].Block >= 0 {
		return d.Instr(d.defs[r])
	}
	return nil
}

// Where returns the place of the instruction that sets a register or, if none does, the function's start.
func (d *DefUse) Where(r Reg) Use {
	if d.Def(r) == nil {
		return Use{Func: d.Func}
	}
	return Use{d.Func, d.defs[r]}
}

// Users returns the instructions that have an operand. A phi is none.
func (d *DefUse) Users(r Reg) []Point { return d.users[len(d.Consts)+int(r)] }

// IsParam reports whether an operand is one of the function's parameters.
func (d *DefUse) IsParam(r Reg) bool { return r >= 0 && int(r) < len(d.Params) }

// IsPhi reports whether a phi sets a register.
func (d *DefUse) IsPhi(r Reg) bool { return d.phis[r].Args != nil }

// Incoming yields the operands of the phi that sets a register, each with the end of the block that it comes from.
func (d *DefUse) Incoming(r Reg) iter.Seq2[Use, Reg] {
	return func(yield func(Use, Reg) bool) {
		phi, ok := d.phis[r]
		for i := 0; ok && i < len(d.Blocks); i++ {
			end := Use{d.Func, Point{Block: i, Index: len(d.Blocks[i].Instrs) - 1}}
			for _, edge := range d.Blocks[i].Succs {
				if edge.To == phi.block && !yield(end, phi.Args[edge.Pred]) {
					return
				}
			}
		}
	}
}

// SlotAt returns the field or the package variable that an operand is the address of, if any.
func (d *DefUse) SlotAt(addr Reg) (slot Slot) {
	if c := d.Const(addr); c.Kind == Global {
		slot = Slot{c.Pkg, c.Str}
	} else if in := d.Def(addr); in != nil && in.Op == FieldAddr {
		slot = d.SlotOf(in)
	}
	return slot
}

// StoresTo returns the stores to an address and, if deep, to the fields and elements below it.
func (d *DefUse) StoresTo(addr Reg, deep bool) (stores []Use) {
	for _, p := range d.Users(addr) {
		switch in := d.Instr(p); {
		case in.Args[0] != addr:
		case in.Op == Store:
			stores = append(stores, Use{d.Func, p})
		case deep && (in.Op == FieldAddr || in.Op == IndexAddr):
			stores = append(stores, d.StoresTo(in.Dst, true)...)
		}
	}
	return stores
}

// FuncIn returns the function or the literal that an operand is, or nil.
func (d *DefUse) FuncIn(r Reg) *Callee {
	if in := d.Def(r); in != nil && (in.Op == Closure || in.Op == Copy) {
		return d.FuncIn(in.Args[0])
	}
	return d.Callee(d.Const(r).Callee)
}

// Returns lists the function's return instructions.
func (f *Func) Returns() (uses []Use) {
	for i, block := range f.Blocks {
		if last := len(block.Instrs) - 1; block.Instrs[last].Op == Return {
			uses = append(uses, Use{f, Point{Block: i, Index: last}})
		}
	}
	return uses
}
