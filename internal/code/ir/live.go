package ir

import "slices"

// LiveIn returns, for each block, the registers whose values may still be used
// once its phis are set.
func (f *Func) LiveIn() [][]Reg {
	defined := make([]int, f.Regs) // the block of each register; parameters are in none
	for r := range defined {
		defined[r] = -1
	}
	preds := make([][]int, len(f.Blocks))
	uses := make([][]int, f.Regs) // the blocks at whose start each register is needed
	for i, block := range f.Blocks {
		for _, instr := range block.Instrs {
			if instr.Dst >= 0 {
				defined[instr.Dst] = i
			}
		}
	}
	isPhi := make([]bool, f.Regs)
	for i, block := range f.Blocks {
		for _, phi := range block.Phis {
			defined[phi.Dst], isPhi[phi.Dst] = i, true
		}
	}
	use := func(r Reg, block int) {
		if r >= 0 && (defined[r] != block || isPhi[r]) {
			uses[r] = append(uses[r], block)
		}
	}
	for i, block := range f.Blocks {
		for _, instr := range block.Instrs {
			for _, r := range instr.Args {
				use(r, i)
			}
		}
		for _, edge := range block.Succs {
			preds[edge.To] = append(preds[edge.To], i)
			for _, phi := range f.Blocks[edge.To].Phis {
				use(phi.Args[edge.Pred], i)
			}
		}
	}

	live := make([][]Reg, len(f.Blocks))
	for r, work := range uses {
		for len(work) > 0 {
			block := work[len(work)-1]
			work = work[:len(work)-1]
			if n := len(live[block]); n > 0 && live[block][n-1] == Reg(r) {
				continue
			}
			live[block] = append(live[block], Reg(r))
			if defined[r] != block {
				work = append(work, slices.DeleteFunc(slices.Clone(preds[block]), func(pred int) bool {
					return defined[r] == pred && !isPhi[r]
				})...)
			}
		}
	}
	return live
}

// Uses reports whether some instruction reads a register.
func (f *Func) Uses(r Reg) bool {
	return slices.ContainsFunc(f.Blocks, func(block Block) bool {
		return slices.ContainsFunc(block.Instrs, func(in Instr) bool { return slices.Contains(in.Args, r) }) ||
			slices.ContainsFunc(block.Phis, func(phi Phi) bool { return slices.Contains(phi.Args, r) })
	})
}
