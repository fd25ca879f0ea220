package attempt

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// cause returns an expression for the failure at a point, after the statement that it needs, if any.
// The expression is empty if there is no failure to name.
func (a *Attempt) cause(p Point) (prepare, cause string) {
	if other := a.testedAround(p); other != nil && other != a.Err {
		return "", other.Name()
	}
	hasResponse := a.Resp != nil && a.Visible(a.Resp, p.Pos)
	switch {
	case p.Pos < a.Stmt.Pos() && !p.Failed:
		return "", ""
	case p.Answered && hasResponse:
		return "", a.StatusError()
	case hasResponse && a.responseAt(p)&(answered|kept) == 0:
		return "", a.ErrName()
	case p.Answered:
		return "", ""
	case a.Err != nil && !a.Visible(a.Err, p.Pos) && a.isPastClause(p):
		a.Abandon()
	case !p.Failed && hasResponse:
		return edit.Block("if "+a.ErrName()+" == nil", a.ErrName()+" = "+a.StatusError()), a.ErrName()
	}
	return "", a.ErrName()
}

// isPastClause reports whether the attempt is made in a case of a select or a switch, and a point lies after that case.
func (a *Attempt) isPastClause(p Point) bool {
	for n := range a.Around(a.Stmt.Pos()) {
		switch n.(type) {
		case *ast.CommClause, *ast.CaseClause:
			return p.Pos > n.End()
		}
	}
	return false
}

// testedAround returns the error that the if statement right around a point has found not to be nil.
func (a *Attempt) testedAround(p Point) *types.Var {
	if branch, ok := a.Parent(p.owner).(*ast.IfStmt); ok && branch.Body == p.owner {
		if v := a.NotNil(branch.Cond); v != nil && edit.IsError(v.Type()) {
			return v
		}
	}
	return nil
}

// Release returns the statement that closes the attempt's response, unless that is done by the time that a point is reached.
func (a *Attempt) Release(p Point) string {
	if a.Resp == nil || p.Failed && !p.Answered || !edit.IsNamed(a.Resp.Type(), "net/http", "Response") || p.Pos < a.Stmt.Pos() {
		return ""
	}
	for n := range ast.Preorder(a.Body) {
		if sel, ok := n.(*ast.SelectorExpr); ok && sel.Sel.Name == "Close" && sel.Pos() < p.Pos && a.Uses(sel, a.Resp) {
			if !a.leftBefore(sel, p) {
				return ""
			}
		}
	}
	if release := a.Resp.Name() + ".Body.Close()"; p.Answered {
		return release
	}
	return edit.Block("if "+a.Resp.Name()+" != nil", a.Resp.Name()+".Body.Close()")
}

// leftBefore reports whether n lies in a block that does not lead on to the point.
func (a *Attempt) leftBefore(n ast.Node, p Point) bool {
	block := edit.Enclosing[*ast.BlockStmt](a.Fix, n.Pos())
	_, literal := a.Parent(block).(*ast.FuncLit)
	return !literal && !edit.Holds(block, p.Pos) && a.diverts(block, failed|answered)
}

// Leave returns the statements by which a hand-written retry stops early at a point, for the given cause.
//
// Where it can, it goes the way of running out of attempts, so that the code's own
// error, log line, cleaning up and falling back all still happen, for this failure.
func (a *Attempt) Leave(p Point, cause string) string {
	exhausts := a.Site.Bound.Limit == site.Count && a.HasExit() && !a.testsCountLater()
	if skipped := a.skipsRelease(p); skipped != nil {
		a.Doubt("a stop may skip " + a.Between(skipped.Pos(), skipped.End()))
	}
	if exhausts {
		if early := a.failEarly(p, cause); early != "" {
			return early
		}
	}
	hidden := a.Site.Exhaustion.Loss == site.Swallowed || a.Site.Exhaustion.Loss == site.AlwaysNil
	switch last := a.lastError(p); {
	case a.ReturnsError(p.Pos) && (hidden || a.Site.Exhaustion.Loss != "" && a.onlyGivesUp()):
		// That way would lose the failure, and does nothing else.
	case exhausts && a.Reported(p):
		return a.breakAt(p)
	case exhausts && last != nil:
		return last.Name() + " = " + cause + "\n" + a.breakAt(p)
	case exhausts && a.ReturnsError(p.Pos) && (a.onlyGivesUp() || a.Repeats(a.Site.Exhaustion.Pos) || a.Breaks() && !a.logged(p)):
		// What follows the loop may be meant for a success.
	case exhausts && (a.ReturnsError(p.Pos) || a.logged(p)):
		return a.breakAt(p)
	case exhausts:
		return a.Log(p.Pos, cause) + "\n" + a.breakAt(p)
	case !a.ReturnsError(p.Pos) && a.logged(p):
		return a.quit(p, "")
	case !a.ReturnsError(p.Pos):
		return a.quit(p, cause)
	}
	return a.Fail(p, cause)
}

