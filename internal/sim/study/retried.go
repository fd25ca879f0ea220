package study

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A success is what follows when an operation works.
type success struct {
	leaves, stays bool
	guards        []trial.Guard // when it can do both
	byState       bool          // the state of its result, not its mere presence, decides
	movesOn       bool          // staying leads to the next page
	paused        bool          // staying includes a pause
}

func (m *simulation) successOf(survey *trial.Trial, op *state.Operation) success {
	repeats := survey.RepeatsOf(op)
	leaving := survey.Leaving(func(t *state.Trace) bool {
		return t.Failed == nil && (t.Sent.Find(op.ID) != nil || t.SentBefore.Find(op.ID) != nil)
	})
	return success{
		byState: len(repeats) > 0 && slices.ContainsFunc(survey.Forks, func(name value.ID) bool {
			if !isOfState(m.Atoms[name].Taint) {
				return false
			}
			left, stayed := trial.PolarityOf(leaving, name), trial.PolarityOf(trial.PathsOf(repeats), name)
			return left != 0 && stayed != 0 && left != stayed
		}),
		leaves: len(leaving) > 0, stays: len(repeats) > 0,
		guards: m.Guards(survey.Forks, trial.PathsOf(repeats), leaving),
		paused: slices.ContainsFunc(repeats, func(r trial.Repeat) bool { return !isTiny(r.Trace.Pause) }),
		movesOn: slices.ContainsFunc(repeats, func(r trial.Repeat) bool {
			const advancedByResult = value.FromCounter | value.FromResult
			return r.Op.Inputs&(value.FromChange|value.FromItem) != 0 || r.Op.Inputs&advancedByResult == advancedByResult
		}),
	}
}

// retriedOperations returns the operations that are run again because they failed or, if there is none, the reason.
func (m *simulation) retriedOperations(q *study, survey, wild *trial.Trial) (ops []*state.Operation, rejection site.Reason) {
	if q.Bounded && !q.Counted && wild.Pass > 1 { // what a failure does not advance is no count of attempts
		q.Bounded = slices.ContainsFunc(m.engine.CountersOf(q.Cycle.Variables()), wild.Moved)
	}
	if q.Bounded && survey.Pass > 1 {
		counters := m.engine.CountersOf(q.Cycle.Variables())
		q.countsFailuresOnly = len(counters) > 0 && !slices.ContainsFunc(counters, survey.Moved)
	}
	for _, op := range survey.Ops {
		repeats := wild.RepeatsOf(op)
		if len(repeats) == 0 {
			continue
		}
		q.Answers[op.ID] = expectsAnswers(op, repeats)
		after := m.successOf(survey, op)
		if after.stays && isAside(survey, op) {
			rejection = cmp.Or(rejection, about(resultIgnored, op))
			continue
		}
		if after.stays && m.isJudged(q, survey, wild, op, after) {
			q.judged[op.ID], after.stays = true, false
		}
		failsOver := (q.Counted || slices.ContainsFunc(wild.Repeats, writesOneThing)) && after.leaves && !after.stays && !trial.IsLocal(op)
		other := otherWork(q, repeats, survey.Ops, failsOver)
		if other == nextResult && after.leaves && !after.stays && slices.ContainsFunc(ops, isRemote) {
			other = site.Reason{} // it works on what an earlier step of the same attempt has got
		}
		if other.Holds() && q.Counted && !op.Attempt.Remote() {
			// A step that keeps the books of the endpoints says nothing of the request that is counted.
			rejection = cmp.Or(rejection, about(other, op))
			continue
		} else if other.Holds() {
			return nil, about(other, op)
		}
		q.failsOver = q.failsOver || failsOver && !slices.ContainsFunc(repeats, func(r trial.Repeat) bool { return !movesOn(r) })
		if op.Pages = after.stays && m.turnsPages(survey, op, after, repeats); op.Pages {
			ops = append(ops, op)
		} else if reason := m.goesRoundAnyway(q, survey, wild, op, after); !reason.Holds() {
			ops = append(ops, op)
		} else if !rejection.Holds() {
			rejection = about(reason, op)
		}
	}
	for _, op := range m.foremost(survey.Ops, 1) {
		if m.isRefused(q, survey, op) && !isAside(survey, op) {
			q.refused[op.ID], q.judged[op.ID], q.polls = true, true, false
			q.Failures = append(q.Failures, trial.Refusal)
			if !slices.Contains(ops, op) {
				ops = append(ops, op)
			}
		}
	}
	// A loop that can go round without making the attempt is waiting for something else.
	q.polls = q.polls || !q.Bounded && slices.ContainsFunc(survey.Idle, func(sent *state.OpList) bool {
		return !slices.ContainsFunc(ops, func(op *state.Operation) bool { return sent.Find(op.ID) != nil })
	})
	return ops, cmp.Or(rejection, failureLeaves)
}

