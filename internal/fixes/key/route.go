package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A step is a call on the way to the write, with the fix of the declaration that holds it.
type step struct {
	*edit.Fix
	call *ast.CallExpr
	// value is set instead of call for an operation that is passed by name, as in retry.Do(b.send).
	value ast.Expr
}

func (s step) node() ast.Expr {
	if s.call != nil {
		return s.call
	}
	return s.value
}

// function returns the expression that names what the step calls.
func (s step) function() ast.Expr {
	if s.call != nil {
		return ast.Unparen(s.call.Fun)
	}
	return s.value
}

// name returns the identifier of the function or method that the step calls, or nil.
func (s step) name() *ast.Ident { return edit.NameOf(s.function()) }

func (s step) target() *types.Func {
	fn, _ := s.Info.Uses[s.name()].(*types.Func)
	return fn
}

func passes(w *site.Write, call *ast.CallExpr) bool {
	return slices.ContainsFunc(w.Chain, func(s site.Step) bool { return s.Pos == call.Lparen })
}

// deepest returns the last call on the way to the write that lies in f's declaration.
func (k *fixer) deepest(f *edit.Fix) step {
	for _, s := range slices.Backward(k.write.Chain) {
		if edit.Holds(f.Decl, s.Pos) {
			return step{Fix: f, call: edit.Enclosing[*ast.CallExpr](f, s.Pos)}
		}
	}
	return step{Fix: f}
}

// top returns the step at which the way to the write leaves the declaration of the retry.
func (k *fixer) top() step {
	top := k.deepest(k.Fix)
	runner, ok := k.Site.Stmt.(*ast.CallExpr)
	if !ok || top.call != nil && top.call != runner {
		return top
	}
	for _, arg := range runner.Args {
		if _, ok := k.below(step{Fix: k.Fix, value: arg}); ok {
			return step{Fix: k.Fix, value: arg}
		}
	}
	return step{Fix: k.Fix, call: runner}
}

// below returns the next step, if it lies in a function of this package that s names.
func (k *fixer) below(s step) (step, bool) {
	if s.target() == nil {
		return step{}, false
	}
	f, _ := k.set.Declaration(s.target().Origin())
	if f == nil || f == s.Fix {
		return step{}, false
	}
	next := k.deepest(f)
	return next, next.call != nil
}

// amongItems reports whether a loop that is no retry runs a step several times under one key.
func (k *fixer) amongItems(s step) bool {
	for _, link := range k.write.Chain {
		if !edit.Holds(s.Decl, link.Pos) {
			continue
		}
		for n := range s.Around(link.Pos) {
			retries := slices.ContainsFunc(k.pkg.Sites, func(other *site.Site) bool { return other.Stmt == n })
			if edit.LoopBody(n) != nil && !retries && (k.Site.Form == site.Recursion || !edit.Holds(n, k.Site.Stmt.Pos())) {
				return true
			}
		}
	}
	return false
}

// retriedFromAbove reports whether another retry repeats this one, so that a key made here would change between its attempts.
func (k *fixer) retriedFromAbove(top step) bool {
	return top.call != nil && slices.ContainsFunc(k.pkg.Sites, func(other *site.Site) bool {
		if other.Handler != nil {
			return false // the key is then made of its message
		}
		for s := other; s != nil; s = s.Helper {
			if call, ok := s.Stmt.(*ast.CallExpr); s.Stmt == k.Site.Stmt || ok && s.Form == site.Helper && k.Callee(call) != nil && edit.Holds(k.Decl, k.Callee(call).Pos()) {
				return false
			}
		}
		return !k.Repeats(other.Stmt.Pos()) && slices.ContainsFunc(other.Writes, func(w site.Write) bool { return w.Repeated != "" && passes(&w, top.call) })
	})
}

// withTwins returns a step with its copies that are attempts of the same operation, such as a
// first one before the loop. It returns nil if one of them cannot be told from another operation.
func (k *fixer) withTwins(top step) []step {
	steps := []step{top}
	if top.call == nil || k.Site.Form != site.Loop && k.Site.Form != site.Goto {
		return steps
	}
	primed, text := k.Primed(), types.ExprString(top.call)
	if primed != nil && types.ExprString(primed) != text {
		return nil
	}
	for call := range edit.Within[*ast.CallExpr](k.Func(k.Site.Stmt.Pos()).Body) {
		switch {
		case call == top.call || types.ExprString(call) != text || k.inOtherLoop(call):
		case k.Text(call) != k.Text(top.call) && call == primed:
			return nil
		case k.Text(call) != k.Text(top.call) || k.excludes(call):
		case call == primed || k.Repeats(call.Pos()) || k.leadsHere(call) || k.isLastTry(call):
			steps = append(steps, step{Fix: k.Fix, call: call})
		default:
			return nil
		}
	}
	return steps
}

func (k *fixer) inOtherLoop(call *ast.CallExpr) bool {
	for n := range k.Around(call.Pos()) {
		if edit.LoopBody(n) != nil {
			return !edit.Holds(n, k.Site.Stmt.Pos()) && !k.Repeats(n.Pos())
		}
	}
	return false
}

// excludes reports whether a call is the result of a branch that leaves before the retry starts.
func (k *fixer) excludes(call *ast.CallExpr) bool {
	_, returns := k.Statement(call).(*ast.ReturnStmt)
	return returns && call.Pos() < k.Site.Stmt.Pos()
}

// leadsHere reports whether the test of an earlier call's result is what decides that the retry runs.
func (k *fixer) leadsHere(call *ast.CallExpr) bool {
	branch, ok := k.Statement(call).(*ast.IfStmt)
	if _, after := k.Siblings(call); !ok && len(after) > 0 {
		branch, ok = after[0].(*ast.IfStmt)
	}
	if !ok || call.Pos() > k.Site.Stmt.Pos() {
		return false
	}
	test, _ := branch.Cond.(*ast.BinaryExpr)
	return edit.Holds(branch, k.Site.Stmt.Pos()) || test == nil || test.Op != token.NEQ
}

// isLastTry reports whether a call is returned right after a loop that only running out of attempts leaves.
func (k *fixer) isLastTry(call *ast.CallExpr) bool {
	_, after := k.Siblings(k.Site.Stmt)
	_, returns := k.Statement(call).(*ast.ReturnStmt)
	return returns && len(after) > 0 && after[0] == k.Statement(call) && !k.Breaks()
}