// LastAttempt finds the if statement by which the code itself gives up when the count
// runs out. It returns the condition's last operand, and the place just after that. If
// stops is set, the operands are joined by || and end the retry; otherwise by &&, to go on.
func (a *Attempt) LastAttempt() (test ast.Expr, p Point, stops bool) {
	pos := cmp.Or(a.Site.Bound.Pos, a.counterTest())
	branch := edit.Enclosing[*ast.IfStmt](a.Fix, pos)
	if a.Site.Bound.Limit != site.Count || a.Site.Exhaustion.Loss != "" || branch == nil || !edit.Holds(branch.Cond, pos) ||
		pos < a.Failing.End() || !a.Repeats(pos) || a.Err == nil || !a.Visible(a.Err, pos) {
		return nil, Point{}, false
	}
	// The test may be the else of the one by which success leaves.
	whole := a.Statement(branch)
	if outer, ok := whole.(*ast.IfStmt); !ok || outer != branch && (outer.Else != branch || !a.Leaves(outer.Body.List) || !a.Leaves(branch.Body.List)) {
		return nil, Point{}, false
	}
	// No way to another attempt may pass the test by.
	if slices.ContainsFunc(a.jumps(a.Body), func(jump ast.Stmt) bool { return jump.Pos() < pos }) {
		return nil, Point{}, false
	}
	stops = len(a.jumps(branch.Body)) == 0
	_, after := a.Siblings(branch)
	joiner, leaving := token.LOR, branch.Body
	if !stops {
		joiner, leaving = token.LAND, &ast.BlockStmt{List: after}
	}
	if branch.Else != nil || !a.diverts(leaving, failed|answered) || slices.ContainsFunc(leaving.List, func(stmt ast.Stmt) bool { return len(a.jumps(stmt)) > 0 }) {
		return nil, Point{}, false
	}
	if a.claimsExhaustion(leaving.List) {
		if a.plainFailure(leaving.List) != nil {
			return nil, Point{}, false
		}
		a.Doubt(exhaustedDoubt)
	}
	operands := Operands(branch.Cond, joiner)
	if p = a.point(a.Parent(whole), whole); whole != branch {
		p.Failed, p.Answered = false, false
	}
	for _, operand := range operands {
		if binary, ok := operand.(*ast.BinaryExpr); ok && binary.OpPos == pos {
			return operands[len(operands)-1], a.past(p, branch.Cond, !stops), stops
		}
	}
	return nil, Point{}, false
}

// counterTest returns the operator of the first comparison in the loop's body that tests its counter, if there is one.
func (a *Attempt) counterTest() token.Pos {
	counter, _ := a.Counter()
	if counter == nil || a.HasExit() {
		return token.NoPos
	}
	for test := range edit.Within[*ast.BinaryExpr](a.Body) {
		if test.Op.Precedence() == token.EQL.Precedence() && test.Pos() > a.Failing.End() && a.Uses(test, counter) {
			return test.OpPos
		}
	}
	return token.NoPos
}

// past returns a point with what is known once a condition has come out one way.
func (a *Attempt) past(p Point, cond ast.Expr, holds bool) Point {
	yes, state := a.decides(cond)
	if holds {
		state = yes
	}
	p.Failed, p.Answered = p.Failed || state == failed, p.Answered || state == answered
	return p
}

// Fail returns the statement that returns an error at a point. Its other results
// are zero, but for a constant that the retry returns with each of its own errors.
func (a *Attempt) Fail(p Point, err string) string {
	if a.unlocksLater(p) || !a.ReturnsError(p.Pos) {
		a.Abandon()
		return ""
	}
	fn := a.Func(p.Pos)
	values := a.Zeros(fn)
	last := len(values) - 1
	failures := slices.DeleteFunc(slices.Collect(edit.Within[*ast.ReturnStmt](fn.Body)), func(ret *ast.ReturnStmt) bool {
		return !a.Repeats(ret.Pos()) || len(ret.Results) != len(values) || a.IsNil(ret.Results[last])
	})
	for i := 0; i < last && len(failures) > 0; i++ {
		usual := failures[0].Results[i]
		differs := func(ret *ast.ReturnStmt) bool { return a.Text(ret.Results[i]) != a.Text(usual) }
		if a.IsConst(usual) && a.Fits(usual, p.Pos) && !slices.ContainsFunc(failures, differs) {
			values[i] = a.Text(usual)
		}
	}
	values[last] = err
	return "return " + strings.Join(values, ", ")
}

