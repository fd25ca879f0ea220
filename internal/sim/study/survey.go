package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A study is all the trials of one cycle.
type study struct {
	*trial.Setup
	m *simulation

	awaits bool // its messages say that it waits for something
	polls  bool // it also goes round to wait for a state

	countsFailuresOnly bool // it has counters, and no success advances them

	ending *machine.Frame // to whose end the paths are followed when the attempts run out
	shared bool           // what it finds is used for other calls of its helper too

	tried []*trial.Trial // those of the failures that take a course of their own

	judged  map[value.ID]bool  // the operations that are run again without an error only if their result is taken for a failure
	refused map[value.ID]bool  // those that are tried with a refusal
	cursors map[*ir.Instr]bool // the tests of counters that advance with a success

	failsOver     bool // each attempt goes to another endpoint
	changesAlways bool // each failure is followed at once by a changed request
	returnsCause  bool // some path does when the attempts run out
	statusIgnored *bool
}

// The fuel beyond which fewer of an attempt's calls are followed.
const (
	fuelPerPass  = 12_000  // for a pass in which all goes well
	fuelPerTrial = 100_000 // for the two passes in which anything fails
)

func (m *simulation) newStudy(c *trial.Cycle) *study {
	shared := m.NewSetup(c, m.engine.failures)
	shared.Counted = m.guessed(m.Guess.CountsAttempts(c.Names))
	shared.Bounded = shared.Counted || len(m.engine.CountersOf(c.Variables())) > 0
	return &study{
		Setup: shared, m: m, ending: c.Frame,
		judged: map[value.ID]bool{}, refused: map[value.ID]bool{}, cursors: map[*ir.Instr]bool{},
	}
}

// survey runs two passes in which every operation works.
func (m *simulation) survey(q *study) *trial.Trial {
	for {
		t, before := m.Begin(q.Setup, catalog.Failure{}), m.Spent
		t.Surveying, t.Weighing = true, !q.Shallow
		m.Advance(t)
		if m.Spent-before > fuelPerPass && !t.Stale {
			t.Stale = m.followFewer(q)
		}
		if t.Stale && !m.Halted() {
			continue
		}
		t.Weighing = false
		for _, op := range t.Ops {
			q.Usual[op.ID] = true
		}
		m.Advance(t)
		for in, test := range t.Tests {
			q.cursors[in] = test.Varied
		}
		return t
	}
}

// followFewer lowers the fuel that a call may take, and reports whether that could be done.
func (m *simulation) followFewer(q *study) bool {
	if q.Shallow || q.Allowance <= scenario.FuelPerCall/16 {
		return false
	}
	m.NoteLimit("limit.pass", "an attempt is long, so fewer of its calls are followed")
	q.Allowance /= 4
	return true
}

// tryWithinFuel returns the trial of any failure, with the survey that it goes by. An attempt that is light while all
// goes well can be heavy when each of its operations fails in turn, as a parser's many checks do. Some twenty
// failures are still to be tried at that cost, so the attempt is surveyed again with fewer of its calls followed.
func (m *simulation) tryWithinFuel(q *study, survey *trial.Trial) (_, wild *trial.Trial) {
	before := m.Spent
	wild = m.tryAnyFailure(q, survey)
	for m.Spent-before > fuelPerTrial && !m.Halted() && m.followFewer(q) {
		costly := len(m.Costly)
		if lighter := m.survey(q); len(m.Costly) > costly {
			survey, before = lighter, m.Spent
			wild = m.tryAnyFailure(q, survey)
		}
	}
	return survey, wild
}

// try makes operations fail once, and sees which of them are come back to.
func (m *simulation) try(q *study, failure catalog.Failure, failing ...value.ID) *trial.Trial {
	t := m.Begin(q.Setup, failure, failing...)
	t.Brief, t.Compared = true, !t.IsOpen()
	m.Advance(t)
	m.Advance(t)
	return t
}

// tryUnlessAlike is try, but it takes the trial of an earlier failure if the code cannot tell the two apart.
func (m *simulation) tryUnlessAlike(q *study, failure catalog.Failure, failing []value.ID) *trial.Trial {
	for _, t := range q.tried {
		if slices.Equal(t.Failing, failing) && t.RunsAlike(failure) {
			return t.As(failure)
		}
	}
	t := m.try(q, failure, failing...)
	q.tried = append(q.tried, t)
	return t
}

// tryAnyFailure makes the foremost operations fail in a way for which every test is unknown.
func (m *simulation) tryAnyFailure(q *study, survey *trial.Trial) *trial.Trial {
	if len(survey.Ops) > maxSurveyed {
		m.NoteLimit("limit.operations", "an attempt has too many calls that can fail to try them all")
	}
	return m.try(q, scenario.AnyFailure, idsOf(m.foremost(survey.Ops, maxSurveyed))...)
}

// repeatsAny reports whether a path has come back to one of the operations, other than
// for its next page, or after a result that was a failure in all but name.
func (q *study) repeatsAny(t *trial.Trial, ops []*state.Operation) bool {
	return slices.ContainsFunc(ops, func(op *state.Operation) bool { return !op.Pages && !q.judged[op.ID] && len(t.RepeatsOf(op)) > 0 })
}
