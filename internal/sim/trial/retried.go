package trial

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A success is what follows when an operation works.
type success struct {
	leaves, stays bool
	guards        []guard // when it can do both
	byState       bool    // the state of its result, not its mere presence, decides
	movesOn       bool    // staying leads to the next page
	paused        bool    // staying includes a pause
}

func (m *simulation) successOf(survey *trial, op *state.Operation) success {
	repeats := survey.repeatsOf(op)
	leaving := survey.leaving(func(t *state.Trace) bool {
		return t.Failed == nil && (t.Sent.Find(op.ID) != nil || t.SentBefore.Find(op.ID) != nil)
	})
	return success{
		byState: len(repeats) > 0 && slices.ContainsFunc(survey.forks, func(name value.ID) bool {
			if m.Atoms[name].Taint&(value.FromResult|value.FromCheck) != value.FromResult {
				return false
			}
			left, stayed := polarityOf(leaving, name), polarityOf(pathsOf(repeats), name)
			return left != 0 && stayed != 0 && left != stayed
		}),
		leaves: len(leaving) > 0, stays: len(repeats) > 0,
		guards: m.guards(survey.forks, pathsOf(repeats), leaving),
		paused: slices.ContainsFunc(repeats, func(r repeat) bool { return !isTiny(r.Trace.Pause) }),
		movesOn: slices.ContainsFunc(repeats, func(r repeat) bool {
			return r.op.Inputs&(value.FromChange|value.FromItem) != 0 || r.op.Inputs&(value.FromCounter|value.FromResult) == value.FromCounter|value.FromResult
		}),
	}
}

// retriedOperations returns the operations that are run again because they failed,
// and whether the site also goes round to wait for a state.
func (m *simulation) retriedOperations(q *study, survey, wild *trial) (ops []*state.Operation, polls bool) {
	for _, op := range survey.ops {
		repeats := wild.repeatsOf(op)
		if len(repeats) == 0 {
			continue
		}
		if !slices.ContainsFunc(repeats, func(r repeat) bool { return !worksOnSomethingElse(q, r, survey.ops) && !m.skipsItem(q, r) }) {
			return nil, false
		}
		after := m.successOf(survey, op)
		if op.Pages = after.stays && m.turnsPages(survey, op, after, repeats); op.Pages {
			ops = append(ops, op)
			continue
		}
		if after.stays {
			failing := wild.leaving(func(t *state.Trace) bool { return t.Failure() == op.ID })
			ignored := slices.ContainsFunc(m.guards(wild.forks, pathsOf(repeats), failing), func(g guard) bool {
				return g.Taint&(value.FromResult|value.FromUnseen) != 0 && g.Taint&value.FromContext == 0
			})
			if ignored || after.movesOn || !anyGuard(after.guards, value.FromResult) || !after.paused && !q.Counted {
				continue
			}
			polls = polls || after.byState && !q.Counted ||
				after.paused && slices.ContainsFunc(after.guards, func(g guard) bool { return g.Taint&(value.FromResult|value.FromCheck) == value.FromResult })
		}
		if after.leaves {
			ops = append(ops, op)
		}
	}
	// A loop that can go round without making the attempt is waiting for something else.
	return ops, polls || !q.Counted && len(ops) > 0 && slices.ContainsFunc(survey.idle, func(sent *state.OpList) bool {
		return !slices.ContainsFunc(ops, func(op *state.Operation) bool { return sent.Find(op.ID) != nil })
	})
}

// skipsItem holds where a function that is named for taking the next item, or for asking a person, goes straight on.
func (m *simulation) skipsItem(q *study, r repeat) bool {
	name := calls.LastName(q.Frame.Func.Name)
	return r.Trace.Pause == nil && !q.Counted && (name == "Next" || guess.Askers.Starts(name) && r.op.Context == nil && !r.op.Attempt.Remote())
}

