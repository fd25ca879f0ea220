package candidate

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A Carried holds the registers that one pass of a loop, or with loop 0 of a recursion, hands to the next.
type Carried struct {
	Fn   *ir.Func
	Loop int
	Regs []ir.Reg
}

// DecidesExit reports whether a branch that can leave the cycle turns on one of the registers.
func (c Carried) DecidesExit(r ir.Reg) bool { return sliceFrom(c.Fn, c.Loop, nil, r).decidesExit() }

// DecidesBranch reports whether any branch of the cycle does.
func (c Carried) DecidesBranch(r ir.Reg) bool { return sliceFrom(c.Fn, c.Loop, nil, r).decidesBranch() }

// IsAddedTo reports whether a pass adds to one of the registers.
func (c Carried) IsAddedTo(r ir.Reg) bool {
	return find(c.Fn, func(in *ir.Instr) bool {
		return in.Op == ir.Binary && token.Token(in.N) == token.ADD && in.Args[0] == r
	}) != nil
}

// CountersOf returns the integers that a cycle carries and steps, that can end it, and that pick no item and go into no operation.
func (f *Finder) CountersOf(c Carried) []ir.Reg {
	fn := c.Fn
	canFail := func(call *ir.Instr) bool { return f.tellsOfFailure(fn, call) && !f.onlyWaits(fn, call) }
	counts := func(r ir.Reg) bool {
		if c.TypeOf(r).Kind != ir.Int {
			return false
		}
		s := sliceFrom(fn, c.Loop, canFail, r)
		stepped := s.reaches(func(in *ir.Instr, block *ir.Block) bool {
			op := token.Token(in.N)
			return in.Op == ir.Binary && (op == token.ADD || op == token.SUB) && block.Loop == c.Loop || in.Op == ir.Call && c.Loop == 0
		})
		return stepped && s.decidesExit() && !s.reaches(func(in *ir.Instr, _ *ir.Block) bool {
			switch in.Op {
			case ir.IndexAddr, ir.Index, ir.Lookup, ir.Slice:
				return slices.ContainsFunc(in.Args[1:], func(r ir.Reg) bool { return s.regs[r] })
			case ir.Call:
				return canFail(in) && in.Callee != 0 && f.TargetOf(fn, in) != fn
			}
			return false
		})
	}
	return slices.DeleteFunc(slices.Clone(c.Regs), func(r ir.Reg) bool { return !counts(r) })
}

// TypeOf returns the type of one of the registers.
func (c Carried) TypeOf(r ir.Reg) *ir.Type {
	fn := c.Fn
	if c.Loop == 0 {
		return fn.Type(fn.Params[r].Type)
	}
	phis := fn.Blocks[fn.Loops[c.Loop-1].Header].Phis
	return fn.Type(phis[slices.IndexFunc(phis, func(phi ir.Phi) bool { return phi.Dst == r })].Type)
}

// TestsRequeued reports whether a branch tests the length of a list that each pass of a loop builds anew, as from the items that failed.
func (c Carried) TestsRequeued(branch *ir.Instr) bool {
	fn := c.Fn
	made := func(r ir.Reg) *ir.Instr { return find(fn, func(in *ir.Instr) bool { return in.Dst == r && r >= 0 }) }
	if c.Loop == 0 || branch == nil || branch.Op != ir.If || find(fn, func(in *ir.Instr) bool { return in == branch }) == nil {
		return false
	}
	test := made(branch.Args[0])
	if test == nil || test.Op != ir.Binary || test.Args[1] >= 0 {
		return false
	}
	length := made(test.Args[0])
	if length == nil || length.Name != "len" || !slices.Contains(c.Regs, length.Args[0]) {
		return false
	}
	shortens := func(in *ir.Instr) bool { return in.Op == ir.Slice && in.Args[0] == length.Args[0] }
	return c.TypeOf(length.Args[0]).Kind == ir.List && find(fn, shortens) == nil
}

// IsStepped reports whether a function passes a parameter, less or plus one, to itself or to a function that calls it.
func IsStepped(fn *ir.Func, param ir.Reg) bool {
	var stepped []ir.Reg
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			steps := in.Op == ir.Binary && (token.Token(in.N) == token.ADD || token.Token(in.N) == token.SUB)
			if steps && in.Args[0] == param && in.Args[1] < 0 && fn.Consts[^in.Args[1]].Int == 1 {
				stepped = append(stepped, in.Dst)
			}
			if callee := fn.Callee(in.Callee); callee != nil && slices.ContainsFunc(in.Args, func(r ir.Reg) bool { return slices.Contains(stepped, r) }) {
				if body := fn.Unit().Func(callee.Name); body != nil && (body == fn || body.MutuallyRecursive(fn)) {
					return true
				}
			}
		}
	}
	return false
}

// Walks reports whether each pass of a loop replaces a pointer by what a method of its own returns, as n = n.Parent() does.
func (c Carried) Walks() bool {
	return c.Loop != 0 && slices.ContainsFunc(c.Regs, func(r ir.Reg) bool {
		t := c.TypeOf(r)
		return t.Kind == ir.Pointer && find(c.Fn, func(in *ir.Instr) bool {
			callee := c.Fn.Callee(in.Callee)
			if in.Op != ir.Call || callee == nil || !callee.Method || len(in.Args) != 1 || in.Args[0] != r {
				return false
			}
			sig := callee.Signature()
			return len(sig.Returns) > 0 && sig.Of(sig.Returns[0]).Symbol() == t.Symbol() && sliceFrom(c.Fn, c.Loop, nil, in.Dst).regs[r]
		}) != nil
	})
}

// ResultDecidesExit reports whether a branch that can leave the loop turns on a flag among the results of the call at pos.
func (c Carried) ResultDecidesExit(pos token.Pos) bool {
	call := find(c.Fn, func(in *ir.Instr) bool { return in.Op == ir.Call && pos.IsValid() && in.Pos() == pos })
	return call != nil && find(c.Fn, func(in *ir.Instr) bool {
		return in.Op == ir.Extract && in.Args[0] == call.Dst && c.Fn.Type(in.Type).Kind == ir.Bool && c.DecidesExit(in.Dst)
	}) != nil
}
