package attempt

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// target returns the statement that a break or a continue applies to.
func (r *Retry) target(jump *ast.BranchStmt) ast.Node {
	for n := range r.Around(jump.Pos()) {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			if jump.Label != nil && n.Label.Name == jump.Label.Name {
				return n.Stmt
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if jump.Label == nil {
				return n
			}
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if jump.Label == nil && jump.Tok == token.BREAK {
				return n
			}
		}
	}
	return nil
}

func (r *Retry) breaks(stmt ast.Node) []*ast.BranchStmt {
	return slices.DeleteFunc(slices.Collect(edit.Within[*ast.BranchStmt](stmt)), func(jump *ast.BranchStmt) bool {
		return jump.Tok != token.BREAK || r.target(jump) != stmt
	})
}

// Breaks reports whether a break leaves the site's loop.
func (r *Retry) Breaks() bool { return len(r.breaks(r.Site.Stmt)) > 0 }

// jumps returns the statements in n that lead to another attempt.
func (r *Retry) jumps(n ast.Node) []ast.Stmt {
	return slices.DeleteFunc(slices.Collect(edit.Within[ast.Stmt](n)), func(stmt ast.Stmt) bool { return !r.goesRound(stmt) })
}

func (r *Retry) goesRound(stmt ast.Stmt) bool {
	if ret, ok := stmt.(*ast.ReturnStmt); ok && r.Op != nil {
		return r.asksAgain(ret)
	}
	return r.isEdge(stmt) && (r.Site.Form != site.Recursion || r.Statement(r.Site.Stmt) == stmt)
}

// Sleeps reports whether a call pauses, perhaps among other things, and is not the attempt.
func (r *Retry) Sleeps(call *ast.CallExpr) bool {
	s := r.Site
	if s == nil || call == s.Stmt || s.Attempt.Call != nil && edit.Holds(call, s.Attempt.Call.Lparen) {
		return r.Calls(call, "time.Sleep")
	}
	return call.Lparen == s.Pause.Pos || slices.Contains(s.Waits, call.Lparen) || r.Calls(call, "time.Sleep")
}

// Pauses reports whether a statement waits between attempts.
func (r *Retry) Pauses(stmt ast.Stmt) bool {
	for n := range edit.Within[ast.Node](stmt) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.ARROW && edit.IsNamed(r.TypeOf(n), "time", "Time") {
				return true
			}
		case *ast.CallExpr:
			if r.Sleeps(n) {
				return true
			}
		}
	}
	return edit.Holds(stmt, r.Site.Pause.Pos)
}

// announces reports whether a statement tells someone that another attempt is coming.
func (r *Retry) announces(stmt ast.Stmt) bool {
	// A line that is logged only if there is a logger, or only before the last attempt, is one too.
	if guard, ok := stmt.(*ast.IfStmt); ok && guard.Init == nil && guard.Else == nil && len(guard.Body.List) == 1 && !r.testsFailure(guard.Cond) {
		stmt = guard.Body.List[0]
	}
	if _, ok := stmt.(*ast.ExprStmt); !ok {
		return false
	}
	for literal := range edit.Within[*ast.BasicLit](stmt) {
		if text, _ := r.StringOf(literal); r.Guess.AnnouncesRetry(text).Fired() {
			return true
		}
	}
	return false
}

// testsFailure reports whether a condition looks at an error or a response.
func (r *Retry) testsFailure(cond ast.Expr) bool {
	return slices.ContainsFunc(r.Free(cond), func(id *ast.Ident) bool {
		return edit.IsError(r.TypeOf(id)) || StatusOf(r.TypeOf(id)) != ""
	})
}

// Continues reports whether a plain continue at pos would start the site's next attempt.
func (r *Retry) Continues(pos token.Pos) bool {
	return r.target(&ast.BranchStmt{TokPos: pos, Tok: token.CONTINUE}) == r.Site.Stmt
}

// BreaksAt reports whether a plain break at pos would leave the site's loop.
func (r *Retry) BreaksAt(pos token.Pos) bool {
	return r.target(&ast.BranchStmt{TokPos: pos, Tok: token.BREAK}) == r.Site.Stmt
}

// Leaves reports whether statements end in a way out of the retry, and hold none to another attempt.
func (r *Retry) Leaves(list []ast.Stmt) bool {
	if len(list) == 0 || slices.ContainsFunc(list, func(stmt ast.Stmt) bool { return len(r.jumps(stmt)) > 0 }) {
		return false
	}
	jump, ok := list[len(list)-1].(*ast.BranchStmt)
	return ok && r.target(jump) == r.Site.Stmt || isReturn(list[len(list)-1])
}
