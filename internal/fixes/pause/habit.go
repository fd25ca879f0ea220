package pause

import (
	"go/ast"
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

// siblingDelay returns the setting that another loop of the package with the same limit sleeps for, or "".
func (p *fixer) siblingDelay(at ast.Node) string {
	limit := loopLimit(p.Site)
	if limit == nil || p.IsConst(limit) && edit.NameOf(limit) == nil || len(p.Free(limit)) > 0 {
		return ""
	}
	for _, s := range p.Package.Sites {
		if other := loopLimit(s); s == p.Site || other == nil || types.ExprString(other) != types.ExprString(limit) || !edit.Holds(p.File, s.Stmt.Pos()) {
			continue
		}
		sibling := &fixer{Retry: attempt.New(p.Pass, p.Package, s)}
		if waits := sibling.findWaits(); len(waits) == 1 && len(sibling.Free(waits[0].delay)) == 0 && !sibling.tiny(waits[0].delay) && p.Fits(waits[0].delay, at.Pos()) {
			return p.Text(waits[0].delay)
		}
	}
	return ""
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
