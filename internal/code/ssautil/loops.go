package ssautil

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Loop is a natural loop: a header, and the blocks that it dominates and that lead back to it.
type Loop struct {
	Header *ssa.BasicBlock
	Blocks []*ssa.BasicBlock // the header first
	Stmt   ast.Stmt          // the for or range statement, or the label of a goto; nil if it has none

	holds map[*ssa.BasicBlock]bool
}

// Holds reports whether a block lies in the loop, or in one inside it.
func (l *Loop) Holds(block *ssa.BasicBlock) bool { return l.holds[block] }

// Loops returns the natural loops of a function, outer ones first. A cycle with no dominating header is no loop.
func Loops(fn *ssa.Function) []*Loop {
	if !slices.ContainsFunc(fn.Blocks, isHeader) {
		return nil
	}
	var loops []*Loop
	for _, block := range ReversePostorder(fn) {
		if isHeader(block) {
			loops = append(loops, naturalLoop(block))
		}
	}
	candidates := LoopStatements(fn.Syntax())
	for _, loop := range slices.Backward(loops) {
		loop.Stmt = loop.statement(candidates)
		candidates = slices.DeleteFunc(candidates, func(other ast.Stmt) bool { return other == loop.Stmt })
	}
	return loops
}

// ReversePostorder returns the blocks that the entry reaches, each before its successors but for back edges.
func ReversePostorder(fn *ssa.Function) []*ssa.BasicBlock {
	var order []*ssa.BasicBlock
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
	return order
}

func isHeader(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Preds, block.Dominates) }

func naturalLoop(header *ssa.BasicBlock) *Loop {
	l := &Loop{Header: header, Blocks: []*ssa.BasicBlock{header}, holds: map[*ssa.BasicBlock]bool{header: true}}
	for i := 0; i < len(l.Blocks); i++ {
		for _, pred := range l.Blocks[i].Preds {
			if !l.holds[pred] && header.Dominates(pred) {
				l.holds[pred] = true
				l.Blocks = append(l.Blocks, pred)
			}
		}
	}
	return l
}

// LoopStatements returns the loops and labels of a function, outer ones first, but not those of its literals.
// The function is nil if go/ssa has made it up.
func LoopStatements(fn ast.Node) []ast.Stmt {
	if fn == nil {
		return nil
	}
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

// statement returns the label that names the loop's header, or else the innermost statement that holds all of it.
func (l *Loop) statement(candidates []ast.Stmt) ast.Stmt {
	for _, stmt := range candidates {
		if label, ok := stmt.(*ast.LabeledStmt); ok && label.Label.Name == l.Header.Comment {
			return label
		}
	}
	first, last := l.span()
	for _, stmt := range slices.Backward(candidates) {
		if _, isLabel := stmt.(*ast.LabeledStmt); !isLabel && stmt.Pos() <= first && last < stmt.End() {
			return stmt
		}
	}
	return nil
}

// span returns the first and last position of the loop's work. Other instructions may bear that of a declaration.
func (l *Loop) span() (first, last token.Pos) {
	for instr := range In[ssa.Instruction](l.Blocks...) {
		switch instr.(type) {
		case *ssa.Call, *ssa.Select, *ssa.BinOp:
			if pos := instr.Pos(); pos.IsValid() {
				if last = max(last, pos); !first.IsValid() || pos < first {
					first = pos
				}
			}
		}
	}
	return first, last
}
