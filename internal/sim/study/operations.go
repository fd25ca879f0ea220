package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// Limits on the operations of one attempt that are made to fail.
const (
	maxSurveyed = 24
	maxTried    = 4
)

// foremost returns up to n operations: writes, then other remote ones, then unseen ones, then local ones.
func (m *simulation) foremost(ops []*state.Operation, n int) []*state.Operation {
	rank := func(op *state.Operation) int {
		switch {
		case m.renews(op):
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
func (m *simulation) worthTrying(wild *trial.Trial, ops []*state.Operation) []*state.Operation {
	ops = m.foremost(ops, len(ops))
	n := min(len(ops), maxTried)
	if n < len(ops) {
		m.NoteLimit("limit.tried", "only the foremost of an attempt's calls are tried with each failure")
	}
	chosen := slices.Clone(ops[:n])
	classified := func(op *state.Operation) bool { return m.isTested(wild, op) }
	for _, special := range []func(*state.Operation) bool{func(op *state.Operation) bool { return op.Retried }, classified} {
		if i := slices.IndexFunc(ops, special); i >= n && !slices.Contains(chosen, ops[i]) {
			chosen = append(chosen, ops[i])
		}
	}
	return chosen
}

// renews reports whether an operation gets credentials on the way to the attempt's real work.
func (m *simulation) renews(op *state.Operation) bool {
	steps := op.Attempt.Chain
	if len(steps) <= 2 || m.Guess.AboutCredentials(calls.LastName(steps[0].Name)).Fired() {
		return false
	}
	return slices.ContainsFunc(steps[1:len(steps)-1], func(step site.Step) bool {
		return m.guessed(m.Guess.RenewsCredentials(calls.LastName(step.Name)))
	})
}

func idsOf(ops []*state.Operation) []value.ID {
	ids := make([]value.ID, len(ops))
	for i, op := range ops {
		ids[i] = op.ID
	}
	return ids
}

// getsCredentials reports whether some function on the way to an operation is about credentials.
func (m *simulation) getsCredentials(op *state.Operation) bool {
	return slices.ContainsFunc(op.Names[1:], func(name string) bool {
		return m.guessed(m.Guess.AboutCredentials(calls.LastName(name))) || m.guessed(m.Guess.RenewsCredentials(calls.LastName(name)))
	})
}
