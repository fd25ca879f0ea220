package retries

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// topLevelName returns the name of the top-level declaration that holds a function.
func topLevelName(fn *ir.Func) string {
	name, _, _ := strings.Cut(fn.Name, "$")
	name, _, _ = strings.Cut(name, "#")
	return name
}

func (f *finder) statement(fn *ir.Func, origin ir.Origin, candidate ir.Retry) ast.Node {
	if f.place != nil {
		return f.importedStatement(fn, candidate)
	}
	if candidate.Loop != 0 {
		if stmt := origin.Loops[candidate.Loop-1]; stmt != nil {
			return unlabelled(stmt)
		}
		return nil
	}
	in := fn.Instr(candidate.Point)
	if in.Callee == 0 {
		if body := f.engine.YieldOf(fn, in.Args[len(in.Args)-1]); body != nil {
			return f.origins[body].Syntax
		}
	}
	if call := f.callAt(in.Pos()); call != nil {
		return call
	}
	return nil
}

// unlabelled returns the loop under a label, which is then the better place for a finding.
func unlabelled(stmt ast.Stmt) ast.Stmt {
	if label, ok := stmt.(*ast.LabeledStmt); ok {
		if loop, ok := label.Stmt.(*ast.ForStmt); ok && loop.Init == nil && loop.Cond == nil {
			return loop
		}
	}
	return stmt
}

// callAt returns the call whose opening parenthesis is at pos, or nil.
func (f *finder) callAt(pos token.Pos) (found *ast.CallExpr) {
	for _, file := range f.src.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && call.Lparen == pos {
				found = call
			}
			return found == nil && n != nil && n.Pos() <= pos && pos < n.End()
		})
	}
	return found
}
