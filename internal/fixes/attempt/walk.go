package attempt

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A walker follows a flow through statements. It passes through an inner loop once.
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
