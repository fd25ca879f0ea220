// Package stop makes a retry of any form stop on some failures, each form in its own idiom.
package stop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Title is that of every fix that stops on permanent failures.
const Title = "Stop on errors that another attempt cannot cure"

// Hopeless returns the test for the failures that a retry may be made to stop on: not those that may
// pass, nor one that it repairs, nor one that it lists, for that shows that it has its reasons to go on.
func Hopeless(r *attempt.Retry, index *classifier.Index) func(catalog.Failure) bool {
	return func(f catalog.Failure) bool {
		d := r.Site.Decision(f.Name)
		passes := f.Class == catalog.Transient || f.Class == catalog.Contended
		return f.Context || !passes && !d.Repaired && !index.Lists(r, d)
	}
}

// OnPermanent returns the fixes that stop a retry on those failures of its operation that time
// cannot cure and that pass a test. They differ in where they stop and how they tell, the best first.
func OnPermanent(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classifier.Index, stops func(catalog.Failure) bool) []edit.Proposal {
	var proposals []edit.Proposal
	for _, way := range []struct {
		index *classifier.Index
		place Place
	}{{index, Late}, {index.WithoutClassifiers(), Late}, {index, Early}} {
		r := attempt.New(pass, pkg, s)
		if r == nil {
			return nil
		}
		r.Aim = edit.Aim{Stops: stops, Cures: true}
		index.DoubtListed(r, stops)
		doubtIntent(r)
		onPermanent(r, way.index, way.place)
		proposals = edit.Alternatives(proposals, r.Done(Title))
	}
	return proposals
}

// doubtIntent makes a stop unsafe where the code shows that its author means to retry refusals too.
func doubtIntent(r *attempt.Retry) {
	if call, _ := ownClassifier(r); call != nil && r.Site.Blind() {
		r.Doubt(types.ExprString(call.Fun) + " is not meant to let every error through")
	}
	if other := r.OtherTarget(); other != "" {
		r.Doubt("the endpoint or connection that " + other + " gives next would refuse too")
	}
	if r.Guess.SaysSettles(r.Comments(r.Site.Stmt.End())).Fired() {
		r.Doubt("the retry is not there to wait until a refusal clears, as its comments suggest")
	}
}

// isSeen reports whether the simulation has seen the operation of a site, or of a caller, meet a hopeless failure.
func isSeen(s *site.Site) bool {
	return len(s.Errors.Hopeless()) > 0 || slices.ContainsFunc(s.Callers, isSeen)
}

// testOf returns the test of an operation's errors, or nil. It is unsafe if they are only declared nearby.
func testOf(r *attempt.Retry, index *classifier.Index, errs *classifier.Errors) *classifier.Test {
	test := index.Test(r, errs)
	if test != nil && !errs.Certain() && !isSeen(r.Site) {
		r.Doubt(r.Site.Attempt.Name + " can return the errors that the new test names")
	}
	if other := index.Rival(errs); test != nil && other != "" {
		r.Doubt("the new test agrees with " + other + ", which sorts the same errors")
	}
	return test
}

func onPermanent(r *attempt.Retry, index *classifier.Index, place Place) {
	onStatus := func(a *attempt.Attempt) {
		refused := classifier.Refused(r, a.Status())
		OnResponse(a, place, Refusal{Holds: refused, Fails: "!" + refused})
	}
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
		if a.Resp != nil && r.Site.Decision("400").StatusTested && !index.CarryStatus(errs) {
			onStatus(a)
			return
		}
		if place == Late && index.Unflag(r, errs) {
			return
		}
		if status := index.StatusResult(a, errs); status != "" && r.HandWritten() {
			p := a.OnError()
			a.Put(p, edit.Block("if "+classifier.Refused(r, status), a.Leave(p, a.ErrName())))
			return
		}
		if test := testOf(r, index, errs); test != nil {
			at(r, a, test)
			inOtherBranches(a, attempts[i+1:], test, func(other *attempt.Attempt) bool { return index.Alike(errs, index.Of(r.Site, other.Failing)) })
			return
		}
	}
	if op := r.Operation(); op != nil && r.Op == nil {
		if test := testOf(r, index, index.Of(r.Site, op)); test != nil {
			at(r, nil, test)
			return
		}
	}
	r.Abandon()
}

// inOtherBranches adds a test after the calls that a loop makes in the place of an attempt, and whose errors are alike.
func inOtherBranches(a *attempt.Attempt, others []*attempt.Attempt, test *classifier.Test, alike func(*attempt.Attempt) bool) {
	own := a.Parent(a.Statement(a.Stmt))
	for _, other := range others {
		if p := other.OnError(); a.HandWritten() && p.Failed && !edit.Holds(own, p.Pos) && edit.Holds(own, a.OnError().Pos) && alike(other) {
			other.Put(p, edit.Block("if "+test.Stop(other.ErrName(), true), other.Leave(p, other.ErrName())))
		}
	}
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
	case !byClassifier(a, test) && !inCondition(a, p, test) && !asLastAttempt(a, test):
		a.Put(p, edit.Block("if "+test.Stop(err, p.Failed), a.Leave(p, err)))
	}
}

// inCondition adds the test to a loop that goes on "while err != nil", if it also ends when its count runs out.
func inCondition(a *attempt.Attempt, p attempt.Point, test *classifier.Test) bool {
	loop, ok := a.Site.Stmt.(*ast.ForStmt)
	if !ok || !p.Failed || p.Pos > a.Stmt.Pos() || p.Next != loop.Body.List[0] || a.Leave(p, a.ErrName()) != "break" {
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

func overridden(r *attempt.Retry) bool {
	marker := r.Marker(catalog.MarkStop)
	return marker != nil && marker.Overridden
}
