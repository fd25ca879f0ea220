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

// OnResponse stops the retry when a condition holds of the attempt's response. The comment may be empty.
func OnResponse(a *attempt.Attempt, place Place, cond, comment string) {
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
	if gate := a.Gate(p); gate != nil && place == Late && comment == "" {
		narrow(a, gate, cond)
		return
	}
	if a.SkipsOwnError(p) {
		a.Doubt("nothing relies on the error that the code makes of such a response")
	}
	cond, cause := a.Responded(p, cond), a.Refusal(p)
	p.Answered = true
	leave, release := a.Leave(p, cause), a.Release(p)
	if strings.Contains(leave, a.StatusError()) && a.HasOwnErrors() {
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

// narrow makes a condition false where a call or a comparison holds.
func narrow(a *attempt.Attempt, gate ast.Expr, cond string) {
	unless := "!" + cond
	if left, right, compares := strings.Cut(cond, " > "); compares && !strings.Contains(cond, "&&") {
		unless = left + " <= " + right
	} else if strings.Contains(cond, " ") {
		unless = "!(" + cond + ")"
	}
	if either, ok := gate.(*ast.BinaryExpr); ok && either.Op == token.LOR {
		a.Insert(gate.Pos(), "(")
		a.Insert(gate.End(), ")")
	}
	a.Insert(gate.End(), " && "+unless)
}
