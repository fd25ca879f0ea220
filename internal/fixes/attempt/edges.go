package attempt

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A State is a set of facts, one bit each, any of which may hold. No bit is set where control never comes.
type State uint8

// A Flow tells how code changes a State.
type Flow struct {
	Start State
	// Step returns the state after a simple statement or an expression.
	Step func(ast.Node, State) State
	// Assume, if it is set, returns the state once a test with no &&, || or ! has come out that way.
	Assume func(test ast.Expr, holds bool, before State) State
	// Pass, if it is set, is told the states around each member of a statement list.
	Pass func(stmt ast.Stmt, before, after State)
}

// An Edge is a way from one attempt to the next.
type Edge struct {
	// Stmt is a continue, a goto, the statement that recurses, or a return of
	// the operation. It is nil for the end of the loop's body.
	Stmt  ast.Stmt
	State State // just before it
}

// Edges follows a flow through one attempt.
func (r *Retry) Edges(flow Flow) []Edge {
	w := walker{Flow: flow, isEdge: r.isEdge}
	if end := w.list(r.Stmts, flow.Start); end != 0 && r.Site.Form == site.Loop {
		w.edges = append(w.edges, Edge{State: end})
	}
	return w.edges
}

// SplitEdges returns the ways round that a failure takes, and those that a success takes.
// Apart is false if one serves both.
func (a *Attempt) SplitEdges() (failing, working []Edge, apart bool) {
	for _, e := range a.Edges(a.outcomes()) {
		switch {
		case e.State == failed || e.State == answered && a.followsStatusTest(e):
			failing = append(failing, e)
		case e.State == answered:
			working = append(working, e)
		default:
			return nil, nil, false
		}
	}
	return failing, working, true
}

// followsStatusTest reports whether an edge lies in a branch that the response's status selects.
func (a *Attempt) followsStatusTest(e Edge) bool {
	if e.Stmt == nil || a.Resp == nil {
		return false
	}
	branch, ok := a.Parent(a.Parent(e.Stmt)).(*ast.IfStmt)
	return ok && a.ReadsStatus(branch.Cond)
}

// Returns follows a flow through a function, and gives an edge for each return statement.
func Returns(body *ast.BlockStmt, flow Flow) []Edge {
	w := walker{Flow: flow, isEdge: isReturn}
	w.list(body.List, flow.Start)
	return w.edges
}

// AtEdge puts statements where control takes an edge.
func (r *Retry) AtEdge(e Edge, text string) {
	if e.Stmt == nil {
		r.Append(r.Body, text)
	} else {
		r.Before(e.Stmt, text)
	}
}

// Pos returns the place of an edge.
func (r *Retry) Pos(e Edge) token.Pos {
	if e.Stmt == nil {
		return r.Body.Rbrace
	}
	return e.Stmt.Pos()
}

func isReturn(stmt ast.Stmt) bool {
	_, ok := stmt.(*ast.ReturnStmt)
	return ok
}

func (r *Retry) isEdge(stmt ast.Stmt) bool {
	switch {
	case r.Op != nil:
		return isReturn(stmt)
	case r.Site.Form == site.Recursion:
		return edit.Holds(stmt, r.Site.Stmt.Pos())
	}
	jump, ok := stmt.(*ast.BranchStmt)
	return ok && r.jumpsBack(jump)
}

func (r *Retry) jumpsBack(jump *ast.BranchStmt) bool {
	if jump.Label != nil {
		labeled, ok := r.Statement(r.Site.Stmt).(*ast.LabeledStmt)
		return ok && jump.Label.Name == labeled.Label.Name && jump.Tok != token.BREAK
	}
	for n := range r.Around(jump.Pos()) {
		if edit.LoopBody(n) != nil {
			return jump.Tok == token.CONTINUE && n == r.Site.Stmt
		}
	}
	return false
}
