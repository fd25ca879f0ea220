package attempt

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// Reported reports whether the failure is, by the time that a point is reached, in a variable that is read after the loop.
func (a *Attempt) Reported(p Point) bool {
	for assign := range edit.Within[*ast.AssignStmt](a.Body) {
		if assign != a.Stmt && (assign.Pos() >= p.Pos || a.leftBefore(assign, p) || !a.mentionsErr(assign) && (a.Resp == nil || !a.Uses(assign, a.Resp))) {
			continue
		}
		for _, v := range a.assigned(assign) {
			// A response is no error, so the attempt's own results do not tell of its status.
			tells := assign != a.Stmt || v == a.Err && !p.Answered && a.Resp == nil || v == a.Resp && a.statusReadLater()
			if tells && a.Outside(v) && a.readLater(v) {
				return true
			}
		}
	}
	return false
}

func (a *Attempt) statusReadLater() bool {
	_, after := a.Siblings(a.Site.Stmt)
	return slices.ContainsFunc(after, func(stmt ast.Stmt) bool { return a.ReadsStatus(stmt) })
}

func (a *Attempt) readLater(v *types.Var) bool {
	for n := range ast.Preorder(a.Func(a.Site.Stmt.Pos()).Body) {
		if n.Pos() < a.Site.Stmt.End() {
			continue
		}
		if ret, ok := n.(*ast.ReturnStmt); ok && len(ret.Results) == 0 && v.Kind() == types.ResultVar {
			return true
		}
		if id, ok := n.(*ast.Ident); ok && a.Info.Uses[id] == v {
			return true
		}
	}
	return false
}

// logged reports whether a statement on the way to the point hands the error to someone.
func (a *Attempt) logged(p Point) bool {
	return slices.ContainsFunc(edit.List(p.owner), func(stmt ast.Stmt) bool {
		_, call := stmt.(*ast.ExprStmt)
		return call && stmt.End() <= p.Pos && a.mentionsErr(stmt)
	})
}

// unlocksLater reports whether a return at the point would skip the release of a lock or a wait group.
func (a *Attempt) unlocksLater(p Point) bool {
	held := 0
	for stmt := range edit.Within[*ast.ExprStmt](a.Func(p.Pos).Body) {
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok {
			continue
		}
		fn := a.Callee(call)
		if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() != "sync" || stmt.Pos() < p.Pos {
			continue
		}
		switch fn.Name() {
		case "Lock", "RLock":
			held--
		case "Unlock", "RUnlock", "Done":
			if held++; held > 0 {
				return true
			}
		}
	}
	return false
}
