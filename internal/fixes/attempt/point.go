package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A Point is a place between statements, on the way from one attempt to the next.
type Point struct {
	Pos      token.Pos
	Next     ast.Stmt // nil at the end of a block
	Failed   bool     // the attempt's error is not nil here
	Answered bool     // it is nil here

	owner ast.Node // the block or clause
}

func (a *Attempt) point(owner ast.Node, next ast.Stmt) Point {
	p := Point{Pos: owner.End() - 1, Next: next, owner: owner}
	if next != nil {
		p.Pos = next.Pos()
	}
	state := a.stateAt(edit.List(owner), next)
	if a.splits(next) {
		state = failed | answered // Put splits that statement after the attempt
	}
	p.Failed, p.Answered = state == failed, state == answered
	return p
}

// splits reports whether a statement both makes the attempt and acts on its outcome.
func (a *Attempt) splits(stmt ast.Stmt) bool {
	return stmt == a.Statement(a.Stmt) && (a.Err == nil || a.heads() != nil)
}

// End returns the end of the Body.
func (a *Attempt) End() Point { return a.point(a.Body, nil) }

// following returns the statements that run after the attempt, with the block or clause that has them.
func (a *Attempt) following() (ast.Node, []ast.Stmt) {
	stmt := a.Statement(a.Stmt)
	_, after := a.Siblings(stmt)
	if _, simple := a.Stmt.(*ast.AssignStmt); !simple || a.heads() != nil {
		return a.Parent(stmt), append([]ast.Stmt{stmt}, after...)
	}
	// In "for err != nil { ...; err = op() }" the failure is dealt with at the top.
	if len(after) == 0 && a.primed() {
		return a.Body, a.Body.List
	}
	return a.Parent(stmt), after
}

// heads returns the if statement whose init is the attempt, or nil.
func (a *Attempt) heads() *ast.IfStmt {
	branch, _ := a.Parent(a.Stmt).(*ast.IfStmt)
	return branch
}

// OnError returns the place to test the attempt's error: after what records
// it and cleans up, and before anything that prepares another attempt.
func (a *Attempt) OnError() Point {
	owner, list := a.following()
	return a.descend(owner, list, a.errorBranch, a.prepares)
}

// OnStatus returns the place to test the status of a failed response.
func (a *Attempt) OnStatus() Point {
	owner, list := a.following()
	return a.descend(owner, list, a.statusBranch, func(stmt ast.Stmt) bool {
		// What only a transport error reaches does not matter here.
		if branch, ok := stmt.(*ast.IfStmt); ok && branch.Else == nil {
			if yes, _ := a.decides(branch.Cond); yes == failed {
				return false
			}
		}
		return a.prepares(stmt)
	})
}

func (a *Attempt) descend(owner ast.Node, list []ast.Stmt, branch func(*ast.IfStmt) *ast.BlockStmt, stops func(ast.Stmt) bool) Point {
	for _, stmt := range list {
		if test, ok := unlabeled(stmt).(*ast.IfStmt); ok && (test.Init == nil || test.Init == a.Stmt) {
			if block := branch(test); block != nil {
				return a.descend(block, block.List, branch, stops)
			}
		}
		if stops(stmt) {
			return a.point(owner, stmt)
		}
	}
	return a.point(owner, nil)
}

// errorBranch returns the block that every retried error enters, and nothing else does.
func (a *Attempt) errorBranch(test *ast.IfStmt) *ast.BlockStmt {
	yes, no := a.decides(test.Cond)
	if otherwise, _ := test.Else.(*ast.BlockStmt); yes == answered && no == failed {
		return otherwise
	}
	picky := slices.ContainsFunc(Operands(test.Cond, token.LAND), func(e ast.Expr) bool {
		_, no := a.decides(e)
		return a.mentionsErr(e) && no != answered
	})
	if yes == failed && !picky && (no == answered || len(a.jumps(test.Body)) > 0) {
		return test.Body
	}
	return nil
}

