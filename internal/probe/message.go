package probe

import (
	"slices"
	"strings"
)

// readMessage notes what a message of the site's own, logged or in an error, says of it.
func (m *machine) readMessage(w *world, parts ...*value) {
	if m.trial == nil || !m.trial.isOwn(m.top) {
		return
	}
	for _, part := range parts {
		said := part.template()
		if notYet.In(said) || awaiting.In(said) && !nextAttempt.In(said) || m.trial.following && timedOut.In(said) && !m.trial.counted {
			w.note().awaits = true
		}
		if m.trial.following && missing.In(said) {
			w.note().misses = true
		}
		if reconnections.In(said) && !m.trial.following {
			m.trial.reconnects = true
		}
		if admissions.In(said) && (m.trial.following || w.trace.failed != nil && givingUp.In(said)) {
			w.note().admits = true
		}
	}
}

// readLog is readMessage for a call that logs.
func (m *machine) readLog(c *call) {
	if m.trial == nil {
		return
	}
	c.note().logged = true
	for _, arg := range c.args {
		if parts, ok := m.elements(&c.world, arg); ok && len(parts) > 0 {
			arg = parts[0]
		}
		m.readMessage(&c.world, arg)
		if f := m.trial.failure; (c.trace.test != "" || c.trace.namedBy != "") && arg.kind == text {
			// A line that names the error that leads to it has told the cause.
			named := m.words.Classify(arg.str)
			c.note().told = c.trace.told || c.trace.test != "" && strings.Contains(arg.str, c.trace.test) || f.Class != "" && named.Class == f.Class && named.Ambiguous == f.Ambiguous
		}
	}
}

func saysItWaits(r repeat) bool { return r.trace.awaits }

func textsOf(values []*value) []*value {
	return slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return v.kind != text })
}
