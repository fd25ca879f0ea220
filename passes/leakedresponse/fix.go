package leakedresponse

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

const title = "Close the body of the failed response"

// A leak is a response that a function may drop while it is open.
type leak struct {
	*attempt.Retry
	resp attempt.Response
}

func fixes(pass *analysis.Pass, s *site.Site) []edit.Proposal {
	r := attempt.Of(edit.New(pass, s.Stmt.Pos()), s)
	if r == nil {
		return nil
	}
	set := r.Set()
	for _, resp := range attempt.Responses(r.Fix, r.Stmts) {
		if l := (leak{r, resp}); resp.Field == "" && l.closeInAttempt(l.open(r.Edges(l.flow()))) {
			return set.Done(title)
		}
	}
	// The response may be dropped by a function that the attempt calls.
	if f := set.At(s.OpenBody.Made); f != nil && f.Func(s.OpenBody.Made) != nil && !r.Repeats(s.OpenBody.Made) {
		body := f.Func(s.OpenBody.Made).Body
		for _, resp := range attempt.Responses(f, body.List) {
			if l := (leak{attempt.Of(f, nil), resp}); edit.Holds(resp.Assign, s.OpenBody.Made) && edit.Holds(body, resp.Var.Pos()) && !l.escapes() {
				l.closeAt(slices.DeleteFunc(l.open(attempt.Returns(body, l.flow())), l.returned))
			}
		}
	}
	return set.Done(title)
}

// closeInAttempt reports whether there is anything to close.
func (l leak) closeInAttempt(edges []attempt.Edge) bool {
	if l.Op != nil {
		edges = slices.DeleteFunc(edges, l.succeeds)
	}
	switch {
	case len(edges) == 0:
		return false
	case l.escapes() || slices.ContainsFunc(edges, l.returned) || l.readAfterwards():
		l.closePrevious()
	default:
		l.closeAt(edges)
	}
	return true
}

// closeAt closes the body on each edge, and before the pause if nothing reads it from there on.
func (l leak) closeAt(edges []attempt.Edge) {
	if slices.ContainsFunc(edges, func(e attempt.Edge) bool { return !l.Visible(l.resp.Var, l.Pos(e)) }) {
		l.closeInScope()
		edges = slices.DeleteFunc(edges, func(e attempt.Edge) bool { return !l.Visible(l.resp.Var, l.Pos(e)) })
	}
	for _, e := range edges {
		text := l.closing(l.resp.Var.Name(), e.State&(pending|absent) != 0)
		switch pause := l.pauseBefore(e); {
		case e.Stmt != nil && l.reads(e.Stmt):
			l.AtEdge(e, l.guarded(l.resp.Var.Name(), "defer "+l.resp.Var.Name()+".Body.Close()", e.State&(pending|absent) != 0))
		case pause != nil:
			l.Before(pause, text)
		default:
			l.AtEdge(e, text)
		}
	}
}

// closeInScope serves a response that is declared in an inner block, and closes it where that block ends.
func (l leak) closeInScope() {
	if branch, ok := l.Parent(l.resp.Assign).(*ast.IfStmt); ok && branch.Else == nil {
		l.Insert(branch.End(), edit.Block(" else if "+l.resp.Var.Name()+" != nil", l.closing(l.resp.Var.Name(), false)))
		return
	}
	block, ok := l.Parent(l.Statement(l.resp.Assign)).(*ast.BlockStmt)
	if !ok || !l.Visible(l.resp.Var, block.Rbrace) {
		l.Abandon()
		return
	}
	l.Append(block, l.closing(l.resp.Var.Name(), true))
}

// reads reports whether a statement may read the body.
func (l leak) reads(stmt ast.Stmt) bool {
	return slices.ContainsFunc(l.References(l.resp.Var), func(id *ast.Ident) bool {
		field, selected := l.Parent(id).(*ast.SelectorExpr)
		return edit.Holds(stmt, id.Pos()) && (!selected || field.Sel.Name == "Body")
	})
}

// pauseBefore returns the statement that waits on the straight way to an edge, or nil.
func (l leak) pauseBefore(e attempt.Edge) ast.Stmt {
	before := l.Stmts
	if e.Stmt != nil {
		before, _ = l.Siblings(e.Stmt)
	}
	for _, stmt := range slices.Backward(before) {
		_, selects := stmt.(*ast.SelectStmt)
		_, simple := stmt.(*ast.ExprStmt)
		_, counts := stmt.(*ast.IncDecStmt)
		switch {
		case selects || simple && l.Pauses(stmt):
			return stmt
		case l.Uses(stmt, l.resp.Var) || !simple && !counts:
			return nil
		}
	}
	return nil
}

// closePrevious closes a response only once there is to be another, since the last one is read.
func (l leak) closePrevious() {
	if !l.Repeats(l.resp.Var.Pos()) && l.resp.Var.Kind() != types.ParamVar && l.Site.Form != site.Recursion {
		l.Ahead(l.resp.Assign, l.closing(l.resp.Var.Name(), true))
		return
	}
	setup, previous := l.Setup(), l.Name("previous")
	if setup == nil || !l.Stands(l.resp.Assign) {
		l.Abandon()
		return
	}
	l.Before(setup, l.Sprintf("var %s *${net/http}.Response", previous))
	l.Ahead(l.resp.Assign, l.closing(previous, true))
	l.After(l.resp.Assign, previous+" = "+l.resp.Var.Name())
}

// closing follows the file's habit about the error of Close.
func (l leak) closing(resp string, mayBeNil bool) string {
	text := resp + ".Body.Close()"
	for n := range ast.Preorder(l.File) {
		if assign, ok := n.(*ast.AssignStmt); ok && types.ExprString(assign.Lhs[0]) == "_" && strings.HasSuffix(types.ExprString(assign.Rhs[0]), ".Close()") {
			return l.guarded(resp, "_ = "+text, mayBeNil)
		}
	}
	return l.guarded(resp, text, mayBeNil)
}

func (l leak) guarded(resp, statement string, mayBeNil bool) string {
	if mayBeNil {
		return edit.Block("if "+resp+" != nil", statement)
	}
	return statement
}
