package attempt

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// Reported reports whether the failure is, by the time that a point is reached, in a variable that is read after the loop.
func (a *Attempt) Reported(p Point) bool {
	if p.Answered && a.Resp != nil {
		return a.responseAt(p)&responded == kept || a.Outside(a.Resp) && a.statusReadLater()
	}
	for assign := range edit.Within[*ast.AssignStmt](a.Body) {
		if assign != a.Stmt && (assign.Pos() >= p.Pos || a.leftBefore(assign, p) || !a.mentionsErr(assign)) {
			continue
		}
		for _, v := range a.assigned(assign) {
			if (assign != a.Stmt || v == a.Err && !p.Answered) && a.Outside(v) && a.readLater(v) {
				return true
			}
		}
	}
	return false
}

// testsCountLater reports whether the code after the loop tells failure from success by the number of attempts.
func (a *Attempt) testsCountLater() bool {
	loop, ok := a.Site.Stmt.(*ast.ForStmt)
	if !ok || loop.Cond == nil {
		return false
	}
	_, after := a.Siblings(loop)
	return slices.ContainsFunc(a.Free(loop.Cond), func(id *ast.Ident) bool {
		v := a.Var(id)
		return v != nil && isCount(v.Type()) && a.Changes(v) && slices.ContainsFunc(after, func(stmt ast.Stmt) bool {
			branch, ok := stmt.(*ast.IfStmt)
			return ok && a.Uses(branch.Cond, v)
		})
	})
}

// onlyGivesUp reports whether all that follows the loop is a return that no caller can tell from any other failure:
// of a new error that wraps nothing, or, as when the last attempt has returned already, of none.
func (a *Attempt) onlyGivesUp() bool {
	_, after := a.Siblings(a.Site.Stmt)
	if len(after) == 0 {
		return false
	}
	ret, ok := after[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	last := ret.Results[len(ret.Results)-1]
	call, made := last.(*ast.CallExpr)
	isError := func(arg ast.Expr) bool { return edit.IsError(a.TypeOf(arg)) }
	return a.IsNil(last) || made && MakesError(a.Info, call) && !slices.ContainsFunc(call.Args, isError)
}

// lastError returns the variable, seen from a point, in which the attempts keep a failure for the code after the loop, or nil.
func (a *Attempt) lastError(p Point) *types.Var {
	for _, v := range a.assigned(a.Body) {
		if edit.IsError(v.Type()) && a.Outside(v) && a.readLater(v) && a.Visible(v, p.Pos) {
			return v
		}
	}
	return nil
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
		return call && stmt.End() <= p.Pos && (a.mentionsErr(stmt) || p.Answered && a.ReadsStatus(stmt))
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

// CleansUp reports whether leaving outer from a node would skip a call that releases something.
func (r *Retry) CleansUp(at, outer ast.Node) bool {
	for n := range r.Around(at.Pos()) {
		if n == outer {
			break
		}
		for _, stmt := range edit.List(n) {
			if stmt.Pos() >= at.End() && r.Releases(stmt) {
				return true
			}
		}
	}
	return false
}

// Releases reports whether a simple statement makes a call such as Close or Unlock.
func (r *Retry) Releases(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt:
		for call := range edit.Within[*ast.CallExpr](stmt) {
			if fn := r.Callee(call); fn != nil && r.Guess.Releases(fn.Name()).Fired() {
				return true
			}
		}
	}
	return false
}

// skipsRelease returns a statement of the point's own block that releases something other than the response, and that leaving there skips.
func (a *Attempt) skipsRelease(p Point) ast.Stmt {
	for _, stmt := range edit.List(p.owner) {
		if stmt.Pos() >= p.Pos && a.Releases(stmt) && (a.Resp == nil || !a.Uses(stmt, a.Resp)) {
			return stmt
		}
	}
	return nil
}
