package key

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Steady returns the fix for a key that changes from one attempt to the next.
func Steady(pass *analysis.Pass, pkg *site.Package, s *site.Site, w *site.Write) []edit.Proposal {
	k := newFixer(pass, pkg, s.Stmt.Pos(), s)
	if k == nil {
		return nil
	}
	if above := k.handlerAbove(); above != nil {
		return Derive(pass, pkg, above, w)
	}
	k.write = w
	if w.Key.Maker == "" {
		k.dropAttemptNumber()
		return k.set.Done("Leave the attempt number out of the idempotency key (the server must honour the key)")
	}
	if !k.makeOnce() {
		return nil
	}
	return k.set.Done("Make the idempotency key once, before the attempts (the server must honour it)")
}

// route returns the steps from the retry down, as far as they can be edited.
func (k *fixer) route() []step {
	route := []step{k.top()}
	for len(route) <= maxDepth && route[0].node() != nil {
		next, ok := k.below(route[len(route)-1])
		if !ok {
			break
		}
		route = append(route, next)
	}
	return route
}

func (k *fixer) makeOnce() bool {
	route := k.route()
	if route[0].call == k.Site.Stmt && k.Site.Form == site.Helper {
		return k.enterHelper() && k.makeOnce()
	}
	for i, s := range route {
		if draw := k.drawIn(s); draw != nil {
			if k.retriedFromAbove(route[0]) || slices.ContainsFunc(route[:i+1], k.amongItems) {
				return false
			}
			return i == 0 && k.supersede(s, draw) || i > 0 && k.preempt(route[0], s, draw) || k.lift(k.intoBuilders(route[:i+1], draw))
		}
	}
	return false
}

// intoBuilders leaves the way to the write for a function that builds the request, and draws the key as it does so.
func (k *fixer) intoBuilders(route []step, draw *ast.CallExpr) ([]step, *ast.CallExpr) {
	for len(route) <= maxDepth && !isKeyLike(k.TypeOf(draw)) {
		f, _ := k.set.Declaration(k.Callee(draw))
		if f == nil {
			break
		}
		inner := k.drawIn(step{Fix: f, call: draw})
		if inner == nil {
			break
		}
		route[len(route)-1].call = draw
		route, draw = append(route, step{Fix: f, call: inner}), inner
	}
	return route, draw
}

// supersede puts a new key in the place of one that cannot be moved: it is
// drawn into a buffer, or holds the attempt number as well.
func (k *fixer) supersede(top step, draw *ast.CallExpr) bool {
	value := k.valueAt(k.Fix, k.write.Key.Set)
	if value == nil {
		value = k.valueAt(k.Fix, top.call.Lparen)
	}
	if value == nil || !k.Repeats(value.Pos()) || !k.Repeats(draw.Pos()) || k.Site.Form == site.Recursion {
		return false
	}
	value = k.Origin(value)
	gone := []ast.Node{value}
	if fills := len(draw.Args) > 0 && k.Callee(draw) != nil && strings.HasPrefix(k.Callee(draw).Name(), "Read"); fills {
		stmt := k.Statement(draw)
		if assign, ok := stmt.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return k.Var(e) != nil }) {
			return false
		}
		gone = append(gone, stmt)
	} else if !k.counts(value) {
		return false
	}
	calls := k.withTwins(top)
	key := k.newKey(calls)
	if key == nil || len(calls) != 1 {
		return false
	}
	for _, stmt := range gone[1:] {
		k.Cut(stmt)
	}
	k.Replace(value, key.variable())
	k.Retire("", gone...)
	return true
}

// preempt sets the key field of the request, if the draw below is only the default for an empty one.
func (k *fixer) preempt(top, below step, draw *ast.CallExpr) bool {
	guard := edit.Enclosing[*ast.IfStmt](below.Fix, draw.Pos())
	if guard == nil || top.call == nil || k.Site.Form == site.Recursion || !k.comparesEmpty(guard.Cond) {
		return false
	}
	tested, ok := guard.Cond.(*ast.BinaryExpr).X.(*ast.SelectorExpr)
	if !ok || !slices.ContainsFunc(top.call.Args, func(arg ast.Expr) bool {
		field, _ := k.keyField(top, k.TypeOf(arg))
		return field != nil && field == below.Var(tested.Sel)
	}) {
		return false
	}
	calls := k.withTwins(top)
	key := k.newKey(calls)
	return key != nil && !slices.ContainsFunc(calls, func(call step) bool { return !k.inField(call, nil, key) })
}

// drawIn returns the call in a step's declaration that draws the key, or that leads to the draw and not to the write. It may be nil.
func (k *fixer) drawIn(s step) *ast.CallExpr {
	i := slices.IndexFunc(k.write.Key.Via, func(pos token.Pos) bool { return edit.Holds(s.Decl, pos) })
	if s.call == nil || i < 0 {
		return nil
	}
	if call := edit.Enclosing[*ast.CallExpr](s.Fix, k.write.Key.Via[i]); call != nil && (i == 0 || !passes(k.write, call)) {
		return call
	}
	return nil
}