// worksOnSomethingElse reports whether the next pass has the next item, number or random draw, or is a person's choice.
func worksOnSomethingElse(q *study, r repeat, usual []*state.Operation) bool {
	hurried := r.Trace.Pause == nil && !q.Counted
	// A random value in a request is a key, a nonce or a trace, unless it is a number such as a port. Elsewhere it is what is tried.
	drawn := r.op.Inputs&(value.FromRandom|value.FromClock) == value.FromRandom && !slices.ContainsFunc(usual, func(op *state.Operation) bool {
		return op.MayWrite() || op.Attempt.Remote() && (r.Trace.Pause != nil || op.HTTP || !r.op.RandomNumber && op.Attempt.Effect != catalog.Probe)
	})
	// To listen again at once is to try another port.
	if r.Trace.Asked || hurried && (r.Trace.TookItem || slices.ContainsFunc(usual, opensPort)) {
		return true
	}
	for sent := r.Trace.Sent; sent != nil; sent = sent.Next {
		if sent.Op.Inputs&value.FromItem != 0 {
			return true
		}
	}
	derived := r.op.Inputs&value.FromResult != 0 && r.op.Attempt.Reach == "" && (!r.op.Attempt.HasContext || q.cycle.form == site.Recursion)
	return drawn || hurried && (derived || r.op.Inputs&value.FromCounter != 0 && !r.op.MayWrite() && (r.op.Write == nil || !r.op.HTTP))
}

func opensPort(op *state.Operation) bool {
	return op.Callee.Library != nil && op.Callee.Library.Module == "std" && strings.HasPrefix(op.Callee.Short, "Listen") && op.Inputs&value.FromGlobal == 0 && op.Inputs != 0
}

// Limits on the operations of one attempt that are made to fail.
const (
	maxSurveyed = 24
	maxTried    = 4
)

// foremost returns up to n operations: writes, then other remote ones, then unseen ones, then local ones.
func foremost(ops []*state.Operation, n int) []*state.Operation {
	rank := func(op *state.Operation) int {
		switch {
		case renews(op):
			return 4
		case op.Write != nil && !op.Write.Uncertain:
			return 0
		case op.Attempt.Reach == catalog.Remote && op.Attempt.Effect != catalog.Probe:
			return 1
		case op.Attempt.Reach == "" && op.Attempt.HasContext:
			return 2
		case op.Attempt.Reach == catalog.Remote:
			return 3
		case op.Attempt.Reach == "":
			return 4
		case op.Attempt.Reach == catalog.Local:
			return 5
		}
		return 6
	}
	ops = slices.Clone(ops)
	slices.SortStableFunc(ops, func(a, b *state.Operation) int { return rank(a) - rank(b) })
	return ops[:min(n, len(ops))]
}

// worthTrying returns the foremost operations, one that an inner retry repeats, and one whose errors are told apart.
func (m *simulation) worthTrying(wild *trial, ops []*state.Operation) []*state.Operation {
	ops = foremost(ops, len(ops))
	n := min(len(ops), maxTried)
	chosen := slices.Clone(ops[:n])
	classified := func(op *state.Operation) bool {
		return m.turnsOn(value.FromFailure, wild.forks, pathsOf(wild.repeatsOf(op)), wild.leaving(func(t *state.Trace) bool { return t.Failure() == op.ID }))
	}
	for _, special := range []func(*state.Operation) bool{func(op *state.Operation) bool { return op.Retried }, classified} {
		if i := slices.IndexFunc(ops, special); i >= n && !slices.Contains(chosen, ops[i]) {
			chosen = append(chosen, ops[i])
		}
	}
	return chosen
}

func idsOf(ops []*state.Operation) []value.ID {
	ids := make([]value.ID, len(ops))
	for i, op := range ops {
		ids[i] = op.ID
	}
	return ids
}

// turnsPages reports whether a success moves on to the next page or chunk, until
// there is none, while a failure comes back to the same one.
func (m *simulation) turnsPages(survey *trial, op *state.Operation, after success, failures []repeat) bool {
	ends := slices.ContainsFunc(after.guards, func(g guard) bool {
		return g.Taint&(value.FromResult|value.FromCounter) != 0 && g.Taint&value.FromContext == 0 && !g.Event
	})
	return ends && !after.paused && op.Attempt.Remote() && !op.Callee.Takes &&
		!slices.ContainsFunc(survey.repeatsOf(op), repeat.stands) && slices.ContainsFunc(failures, repeat.stands)
}

// stands reports whether an operation is sent as it was in the last pass.
func (r repeat) stands() bool {
	return r.op.Inputs&(value.FromChange|value.FromItem|value.FromCounter) == 0
}

func saysItWaits(r repeat) bool { return r.Trace.Awaits }

// renews reports whether an operation gets credentials on the way to the attempt's real work.
func renews(op *state.Operation) bool {
	steps := op.Attempt.Chain
	return len(steps) > 2 && !guess.Renewals.In(calls.LastName(steps[0].Name)) && slices.ContainsFunc(steps[1:len(steps)-1], func(step site.Step) bool { return guess.Renewers.Starts(calls.LastName(step.Name)) })
}
