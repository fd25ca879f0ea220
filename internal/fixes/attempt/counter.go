package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Counter returns the local variable that the head of the site's loop, and nothing else, counts up, with its first value.
func (r *Retry) Counter() (v *types.Var, first int) {
	loop, ok := r.Site.Stmt.(*ast.ForStmt)
	if !ok {
		return nil, 0
	}
	step, ok := loop.Post.(*ast.IncDecStmt)
	if !ok || step.Tok != token.INC {
		return nil, 0
	}
	v = r.Var(step.X)
	if stores := r.Stores(v); len(stores) == 2 && stores[0].Value != nil && v.Kind() == types.LocalVar {
		if start, ok := r.IntOf(r.Origin(stores[0].Value)); ok {
			return v, int(start)
		}
	}
	return nil, 0
}

// CounterAt returns a variable that numbers the attempts at pos, with its value there during the first, or nil.
// Besides the [Retry.Counter], that is one which is declared just for the loop, and which its body counts up.
func (r *Retry) CounterAt(pos token.Pos) (v *types.Var, first int) {
	if v, first := r.Counter(); v != nil || r.Site.Form != site.Loop {
		return v, first
	}
	for _, v := range r.Locals(r.Body.Lbrace) {
		stores := r.Stores(v)
		if v.Type() != types.Typ[types.Int] || v.Kind() != types.LocalVar || len(stores) < 2 || !r.Visible(v, pos) {
			continue
		}
		start, known := r.IntOf(stores[0].Value)
		_, declared := stores[0].Node.(*ast.DeclStmt)
		setOnce := r.Statement(stores[0].Node) == r.Statement(r.Site.Stmt) || r.Parent(stores[0].Node) == r.Parent(r.Statement(r.Site.Stmt))
		if !setOnce || !known && (!declared || stores[0].Value != nil) || !r.countsEveryRound(stores[1:]) {
			continue
		}
		passed := func(step edit.Store) bool { return step.Node.End() <= pos && edit.Holds(r.Parent(step.Node), pos) }
		if slices.ContainsFunc(stores[1:], passed) {
			start++
		}
		return v, int(start)
	}
	return nil, 0
}

// countsEveryRound reports whether some stores are all increments, of which each way to another attempt makes just one.
func (r *Retry) countsEveryRound(stores []edit.Store) bool {
	const never, once, often State = 1, 2, 4
	for _, store := range stores {
		if step, ok := store.Node.(*ast.IncDecStmt); !ok || step.Tok != token.INC || !r.Repeats(step.Pos()) {
			return false
		}
	}
	edges := r.Edges(Flow{Start: never, Step: func(n ast.Node, s State) State {
		if slices.ContainsFunc(stores, func(store edit.Store) bool { return store.Node == n }) {
			return s.move(once, often).move(never, once)
		}
		return s
	}})
	return !slices.ContainsFunc(edges, func(e Edge) bool { return e.State != once })
}
