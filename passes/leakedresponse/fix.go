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
	resp   attempt.Response
	states map[ast.Stmt]attempt.State // before each statement, once the flow has been followed
}

func newLeak(r *attempt.Retry, resp attempt.Response) leak {
	return leak{r, resp, map[ast.Stmt]attempt.State{}}
}

func fixes(pass *analysis.Pass, s *site.Site) []edit.Proposal {
	r := attempt.Of(edit.New(pass, s.Stmt.Pos()), s)
	if r == nil {
		return nil
	}
	set := r.Set()
	for _, resp := range attempt.Responses(r.Fix, r.Stmts) {
		if l := newLeak(r, resp); resp.Field == "" && l.closeInAttempt(l.open(r.Edges(l.flow()))) {
			return set.Done(title)
		}
	}
	// The response may be dropped by a function that the attempt calls.
	if f := set.At(s.OpenBody.Made); f != nil && f.Func(s.OpenBody.Made) != nil && !r.Repeats(s.OpenBody.Made) {
		body := f.Func(s.OpenBody.Made).Body
		for _, resp := range attempt.Responses(f, body.List) {
			if l := newLeak(attempt.Of(f, nil), resp); edit.Holds(resp.Assign, s.OpenBody.Made) && edit.Holds(body, resp.Var.Pos()) && !l.escapes() {
				if edges := l.open(attempt.Returns(body, l.flow())); !l.deferClose(edges) {
					l.closeAt(slices.DeleteFunc(edges, l.returned))
				}
			}
		}
	}
	return set.Done(title)
}

// closeInAttempt reports whether there is anything to close.
func (l leak) closeInAttempt(edges []attempt.Edge) bool {
	if l.Op != nil && l.deferClose(edges) {
		return true
	}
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
		name, mayBeNil := l.resp.Var.Name(), e.State&(pending|absent) != 0
		before := l.Stmts
		if e.Stmt != nil && l.Site != nil {
			before, _ = l.Siblings(e.Stmt)
		}
		switch early := l.earliest(e, before); {
		case e.Stmt != nil && l.reads(e.Stmt):
			l.AtEdge(e, l.guarded(name, "defer "+name+".Body.Close()", mayBeNil))
		case early != nil:
			l.Before(early, l.closing(name, l.states[early]&(pending|absent) != 0))
		default:
			l.AtEdge(e, l.closing(name, mayBeNil))
		}
	}
}

// deferClose closes the response of a function that hands it to nobody by one defer, as soon as it is known to be there.
// It moves the function's own, which comes too late, or else adds one for several returns. It reports whether it has done so.
func (l leak) deferClose(edges []attempt.Edge) bool {
	_, after := l.Siblings(l.resp.Assign)
	first := slices.IndexFunc(after, func(stmt ast.Stmt) bool { return l.states[stmt] == open })
	uncovered := func(e attempt.Edge) bool { return e.Stmt.Pos() < after[first].Pos() || l.returned(e) }
	local := l.Func(l.resp.Var.Pos()) != nil && l.Parent(l.resp.Assign) == l.Func(l.resp.Var.Pos()).Body && l.resp.Var.Kind() == types.LocalVar
	if first < 0 || len(edges) == 0 || !local || l.escapes() || slices.ContainsFunc(edges, uncovered) {
		return false
	}
	closes := slices.DeleteFunc(slices.Clone(after), func(stmt ast.Stmt) bool { return l.step(stmt, open) != closed })
	switch {
	case len(closes) == 0 && len(edges) > 1:
		l.Before(after[first], "defer "+l.resp.Var.Name()+".Body.Close()")
	case len(closes) == 1 && isDefer(closes[0]) && l.Fits(closes[0], after[first].Pos()):
		l.Before(after[first], l.Cut(closes[0]))
	default:
		return false
	}
	return true
}

func isDefer(stmt ast.Stmt) bool {
	_, ok := stmt.(*ast.DeferStmt)
	return ok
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

// earliest returns the first of some statements, at the end of a way round, that pauses or gives up
// once the body has been read for the last time. It returns nil if there is none.
func (l leak) earliest(e attempt.Edge, stmts []ast.Stmt) (found ast.Stmt) {
	for _, stmt := range slices.Backward(stmts) {
		branch, _ := stmt.(*ast.IfStmt)
		if branch != nil && branch.Else != nil && found == nil && l.Leaves(edit.List(branch.Else)) {
			return l.earliest(e, branch.Body.List)
		}
		if l.reads(stmt) || l.states[stmt]&open == 0 || !l.Visible(l.resp.Var, stmt.Pos()) {
			break
		}
		returns := slices.Collect(edit.Within[*ast.ReturnStmt](stmt))
		switch {
		case len(slices.Collect(edit.Within[*ast.BranchStmt](stmt))) > 0:
			return found
		case l.Pauses(stmt):
			found = stmt
		case len(returns) == 0:
			if l.isTestedBy(stmt, found) {
				found = stmt
			}
		case l.states[stmt] != e.State || slices.ContainsFunc(returns, l.maySucceed):
			return found
		default:
			found = stmt
		}
	}
	return found
}

// isTestedBy reports whether a statement sets an error that the next one tests, so that nothing belongs between them.
func (l leak) isTestedBy(stmt, next ast.Stmt) bool {
	assign, assigns := stmt.(*ast.AssignStmt)
	branch, tests := next.(*ast.IfStmt)
	return assigns && tests && l.NotNil(branch.Cond) != nil && l.NotNil(branch.Cond) == l.Var(assign.Lhs[len(assign.Lhs)-1])
}

func (l leak) maySucceed(ret *ast.ReturnStmt) bool {
	return len(ret.Results) == 0 || l.IsNil(ret.Results[len(ret.Results)-1]) || l.Op != nil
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
