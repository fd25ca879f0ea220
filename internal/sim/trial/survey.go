package trial

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A study is all the trials of one cycle.
type study struct {
	*scenario.Subject
	cycle *cycle
	base  value.ID

	awaits        bool // its messages say that it waits for something
	polls         bool // it also goes round to wait for a state
	statusIgnored *bool
}

// The seeds of the IDs that a study makes.
const (
	passesID    value.ID = 21 + iota // of the passes
	aftermathID                      // of what follows them
	screenID                         // of the registers of a screened function
)

// fuelPerPass is the fuel beyond which fewer of an attempt's calls are followed.
const fuelPerPass = 12_000

func (m *simulation) newStudy(c *cycle) *study {
	c.start.Trace = &state.Trace{}
	subject := scenario.NewSubject(c.frame, c.start, m.Serial, m.engine.failures)
	subject.Form, subject.Loop, subject.ByLibrary = c.form, c.loop, c.library != nil
	subject.Counted = m.guessed(m.Guess.CountsAttempts(c.names))
	return &study{Subject: subject, cycle: c, base: c.frame.Context.With(passesID)}
}

// survey runs two passes in which every operation works.
func (m *simulation) survey(q *study) *trial {
	for {
		t, before := m.begin(q, catalog.Failure{}), m.Spent
		t.Surveying, t.Weighing = true, !q.Shallow
		m.advance(t)
		heavy := m.Spent-before > fuelPerPass && q.Allowance > scenario.FuelPerCall/16
		if heavy && !t.Stale && t.Weighing {
			m.noteLimit("limit.pass", "an attempt is long, so fewer of its calls are followed")
			q.Allowance, t.Stale = q.Allowance/4, true
		}
		if t.Stale && !m.Halted() {
			continue
		}
		t.Weighing = false
		for _, op := range t.ops {
			q.Usual[op.ID] = true
		}
		m.advance(t)
		return t
	}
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