// statusBranch returns the block that a response enters on its way to another attempt.
func (a *Attempt) statusBranch(test *ast.IfStmt) *ast.BlockStmt {
	_, no := a.decides(test.Cond)
	if no == failed && a.ReadsStatus(test.Body) || a.ReadsStatus(test.Cond) && len(a.jumps(test.Body)) > 0 && !namesOneStatus(test.Cond) {
		return test.Body
	}
	return nil
}

func namesOneStatus(cond ast.Expr) bool {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	return ok && test.Op == token.EQL
}

// prepares reports whether a statement belongs to the next attempt or ends this one, so that a test must come before it.
func (a *Attempt) prepares(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	if test, ok := stmt.(*ast.IfStmt); ok && test.Else == nil && a.diverts(test.Body, failed) && len(a.jumps(test)) == 0 {
		return a.Op == nil && a.Pauses(test) && !a.Pauses(test.Body)
	}
	if a.Op == nil && a.Pauses(stmt) || a.announces(stmt) || len(a.jumps(stmt)) > 0 {
		return true
	}
	if pause := edit.Enclosing[ast.Stmt](a.Fix, a.Site.Pause.Pos); pause != nil && a.feeds(stmt, pause) {
		return true
	}
	return stmt == a.Stmt && a.Err != nil || stmt != a.Statement(a.Stmt) && slices.Contains(a.assigned(stmt), a.Err)
}

// feeds reports whether a statement sets a number that the pause uses.
func (a *Attempt) feeds(stmt, pause ast.Stmt) bool {
	return slices.ContainsFunc(a.assigned(stmt), func(v *types.Var) bool {
		return edit.IsNamed(v.Type(), "time", "Duration") && a.Uses(pause, v)
	})
}

// assigned returns the variables that n sets.
func (r *Retry) assigned(n ast.Node) []*types.Var {
	var set []*types.Var
	for assign := range edit.Within[*ast.AssignStmt](n) {
		for _, lhs := range assign.Lhs {
			if v := r.Var(lhs); v != nil {
				set = append(set, v)
			}
		}
	}
	return set
}

// Rounds returns places such that every way to another attempt passes one, and success passes none.
func (a *Attempt) Rounds() []Point {
	first := a.OnError()
	passedBy := func(jump ast.Stmt) bool { return jump.Pos() < first.Pos || jump.Pos() > first.owner.End() }
	if first.Failed && !slices.ContainsFunc(a.jumps(a.Body), passedBy) && (!a.fallsOff() || first.owner == a.Body) {
		return []Point{first}
	}
	return a.lastPoints()
}

// lastPoints returns the place before the pause on each way to another attempt.
func (a *Attempt) lastPoints() (points []Point) {
	for _, jump := range a.jumps(a.Body) {
		points = append(points, a.beforePause(a.Parent(a.Statement(jump)), a.Statement(jump)))
	}
	if a.fallsOff() {
		points = append(points, a.beforePause(a.Body, nil))
	}
	return points
}

// fallsOff reports whether the end of the loop's body leads to another attempt.
func (a *Attempt) fallsOff() bool {
	return slices.ContainsFunc(a.Edges(a.outcomes()), func(e Edge) bool { return e.Stmt == nil })
}

// At returns the place before a statement of the attempts.
func (a *Attempt) At(stmt ast.Stmt) Point {
	return a.point(a.Parent(a.Statement(stmt)), a.Statement(stmt))
}

// beforePause returns the place in a block before its pause, if nothing but simple statements lies between that and next.
func (a *Attempt) beforePause(owner ast.Node, next ast.Stmt) Point {
	for _, stmt := range slices.Backward(edit.List(owner)) {
		_, simple := stmt.(*ast.AssignStmt)
		_, counts := stmt.(*ast.IncDecStmt)
		switch {
		case next != nil && stmt.Pos() >= next.Pos():
		case stmt.Pos() <= a.Stmt.Pos() && a.Stmt.Pos() < stmt.End():
			return a.point(owner, next)
		case a.Pauses(stmt) && len(a.jumps(stmt)) == 0 && !a.mentionsInTest(stmt) || a.announces(stmt):
			next = stmt
		case !simple && !counts || a.mentionsErr(stmt):
			return a.point(owner, next)
		}
	}
	return a.point(owner, next)
}

