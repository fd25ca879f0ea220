package probe

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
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

func (m *machine) successOf(survey *trial, op *operation) success {
	repeats := survey.repeatsOf(op)
	leaving := survey.leaving(func(t *trace) bool {
		return t.failed == nil && (t.sent.find(op.id) != nil || t.sentBefore.find(op.id) != nil)
	})
	return success{
		byState: len(repeats) > 0 && slices.ContainsFunc(survey.forks, func(name id) bool {
			if m.conditions[name].taint&(fromResult|fromCheck) != fromResult {
				return false
			}
			left, stayed := waysOf(leaving, name), waysOf(worldsOf(repeats), name)
			return left != 0 && stayed != 0 && left != stayed
		}),
		leaves: len(leaving) > 0, stays: len(repeats) > 0,
		guards: m.guards(survey.forks, worldsOf(repeats), leaving),
		paused: slices.ContainsFunc(repeats, func(r repeat) bool { return !isTiny(r.trace.pause) }),
		movesOn: slices.ContainsFunc(repeats, func(r repeat) bool {
			return r.op.inputs&(fromChange|fromItem) != 0 || r.op.inputs&(fromCounter|fromResult) == fromCounter|fromResult
		}),
	}
}

// retriedOperations returns the operations that are run again because they failed,
// and whether the site also goes round to wait for a state.
func (m *machine) retriedOperations(q *inquiry, survey, wild *trial) (ops []*operation, polls bool) {
	for _, op := range survey.ops {
		repeats := wild.repeatsOf(op)
		if len(repeats) == 0 {
			continue
		}
		if !slices.ContainsFunc(repeats, func(r repeat) bool { return !worksOnSomethingElse(q, r, survey.ops) && !m.skipsItem(q, r) }) {
			return nil, false
		}
		after := m.successOf(survey, op)
		if op.pages = after.stays && m.turnsPages(survey, op, after, repeats); op.pages {
			ops = append(ops, op)
			continue
		}
		if after.stays {
			failing := wild.leaving(func(t *trace) bool { return t.failure() == op.id })
			ignored := slices.ContainsFunc(m.guards(wild.forks, worldsOf(repeats), failing), func(g guard) bool {
				return g.taint&(fromResult|fromUnseen) != 0 && g.taint&fromContext == 0
			})
			if ignored || after.movesOn || !anyGuard(after.guards, fromResult) || !after.paused && !q.counted {
				continue
			}
			polls = polls || after.byState && !q.counted ||
				after.paused && slices.ContainsFunc(after.guards, func(g guard) bool { return g.taint&(fromResult|fromCheck) == fromResult })
		}
		if after.leaves {
			ops = append(ops, op)
		}
	}
	// A loop that can go round without making the attempt is waiting for something else.
	return ops, polls || !q.counted && len(ops) > 0 && slices.ContainsFunc(survey.idle, func(sent *sending) bool {
		return !slices.ContainsFunc(ops, func(op *operation) bool { return sent.find(op.id) != nil })
	})
}

// skipsItem holds where a function that is named for taking the next item, or for asking a person, goes straight on.
func (m *machine) skipsItem(q *inquiry, r repeat) bool {
	name := lastName(q.frame.fn.Name)
	return r.trace.pause == nil && !q.counted && (name == "Next" || askers.Starts(name) && r.op.context == nil && !r.op.attempt.Remote())
}

// worksOnSomethingElse reports whether the next pass has the next item, number or random draw, or is a person's choice.
func worksOnSomethingElse(q *inquiry, r repeat, usual []*operation) bool {
	hurried := r.trace.pause == nil && !q.counted
	// A random value in a request is a key, a nonce or a trace, unless it is a number such as a port. Elsewhere it is what is tried.
	drawn := r.op.inputs&(fromRandom|fromClock) == fromRandom && !slices.ContainsFunc(usual, func(op *operation) bool {
		return op.mayWrite() || op.attempt.Remote() && (r.trace.pause != nil || op.http || !r.op.drawsNumber && op.attempt.Effect != catalog.Probe)
	})
	// To listen again at once is to try another port.
	if r.trace.asked || hurried && (r.trace.tookItem || slices.ContainsFunc(usual, opensPort)) {
		return true
	}
	for sent := r.trace.sent; sent != nil; sent = sent.next {
		if sent.op.inputs&fromItem != 0 {
			return true
		}
	}
	derived := r.op.inputs&fromResult != 0 && r.op.attempt.Reach == "" && (!r.op.attempt.HasContext || q.cycle.form == site.Recursion)
	return drawn || hurried && (derived || r.op.inputs&fromCounter != 0 && !r.op.mayWrite() && (r.op.write == nil || !r.op.http))
}

func opensPort(op *operation) bool {
	return op.known.library != nil && op.known.library.Module == "std" && strings.HasPrefix(op.known.short, "Listen") && op.inputs&fromGlobal == 0 && op.inputs != 0
}

// Limits on the operations of one attempt that are made to fail.
const (
	maxSurveyed = 24
	maxTried    = 4
)

// foremost returns up to n operations: writes, then other remote ones, then unseen ones, then local ones.
func foremost(ops []*operation, n int) []*operation {
	rank := func(op *operation) int {
		switch {
		case op.renews():
			return 4
		case op.write != nil && !op.write.uncertain:
			return 0
		case op.attempt.Reach == catalog.Remote && op.attempt.Effect != catalog.Probe:
			return 1
		case op.attempt.Reach == "" && op.attempt.HasContext:
			return 2
		case op.attempt.Reach == catalog.Remote:
			return 3
		case op.attempt.Reach == "":
			return 4
		case op.attempt.Reach == catalog.Local:
			return 5
		}
		return 6
	}
	ops = slices.Clone(ops)
	slices.SortStableFunc(ops, func(a, b *operation) int { return rank(a) - rank(b) })
	return ops[:min(n, len(ops))]
}

// worthTrying returns the foremost operations, one that an inner retry repeats, and one whose errors are told apart.
func (m *machine) worthTrying(wild *trial, ops []*operation) []*operation {
	ops = foremost(ops, len(ops))
	n := min(len(ops), maxTried)
	chosen := slices.Clone(ops[:n])
	classified := func(op *operation) bool {
		return m.turnsOn(fromFailure, wild.forks, worldsOf(wild.repeatsOf(op)), wild.leaving(func(t *trace) bool { return t.failure() == op.id }))
	}
	for _, special := range []func(*operation) bool{func(op *operation) bool { return op.retried }, classified} {
		if i := slices.IndexFunc(ops, special); i >= n && !slices.Contains(chosen, ops[i]) {
			chosen = append(chosen, ops[i])
		}
	}
	return chosen
}

func idsOf(ops []*operation) []id {
	ids := make([]id, len(ops))
	for i, op := range ops {
		ids[i] = op.id
	}
	return ids
}

// turnsPages reports whether a success moves on to the next page or chunk, until
// there is none, while a failure comes back to the same one.
func (m *machine) turnsPages(survey *trial, op *operation, after success, failures []repeat) bool {
	ends := slices.ContainsFunc(after.guards, func(g guard) bool {
		return g.taint&(fromResult|fromCounter) != 0 && g.taint&fromContext == 0 && !g.event
	})
	return ends && !after.paused && op.attempt.Remote() && !op.known.takes &&
		!slices.ContainsFunc(survey.repeatsOf(op), repeat.stands) && slices.ContainsFunc(failures, repeat.stands)
}

// stands reports whether an operation is sent as it was in the last pass.
func (r repeat) stands() bool { return r.op.inputs&(fromChange|fromItem|fromCounter) == 0 }
