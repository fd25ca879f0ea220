package agents

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// errorTest returns the error that a block compares with nil, and where it goes if there is one.
func errorTest(block *ssa.BasicBlock) (err ssa.Value, failed *ssa.BasicBlock) {
	test, ok := ssautil.Condition(block).(*ssa.BinOp)
	if !ok || !isError(test.X.Type()) || !isNil(test.Y) {
		return nil, nil
	}
	if test.Op == token.NEQ {
		return current(test.X), block.Succs[0]
	}
	return current(test.X), block.Succs[1]
}

type (
	edge   = ssautil.Edge
	blocks = map[*ssa.BasicBlock]bool
)

// fails reports whether an edge is taken only after an error.
func fails(e edge) bool {
	_, failed := errorTest(e.From)
	return failed == e.To
}
