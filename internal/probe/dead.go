package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// deadCause returns why a cycle that is written to retry never does, or "".
func (m *machine) deadCause(q *inquiry, survey, wild *trial) site.DeadCause {
	op := foremost(survey.ops, 1)[0]
	neverAgain := !wild.wentRound && !survey.wentRound && !m.halted() && slices.ContainsFunc(wild.exits, func(exit flow) bool { return exit.trace.failure() == op.id })
	if r := q.cycle.library; r != nil {
		_, counted := r.policy.chosen.choices[catalog.Attempts]
		switch {
		case r.policy.get(catalog.Attempts).empty():
			return site.NeverRuns
		case !neverAgain || m.mayMark(op) || len(m.costly) > 0:
		case r.protocol == catalog.OptIn && !q.marksAgain:
			return site.NothingMarked
		case r.protocol == catalog.Condition && counted:
			return site.NeverAsks
		}
		return ""
	}
	if neverAgain && !op.usersCode && len(m.costly) == 0 && q.retriesByPoller() {
		return site.NeverAsks
	}
	if q.cycle.loop == 0 || !q.counted || op.attempt.Reach == catalog.Local || op.attempt.Reach == catalog.Pure {
		return ""
	}
	after := m.successOf(survey, op)
	moves := slices.ContainsFunc(survey.repeats, func(r repeat) bool {
		return r.op.inputs&(fromItem|fromChange) != 0 || r.op.inputs&fromRandom != 0 && r.op.attempt.Effect == catalog.Read
	})
	if !after.stays || after.paused || moves || slices.ContainsFunc(after.guards, func(g guard) bool {
		return g.taint&(fromCounter|fromContext) == 0 || g.taint&(fromResult|fromUnseen) != 0
	}) {
		return ""
	}
	if len(wild.repeatsOf(op)) > 0 {
		return site.SuccessStays
	}
	if retryWords.In(q.cycle.names) {
		return site.FailureLeaves
	}
	return ""
}
