package faults

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// ReadMessage notes what a message of the site's own, logged or in an error, says of it.
func (m Observer) ReadMessage(w *state.Path, parts ...*value.Value) {
	if !m.inTrial() || !m.Scenario.IsOwn(m.Top) {
		return
	}
	g, final := m.Guess, m.inAftermath()
	for _, part := range parts {
		said := part.Template()
		if m.Guessed(g.SaysNotYet(said)) {
			w.Note().Awaits = true
		}
		if (final || w.Trace.Failed != nil) && m.Guessed(g.SaysFailed(said, final)) {
			w.Note().Admits = true
		}
	}
}

// ReadLog is readMessage for a call that logs.
func (m Observer) ReadLog(c *calls.Call) {
	if !m.inTrial() {
		return
	}
	c.Note().Logged = true
	for _, arg := range c.Args {
		if parts, ok := m.Elements(&c.Path, arg); ok && len(parts) > 0 {
			arg = parts[0]
		}
		m.ReadMessage(&c.Path, arg)
		// A line that names the error that leads to it has told the cause.
		singledOut := c.Trace.Test != "" || c.Trace.NamedBy != ""
		if singledOut && arg.Kind == value.Text && m.Guessed(m.Guess.SaysCause(arg.Str, c.Trace.Test, m.Scenario.Current())) {
			c.Note().Reported = true
		}
	}
}

// TextsOf returns the strings among some values.
func TextsOf(values []*value.Value) []*value.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *value.Value) bool { return v.Kind != value.Text })
}
