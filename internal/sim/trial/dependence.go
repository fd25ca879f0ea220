package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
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

// countersOf returns the integers that a cycle carries and steps, that can end it, and that pick no item and go into no operation.
func (e *Engine) countersOf(c *cycle) []ir.Reg {
	fn := c.frame.Func
	canFail := func(call *ir.Instr) bool { return e.tellsOfFailure(fn, call) && !e.onlyWaits(fn, call) }
	counts := func(r ir.Reg) bool {
		if typeOfCarried(c, r).Kind != ir.Int {
			return false
		}
		s := sliceFrom(fn, c.loop, canFail, r)
		stepped := s.reaches(func(in *ir.Instr, block *ir.Block) bool {
			op := token.Token(in.N)
			return in.Op == ir.Binary && (op == token.ADD || op == token.SUB) && block.Loop == c.loop || in.Op == ir.Call && c.loop == 0
		})
		return stepped && s.decidesExit() && !s.reaches(func(in *ir.Instr, _ *ir.Block) bool {
			switch in.Op {
			case ir.IndexAddr, ir.Index, ir.Lookup, ir.Slice:
				return slices.ContainsFunc(in.Args[1:], func(r ir.Reg) bool { return s.regs[r] })
			case ir.Call:
				return canFail(in) && in.Callee != 0 && e.targetOf(fn, in) != fn
			}
			return false
		})
	}
	return slices.DeleteFunc(slices.Clone(c.carried), func(r ir.Reg) bool { return !counts(r) })
}

// moved reports whether a carried register had changed by the start of a trial's last pass.
func (t *trial) moved(r ir.Reg) bool {
	return t.before.Regs[r].Fingerprint() != t.cycle.start.Regs[r].Fingerprint()
}

// onlyWaits reports whether a call sleeps or logs, and reaches nothing else.
func (e *Engine) onlyWaits(fn *ir.Func, call *ir.Instr) bool {
	callee := fn.Callee(call.Callee)
	if callee == nil {
		return false
	}
	k := e.KnowCallee(callee)
	return k.Pauses || k.Logs || k.Body != nil && e.SummaryOf(k.Body).Pauses && !e.SummaryOf(k.Body).Remote
}

func typeOfCarried(c *cycle, r ir.Reg) *ir.Type {
	fn := c.frame.Func
	if c.loop == 0 {
		return fn.Type(fn.Params[r].Type)
	}
	phis := fn.Blocks[fn.Loops[c.loop-1].Header].Phis
	return fn.Type(phis[slices.IndexFunc(phis, func(phi ir.Phi) bool { return phi.Dst == r })].Type)
}

// testsOutcome reports whether some branch of a loop turns on a call that reaches the network and returns no
// error: on its result or, if it has none, on the memory that it is given.
func (e *Engine) testsOutcome(fn *ir.Func, loop int) bool {
	var seeds []ir.Reg
	for b, block := range fn.Blocks {
		for _, in := range block.Instrs {
			callee := fn.Callee(in.Callee)
			if in.Op != ir.Call || callee == nil || block.Loop != loop || !fn.Within(b, loop) {
				continue
			}
			switch k := e.KnowCallee(callee); {
			case k.Body == nil || k.Logs || !e.SummaryOf(k.Body).Remote:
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

// testsRequeued reports whether a branch tests the length of a list that each pass of a loop builds anew, as from the items that failed.
func (c *cycle) testsRequeued(branch *ir.Instr) bool {
	fn := c.frame.Func
	made := func(r ir.Reg) *ir.Instr { return find(fn, func(in *ir.Instr) bool { return in.Dst == r && r >= 0 }) }
	if c.loop == 0 || branch == nil || branch.Op != ir.If || find(fn, func(in *ir.Instr) bool { return in == branch }) == nil {
		return false
	}
	test := made(branch.Args[0])
	if test == nil || test.Op != ir.Binary || test.Args[1] >= 0 {
		return false
	}
	length := made(test.Args[0])
	if length == nil || length.Name != "len" || !slices.Contains(c.carried, length.Args[0]) {
		return false
	}
	shortens := func(in *ir.Instr) bool { return in.Op == ir.Slice && in.Args[0] == length.Args[0] }
	return typeOfCarried(c, length.Args[0]).Kind == ir.List && find(fn, shortens) == nil
}
