package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// What may be true of the attempt's error.
const (
	failed   State = 1 << iota // it is not nil
	answered                   // it is nil
	pending                    // the attempt is yet to be made
)

func (a *Attempt) isErr(e ast.Expr) bool {
	return ast.Unparen(e) == a.Failing || a.Err != nil && a.Var(e) == a.Err
}

func (a *Attempt) mentionsErr(n ast.Node) bool {
	return a.Err != nil && a.Uses(n, a.Err) || a.Err == nil && edit.Holds(n, a.Failing.Pos())
}

// outcomes is the flow of what is known of the attempt's error.
func (a *Attempt) outcomes() Flow {
	step := func(n ast.Node, s State) State {
		if edit.Holds(n, a.Failing.Pos()) || a.Err != nil && slices.Contains(a.assigned(n), a.Err) {
			return failed | answered
		}
		return s
	}
	return Flow{Start: pending, Step: step, Assume: a.assume}
}

func (a *Attempt) assume(test ast.Expr, holds bool, s State) State {
	switch e := test.(type) {
	case *ast.BinaryExpr:
		if !a.isErr(e.X) || !a.IsNil(e.Y) {
			return s
		}
		if holds == (e.Op == token.NEQ) {
			return s &^ answered
		}
		return s &^ failed
	case *ast.CallExpr:
		// A predicate of the error alone, or errors.Is, does not hold for nil.
		if holds && len(e.Args) > 0 && a.isErr(e.Args[0]) && (len(e.Args) == 1 || MakesError(a.Info, e)) {
			return s &^ answered
		}
	}
	return s
}

// decides returns the outcomes for which a condition can be true, and those for which it can be false.
func (a *Attempt) decides(cond ast.Expr) (yes, no State) {
	w := walker{Flow: a.outcomes()}
	return w.test(cond, failed|answered)
}

// diverts reports whether control never gets past a statement after an outcome.
func (a *Attempt) diverts(stmt ast.Stmt, outcome State) bool {
	w := walker{Flow: a.outcomes(), isEdge: a.isEdge}
	return w.stmt(stmt, outcome) == 0
}

// primed reports whether the loop goes on while the error is not nil.
func (a *Attempt) primed() bool {
	loop, ok := a.Site.Stmt.(*ast.ForStmt)
	if !ok || loop.Cond == nil {
		return false
	}
	yes, _ := a.decides(loop.Cond)
	return yes == failed
}

// stateAt returns what is known before a statement, or at the end of a list if next is nil.
func (a *Attempt) stateAt(list []ast.Stmt, next ast.Stmt) State {
	flow := a.outcomes()
	if a.primed() {
		flow.Start = failed
	}
	return a.flowAt(flow, list, next)
}

// flowAt is stateAt for any flow.
func (r *Retry) flowAt(flow Flow, list []ast.Stmt, next ast.Stmt) (state State) {
	flow.Pass = func(stmt ast.Stmt, before, after State) {
		if stmt == next {
			state = before
		} else if next == nil && len(list) > 0 && stmt == list[len(list)-1] {
			state = after
		}
	}
	r.Edges(flow)
	return state
}

// IdleBreaks returns the breaks that end a case which only some errors reach. They were meant to leave the loop.
func (a *Attempt) IdleBreaks() []*ast.BranchStmt {
	var idle []*ast.BranchStmt
	for clause := range edit.Within[*ast.CaseClause](a.Body) {
		if len(clause.Body) == 0 || len(clause.List) == 0 || a.stateAt(clause.Body, clause.Body[0]) != failed {
			continue
		}
		jump, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
		_, no := a.decides(clause.List[0])
		if ok && jump.Tok == token.BREAK && jump.Label == nil && no&failed != 0 && a.mentionsErr(clause.List[0]) &&
			!slices.ContainsFunc(clause.Body, func(stmt ast.Stmt) bool { return a.Pauses(stmt) || a.announces(stmt) }) && a.saysStop(clause.List[0]) {
			idle = append(idle, jump)
		}
	}
	return idle
}

// saysStop reports whether the names in a test show that it picks the errors to stop on.
func (r *Retry) saysStop(test ast.Expr) bool {
	not, negated := test.(*ast.UnaryExpr)
	named, _ := r.Guess.Class(types.ExprString(test))
	class := named.Class
	if negated && not.Op == token.NOT {
		return class == catalog.Transient
	}
	return class == catalog.Permanent || class == catalog.Business
}