// GiveUp returns the statements by which a hand-written retry reports at a point that its attempts have run out.
func (a *Attempt) GiveUp(p Point, attempts string) string {
	prepare, cause := a.cause(p)
	if prepare = strings.TrimSpace(a.Release(p) + "\n" + prepare); prepare != "" {
		prepare += "\n"
	}
	switch {
	case !a.ReturnsError(p.Pos) && cause == "":
		a.Abandon()
	case !a.ReturnsError(p.Pos):
		return prepare + a.quit(p, cause)
	case cause == "":
		return prepare + a.Fail(p, a.Sprintf(`$fmt.Errorf("giving up after %%d attempts", %s)`, attempts))
	case p.Answered && a.Resp != nil && cause == a.StatusError():
		return prepare + a.Fail(p, a.Sprintf(`$fmt.Errorf("giving up after %%d attempts: status %%d", %s, %s)`, attempts, a.Status()))
	}
	return prepare + a.Fail(p, a.Sprintf(`$fmt.Errorf("giving up after %%d attempts: %%w", %s, %s)`, attempts, cause))
}

// quit returns the statements by which a function that returns no error gives up: it
// ends the program if it is main, and otherwise logs the cause, if one is given, and returns.
func (a *Attempt) quit(p Point, cause string) string {
	fn := a.Func(p.Pos)
	last := a.isLast(fn)
	if !last && a.InMain(p.Pos) {
		return a.Sprintf("$log.Fatalln(%q, %s)", "giving up on "+a.Site.Attempt.Name+":", cmp.Or(cause, a.ErrName()))
	}
	zeros := a.Zeros(fn)
	// A function without results must have nothing left to do, for no caller can learn of the failure.
	if len(zeros) == 0 && !last || len(zeros) > 0 && !a.reportsSuccess(fn) || a.unlocksLater(p) {
		a.Abandon()
	}
	leave := strings.TrimSpace("return " + strings.Join(zeros, ", "))
	if cause == "" {
		return leave
	}
	return a.Log(p.Pos, cause) + "\n" + leave
}

// isLast reports whether nothing in the function runs after the retry.
func (a *Attempt) isLast(fn *edit.Func) bool {
	for n := a.Site.Stmt; a.Site.Form == site.Loop && n != fn.Node; n = a.Parent(n) {
		list := edit.List(a.Parent(n))
		if len(list) > 0 && list[len(list)-1] != n || n != a.Site.Stmt && edit.LoopBody(n) != nil {
			return false
		}
	}
	return true
}

// reportsSuccess reports whether a function's last result is true where the attempt has succeeded, and nowhere else in the retry.
func (a *Attempt) reportsSuccess(fn *edit.Func) bool {
	found := false
	for ret := range edit.Within[*ast.ReturnStmt](fn.Body) {
		if !a.Repeats(ret.Pos()) || len(ret.Results) == 0 {
			continue
		}
		last := ret.Results[len(ret.Results)-1]
		if a.isConst(last, true) && a.stateAt(nil, ret) != answered {
			return false
		}
		yes, no := a.decides(last)
		found = found || a.isConst(last, true) || yes == answered && no == failed
	}
	return found
}

// HasExit reports whether the site is a loop that its own head can end.
func (r *Retry) HasExit() bool {
	if loop, ok := r.Site.Stmt.(*ast.ForStmt); ok {
		return loop.Cond != nil
	}
	return r.Site.Form == site.Loop
}

// breakAt returns the statement that leaves the site's loop from a point.
func (a *Attempt) breakAt(p Point) string {
	if a.BreaksAt(p.owner.End() - 1) {
		return "break"
	}
	return "break " + a.LoopLabel()
}

// LoopLabel returns the label of the site's loop, which it gives one if need be.
func (r *Retry) LoopLabel() string {
	if labeled, ok := r.Parent(r.Site.Stmt).(*ast.LabeledStmt); ok {
		return labeled.Label.Name
	}
	if r.label == "" {
		r.label = r.Name("attempts", "retry")
		r.Label(r.Site.Stmt, r.label)
	}
	return r.label
}