// mentionsInTest reports whether a statement chooses by the attempt's outcome, and so may be where success leaves.
func (a *Attempt) mentionsInTest(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.IfStmt:
		return a.mentionsErr(stmt.Cond) || a.ReadsStatus(stmt.Cond)
	case *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return true
	}
	return false
}

// Put inserts statements at a point, and makes sure that they can name the attempt's error.
func (a *Attempt) Put(p Point, text string) {
	stmt := a.Statement(a.Stmt)
	first := a.splits(p.Next)
	switch {
	case first && a.named:
		a.Abandon()
	case first:
		a.name(stmt, text)
		return
	case a.needsElse(p) && strings.HasPrefix(text, "if "):
		a.Insert(a.heads().End(), " else "+text)
		return
	case a.Err == nil || a.heads() != nil && p.Pos >= stmt.End() && !a.Visible(a.Err, p.Pos):
		a.name(stmt, "")
	case !a.Visible(a.Err, p.Pos) && strings.Contains(text, a.Err.Name()):
		a.Abandon()
	}
	if block, ok := p.owner.(*ast.BlockStmt); p.Next != nil {
		a.Before(p.Next, text)
	} else if list := edit.List(p.owner); ok {
		a.Append(block, text)
	} else {
		a.After(list[len(list)-1], text)
	}
}

// needsElse reports whether a test at a point must go into an else of the if statement that declares the
// attempt's error, as that name cannot be declared above it. Only a limit may be tested earlier than planned.
func (a *Attempt) needsElse(p Point) bool {
	branch := a.heads()
	if branch == nil || branch.Else != nil || a.canSplit() || a.Parent(branch) != p.owner || p.Pos < branch.End() {
		return false
	}
	_, after := a.Siblings(branch)
	return a.diverts(branch.Body, failed|answered) && (a.Aim.Limit || len(after) == 0 || after[0] == p.Next)
}

// canSplit reports whether the attempt can be taken out of the if statement that it heads.
func (a *Attempt) canSplit() bool {
	return !slices.ContainsFunc(a.Stmt.(*ast.AssignStmt).Lhs, func(lhs ast.Expr) bool {
		v := a.Var(lhs)
		return v != nil && v.Pos() == lhs.Pos() && !a.CanDeclare(v.Name(), a.Statement(a.Stmt))
	})
}

// name makes the attempt a statement of its own, followed by the given ones.
func (a *Attempt) name(stmt ast.Stmt, then string) {
	if a.named {
		return
	}
	a.named = true
	if then != "" {
		then += "\n"
	}
	if branch := a.heads(); branch != nil {
		if !a.canSplit() {
			a.Abandon()
		}
		a.Splice(branch.Pos(), a.Stmt.Pos(), "")
		a.Splice(a.Stmt.End(), branch.Cond.Pos(), "\n"+then+"if ")
		return
	}
	var names []string
	for range a.results(a.Failing).Len() - 1 {
		names = append(names, a.Name("result", "value"))
	}
	list := strings.Join(append(names, a.ErrName()), ", ")
	head, tail := a.Between(a.Stmt.Pos(), a.Failing.Pos()), a.Between(a.Failing.End(), stmt.End())
	if block, ok := a.Parent(stmt).(*ast.BlockStmt); ok && len(block.List) == 1 && a.SameLine(block.Lbrace, stmt.Pos()) {
		a.Replace(block, strings.TrimSpace(edit.Block("", list+" := "+a.Text(a.Failing), then+head+list+tail)))
		return
	}
	a.Splice(a.Stmt.Pos(), a.Failing.Pos(), list+" := ")
	a.Insert(a.Failing.End(), "\n"+then+head+list)
}

// Expose makes sure that code at a point after the attempt's statement can name its error, and returns that name.
func (a *Attempt) Expose(p Point) string {
	switch {
	case a.Err == nil || a.heads() != nil && !a.Visible(a.Err, p.Pos):
		a.name(a.Statement(a.Stmt), "")
	case !a.Visible(a.Err, p.Pos):
		a.Abandon()
	}
	return a.ErrName()
}
