package study

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A call can fail without an error: by a status that is in a list, by what a predicate says of its
// response, by a code in its reply, or by a field of its argument. The survey takes every such result for a success, and so sees
// the cycle go round after one. This file tells those passes from the passes of a poll or a service.

// isJudged reports whether it is a test that cannot be followed which sends a cycle round after a
// success, and the same test judges the operation's failures: a list of statuses in a field, a func value.
func (m *simulation) isJudged(q *study, survey, wild *trial.Trial, op *state.Operation, after success) bool {
	if op.SetsStatus && q.Counted && after.leaves && after.byState {
		return true
	}
	if !after.leaves || after.movesOn && !q.Bounded || (!after.paused || op.Unheard) && !q.Bounded {
		return false
	}
	ofSuccess := map[*ir.Instr]value.Taint{}
	staying := trial.PathsOf(survey.RepeatsOf(op))
	leaving := slices.DeleteFunc(survey.Leaving(func(t *state.Trace) bool { return t.Failed == nil && t.SentBefore == nil }), trial.ContextEnded)
	leavesAtOnce := slices.ContainsFunc(leaving, func(w state.Path) bool { return w.Trace.Sent.Find(op.ID) != nil })
	if !q.Bounded && !leavesAtOnce && !trial.AnyGuard(after.guards, value.FromResult) {
		return false // it is left at the start of a pass only, and not by a flag that the last result has set
	}
	for _, name := range survey.Forks {
		stayed, left := trial.PolarityOf(staying, name), trial.PolarityOf(leaving, name)
		sorts := stayed != 0 && stayed != left && (q.Bounded || stayed&left == 0)
		if sorts && !m.Atoms[name].Event && m.Atoms[name].Taint&value.FromContext == 0 {
			ofSuccess[survey.Forked[name]] |= m.Atoms[name].Taint | value.FromCheck
		}
	}
	failing := slices.Concat(trial.PathsOf(wild.RepeatsOf(op)), wild.LeavingAfter(op))
	return slices.ContainsFunc(wild.Forks, func(name value.ID) bool {
		good, bad := ofSuccess[wild.Forked[name]], m.Atoms[name].Taint
		if good == 0 || trial.PolarityOf(failing, name) == 0 {
			return false
		}
		// The body of a failed response can be put to the same test as a good one by a poll that never looks at the status.
		return bad&value.FromFailure != 0 || bad&value.FromBody != 0 && (good&value.FromResult == 0 || op.Condition)
	})
}

// isRefused reports whether an operation that changes something is sent again, a counted number
// of times, for what its reply says. To read again for that reason is to poll.
func (m *simulation) isRefused(q *study, survey *trial.Trial, op *state.Operation) bool {
	repeats := survey.RepeatsOf(op)
	switch {
	case len(repeats) == 0 || op.Pages:
		return false
	case m.resendsRest(survey, op):
		return true
	case !q.Bounded:
		return false
	case op.SetsStatus && q.Counted:
		return m.successOf(survey, op).byState
	case q.judged[op.ID]:
		return op.Condition // it can ask for another attempt, and give no error
	case !m.changesState(op):
		return false
	}
	after := m.successOf(survey, op)
	return after.leaves && after.byState && !after.movesOn && !otherWork(q, repeats, survey.Ops, false).Holds()
}

// resendsRest reports whether an operation that changes something is sent again with a list that its reply has chosen,
// for as long as that is not empty: the items of a batch that have failed.
func (m *simulation) resendsRest(survey *trial.Trial, op *state.Operation) bool {
	repeats := survey.RepeatsOf(op)
	if !allCarryRest(repeats) {
		return false
	}
	return slices.ContainsFunc(survey.Rests, func(length value.ID) bool {
		return slices.ContainsFunc(repeats, func(r trial.Repeat) bool { return machine.IsNonZero(r.Path, length) })
	}) && m.changesState(op) && m.successOf(survey, op).leaves
}

// changesState reports whether an operation creates, changes or sends something.
func (m *simulation) changesState(op *state.Operation) bool {
	switch op.Attempt.Effect {
	case catalog.Write:
		return true
	case catalog.Idempotent:
		return op.Method != http.MethodPost // a POST that is harmless mostly asks
	case "":
		return !trial.IsLocal(op) && !op.HTTP && m.guessed(m.Guess.Changes(op.Callee.Short))
	}
	return false
}

// expectsAnswers reports whether the code goes round after a failed response that comes with no error. Whether
// an unseen call makes an error of a status cannot be seen, so that is taken from what its caller is ready for.
func expectsAnswers(op *state.Operation, repeats []trial.Repeat) bool {
	return !op.HTTP && slices.ContainsFunc(repeats, func(r trial.Repeat) bool { return r.Trace.Failed.HTTP })
}

// allCarryRest reports whether each repeat is given a list that the last reply has chosen.
func allCarryRest(repeats []trial.Repeat) bool {
	return !slices.ContainsFunc(repeats, func(r trial.Repeat) bool { return r.Op.Inputs&value.FromRest == 0 })
}
