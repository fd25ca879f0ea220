package attempt

import (
	"go/ast"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// What may have become of a response, besides being answered.
const (
	replaced State = pending << (iota + 1) // the attempt's error has been set anew, as to one that names the status
	kept                                   // a variable that is read after the loop tells of it

	responded = answered | replaced | kept
)

// responses is the flow of what is known of the attempt's response. Unlike that of its error, it outlasts an assignment.
func (a *Attempt) responses() Flow {
	step := func(n ast.Node, s State) State {
		if edit.Holds(n, a.Failing.Pos()) {
			return failed | answered
		}
		for _, v := range a.assigned(n) {
			if v == a.Err {
				s = s.move(answered, replaced)
			}
			switch {
			case !a.Outside(v) || !a.readLater(v):
			case a.Uses(n, a.Resp) || a.makesError(n):
				s = s.move(answered|replaced, kept)
			case a.mentionsErr(n):
				s = s.move(replaced, kept)
			}
		}
		return s
	}
	return Flow{Start: pending, Step: step, Assume: a.assume}
}

func (s State) move(from, to State) State {
	if s&from == 0 {
		return s
	}
	return s&^from | to
}

func (a *Attempt) makesError(n ast.Node) bool {
	return slices.ContainsFunc(slices.Collect(edit.Within[*ast.CallExpr](n)), func(call *ast.CallExpr) bool { return MakesError(a.Info, call) })
}

func (a *Attempt) responseAt(p Point) State {
	if a.splits(p.Next) {
		return failed | answered
	}
	return a.flowAt(a.responses(), edit.List(p.owner), p.Next)
}

// AfterStatus returns the last place to test the status of a failed response: after the
// code has made its own error of it and logged that, and before the pause. It returns false if there is none.
func (a *Attempt) AfterStatus() (Point, bool) {
	points := a.lastPoints()
	if slices.ContainsFunc(points, a.hasPaused) {
		points = a.pausePoints()
	}
	for _, p := range slices.Backward(points) {
		if a.responseAt(p)&responded != 0 && a.Visible(a.Resp, p.Pos) && a.testedAround(p) == nil {
			return p, true
		}
	}
	return Point{}, false
}

// hasPaused reports whether some way from the attempt to a point passes a pause.
func (a *Attempt) hasPaused(p Point) bool {
	const fresh, paused State = 1, 2
	flow := Flow{Start: fresh, Step: func(n ast.Node, s State) State {
		if edit.Holds(n, a.Failing.Pos()) {
			return fresh
		}
		if stmt, ok := n.(ast.Stmt); ok && a.Pauses(stmt) {
			return paused
		}
		return s
	}}
	return a.flowAt(flow, edit.List(p.owner), p.Next)&paused != 0
}

// pausePoints returns the place before each pause, and before any test of the count that is all that guards it.
func (a *Attempt) pausePoints() (points []Point) {
	for stmt := range edit.Within[ast.Stmt](a.Body) {
		switch stmt.(type) {
		case *ast.ExprStmt, *ast.SelectStmt:
		default:
			continue
		}
		if !a.Stands(stmt) || !a.Pauses(stmt) || stmt.Pos() < a.Stmt.End() {
			continue
		}
		if guard, ok := a.Parent(a.Parent(stmt)).(*ast.IfStmt); ok && guard.Else == nil && !a.mentionsInTest(guard) && a.Stands(guard) {
			stmt = guard
		}
		points = append(points, a.beforePause(a.Parent(stmt), stmt))
	}
	return points
}

// Responded returns a condition on the response, with what must be tested first at a point for there to be one.
func (a *Attempt) Responded(p Point, cond string) string {
	switch state := a.responseAt(p); {
	case p.Answered || state&failed == 0:
		return cond
	case state&(replaced|kept) == 0:
		return a.ErrName() + " == nil && " + cond
	}
	return a.Resp.Name() + " != nil && " + cond
}

// Refusal returns an expression for the failure that a response is at a point: the code's own error, if it has made one.
func (a *Attempt) Refusal(p Point) string {
	errIsNil := a.stateAt(edit.List(p.owner), p.Next) == answered
	if a.responseAt(p)&responded == replaced && !errIsNil {
		return a.ErrName()
	}
	return a.StatusError()
}

// StatusError returns an error that names the status of the attempt's response.
func (a *Attempt) StatusError() string {
	return a.Sprintf(`$fmt.Errorf("unexpected status %%d", %s)`, a.Status())
}

// SkipsOwnError reports whether the attempt makes an error of its response only after a point.
func (a *Attempt) SkipsOwnError(p Point) bool {
	for assign := range edit.Within[*ast.AssignStmt](a.Body) {
		if assign.Pos() >= p.Pos && a.makesError(assign) && a.ReadsStatus(assign) {
			return true
		}
	}
	return false
}
