package models

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/options"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// countMember is where a backoff keeps the number of attempts so far.
const countMember = value.Hole + "count"

// stepBackoff runs a method of a backoff that a hand-written loop consults.
func (m *Interpreter) stepBackoff(c *calls.Call) []machine.Outcome {
	w := &c.Path
	p := m.options.PolicyOf(w, c.Retrier, m.options.SettingsOf(c, nil))
	count := value.NumberOf(0)
	if f := m.Load(w, c.Args[0], value.NoType).Field(countMember); f != nil {
		count = f.Value
	}
	setCount := func(n *value.Value) {
		m.Amend(w, c.Args[0], func(content *value.Value) {
			*content = *content.Clone().WithMember([]string{countMember}, n, value.Place{})
			content.Settings = p.Chosen
		})
	}
	switch c.Stepper.Role {
	case catalog.Counted:
		if m.inTrial() && m.Scenario.ByLibrary {
			count = m.Scenario.Count()
		}
		return c.Gives(m.Convert(w, count, c.ResultType()))
	case catalog.Reset:
		setCount(value.NumberOf(0))
	case catalog.Reason:
		return c.Gives(value.UnknownOf(c.ID, c.ResultType(), value.FromCounter))
	case catalog.Ongoing:
		return c.Gives(m.isOngoing(c, p, count))
	case catalog.Sleeps, catalog.Next, catalog.Delays:
		d := m.nextPause(c, p, count)
		setCount(m.Binary(w, token.ADD, count, value.NumberOf(1), value.NoType).Tainted(value.FromCounter))
		if c.Stepper.Spends != "" {
			m.spend(c, p)
		}
		if c.Stepper.Role != catalog.Sleeps {
			return c.Gives(d)
		}
		m.Pause(w, d)
	}
	return c.Gives(c.Results(value.Provenance{}, nil)...)
}

// isOngoing returns whether a backoff allows another attempt.
func (m *Interpreter) isOngoing(c *calls.Call, p options.Policy, count *value.Value) *value.Value {
	more := value.True
	if p.Counts() {
		more = m.Compare(&c.Path, token.LSS, count, p.Get(catalog.Attempts))
	}
	if limits := p.LimitTaint() &^ value.FromCounter; limits != 0 && more != value.False {
		return value.UnknownOf(c.ID, value.NoType, more.Taint|limits)
	}
	return more
}

// nextPause returns the pause that a backoff gives after some attempts.
func (m *Interpreter) nextPause(c *calls.Call, p options.Policy, count *value.Value) *value.Value {
	d := value.UnknownOf(c.ID, value.NoType, value.FromCounter)
	if n, ok := count.Integer(); ok {
		d = p.Delay(int(n) + 1)
	}
	limits := p.LimitTaint()
	mayStop := c.Stepper.Role == catalog.Next && limits != 0
	switch {
	case mayStop:
		d = value.UnknownOf(c.ID, value.NoType, d.Taint|limits)
	case d.Kind == value.Unknown:
		// A pause is never negative, so it is never the value that says to stop.
		d = d.WithAspect(value.Rising)
	}
	if m.inTrial() {
		m.Scenario.Backoffs[d.ID] = scenario.Backoff{Fading: p.Fading, MayStop: mayStop && !p.Chosen.Open}
	}
	return d
}

// spend takes one from the attempts that a backoff has left. Reaching its cap may take all.
func (m *Interpreter) spend(c *calls.Call, p options.Policy) {
	field := value.Inside(c.Args[0], c.Stepper.Spends, value.NoType)
	left := m.Binary(&c.Path, token.SUB, m.Load(&c.Path, field, value.NoType), value.NumberOf(1), value.NoType)
	if limit := p.Get(catalog.MaxDelay); limit != value.Absent && !limit.Empty() {
		left = value.UnknownOf(c.ID.Named(c.Stepper.Spends), value.NoType, 0)
	}
	m.Assign(&c.Path, field, left.Tainted(value.FromCounter))
}
