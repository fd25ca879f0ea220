package pause

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// mostPacedAttempts is how many attempts the default pause can pace in about a minute.
const mostPacedAttempts = 7

// doubtNewPause makes the fix unsafe where the code may have its reasons to try again at once.
func (p *fixer) doubtNewPause() {
	s := p.Site
	switch other := p.OtherTarget(); {
	case other != "":
		p.Doubt("the next attempt goes where this one has failed, and not to another endpoint or connection by " + other)
	case onlyAfterTimeouts(s) && !s.Attempt.HTTP:
		p.Doubt("a timeout of " + s.Attempt.Name + " is a failure, and no wait that has been long enough")
	case s.Kind != site.Wait && p.HandWritten() && p.Guess.WaitsForOthers(s.Func).Fired():
		p.Doubt(s.Attempt.Name + " does not wait by itself")
	case onlyByContent(s) && !p.HoldsResponse():
		p.Doubt("the reply that leads to another attempt is a failure, and no step of a handshake")
	case s.BacksOffWithin():
		p.Doubt("the pauses that " + s.Attempt.Name + " makes between its own attempts are not enough")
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

// onlyByContent reports whether every error ends the attempts, and nothing looks at the status of a reply.
func onlyByContent(s *site.Site) bool {
	going := s.MayRetry()
	return len(going) > 0 && !slices.ContainsFunc(going, func(d site.Decision) bool { return d.Failure.Status == 0 || d.StatusTested }) && s.Attempt.HTTP
}

// hiddenPause returns a function by which the attempts wait, though the retry as a whole was not seen to, or "".
func (p *fixer) hiddenPause() string {
	for _, stmt := range p.Stmts {
		for n := range ast.Preorder(stmt) {
			if call, ok := n.(*ast.CallExpr); ok && p.Sleeps(call) {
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
