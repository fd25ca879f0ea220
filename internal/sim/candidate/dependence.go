package candidate

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// A slice is the part of a loop, or with loop 0 of a function, that some registers flow into.
type slice struct {
	fn   *ir.Func
	loop int
	regs map[ir.Reg]bool
}

// sliceFrom follows registers through a loop's instructions and memory, but not through a select, or the calls at which stop holds.
func sliceFrom(fn *ir.Func, loop int, stop func(call *ir.Instr) bool, seeds ...ir.Reg) slice {
	s, users, bases := slice{fn, loop, map[ir.Reg]bool{}}, map[ir.Reg][]ir.Reg{}, map[ir.Reg]ir.Reg{}
	flows := func(from []ir.Reg, to ir.Reg) {
		for _, r := range from {
			users[r] = append(users[r], to)
		}
	}
	for b, block := range fn.Blocks {
		if !fn.Within(b, loop) {
			continue
		}
		for _, phi := range block.Phis {
			flows(phi.Args, phi.Dst)
		}
		for i := range block.Instrs {
			switch in := &block.Instrs[i]; {
			case in.Op == ir.Store:
				for addr, ok := in.Args[0], true; ok; addr, ok = bases[addr] {
					flows(in.Args[1:], addr)
				}
			case in.Op == ir.FieldAddr || in.Op == ir.IndexAddr:
				bases[in.Dst] = in.Args[0]
				flows(in.Args, in.Dst)
			case in.Dst >= 0 && in.Op != ir.Select && (in.Op != ir.Call || stop == nil || !stop(in)):
				flows(in.Args, in.Dst)
			}
		}
	}
	for work := seeds; len(work) > 0; work = work[1:] {
		if r := work[0]; r >= 0 && !s.regs[r] {
			s.regs[r], work = true, append(work, users[r]...)
		}
	}
	return s
}

// reaches reports whether the slice holds an operand of an instruction that passes a test.
func (s slice) reaches(test func(in *ir.Instr, block *ir.Block) bool) bool {
	for b := range s.fn.Blocks {
		block := &s.fn.Blocks[b]
		for i := range block.Instrs {
			in := &block.Instrs[i]
			if s.fn.Within(b, s.loop) && slices.ContainsFunc(in.Args, func(r ir.Reg) bool { return s.regs[r] }) && test(in, block) {
				return true
			}
		}
	}
	return false
}

// decidesBranch reports whether some branch turns on the slice.
func (s slice) decidesBranch() bool {
	return s.reaches(func(in *ir.Instr, _ *ir.Block) bool { return in.Op == ir.If })
}

// decidesExit reports whether a branch that can leave the loop turns on the slice.
func (s slice) decidesExit() bool {
	return s.reaches(func(in *ir.Instr, block *ir.Block) bool {
		leaves := func(e ir.Edge) bool { return !s.fn.Within(e.To, s.loop) }
		return in.Op == ir.If && (s.loop == 0 || slices.ContainsFunc(block.Succs, leaves))
	})
}

// onlyWaits reports whether a call sleeps or logs, and reaches nothing else.
func (f *Finder) onlyWaits(fn *ir.Func, call *ir.Instr) bool {
	callee := fn.Callee(call.Callee)
	if callee == nil {
		return false
	}
	k := f.KnowCallee(callee)
	return k.Pauses || k.Logs || k.Body != nil && f.SummaryOf(k.Body).Pauses && !f.SummaryOf(k.Body).Remote
}

// TestsOutcome reports whether some branch of a loop turns on a call that reaches the network and returns no
// error: on its result or, if it has none, on the memory that it is given.
func (f *Finder) TestsOutcome(fn *ir.Func, loop int) bool {
	var seeds []ir.Reg
	for b, block := range fn.Blocks {
		for _, in := range block.Instrs {
			callee := fn.Callee(in.Callee)
			if in.Op != ir.Call || callee == nil || block.Loop != loop || !fn.Within(b, loop) {
				continue
			}
			switch k := f.KnowCallee(callee); {
			case k.Body == nil || k.Logs || !f.SummaryOf(k.Body).Remote:
			case len(callee.Signature().Returns) > 0:
				seeds = append(seeds, in.Dst)
			case !picksItems(fn, loop):
				seeds = append(seeds, in.Args...)
			}
		}
	}
	return len(seeds) > 0 && sliceFrom(fn, loop, nil, seeds...).decidesBranch()
}

// picksItems reports whether a loop's own blocks take an element of a list, a map or a channel.
func picksItems(fn *ir.Func, loop int) bool {
	return slices.ContainsFunc(fn.Blocks, func(block ir.Block) bool {
		return block.Loop == loop && slices.ContainsFunc(block.Instrs, func(in ir.Instr) bool {
			return in.Op == ir.Next || in.Op == ir.IndexAddr && in.Args[1] >= 0
		})
	})
}

// find returns the first instruction of a function that passes a test, or nil.
func find(fn *ir.Func, test func(*ir.Instr) bool) *ir.Instr {
	for _, block := range fn.Blocks {
		for i := range block.Instrs {
			if test(&block.Instrs[i]) {
				return &block.Instrs[i]
			}
		}
	}
	return nil
}

// AsksOwnPolicy reports whether a loop shows an error to a method of an object that its function has made, and ends
// by the answer. What the loop does then depends on how that object starts.
func (f *Finder) AsksOwnPolicy(fn *ir.Func, loop int) bool {
	for p, in := range fn.Instrs() {
		callee := fn.Callee(in.Callee)
		if in.Op != ir.Call || callee == nil || !callee.Method || !fn.Within(p.Block, loop) || f.KnowCallee(callee).Body == nil {
			continue
		}
		made := find(fn, func(def *ir.Instr) bool { return def.Dst == in.Args[0] && (def.Op == ir.Alloc || def.Op == ir.Call) })
		if made != nil && calls.ErrorParam(callee.Signature()) >= 0 && sliceFrom(fn, loop, nil, in.Dst).decidesExit() {
			return true
		}
	}
	return false
}
