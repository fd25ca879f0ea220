package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A poller is the user's own function that asks a condition, with pauses, until it holds, and
// that any error ends. It retries nothing by itself, but a caller's condition can ask for
// another pass after a failure, as it does with a library's poller.

// isPoller reports whether a cycle is the loop of a poller.
func (m *machine) isPoller(survey *trial) bool {
	return slices.ContainsFunc(survey.ops, func(op *operation) bool {
		after := m.successOf(survey, op)
		return op.condition && (op.callback || survey.shallow) && after.paused && anyGuard(after.guards, fromResult)
	})
}

// isCondition reports whether a call is of a func value that returns a bool and an error.
func isCondition(c *call) bool {
	results := c.resultTypes()
	return c.value != nil && len(results) == 2 && results[0].Kind == ir.Bool
}

// retriesByPoller reports whether a cycle is the loop of a poller that is named for retries, seen from a caller.
func (q *inquiry) retriesByPoller() bool {
	polls := slices.ContainsFunc(q.frame.fn.Retries, func(r ir.Retry) bool { return r.Polls && r.Loop == q.cycle.loop })
	for f := q.frame; polls && f.parent != nil; f = f.parent {
		if retryWords.In(f.fn.Name) {
			return true
		}
	}
	return false
}
