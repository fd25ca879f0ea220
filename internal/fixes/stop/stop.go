// Package stop makes a retry of any form stop on some failures, each form in its own idiom.
package stop

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// OnPermanent stops the retry on the failures of its operation that time
// cannot cure. It abandons the fix if none is known, or there is no way to stop.
func OnPermanent(r *attempt.Retry, index *classifier.Index) {
	if p := predicateOf(r); p != nil && p.response() != nil {
		p.refuseStatus()
		return
	}
	attempts := r.Attempts()
	for i, a := range attempts {
		if a.Resp != nil && a.ReadsStatus(a.Body) {
			onStatus(a)
			return
		}
		// A response's status may become an error in a later call.
		if a.Resp != nil && i+1 < len(attempts) && slices.ContainsFunc(attempts[i+1].Failing.Args, func(arg ast.Expr) bool { return r.Var(arg) == a.Resp }) {
			continue
		}
		errs := index.Of(r.Site, a.Failing)
		if a.Resp != nil && r.Site.Decision("400").StatusTested && !errs.CarryStatus() {
			onStatus(a)
			return
		}
		if test := index.Test(r, errs); test != nil {
			at(r, a, test)
			return
		}
	}
	if op := r.Operation(); op != nil && r.Op == nil {
		if test := index.Test(r, index.Of(r.Site, op)); test != nil {
			at(r, nil, test)
			return
		}
	}
	r.Abandon()
}

// When stops the retry on the errors that a test picks, or abandons the fix.
func When(r *attempt.Retry, test *classifier.Test) { at(r, r.Attempt(), test) }

func at(r *attempt.Retry, a *attempt.Attempt, test *classifier.Test) {
	if !r.HandWritten() && (byPredicate(r, a, test) || a == nil && wrapOperation(r, test)) {
		return
	}
	if a == nil {
		r.Abandon()
		return
	}
	p, err := a.OnError(), a.ErrName()
	switch {
	case !r.HandWritten():
		a.Put(p, edit.Block("if "+test.Stop(err, p.Failed), a.Stop(p, a.Returned(p, err))))
	case !inCondition(a, p, test) && !asLastAttempt(a, test):
		a.Put(p, edit.Block("if "+test.Stop(err, p.Failed), a.Leave(p, err)))
	}
}

// inCondition adds the test to a loop that goes on "while err != nil", if it also ends when its count runs out.
func inCondition(a *attempt.Attempt, p attempt.Point, test *classifier.Test) bool {
	loop, ok := a.Site.Stmt.(*ast.ForStmt)
	if !ok || !p.Failed || p.Pos > a.Stmt.Pos() || a.Leave(p, a.ErrName()) != "break" || p.Next != loop.Body.List[0] {
		return false
	}
	for _, operand := range attempt.Operands(loop.Cond, token.LAND) {
		if a.Uses(operand, a.Err) {
			a.Insert(operand.End(), " && "+test.Again(a.ErrName(), true))
			return true
		}
	}
	return false
}

// asLastAttempt lets the code give up on the error as it does when its count runs out.
func asLastAttempt(a *attempt.Attempt, test *classifier.Test) bool {
	last, p, stops := a.LastAttempt()
	switch {
	case last == nil:
		return false
	case stops:
		a.Insert(last.End(), " || "+test.Stop(a.ErrName(), p.Failed))
	default:
		a.Insert(last.End(), " && "+test.Again(a.ErrName(), p.Failed))
	}
	return true
}

// refused returns the condition under which the response at a point is not worth another attempt.
func refused(a *attempt.Attempt, p attempt.Point) string {
	cond := classifier.PermanentStatus(a.Fix) + "(" + a.Status() + ")"
	if p.Answered {
		return cond
	}
	return a.ErrName() + " == nil && " + cond
}

func onStatus(a *attempt.Attempt) {
	if last, p, stops := a.LastAttempt(); a.HandWritten() && last != nil && stops && !p.Failed && a.Visible(a.Resp, last.End()) {
		a.Insert(last.End(), " || "+refused(a, p))
		return
	}
	p := a.OnStatus()
	cond := refused(a, p)
	answered := p
	answered.Answered = true
	if !a.HandWritten() {
		if predicateOf(a.Retry) != nil && overridden(a.Retry) {
			a.Abandon()
		}
		stop := a.Stop(p, a.Returned(p, a.StatusError()))
		if !strings.HasPrefix(stop, "return") {
			a.Put(p, edit.Block("if "+cond, stop))
			return
		}
		a.Put(p, edit.Block("if "+cond, a.Release(answered), stop))
		return
	}
	leave := a.Leave(answered, a.StatusError())
	if leave == "break" && a.Outside(a.Resp) {
		a.Put(p, edit.Block("if "+cond, leave))
		return
	}
	a.Put(p, edit.Block("if "+cond, a.Release(answered), leave))
}

func overridden(r *attempt.Retry) bool {
	marker := r.Marker(catalog.MarkStop)
	return marker != nil && marker.Overridden
}
