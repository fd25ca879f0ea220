package stop

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A Place tells where a response is tested.
type Place bool

// The places.
const (
	Late  Place = true  // just before the pause, so that all that the code does about the failure is still done
	Early Place = false // as soon as it is known that there is one
)

// A Refusal is a test of a response.
type Refusal struct {
	Holds   string
	Fails   string // its negation, if that may be added to the code's own test of what to retry
	Comment string // may be empty
}

// OnResponse stops the retry when a test holds of the attempt's response.
func OnResponse(a *attempt.Attempt, place Place, test Refusal) {
	cond, comment := test.Holds, test.Comment
	if !a.HandWritten() {
		inOperation(a, cond, comment)
		return
	}
	if last, p, stops := a.LastAttempt(); last != nil && stops && !p.Failed && a.Visible(a.Resp, last.End()) {
		a.Insert(last.End(), " || "+a.Responded(p, cond))
		return
	}
	p, ok := a.AfterStatus()
	if !ok || place == Early {
		p = a.OnStatus()
	}
	if gate := a.Gate(p); gate != nil && place == Late && test.Fails != "" {
		narrow(a, gate, test.Fails)
		return
	}
	if a.SkipsOwnError(p) {
		a.Doubt("nothing relies on the error that the code makes of such a response")
	}
	cond, cause := a.Responded(p, cond), a.Refusal(p)
	p.Answered = true
	leave, release := a.Leave(p, cause), a.Release(p)
	if cause != a.ErrName() && strings.Contains(leave, cause) && a.HasOwnErrors() {
		a.Doubt("callers accept a plain error here, where the function's others have a type")
	}
	if strings.HasPrefix(leave, "break") && a.Outside(a.Resp) {
		release = "" // the code after the loop has it
	}
	a.Put(p, edit.Block("if "+cond, comment, release, leave))
}

func inOperation(a *attempt.Attempt, cond, comment string) {
	if predicateOf(a.Retry) != nil && overridden(a.Retry) {
		a.Abandon()
	}
	p := a.OnStatus()
	cond = a.Responded(p, cond)
	stop, release := a.Stop(p, a.Returned(p, a.StatusError())), ""
	if p.Answered = true; strings.HasPrefix(stop, "return") {
		release = a.Release(p)
	}
	a.Put(p, edit.Block("if "+cond, comment, release, stop))
}

// narrow adds one more requirement to a condition.
func narrow(a *attempt.Attempt, gate ast.Expr, also string) {
	if either, ok := gate.(*ast.BinaryExpr); ok && either.Op == token.LOR {
		a.Insert(gate.Pos(), "(")
		a.Insert(gate.End(), ")")
	}
	a.Insert(gate.End(), " && "+also)
}