func isRemote(op *state.Operation) bool { return op.Attempt.Remote() }

// isAside holds for a step that a callee takes beside its request, and that is not known to be remote itself.
func isAside(survey *trial.Trial, op *state.Operation) bool {
	return !op.Attempt.Remote() && slices.ContainsFunc(survey.Ops, func(other *state.Operation) bool {
		return other.Top == op.Top && other.Attempt.Remote()
	})
}

// writesOneThing holds for a write whose content owes nothing to the item of a loop, which then only says where it goes.
func writesOneThing(r trial.Repeat) bool {
	op := r.Op
	return op.MayWrite() && !op.SQL && op.Write.Payload&value.FromItem == 0
}

// goesRoundAnyway returns why it is not an operation's failure that brings the cycle back to it, if so.
func (m *simulation) goesRoundAnyway(q *study, survey, wild *trial.Trial, op *state.Operation, after success) site.Reason {
	if after.stays {
		ignored := slices.ContainsFunc(m.Guards(wild.Forks, trial.PathsOf(wild.RepeatsOf(op)), wild.LeavingAfter(op)), func(g trial.Guard) bool {
			return g.Taint&(value.FromResult|value.FromUnseen) != 0 && g.Taint&value.FromContext == 0
		})
		sortsFailures := q.Counted && m.isTested(wild, op)
		switch {
		case after.movesOn:
			return successMoves
		case !trial.AnyGuard(after.guards, value.FromResult), (!after.paused || op.Unheard) && !q.Bounded:
			return successRounds
		case ignored && sortsFailures:
			return site.Reason{} // what else sends it round, such as a header, only overrules the status
		case ignored:
			return resultIgnored
		}
		byState := slices.ContainsFunc(after.guards, func(g trial.Guard) bool { return isOfState(g.Taint) })
		q.polls = q.polls || after.byState && !q.Counted || after.paused && byState
	}
	// A loop that a flag or an emptied list keeps from doing the same again serves on all the same.
	servesOn := !after.stays && !q.Bounded && !q.judged[op.ID] &&
		slices.ContainsFunc(survey.Outlasted, func(sent *state.OpList) bool { return sent.Find(op.ID) != nil }) &&
		!slices.ContainsFunc(survey.Leaving(func(t *state.Trace) bool { return t.Failed == nil && t.SentBefore == nil && t.Sent.Find(op.ID) != nil }),
			func(w state.Path) bool { return !trial.ContextEnded(w) })
	// The simulation may see no success at all, as when it cannot get a parser to accept a response.
	neverSucceeds := !after.leaves && !after.stays && q.Counted && !slices.ContainsFunc(survey.Idle, func(sent *state.OpList) bool { return sent.Find(op.ID) != nil })
	if !after.leaves && !neverSucceeds || servesOn {
		return successRounds
	}
	return site.Reason{}
}

// isTested reports whether it depends on how an operation has failed that the cycle comes back to it.
func (m *simulation) isTested(wild *trial.Trial, op *state.Operation) bool {
	return m.TurnsOn(value.FromFailure, wild.Forks, trial.PathsOf(wild.RepeatsOf(op)), wild.LeavingAfter(op))
}

// isOfState holds for a test of the state of a result, and not of its mere presence.
func isOfState(t value.Taint) bool { return t&(value.FromResult|value.FromCheck) == value.FromResult }

// turnsPages reports whether a success moves on to the next page or chunk, until
// there is none, while a failure comes back to the same one.
func (m *simulation) turnsPages(survey *trial.Trial, op *state.Operation, after success, failures []trial.Repeat) bool {
	ends := slices.ContainsFunc(after.guards, func(g trial.Guard) bool {
		return g.Taint&(value.FromResult|value.FromCounter|value.FromItem) != 0 && g.Taint&value.FromContext == 0 && !g.Event
	})
	// To read on after a pause is to follow a feed.
	if !ends || after.paused && !m.changesState(op) || !op.Attempt.Remote() || op.Callee.Takes || op.Unheard {
		return false
	}
	return !slices.ContainsFunc(survey.RepeatsOf(op), trial.Repeat.Stands) && slices.ContainsFunc(failures, trial.Repeat.Stands)
}

func saysItWaits(r trial.Repeat) bool { return r.Trace.Awaits }
