package queues

import (
	"iter"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A use is an instruction that calls a function, or takes it as a value.
type use struct {
	fn     *ir.Func
	in     *ir.Instr
	called bool
}

func (f *Finder) usesOf(fn *ir.Func) []use {
	unit := fn.Unit()
	if f.uses[unit] == nil {
		f.uses[unit] = usesIn(unit)
	}
	return f.uses[unit][fn]
}

func usesIn(unit *ir.Unit) map[*ir.Func][]use {
	uses := map[*ir.Func][]use{}
	for _, fn := range unit.Funcs() {
		for in := range instructions(fn) {
			for callee := range calleesOf(fn, in) {
				if used := unit.Func(callee.Name); used != nil && callee.Pkg == unit.Path {
					uses[used] = append(uses[used], useOf(fn, in, callee))
				}
			}
		}
	}
	return uses
}

// useOf follows a func value through its closure and its conversions to the instruction that wants it.
func useOf(fn *ir.Func, in *ir.Instr, callee *ir.Callee) use {
	if fn.Callee(in.Callee) == callee {
		return use{fn, in, true}
	}
	for in.Op == ir.Closure || in.Op == ir.Copy || in.Op == ir.Box {
		next := firstUser(fn, in.Dst)
		if next == nil {
			break
		}
		if next.Callee == 0 && (next.Op == ir.Call || next.Op == ir.Go) && next.Args[0] == in.Dst {
			return use{fn, next, true}
		}
		in = next
	}
	return use{fn, in, false}
}

func firstUser(fn *ir.Func, r ir.Reg) *ir.Instr {
	for in := range instructions(fn) {
		if slices.Contains(in.Args, r) {
			return in
		}
	}
	return nil
}

// passedTo returns the function that is given the func value, or nil.
func (u use) passedTo() *ir.Callee {
	if u.called {
		return nil
	}
	return u.fn.Callee(u.in.Callee)
}

func (u use) spawns() bool { return u.in.Op == ir.Go || !u.called && u.in.Op == ir.Call }

func instructions(fn *ir.Func) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for _, block := range fn.Blocks {
			for i := range block.Instrs {
				if !yield(&block.Instrs[i]) {
					return
				}
			}
		}
	}
}
