package agentloop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// An anchor is a place that every tool call of a step passes before it is run.
type anchor struct {
	stmt      ast.Stmt
	call      string   // the variable that holds one call there
	list      ast.Expr // or else the slice that holds them all
	signature agents.Signature
}

func (g *guarding) findCalls() (anchor, bool) {
	for _, run := range g.loop.Runs {
		if !edit.Holds(g.body, run) {
			continue
		}
		if at, ok := g.singleCall(run); ok {
			return at, true
		}
		if at, ok := g.listOfCalls(run); ok {
			return at, true
		}
	}
	return anchor{}, false
}

// singleCall looks for a variable of the loop that holds the call that is run at a position.
func (g *guarding) singleCall(run token.Pos) (anchor, bool) {
	var best *types.Var
	var signature agents.Signature
	for _, v := range g.Locals(run) {
		// The earliest is the model's own call; later ones are copies, made on some paths only.
		if s, ok := agents.SignatureOf(v.Type()); ok && g.isTaken(v) && g.canSelect(s) && (best == nil || signature.Mixed || !s.Mixed) {
			best, signature = v, s
		}
	}
	if best == nil {
		return anchor{}, false
	}
	runs := slices.DeleteFunc(slices.Clone(g.loop.Runs), func(pos token.Pos) bool { return pos < best.Pos() || !best.Parent().Contains(pos) })
	for _, stmt := range g.statementsAround(runs[0], runs[len(runs)-1]) {
		if stmt.Pos() > best.Pos() && (edit.Holds(stmt, runs[0]) || g.mentions(stmt, signature) && !skips(stmt)) {
			return anchor{stmt: stmt, call: best.Name(), signature: signature}, g.Visible(best, stmt.Pos()) && (!signature.Mixed || g.sorted(stmt, best))
		}
	}
	return anchor{}, false
}

// isTaken reports whether a variable of the loop gets its value where it is
// declared. One that is filled later, as from a stream, may hold no call yet.
func (g *guarding) isTaken(v *types.Var) bool {
	return edit.Holds(g.body, v.Pos()) && g.sameFunc(v.Pos()) && edit.Enclosing[*ast.ValueSpec](g.Fix, v.Pos()) == nil
}

// statementsAround returns the innermost list of the function's own statements that holds two positions.
func (g *guarding) statementsAround(first, last token.Pos) []ast.Stmt {
	for n := range g.Around(first) {
		list := edit.List(n)
		if len(list) == 0 || !g.sameFunc(list[0].Pos()) || !edit.Holds(n, last) {
			continue
		}
		switch list[0].(type) {
		case *ast.CaseClause, *ast.CommClause:
		default:
			return list
		}
	}
	return nil
}

// listOfCalls looks for a slice of calls that the call at a position is given.
func (g *guarding) listOfCalls(run token.Pos) (anchor, bool) {
	call := edit.Enclosing[*ast.CallExpr](g.Fix, run)
	if call == nil || !g.sameFunc(run) {
		return anchor{}, false
	}
	for _, arg := range call.Args {
		list, ok := g.TypeOf(arg).Underlying().(*types.Slice)
		if !ok || len(slices.Collect(edit.Within[*ast.CallExpr](arg))) > 0 {
			continue
		}
		if signature, ok := agents.SignatureOf(list.Elem()); ok && !signature.Mixed && g.canSelect(signature) {
			return anchor{stmt: g.Statement(call), list: arg, signature: signature}, true
		}
	}
	return anchor{}, false
}

func (g *guarding) sameFunc(pos token.Pos) bool {
	return g.Func(pos).Node == g.Func(g.body.Pos()).Node
}

// canSelect reports whether the fields of a signature can be named here, and read without a test for nil.
func (g *guarding) canSelect(signature agents.Signature) bool {
	return !slices.ContainsFunc(slices.Concat(signature.Name, signature.Args), func(field *types.Var) bool {
		_, pointer := field.Type().(*types.Pointer)
		return !field.Exported() && field.Pkg() != g.Pass.Pkg || pointer && !g.Uses(g.body, field)
	})
}

// mentions reports whether a statement reads a call's arguments.
func (g *guarding) mentions(stmt ast.Stmt, signature agents.Signature) bool {
	return g.Uses(stmt, signature.Args[len(signature.Args)-1])
}

// skips reports whether a statement only passes over what is not to be run.
func skips(stmt ast.Stmt) bool {
	branch, ok := stmt.(*ast.IfStmt)
	if !ok || branch.Init != nil || len(branch.Body.List) != 1 {
		return false
	}
	_, ok = branch.Body.List[0].(*ast.BranchStmt)
	return ok
}

// sorted reports whether a part of an answer has been tested before a statement, so that it is a call there.
func (g *guarding) sorted(stmt ast.Stmt, part *types.Var) bool {
	before, _ := g.Siblings(stmt)
	return g.Parent(g.Parent(stmt)).Pos() > part.Pos() ||
		slices.ContainsFunc(before, func(s ast.Stmt) bool { return skips(s) && g.Uses(s, part) })
}
