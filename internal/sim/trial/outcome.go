package trial

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A call can fail without an error: by a status that is in a list, by what a predicate says of its
// response, or by a code in its reply. The survey takes every such result for a success, and so sees
// the cycle go round after one. This file tells those passes from the passes of a poll or a service.

// refusal is the failure that a reply's content stands for.
var refusal = catalog.Failure{Name: catalog.Refusal}

// isJudged reports whether it is a test that cannot be followed which sends a cycle round after a
// success, and the same test judges the operation's failures: a list of statuses in a field, a func value.
func (m *simulation) isJudged(q *study, survey, wild *trial, op *state.Operation, after success) bool {
	if !after.leaves || after.movesOn && !q.bounded || !after.paused && !q.bounded {
		return false
	}
	ofSuccess := map[*ir.Instr]value.Taint{}
	staying := pathsOf(survey.repeatsOf(op))
	leaving := slices.DeleteFunc(survey.leaving(func(t *state.Trace) bool { return t.Failed == nil && t.SentBefore == nil }), contextEnded)
	for _, name := range survey.forks {
		stayed, left := polarityOf(staying, name), polarityOf(leaving, name)
		sorts := stayed != 0 && stayed != left && (q.bounded || stayed&left == 0)
		if sorts && !m.Atoms[name].Event && m.Atoms[name].Taint&value.FromContext == 0 {
			ofSuccess[survey.forked[name]] |= m.Atoms[name].Taint | value.FromCheck
		}
	}
	failing := slices.Concat(pathsOf(wild.repeatsOf(op)), wild.leavingAfter(op))
	return slices.ContainsFunc(wild.forks, func(name value.ID) bool {
		good, bad := ofSuccess[wild.forked[name]], m.Atoms[name].Taint
		if good == 0 || polarityOf(failing, name) == 0 {
			return false
		}
		// The body of a failed response can be put to the same test as a good one by a poll that never looks at the status.
		return bad&value.FromFailure != 0 || bad&value.FromBody != 0 && (good&value.FromResult == 0 || op.Condition)
	})
}

// isRefused reports whether an operation that changes something is sent again, a counted number
// of times, for what its reply says. To read again for that reason is to poll.
func (m *simulation) isRefused(q *study, survey *trial, op *state.Operation) bool {
	repeats := survey.repeatsOf(op)
	switch {
	case len(repeats) == 0 || op.Pages || !q.bounded:
		return false
	case q.judged[op.ID]:
		return op.Condition // it can ask for another attempt, and give no error
	case !m.changesState(op):
		return false
	}
	after := m.successOf(survey, op)
	return after.leaves && after.byState && !after.movesOn && !otherWork(q, repeats, survey.ops, false).Holds()
}

// changesState reports whether an operation creates, changes or sends something.
func (m *simulation) changesState(op *state.Operation) bool {
	switch op.Attempt.Effect {
	case catalog.Write:
		return true
	case catalog.Idempotent:
		return op.Method != http.MethodPost // a POST that is harmless mostly asks
	case "":
		return !isLocal(op) && !op.HTTP && m.guessed(m.Guess.Changes(op.Callee.Short))
	}
	return false
}

// refuse returns the results of an operation that returns no error, and whose reply tells of a failure.
func (m *simulation) refuse(c *calls.Call, op *state.Operation) []machine.Outcome {
	c.Path = m.Fail(c, op, false).Path
	outcomes := m.Succeed(c, op, value.Nil)
	for i, o := range outcomes {
		results := slices.Clone(o.Result.Parts(len(c.Sig.Returns)))
		for j, v := range results {
			if v.Kind != value.Null {
				results[j] = v.Tainted(value.FromBody | value.FromCause)
			}
		}
		outcomes[i].Result = value.TupleOf(results...)
	}
	return outcomes
}

// answering returns an operation like op that gives a failed status as a response, with no error.
func answering(op *state.Operation) *state.Operation {
	like := *op
	like.HTTP = true
	return &like
}

// expectsAnswers reports whether the code goes round after a failed response that comes with no error. Whether
// an unseen call makes an error of a status cannot be seen, so that is taken from what its caller is ready for.
func expectsAnswers(op *state.Operation, repeats []repeat) bool {
	return !op.HTTP && slices.ContainsFunc(repeats, func(r repeat) bool { return r.Trace.Failed.HTTP })
}
