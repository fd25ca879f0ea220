package pause

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// newDelay returns the length of a new pause at a node: as the package paces its other retries, or else by the policy.
// It calls failures only if it needs the number of failed attempts.
func (p *fixer) newDelay(at ast.Node, failures func() string) string {
	if p.Package.Pace == site.DefaultPace && !p.Package.Strict {
		if delay := p.siblingDelay(at); delay != "" {
			return delay
		}
		if fn := p.ownBackoff(at); fn != "" {
			return fn + "(" + failures() + ")"
		}
	}
	p.doubtSchedule()
	return p.paced(failures(), p.first())
}

// siblingDelay returns what another retry of the file sleeps for, or "": a setting, if that loop has the same
// limit, or a field of the receiver that the two share.
func (p *fixer) siblingDelay(at ast.Node) string {
	for _, s := range p.Package.Sites {
		if s == p.Site || s.Form != site.Loop || s.Kind != p.Site.Kind || !edit.Holds(p.File, s.Stmt.Pos()) {
			continue
		}
		sibling := &fixer{Retry: attempt.New(p.Pass, p.Package, s)}
		waits := sibling.findWaits()
		if len(waits) == 0 || slices.ContainsFunc(waits, func(w wait) bool { return p.Text(w.delay) != p.Text(waits[0].delay) }) {
			continue
		}
		delay := waits[0].delay
		switch free := sibling.Free(delay); {
		case len(free) == 0 && p.hasLimitOf(s) && !sibling.tiny(delay) && p.Fits(delay, at.Pos()):
			return p.Text(delay)
		case len(free) == 1 && p.isOwnReceiver(p.Var(free[0]), at.Pos()) && sibling.steady(delay):
			return p.Text(delay)
		}
	}
	return ""
}

// hasLimitOf reports whether another loop is limited by the same setting.
func (p *fixer) hasLimitOf(other *site.Site) bool {
	ours, theirs := loopLimit(p.Site), loopLimit(other)
	if ours == nil || theirs == nil || p.IsNil(ours) || p.IsConst(ours) && edit.NameOf(ours) == nil {
		return false
	}
	return len(p.Free(ours)) == 0 && types.ExprString(ours) == types.ExprString(theirs)
}

// isOwnReceiver reports whether the name of another method's receiver means a receiver of the same type at pos.
func (p *fixer) isOwnReceiver(theirs *types.Var, pos token.Pos) bool {
	if theirs == nil || theirs.Kind() != types.RecvVar {
		return false
	}
	ours, ok := p.Lookup(theirs.Name(), pos).(*types.Var)
	return ok && ours.Kind() == types.RecvVar && types.Identical(ours.Type(), theirs.Type())
}

// loopLimit returns the n of "for i := 0; i < n; i++" or of "for range n", or nil.
func loopLimit(s *site.Site) ast.Expr {
	switch loop := s.Stmt.(type) {
	case *ast.RangeStmt:
		return loop.X
	case *ast.ForStmt:
		if test, ok := loop.Cond.(*ast.BinaryExpr); ok {
			return test.Y
		}
	}
	return nil
}

// ownBackoff returns the package's one function, such as backoff, that gives the pause for the number of an attempt, or "".
func (p *fixer) ownBackoff(at ast.Node) string {
	scope := p.Pass.Pkg.Scope()
	found := slices.DeleteFunc(scope.Names(), func(name string) bool {
		fn, ok := scope.Lookup(name).(*types.Func)
		if !ok || fn.Signature().Params().Len() != 1 || fn.Signature().Results().Len() != 1 {
			return true
		}
		number, result := fn.Signature().Params().At(0), fn.Signature().Results().At(0)
		fits := number.Type() == types.Typ[types.Int] && edit.IsNamed(result.Type(), "time", "Duration")
		named := p.Guess.PauseVariable(name).Fired() && (p.Guess.CountsAttempts(number.Name()).Fired() || len(number.Name()) == 1)
		return !fits || !named || !p.Visible(fn, at.Pos()) || !edit.Reachable(p.Pass, fn, p.Decl.Pos())
	})
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
