package ir

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// reversePostorder returns the reachable blocks, and the place of each by its index.
func reversePostorder(fn *ssa.Function) (order []*ssa.BasicBlock, number []int) {
	seen := make([]bool, len(fn.Blocks))
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		seen[block.Index] = true
		for _, succ := range slices.Backward(block.Succs) {
			if !seen[succ.Index] {
				visit(succ)
			}
		}
		order = append(order, block)
	}
	visit(fn.Blocks[0])
	slices.Reverse(order)
	number = make([]int, len(fn.Blocks))
	for i, block := range order {
		number[block.Index] = i
	}
	return order, number
}

// findLoops records the natural loops of a function, and returns their statements.
// A cycle with no dominating header is no loop.
func findLoops(out *Func, fn *ssa.Function, order []*ssa.BasicBlock) []ast.Stmt {
	var members [][]*ssa.BasicBlock
	var number map[*ssa.BasicBlock]int
	for i, header := range order {
		blocks := naturalLoop(header)
		if blocks == nil {
			continue
		}
		if number == nil {
			number = map[*ssa.BasicBlock]int{}
			for i, block := range order {
				number[block] = i
			}
		}
		out.Loops = append(out.Loops, Loop{Header: i, Parent: out.Blocks[i].Loop})
		for _, block := range blocks {
			out.Blocks[number[block]].Loop = len(out.Loops)
		}
		members = append(members, blocks)
	}
	if len(members) == 0 {
		return nil
	}
	candidates := LoopStatements(fn.Syntax())
	statements := make([]ast.Stmt, len(members))
	for i, blocks := range slices.Backward(members) {
		stmt := statementOf(blocks, candidates)
		statements[i] = stmt
		candidates = slices.DeleteFunc(candidates, func(other ast.Stmt) bool { return other == stmt })
		loop, isFor := stmt.(*ast.ForStmt)
		out.Loops[i].Names, out.Loops[i].Endless = ClauseNames(stmt), isFor && loop.Cond == nil
	}
	return statements
}

// naturalLoop returns the blocks of the loop with that header, the header first, or nil.
func naturalLoop(header *ssa.BasicBlock) []*ssa.BasicBlock {
	if !slices.ContainsFunc(header.Preds, header.Dominates) {
		return nil
	}
	blocks := []*ssa.BasicBlock{header}
	seen := map[*ssa.BasicBlock]bool{header: true}
	for i := 0; i < len(blocks); i++ {
		for _, pred := range blocks[i].Preds {
			if !seen[pred] && header.Dominates(pred) {
				seen[pred] = true
				blocks = append(blocks, pred)
			}
		}
	}
	return blocks
}

// LoopStatements returns the loops and labels of a function, outer ones first, but not those of its literals.
func LoopStatements(fn ast.Node) []ast.Stmt {
	var statements []ast.Stmt
	ast.Inspect(fn, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n == fn
		case *ast.ForStmt, *ast.RangeStmt, *ast.LabeledStmt:
			if n != fn {
				statements = append(statements, n.(ast.Stmt))
			}
		}
		return true
	})
	return statements
}

// statementOf returns the label that names a loop's header, or else the innermost statement that holds all of it.
func statementOf(blocks []*ssa.BasicBlock, candidates []ast.Stmt) ast.Stmt {
	var first, last token.Pos
	for _, block := range blocks {
		for _, instr := range block.Instrs {
			switch instr.(type) {
			case *ssa.Call, *ssa.Select, *ssa.BinOp:
				if pos := instr.Pos(); pos.IsValid() {
					if last = max(last, pos); !first.IsValid() || pos < first {
						first = pos
					}
				}
			}
		}
	}
	for _, stmt := range candidates {
		if label, ok := stmt.(*ast.LabeledStmt); ok && label.Label.Name == blocks[0].Comment {
			return label
		}
	}
	for _, stmt := range slices.Backward(candidates) {
		if _, isLabel := stmt.(*ast.LabeledStmt); !isLabel && stmt.Pos() <= first && last < stmt.End() {
			return stmt
		}
	}
	return nil
}
