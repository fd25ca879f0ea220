package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// Declare declares a variable for the last failure before the retry, where the given positions see it too, and returns its name.
func (r *Retry) Declare(seenFrom ...token.Pos) string {
	name := r.Name("lastErr", "cause")
	if setup := r.Setup(seenFrom...); setup == nil {
		r.Abandon()
	} else {
		r.Before(setup, "var "+name+" error")
	}
	return name
}

// Record keeps each retried failure in a variable. It reports whether every way to another attempt has one.
func (a *Attempt) Record(name string) (always bool) {
	points := a.Rounds()
	always = true
	recorded := false
	for _, p := range points {
		p = a.beforeGivingUp(p)
		switch prepare, cause := a.cause(p); {
		case cause == "":
			always = false
			continue
		case prepare != "":
			a.Put(p, name+" = "+cause+"\n"+edit.Block("if "+cause+" == nil", name+" = "+a.StatusError()))
		default:
			always = always && (p.Failed || cause != a.ErrName())
			a.Put(p, name+" = "+cause)
		}
		recorded = true
	}
	if !recorded {
		a.Abandon()
	}
	return always
}

// beforeGivingUp moves a point above the tests by which the loop is left after the same failure.
func (a *Attempt) beforeGivingUp(p Point) Point {
	for _, stmt := range slices.Backward(edit.List(p.owner)) {
		if stmt.Pos() >= p.Pos {
			continue
		}
		if stmt.Pos() < a.Statement(a.Stmt).End() {
			break
		}
		earlier := a.At(stmt)
		if earlier.Failed != p.Failed || earlier.Answered != p.Answered {
			break
		}
		// After an answer, a test may as well be the one for success.
		if branch, ok := stmt.(*ast.IfStmt); ok && a.Leaves(branch.Body.List) && (p.Failed || edit.Holds(branch.Cond, a.Site.Bound.Pos)) {
			p = earlier
		}
	}
	return p
}

// HoldsFailure reports whether a variable has been given the last failure by the time that a pause at pos is reached.
func (a *Attempt) HoldsFailure(v *types.Var, pos token.Pos) bool {
	if v == a.Err && pos <= a.Stmt.Pos() && a.Primed() != nil {
		return a.Resp == nil
	}
	holds := func(p Point) bool { return v == a.Err && p.Failed || a.isSet(v, p) }
	points := a.lastPoints()
	if stmt := edit.Enclosing[ast.Stmt](a.Fix, pos); pos > a.Stmt.End() && stmt != nil && stmt.Pos() == pos {
		points = []Point{a.At(stmt)}
	}
	return len(points) > 0 && !slices.ContainsFunc(points, func(p Point) bool { return !holds(p) })
}

// isSet reports whether an error variable cannot be nil at a point, since the pass began: it has been
// tested, or given a new error, or the attempt's where that is not nil.
func (a *Attempt) isSet(v *types.Var, p Point) bool {
	const unset, set State = 1, 2
	step := func(n ast.Node, s State) State {
		assign, ok := n.(*ast.AssignStmt)
		if !ok || !slices.Contains(a.assigned(n), v) {
			return s
		}
		if len(assign.Lhs) == 1 && a.neverNil(assign) {
			return set
		}
		return unset
	}
	assume := func(test ast.Expr, holds bool, s State) State {
		if e, ok := test.(*ast.BinaryExpr); ok && a.Var(e.X) == v && a.IsNil(e.Y) {
			if holds == (e.Op == token.NEQ) {
				return set
			}
			return s &^ set
		}
		return s
	}
	return a.flowAt(Flow{Start: unset, Step: step, Assume: assume}, edit.List(p.owner), p.Next) == set
}

// neverNil reports whether an assignment of one value gives an error that is not nil.
func (a *Attempt) neverNil(assign *ast.AssignStmt) bool {
	value := assign.Rhs[0]
	call, called := value.(*ast.CallExpr)
	switch {
	case assign == a.Stmt || a.IsNil(value):
		return false
	case !types.IsInterface(a.TypeOf(value)) || a.isSentinel(value):
		return true
	case called && MakesError(a.Info, call) && (a.Calls(call, "fmt.Errorf") || !a.mentionsErr(call)):
		return true
	case called && a.Resp != nil && a.Uses(call, a.Resp):
		// A function of the response that is named for an error makes one, where another may decode the body.
		return a.Callee(call) != nil && strings.Contains(a.Callee(call).Name(), "Err")
	}
	return a.mentionsErr(value) && a.Stands(assign) && a.At(assign).Failed
}

// AddCause joins the last failure to the error of a library that reports only that it gave up.
func (r *Retry) AddCause(last string) {
	join := func(err string) string {
		return edit.Block("if "+err+" != nil && "+last+" != nil", r.Sprintf(`%s = $fmt.Errorf("%%w; last failure: %%w", %[1]s, %s)`, err, last))
	}
	if !r.GoAtLeast("go1.20") || r.results(r.Call).Len() != 1 {
		r.Abandon()
	}
	switch stmt := r.Parent(r.Call).(type) {
	case *ast.ReturnStmt:
		err := "err"
		if !r.CanDeclare(err, stmt) {
			err = r.Name("retryErr")
		}
		head, tail := r.Between(stmt.Pos(), r.Call.Pos()), r.Between(r.Call.End(), stmt.End())
		r.Splice(stmt.Pos(), r.Call.Pos(), err+" := ")
		r.Splice(r.Call.End(), stmt.End(), "\n"+join(err)+"\n"+head+err+tail)
	case *ast.AssignStmt:
		err := r.Var(stmt.Lhs[0])
		branch, _ := r.Parent(stmt).(*ast.IfStmt)
		switch {
		case err == nil || len(stmt.Lhs) > 1 || r.Compares(r.Decl, func(e ast.Expr) bool { return r.Var(e) == err }):
			r.Abandon()
		case branch != nil && len(branch.Body.List) > 0:
			r.Before(branch.Body.List[0], join(err.Name()))
		default:
			r.After(stmt, join(err.Name()))
		}
	default:
		r.Abandon()
	}
}

// Compares reports whether code compares some error with another by identity, which wrapping it would defeat.
func (r *Retry) Compares(root ast.Node, is func(ast.Expr) bool) bool {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if is(n.X) && !r.IsNil(n.Y) || is(n.Y) && !r.IsNil(n.X) {
				return true
			}
		case *ast.SwitchStmt:
			if n.Tag != nil && is(n.Tag) {
				return true
			}
		case *ast.CaseClause:
			if slices.ContainsFunc(n.List, is) {
				return true
			}
		}
	}
	return false
}
