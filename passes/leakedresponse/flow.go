package leakedresponse

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// The states of a response.
const (
	pending attempt.State = 1 << iota // the call is yet to be made
	absent
	open
	closed
)

func (l leak) flow() attempt.Flow {
	note := func(stmt ast.Stmt, before, _ attempt.State) { l.states[stmt] = before }
	return attempt.Flow{Start: pending, Step: l.step, Assume: l.assume, Pass: note}
}

func (l leak) open(edges []attempt.Edge) []attempt.Edge {
	return slices.DeleteFunc(edges, func(e attempt.Edge) bool { return e.State&open == 0 })
}

func (l leak) step(n ast.Node, s attempt.State) attempt.State {
	if n == l.resp.Assign {
		return absent | open
	}
	for inner := range ast.Preorder(n) {
		if method, ok := inner.(*ast.SelectorExpr); ok && method.Sel.Name == "Close" && l.Uses(method.X, l.resp.Var) && s&open != 0 {
			return closed
		}
	}
	for field := range edit.Within[*ast.SelectorExpr](n) {
		if l.Var(field.X) == l.resp.Var && s&open != 0 {
			return s &^ absent
		}
	}
	return s
}

func (l leak) assume(test ast.Expr, holds bool, s attempt.State) attempt.State {
	comparison, ok := test.(*ast.BinaryExpr)
	if !ok || !l.IsNil(comparison.Y) {
		return s
	}
	isNil := holds == (comparison.Op == token.EQL)
	switch v := l.Var(comparison.X); {
	case v == nil || v != l.resp.Var && (v != l.resp.Err || l.overwritten(test.Pos())):
		return s
	case isNil == (v == l.resp.Var):
		return s & (pending | absent)
	}
	return s &^ absent
}

// overwritten reports whether the error at pos may be another one than the call's.
func (l leak) overwritten(pos token.Pos) bool {
	return slices.ContainsFunc(l.Stores(l.resp.Err), func(store edit.Store) bool { return l.resp.Assign.End() <= store.Node.Pos() && store.Node.End() <= pos })
}

// succeeds reports whether an operation's return, if there is a response, has no error and hands the response on.
func (l leak) succeeds(e attempt.Edge) bool {
	results := e.Stmt.(*ast.ReturnStmt).Results
	if len(results) == 0 {
		return false
	}
	last := results[len(results)-1]
	noError := l.IsNil(last) || l.resp.Err != nil && l.Var(last) == l.resp.Err && !l.overwritten(last.Pos())
	return noError && (l.returned(e) || l.escapes() || !l.Repeats(l.resp.Var.Pos()))
}

// returned reports whether an edge hands on the response or its body.
func (l leak) returned(e attempt.Edge) bool {
	ret, ok := e.Stmt.(*ast.ReturnStmt)
	if !ok || l.Site != nil && l.Site.Form == site.Recursion {
		return false
	}
	return len(ret.Results) == 0 && l.resp.Var.Kind() == types.ResultVar || slices.ContainsFunc(l.References(l.resp.Var), func(id *ast.Ident) bool {
		return edit.Holds(ret, id.Pos()) && l.kept(id)
	})
}

// kept reports whether a mention of the response makes it, or its body, part of some other value.
func (l leak) kept(id *ast.Ident) bool {
	var value ast.Expr = id
	if field, ok := l.Parent(id).(*ast.SelectorExpr); ok && field.Sel.Name == "Body" {
		value = field
	}
	return l.isKept(value)
}

func (l leak) isKept(value ast.Expr) bool {
	switch parent := l.Parent(value).(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Rhs, value)
	case *ast.ReturnStmt, *ast.CompositeLit, *ast.KeyValueExpr, *ast.SendStmt, *ast.ValueSpec:
		return true
	case *ast.CallExpr:
		_, async := l.Parent(parent).(*ast.GoStmt)
		return async || mayHoldBody(l.TypeOf(parent), maxNesting) && l.resultIsKept(parent)
	}
	return false
}

// resultIsKept is isKept for what a call makes of the body. A local variable that is only read from keeps nothing.
func (l leak) resultIsKept(call *ast.CallExpr) bool {
	assign, ok := l.Parent(call).(*ast.AssignStmt)
	if !ok {
		return l.isKept(call)
	}
	return slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool {
		v := l.Var(target)
		switch {
		case !mayHoldBody(l.TypeOf(target), maxNesting):
			return false
		case v == nil || v.Kind() != types.LocalVar:
			return true
		}
		return v != l.resp.Var && slices.ContainsFunc(l.References(v), func(id *ast.Ident) bool { return id.Pos() > assign.End() && l.kept(id) })
	})
}

// maxNesting is how deep in a call's results a body is looked for.
const maxNesting = 4

// mayHoldBody reports whether a value can hold a reader, as a response, a decoder or a stream does.
func mayHoldBody(t types.Type, depth int) bool {
	if t == nil || depth == 0 || edit.IsError(t) {
		return false
	}
	if read, _, _ := types.LookupFieldOrMethod(t, true, nil, "Read"); read != nil {
		return true
	}
	var parts []*types.Var
	switch t := t.Underlying().(type) {
	case *types.Tuple:
		parts = slices.Collect(t.Variables())
	case *types.Struct:
		parts = slices.Collect(t.Fields())
	case *types.Pointer:
		return mayHoldBody(t.Elem(), depth)
	case *types.Signature, *types.Chan:
		return true
	}
	return slices.ContainsFunc(parts, func(v *types.Var) bool { return mayHoldBody(v.Type(), depth-1) })
}

// escapes reports whether the response is stored somewhere from where it may still be read.
func (l leak) escapes() bool {
	return slices.ContainsFunc(l.References(l.resp.Var), func(id *ast.Ident) bool {
		_, returns := l.Statement(id).(*ast.ReturnStmt)
		return l.kept(id) && !returns
	})
}

// readAfterwards reports whether the last failed response may be used once the attempts have run out.
func (l leak) readAfterwards() bool {
	if l.Repeats(l.resp.Var.Pos()) || l.Site.Form == site.Recursion || l.alwaysCallsAgain() {
		return false
	}
	return l.resp.Var.Kind() != types.LocalVar || slices.ContainsFunc(l.References(l.resp.Var), func(id *ast.Ident) bool {
		ret, returns := l.Statement(id).(*ast.ReturnStmt)
		onSuccess := l.Op != nil && returns && l.IsNil(ret.Results[len(ret.Results)-1]) && len(ret.Results) > 1
		return !l.Repeats(id.Pos()) && !onSuccess
	})
}

// alwaysCallsAgain reports whether nothing can end a loop between its going round and its next call.
func (l leak) alwaysCallsAgain() bool {
	for stmt := range edit.Within[ast.Stmt](l.Body) {
		switch stmt.(type) {
		case *ast.BranchStmt, *ast.ReturnStmt:
			if stmt.Pos() < l.resp.Assign.Pos() {
				return false
			}
		}
	}
	return l.Site.Form == site.Loop && !l.HasExit()
}
