package attempt

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/edit"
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

type walker struct {
	Flow
	isEdge func(ast.Stmt) bool
	edges  []Edge
	broken State // at the plain breaks of the innermost switch, select or loop
}

func (w *walker) list(stmts []ast.Stmt, s State) State {
	for _, stmt := range stmts {
		before := s
		if s = w.stmt(stmt, s); w.Pass != nil {
			w.Pass(stmt, before, s)
		}
	}
	return s
}

func (w *walker) stmt(stmt ast.Stmt, s State) State {
	if stmt == nil || s == 0 {
		return s
	}
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		return w.stmt(stmt.Stmt, s)
	case *ast.BlockStmt:
		return w.list(stmt.List, s)
	case *ast.IfStmt:
		yes, no := w.test(stmt.Cond, w.stmt(stmt.Init, s))
		return w.stmt(stmt.Body, yes) | w.stmt(stmt.Else, no)
	case *ast.SwitchStmt:
		s = w.stmt(stmt.Init, s)
		if stmt.Tag != nil {
			s = w.Step(stmt.Tag, s)
		}
		return w.breakable(func() State { return w.cases(stmt.Body, stmt.Tag == nil, s) })
	case *ast.TypeSwitchStmt:
		return w.breakable(func() State { return w.cases(stmt.Body, false, w.stmt(stmt.Init, s)) })
	case *ast.SelectStmt:
		return w.breakable(func() State { return w.comms(stmt, s) })
	case *ast.ForStmt, *ast.RangeStmt:
		return w.breakable(func() State { return s | w.stmt(edit.LoopBody(stmt), s) })
	}
	return w.simple(stmt, s)
}

func (w *walker) simple(stmt ast.Stmt, s State) State {
	if w.isEdge(stmt) {
		w.edges = append(w.edges, Edge{stmt, s})
		return 0
	}
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		return 0
	case *ast.BranchStmt:
		if stmt.Tok == token.FALLTHROUGH || stmt.Tok == token.BREAK && stmt.Label == nil {
			w.broken |= s
		}
		return 0
	case *ast.ExprStmt:
		if call, ok := stmt.X.(*ast.CallExpr); ok {
			if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "panic" {
				return 0
			}
		}
	}
	return w.Step(stmt, s)
}

func (w *walker) breakable(walk func() State) State {
	outer := w.broken
	w.broken = 0
	after := walk()
	after |= w.broken
	w.broken = outer
	return after
}

func (w *walker) cases(body *ast.BlockStmt, tests bool, s State) (after State) {
	var fallback []ast.Stmt
	for _, stmt := range body.List {
		clause := stmt.(*ast.CaseClause)
		if clause.List == nil {
			fallback = clause.Body
			continue
		}
		var entered State
		for _, test := range clause.List {
			yes := s
			if tests {
				yes, s = w.test(test, s)
			}
			entered |= yes
		}
		after |= w.list(clause.Body, entered)
	}
	return after | w.list(fallback, s)
}

// comms steps over what all the cases wait for, as the select waits whichever is taken.
func (w *walker) comms(stmt *ast.SelectStmt, s State) (after State) {
	for _, clause := range stmt.Body.List {
		s = w.stmt(clause.(*ast.CommClause).Comm, s)
	}
	for _, clause := range stmt.Body.List {
		after |= w.list(edit.List(clause), s)
	}
	return after
}

func (w *walker) test(cond ast.Expr, s State) (yes, no State) {
	if s == 0 {
		return 0, 0
	}
	switch cond := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if cond.Op == token.NOT {
			no, yes = w.test(cond.X, s)
			return yes, no
		}
	case *ast.BinaryExpr:
		if cond.Op == token.LAND {
			first, short := w.test(cond.X, s)
			yes, no = w.test(cond.Y, first)
			return yes, no | short
		}
		if cond.Op == token.LOR {
			short, first := w.test(cond.X, s)
			yes, no = w.test(cond.Y, first)
			return yes | short, no
		}
	}
	s = w.Step(cond, s)
	if w.Assume == nil {
		return s, s
	}
	return w.Assume(ast.Unparen(cond), true, s), w.Assume(ast.Unparen(cond), false, s)
}
