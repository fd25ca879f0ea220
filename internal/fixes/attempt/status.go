package attempt

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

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

// HasAnswer reports whether a statement is reached only with this attempt's response at hand.
func (a *Attempt) HasAnswer(stmt ast.Stmt) bool {
	if a.Resp == nil || !a.Visible(a.Resp, stmt.Pos()) {
		return false
	}
	return a.responseAt(a.At(stmt)) == answered
}

// AfterStatus returns the last place to test the status of a failed response: after the
// code has made its own error of it and logged that, and before the pause. It returns false if there is none.
func (a *Attempt) AfterStatus() (Point, bool) {
	points := a.pausePoints()
	if len(points) == 0 {
		points = a.lastPoints()
	}
	for _, p := range slices.Backward(points) {
		if a.responseAt(p)&responded != 0 && a.Visible(a.Resp, p.Pos) && a.testedAround(p) == nil {
			return p, true
		}
	}
	return Point{}, false
}

// pausePoints returns the place before each pause that a failed response is seen to take
// in its own pass, and before any test of the count that is all that guards it.
func (a *Attempt) pausePoints() (points []Point) {
	for _, d := range a.Site.Decisions {
		if d.Failure.Status == 0 || d.PausedAt < a.Stmt.End() || !a.Repeats(d.PausedAt) {
			continue
		}
		stmt := a.Statement(edit.Enclosing[ast.Stmt](a.Fix, d.PausedAt))
		if guard, ok := a.Parent(a.Parent(stmt)).(*ast.IfStmt); ok && guard.Else == nil && !a.mentionsInTest(guard) && a.Stands(guard) {
			stmt = guard
		}
		points = append(points, a.beforePause(a.Parent(stmt), stmt))
	}
	slices.SortFunc(points, func(a, b Point) int { return cmp.Compare(a.Pos, b.Pos) })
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
	if a.responseAt(p)&responded == replaced && a.Err != nil && a.isSet(a.Err, p) {
		return a.ErrName()
	}
	return cmp.Or(a.loggedError(p), a.StatusError())
}

// loggedError returns an error in the words with which the code describes a failed response next to a point, or "".
func (a *Attempt) loggedError(p Point) string {
	list := edit.List(p.owner)
	next := len(list)
	if p.Next != nil {
		next = slices.Index(list, p.Next)
	}
	for _, stmt := range list[max(next-1, 0):min(next+1, len(list))] {
		var head ast.Node = stmt
		if branch, ok := stmt.(*ast.IfStmt); ok {
			head = branch.Cond
		}
		for call := range edit.Within[*ast.CallExpr](head) {
			if words := a.formatted(call); a.responseAt(p)&failed == 0 && words != nil && a.describes(words, p) {
				return a.Sprintf("$fmt.Errorf(%s)", strings.Replace(a.Between(words[0].Pos(), call.Rparen), `\n"`, `"`, 1))
			}
		}
	}
	return ""
}

// formatted returns the format and the operands of a call on one line that takes them as Printf does, or nil.
func (a *Attempt) formatted(call *ast.CallExpr) []ast.Expr {
	sig, ok := a.TypeOf(call.Fun).(*types.Signature)
	if !ok || !sig.Variadic() || sig.Params().Len() < 2 || len(call.Args) < sig.Params().Len() || !a.SameLine(call.Pos(), call.End()) {
		return nil
	}
	words := call.Args[sig.Params().Len()-2:]
	format, _ := a.StringOf(words[0])
	if strings.Count(format, "%") != len(words)-1 || a.Guess.AnnouncesRetry(format).Fired() {
		return nil
	}
	return words
}

// describes reports whether some operands tell of the response and not of the count, and can be written at a point.
func (a *Attempt) describes(operands []ast.Expr, p Point) (tells bool) {
	for _, operand := range operands {
		for _, id := range a.Free(operand) {
			v := a.Var(id)
			if !a.Fits(id, p.Pos) || v != nil && v != a.Resp && v.Pos() < a.Stmt.Pos() && a.Changes(v) && v.Pos() < a.Body.Pos() {
				return false
			}
			tells = tells || v == a.Resp || v != nil && v.Pos() > a.Stmt.End()
		}
	}
	return tells
}

// HasOwnErrors reports whether the retry returns errors of a type of its own, which its callers may look for.
func (a *Attempt) HasOwnErrors() bool {
	for ret := range edit.Within[*ast.ReturnStmt](a.Body) {
		if len(ret.Results) == 0 || !a.ReturnsError(ret.Pos()) {
			continue
		}
		last := ret.Results[len(ret.Results)-1]
		call, made := last.(*ast.CallExpr)
		if !types.IsInterface(a.TypeOf(last)) && !a.IsNil(last) && !a.isSentinel(last) || made && !MakesError(a.Info, call) && a.Uses(call, a.Resp) {
			return true
		}
	}
	return false
}

func (r *Retry) isSentinel(e ast.Expr) bool {
	obj := r.Info.Uses[edit.NameOf(e)]
	return obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

// StatusError returns an error that names the status of the attempt's response.
func (a *Attempt) StatusError() string {
	return a.Sprintf(`$fmt.Errorf("unexpected status %%d", %s)`, a.Status())
}

// SkipsOwnError reports whether the attempt makes an error of its response, or acts on its status, only after a point.
func (a *Attempt) SkipsOwnError(p Point) bool {
	for stmt := range edit.Within[ast.Stmt](a.Body) {
		if stmt.Pos() < p.Pos {
			continue
		}
		switch stmt := stmt.(type) {
		case *ast.AssignStmt:
			if a.makesError(stmt) && a.ReadsStatus(stmt) {
				return true
			}
		case *ast.ExprStmt:
			if call, ok := stmt.X.(*ast.CallExpr); ok && a.ReadsStatus(stmt) && !a.Logs(call) && !a.announces(stmt) {
				return true
			}
		}
	}
	return a.Gate(p) != nil
}

// Gate returns the condition of the if statement by which a response comes to a point, if the
// code that follows that statement returns the error of a response which is not retried. Otherwise it returns nil.
func (a *Attempt) Gate(p Point) ast.Expr {
	branch, ok := a.Parent(p.owner).(*ast.IfStmt)
	if !ok || branch.Body != p.owner || branch.Else != nil || !a.Stands(branch) || !a.ReadsStatus(branch.Cond) || !a.At(branch).Answered {
		return nil
	}
	_, after := a.Siblings(branch)
	if !a.Leaves(after) || !a.diverts(branch.Body, answered) || !a.ReturnsError(p.Pos) {
		return nil
	}
	rest, own := &ast.BlockStmt{List: after}, false
	for ret := range edit.Within[*ast.ReturnStmt](rest) {
		if len(ret.Results) == 0 {
			return nil
		}
		last := ret.Results[len(ret.Results)-1]
		_, called := last.(*ast.CallExpr)
		made := !a.IsNil(last) && (a.makesError(last) || !called && !types.IsInterface(a.TypeOf(last)))
		v := a.Var(last)
		set := v != nil && a.isSet(v, a.At(ret))
		if !made && !set {
			return nil
		}
		own = own || set || a.Uses(rest, a.Resp)
	}
	if !own {
		return nil
	}
	return branch.Cond
}
