package ir

import (
	"go/ast"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// lowerLoops records the loops of a function, and returns their statements. Number maps a block's index to its place.
func lowerLoops(out *Func, fn *ssa.Function, number []int) []ast.Stmt {
	var statements []ast.Stmt
	for _, loop := range ssautil.Loops(fn) {
		header := number[loop.Header.Index]
		stmt, isFor := loop.Stmt.(*ast.ForStmt)
		out.Loops = append(out.Loops, Loop{
			Header: header, Parent: out.Blocks[header].Loop, Names: ClauseNames(loop.Stmt), Endless: isFor && stmt.Cond == nil,
		})
		for _, block := range loop.Blocks {
			out.Blocks[number[block.Index]].Loop = len(out.Loops)
		}
		statements = append(statements, loop.Stmt)
	}
	return statements
}
