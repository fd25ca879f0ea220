package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// otherWork returns why every path that comes back to an operation works on something else, if so.
// Where a cycle may fail over, another item is only another endpoint.
func otherWork(q *study, repeats []trial.Repeat, usual []*state.Operation, failsOver bool) (first site.Reason) {
	for _, r := range repeats {
		reason := otherWorkOn(q, r, usual, failsOver)
		if !reason.Holds() {
			return reason
		}
		first = cmp.Or(first, reason)
	}
	return first
}

// otherWorkOn is otherWork for one path.
func otherWorkOn(q *study, r trial.Repeat, usual []*state.Operation, failsOver bool) site.Reason {
	op, hurried := r.Op, r.Trace.Pause == nil && !q.Bounded
	derived := op.Inputs&value.FromResult != 0 && op.Attempt.Reach == "" && (!op.Attempt.HasContext || q.Cycle.Form == site.Recursion)
	numbered := op.Inputs&value.FromCounter != 0 && !op.MayWrite() && (op.Write == nil || !op.HTTP)
	switch {
	case r.Trace.Asked:
		return askedPerson
	case movesOn(r) && !failsOver && (sendsItem(r) || !q.Counted):
		return nextItem
	case r.Trace.Pause == nil && !q.Counted && slices.ContainsFunc(usual, opensPort):
		return nextPort
	case triesRandomValue(r, usual):
		return nextDraw
	case hurried && derived, r.Trace.Pause == nil && !q.Counted && q.Cycle.Variables().Walks():
		return nextResult
	case hurried && numbered:
		return nextNumber
	}
	return site.Reason{}
}

// movesOn reports whether a path has taken the next item and uses it, or goes straight on with something that may be it.
func movesOn(r trial.Repeat) bool {
	const mayBeItem = value.FromUnseen | value.FromResult | value.FromChange | value.FromCounter
	varies := r.Op.Work&mayBeItem != 0 || r.Op.Work&(value.FromShared|value.FromParam) == value.FromShared || r.Op.Inputs&value.FromChange != 0
	showsAll := (r.Op.Callee.Entry != nil || r.Op.Callee.Body != nil) && r.Op.Attempt.Remote()
	return sendsItem(r) || r.Trace.TookItem && r.Trace.Pause == nil && (varies || !showsAll)
}

// sendsItem reports whether some operation of a pass is given the next item.
func sendsItem(r trial.Repeat) bool {
	for sent := r.Trace.Sent; sent != nil; sent = sent.Next {
		if sent.Op.Inputs&value.FromItem != 0 {
			return true
		}
	}
	return false
}

// triesRandomValue reports whether a random value is what is tried. In a request it is a key, a nonce or
// a trace instead, unless it is a number such as a port.
func triesRandomValue(r trial.Repeat, usual []*state.Operation) bool {
	isRequest := func(op *state.Operation) bool {
		picksPort := r.Trace.Pause == nil && !op.HTTP && (r.Op.RandomNumber || op.Attempt.Effect == catalog.Probe)
		return op.MayWrite() || op.Attempt.Remote() && !picksPort
	}
	return r.Op.Inputs&(value.FromRandom|value.FromClock) == value.FromRandom && !slices.ContainsFunc(usual, isRequest)
}

// opensPort holds for a call of the standard library that listens on an address which varies.
func opensPort(op *state.Operation) bool {
	k := op.Callee
	listens := k.Library != nil && k.Library.Module == "std" && strings.HasPrefix(k.Short, "Listen")
	return listens && op.Inputs != 0 && op.Inputs&value.FromGlobal == 0
}
