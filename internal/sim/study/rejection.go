package study

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/site"
)

// The reasons for which a candidate retries nothing.
var (
	infallible    = byFlow(site.Infallible, "no call in it can fail")
	notReached    = byFlow("study.unreached", "no path leads from here to a retry, given the arguments and the constants")
	singleAttempt = byFlow("library.single-attempt", "the library is set to make one attempt")
	noOperation   = byFlow("study.no-operation", "no call that it was seen to make can fail")
	onlyPolls     = byFlow("study.poller", "it asks a condition until that holds, and any error ends it; a caller's condition can make a retry of it")
	failureLeaves = byFlow("failure.leaves", "no call is made again after it has failed")
	noneRetried   = byFlow("failure.none-retried", "none of the failures that were tried leads to another attempt")
	newRequest    = byFlow("work.changed", "each pass after a failure sends a changed request")

	askedPerson = byFlow("work.person", "a person is asked between the passes")
	nextItem    = byFlow("work.item", "the next pass works on another item")
	nextPort    = byFlow("work.port", "it listens again at once, so on another port")
	nextDraw    = byFlow("work.random", "the next pass works on another random value")
	nextResult  = byFlow("work.result", "the next pass goes straight on with what this one has got")
	nextNumber  = byFlow("work.number", "the next pass goes straight on with the next number")

	resultIgnored = byFlow("success.ignored", "whether it goes round depends on something other than the call's failure")
	successMoves  = byFlow("success.moves-on", "it goes round after a success too, with new arguments")
	successRounds = byFlow("success.stays", "it goes round after a success too, as a service loop does")

	outOfFuel = site.Reason{ID: "limit.study", Basis: site.ByLimit, Claim: "it takes too long to simulate"}
)

func byFlow(id, claim string) site.Reason {
	return site.Reason{ID: id, Basis: site.ByFlow, Claim: claim}
}

// about returns a reason with the operation that shows it.
func about(reason site.Reason, op *state.Operation) site.Reason {
	if reason.Evidence == "" {
		reason.Evidence = op.Attempt.Name
	}
	reason.Pos = op.Call
	return reason
}

func rejected(reason site.Reason) *Observation { return &Observation{Rejection: reason} }

// guessed records a guess about the cycle as a whole, and reports whether it has fired.
func (m *simulation) guessed(hit guess.Hit) bool { return m.Log.Add(hit, token.NoPos) }
