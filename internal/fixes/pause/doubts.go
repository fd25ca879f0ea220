package pause

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// mostPacedAttempts is how many attempts the default pause can pace in about a minute.
const mostPacedAttempts = 7

// doubtNewPause makes the fix unsafe where the code may have its reasons to try again at once.
func (p *fixer) doubtNewPause() {
	s := p.Site
	switch other := p.otherTarget(); {
	case other != "":
		p.Doubt("the next attempt goes where this one has failed, and not to another endpoint or connection by " + other)
	case onlyAfterTimeouts(s) && !s.Attempt.HTTP:
		p.Doubt("a timeout of " + s.Attempt.Name + " is a failure, and no wait that has been long enough")
	case s.Kind != site.Wait && p.Guess.WaitsForOthers(s.Func).Fired():
		p.Doubt(s.Attempt.Name + " does not wait by itself")
	case p.holdsLock():
		p.Doubt("the lock may be held during the pause")
	}
}

// doubtSchedule makes the fix unsafe where the policy's growing pause does not fit the retry.
func (p *fixer) doubtSchedule() {
	s := p.Site
	switch hidden := p.hiddenPause(); {
	case hidden != "" && len(p.waits) == 0:
		p.Doubt("the pause may add to the one that " + hidden + " makes on some paths")
	case p.Op != nil && s.Form == site.Helper:
		p.Doubt(types.ExprString(p.Call.Fun) + " is not set up elsewhere to pause")
	case p.Package.Pace != site.DefaultPace:
	case s.Bound.Limit == site.Deadline:
		p.Doubt("a pause may run past the deadline, and leaves room for enough attempts")
	case s.Bound.Attempts > mostPacedAttempts:
		p.Doubt("the caller can wait for " + strconv.Itoa(s.Bound.Attempts) + " attempts, which will take minutes")
	}
}

func onlyAfterTimeouts(s *site.Site) bool {
	retried := s.Retried()
	return len(retried) > 0 && !slices.ContainsFunc(retried, func(d site.Decision) bool {
		return d.Failure.Name != catalog.Timeout && !d.Failure.Context
	})
}

// otherTarget returns the code by which an attempt may go elsewhere than the last, or "".
func (p *fixer) otherTarget() string {
	for _, stmt := range p.Stmts {
		for n := range ast.Preorder(stmt) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if p.rotates(n) || p.borrowsConnection(n) {
					return types.ExprString(n.Fun)
				}
			case *ast.IndexExpr:
				if p.picksByAttempt(n) {
					return types.ExprString(n)
				}
			}
		}
	}
	// The last step is the operation itself.
	for _, step := range p.Site.Attempt.Chain[:max(len(p.Site.Attempt.Chain)-1, 0)] {
		if p.Guess.Rotates(step.Name).Fired() {
			return step.Name
		}
	}
	return ""
}

func (p *fixer) rotates(call *ast.CallExpr) bool {
	callee := typeutil.Callee(p.Info, call)
	if callee == nil || call == p.Site.Attempt.Call || !p.Guess.Rotates(callee.Name()).Fired() {
		return false
	}
	// A backoff has a Next too, and so have the rows that a loop reads.
	_, headsLoop := p.Parent(call).(*ast.ForStmt)
	return !headsLoop && !p.isDuration(call)
}

// borrowsConnection holds for a call that gets a connection from anything but a plain dial, and so perhaps from a pool.
func (p *fixer) borrowsConnection(call *ast.CallExpr) bool {
	results, _ := p.TypeOf(call).(*types.Tuple)
	callee := typeutil.Callee(p.Info, call)
	if results.Len() == 0 || !edit.IsNamed(results.At(0).Type(), "net", "Conn") || callee == nil || callee.Pkg() == nil {
		return false
	}
	if path := callee.Pkg().Path(); path == "net" || path == "crypto/tls" {
		return false
	}
	// A retry that only connects has nothing to fail on but the connecting.
	return p.Site.Attempt.Call != call
}

// picksByAttempt holds for an element that may be an endpoint, chosen by a number that the attempts change.
func (p *fixer) picksByAttempt(element *ast.IndexExpr) bool {
	return isTarget(p.TypeOf(element)) && slices.ContainsFunc(p.Free(element.Index), func(id *ast.Ident) bool {
		v := p.Var(id)
		return v != nil && p.Changes(v) && (!p.Repeats(v.Pos()) || v.Pos() < p.Body.Pos())
	})
}

// isTarget holds for any type but a number or a flag.
func isTarget(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Info()&types.IsString != 0
}

// hiddenPause returns a function by which the attempts wait, though the retry as a whole was not seen to, or "".
func (p *fixer) hiddenPause() string {
	for _, stmt := range p.Stmts {
		for n := range ast.Preorder(stmt) {
			if call, ok := n.(*ast.CallExpr); ok && (p.Sleeps(call) || p.SleepsWithin(call)) {
				return types.ExprString(call.Fun)
			}
		}
	}
	return ""
}

// holdsLock reports whether the function has taken a lock before the retry, and not released it.
func (p *fixer) holdsLock() bool {
	held := 0
	for stmt := range edit.Within[*ast.ExprStmt](p.Func(p.Site.Stmt.Pos()).Body) {
		switch {
		case stmt.Pos() > p.Site.Stmt.Pos():
		case p.Calls(stmt.X, "(*sync.Mutex).Lock", "(*sync.RWMutex).Lock", "(*sync.RWMutex).RLock"):
			held++
		case p.Calls(stmt.X, "(*sync.Mutex).Unlock", "(*sync.RWMutex).Unlock", "(*sync.RWMutex).RUnlock"):
			held--
		}
	}
	return held > 0
}
