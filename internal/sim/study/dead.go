package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// deadCause returns why a cycle that is written to retry never does, or "".
func (m *simulation) deadCause(q *study, survey, wild *trial.Trial) site.DeadCause {
	op := m.foremost(survey.Ops, 1)[0]
	leaves := slices.ContainsFunc(wild.Exits, func(exit machine.Flow) bool { return exit.Trace.Failure() == op.ID })
	neverAgain := leaves && !wild.WentRound && !survey.WentRound && !m.Halted()
	if r := q.Cycle.Library; r != nil {
		_, counted := r.Policy.Chosen.Choices[catalog.Attempts]
		switch {
		case r.Policy.Get(catalog.Attempts).Empty():
			return site.NeverRuns
		case r.Policy.CutShort && r.Policy.Get(catalog.Attempts).Num == 1:
			return site.CapEnds
		case !neverAgain || m.MayMark(op) || len(m.Costly) > 0:
		case r.Protocol == catalog.OptIn && !q.MarksAgain:
			return site.NothingMarked
		case r.Protocol == catalog.Condition && counted:
			return site.NeverAsks
		}
		return ""
	}
	if neverAgain && !op.UsersCode && len(m.Costly) == 0 && m.retriesByPoller(q) {
		return site.NeverAsks
	}
	if q.Cycle.Loop == 0 || !q.Counted || trial.IsLocal(op) {
		return ""
	}
	// A loop that counts retries of a change is neither paced sampling nor a series of steps.
	insists := slices.ContainsFunc(survey.Ops, m.changesState) && len(wild.RepeatsOf(op)) > 0 && m.guessed(m.Guess.NamesRetries(q.Cycle.Names))
	after := m.successOf(survey, op)
	moves := slices.ContainsFunc(survey.Repeats, func(r trial.Repeat) bool {
		samples := r.Op.Inputs&value.FromRandom != 0 && r.Op.Attempt.Effect == catalog.Read
		return samples || r.Op.Inputs&value.FromItem != 0 || r.Op.Inputs&value.FromChange != 0 && !insists
	})
	if !after.stays || after.paused && !insists || moves || q.Cycle.Variables().ResultDecidesExit(op.Call) || countsSuccesses(q, survey, wild) || slices.ContainsFunc(after.guards, func(g trial.Guard) bool {
		return g.Taint&(value.FromCounter|value.FromContext) == 0 || g.Taint&(value.FromResult|value.FromUnseen) != 0
	}) {
		return ""
	}
	if len(wild.RepeatsOf(op)) > 0 {
		return site.SuccessStays
	}
	if m.guessed(m.Guess.NamesRetries(q.Cycle.Names)) {
		return site.FailureLeaves
	}
	return ""
}

// countsSuccesses reports whether a loop can end on something that a success advances and a failure does not.
func countsSuccesses(q *study, survey, wild *trial.Trial) bool {
	c := q.Cycle
	return slices.ContainsFunc(c.Carried, func(r ir.Reg) bool {
		return !calls.IsErrorType(c.Variables().TypeOf(r)) && !wild.Moved(r) && survey.Moved(r) && c.Variables().DecidesExit(r)
	})
}
