package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A poller is the user's own function that asks a condition, with pauses, until it holds, and
// that any error ends. It retries nothing by itself, but a caller's condition can ask for
// another pass after a failure, as it does with a library's poller.

// isPoller reports whether a cycle is the loop of a poller.
func (m *simulation) isPoller(survey *trial.Trial) bool {
	return slices.ContainsFunc(survey.Ops, func(op *state.Operation) bool {
		after := m.successOf(survey, op)
		return op.Condition && (op.Callback || survey.Shallow) && after.paused && trial.AnyGuard(after.guards, value.FromResult)
	})
}

// retriesByPoller reports whether a cycle is the loop of a poller that is named for retries, seen from a caller.
func (m *simulation) retriesByPoller(q *study) bool {
	polls := slices.ContainsFunc(q.Frame.Func.Retries, func(r ir.Retry) bool { return r.Polls && r.Loop == q.Cycle.Loop })
	for f := q.Frame; polls && f.Parent != nil; f = f.Parent {
		if m.guessed(m.Guess.NamesRetries(f.Func.Name)) {
			return true
		}
	}
	return false
}
