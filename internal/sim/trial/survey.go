package trial

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A study is all the trials of one cycle.
type study struct {
	*scenario.Subject
	m     *simulation
	cycle *cycle
	base  value.ID

	awaits  bool // its messages say that it waits for something
	polls   bool // it also goes round to wait for a state
	bounded bool // it counts its passes, by the name of its counter or by what that is used for

	judged  map[value.ID]bool  // the operations that are run again without an error only if their result is taken for a failure
	answers map[value.ID]bool  // those that give a failed status as a response, though they are not known to speak HTTP
	refused map[value.ID]bool  // those that are tried with a refusal
	cursors map[*ir.Instr]bool // the tests of counters that advance with a success

	failsOver     bool // each attempt goes to another endpoint
	changesAlways bool // each failure is followed at once by a changed request
	returnsCause  bool // some path does when the attempts run out
	statusIgnored *bool
}

// The seeds of the IDs that a study makes.
const (
	passesID    value.ID = 21 + iota // of the passes
	aftermathID                      // of what follows them
	screenID                         // of the registers of a screened function
)

// The fuel beyond which fewer of an attempt's calls are followed.
const (
	fuelPerPass  = 12_000  // for a pass in which all goes well
	fuelPerTrial = 100_000 // for the two passes in which anything fails
)

func (m *simulation) newStudy(c *cycle) *study {
	c.start.Trace = &state.Trace{}
	subject := scenario.NewSubject(c.frame, c.start, m.Serial, m.engine.failures)
	subject.Form, subject.Loop, subject.ByLibrary = c.form, c.loop, c.library != nil
	subject.Counted = m.guessed(m.Guess.CountsAttempts(c.names))
	return &study{
		Subject: subject, m: m, cycle: c, base: c.frame.Context.With(passesID), bounded: subject.Counted || len(m.engine.countersOf(c)) > 0,
		judged: map[value.ID]bool{}, answers: map[value.ID]bool{},
		refused: map[value.ID]bool{}, cursors: map[*ir.Instr]bool{},
	}
}

// survey runs two passes in which every operation works.
func (m *simulation) survey(q *study) *trial {
	for {
		t, before := m.begin(q, catalog.Failure{}), m.Spent
		t.Surveying, t.Weighing = true, !q.Shallow
		m.advance(t)
		if m.Spent-before > fuelPerPass && !t.Stale {
			t.Stale = m.followFewer(q)
		}
		if t.Stale && !m.Halted() {
			continue
		}
		t.Weighing = false
		for _, op := range t.ops {
			q.Usual[op.ID] = true
		}
		m.advance(t)
		for in, test := range t.tests {
			q.cursors[in] = test.varied
		}
		return t
	}
}

// followFewer lowers the fuel that a call may take, and reports whether that could be done.
func (m *simulation) followFewer(q *study) bool {
	if q.Shallow || q.Allowance <= scenario.FuelPerCall/16 {
		return false
	}
	m.noteLimit("limit.pass", "an attempt is long, so fewer of its calls are followed")
	q.Allowance /= 4
	return true
}

// tryWithinFuel returns the trial of any failure, with the survey that it goes by. An attempt that is light while all
// goes well can be heavy when each of its operations fails in turn, as a parser's many checks do. Some twenty
// failures are still to be tried at that cost, so the attempt is surveyed again with fewer of its calls followed.
func (m *simulation) tryWithinFuel(q *study, survey *trial) (_, wild *trial) {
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
func (m *simulation) try(q *study, failure catalog.Failure, failing ...value.ID) *trial {
	t := m.begin(q, failure, failing...)
	t.brief = true
	m.advance(t)
	m.advance(t)
	return t
}

// tryAnyFailure makes the foremost operations fail in a way for which every test is unknown.
func (m *simulation) tryAnyFailure(q *study, survey *trial) *trial {
	if len(survey.ops) > maxSurveyed {
		m.noteLimit("limit.operations", "an attempt has too many calls that can fail to try them all")
	}
	return m.try(q, scenario.AnyFailure, idsOf(m.foremost(survey.ops, maxSurveyed))...)
}
