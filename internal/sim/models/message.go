package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// readMessage notes what a message of the site's own, logged or in an error, says of it.
func (m *Interpreter) readMessage(w *state.Path, parts ...*value.Value) {
	if !m.inTrial() || !m.Scenario.IsOwn(m.Top) {
		return
	}
	for _, part := range parts {
		said := part.Template()
		if guess.NotYet.In(said) || guess.Awaiting.In(said) && !guess.NextAttempt.In(said) || m.inAftermath() && guess.TimedOut.In(said) && !m.Scenario.Counted {
			w.Note().Awaits = true
		}
		if m.inAftermath() && guess.Missing.In(said) {
			w.Note().Misses = true
		}
		if guess.Reconnections.In(said) && !m.inAftermath() {
			m.Scenario.Reconnects = true
		}
		if guess.Admissions.In(said) && (m.inAftermath() || w.Trace.Failed != nil && guess.GivingUp.In(said)) {
			w.Note().Admits = true
		}
	}
}

// readLog is readMessage for a call that logs.
func (m *Interpreter) readLog(c *calls.Call) {
	if !m.inTrial() {
		return
	}
	c.Note().Logged = true
	for _, arg := range c.Args {
		if parts, ok := m.Elements(&c.Path, arg); ok && len(parts) > 0 {
			arg = parts[0]
		}
		m.readMessage(&c.Path, arg)
		if f := m.Scenario.Failure; (c.Trace.Test != "" || c.Trace.NamedBy != "") && arg.Kind == value.Text {
			// A line that names the error that leads to it has told the cause.
			named := m.Words.Classify(arg.Str)
			c.Note().Reported = c.Trace.Reported || c.Trace.Test != "" && strings.Contains(arg.Str, c.Trace.Test) || f.Class != "" && named.Class == f.Class && named.Ambiguous == f.Ambiguous
		}
	}
}

func textsOf(values []*value.Value) []*value.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *value.Value) bool { return v.Kind != value.Text })
}
