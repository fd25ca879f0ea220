package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// observeUse notes that the site's own code tests or passes on what a failure has given it.
func (m *machine) observeUse(w *world, values ...*value) {
	if w.trace.surfaced && !w.trace.examined && m.trial != nil && m.trial.isOwn(m.top) &&
		slices.ContainsFunc(values, func(v *value) bool { return v.from(fromFailure|fromCause) || v.typ.Error && v.notNil() }) {
		w.note().examined = true
	}
}

// observeCall notes what the site's own code says or does by a call that follows a failure.
func (m *machine) observeCall(c *call) {
	t := m.trial
	if t == nil || c.trace.failed == nil || !t.isOwn(c.frame) || c.logs {
		return
	}
	if asksFixedQuestion(c) {
		c.note().asked = true
	}
	if t.following {
		if c.body != nil {
			m.readMessage(&c.world, textsOf(c.args)...)
		}
		return
	}
	// A method that is told something in answer to one error, as by pool.Block(id), changes what the next attempt does.
	if t.hasFailed(c.trace) && c.trace.test != "" && c.isMethod() && len(c.sig.Returns) == 0 && len(c.args) > 1 && c.reach == "" && !c.pauses &&
		!m.mayPause(c) && m.deep(&c.world, c.params()...).taint&(fromFailure|fromCause|fromCounter|fromResult) == fromResult {
		c.note().repaired = true
	}
}

// observeStep notes that the site's loop has a cursor that cannot be seen, such as a scanner, move on.
func (m *machine) observeStep(c *call) {
	if c.trace.failed != nil && c.isMethod() && len(c.sig.Returns) == 1 && c.resultType().Kind == ir.Bool && m.takesItem(c) != 0 {
		c.note().tookItem = true
	}
}

// observeUpdate notes that the site adds what has failed to a set, so as to choose something else next.
func (m *machine) observeUpdate(f *frame, w *world, key, val *value) {
	if t := m.trial; t != nil && t.hasFailed(w.trace) && t.isOwn(f) && key.kind != number && !key.from(fromFailure|fromCause) &&
		(val.kind == truth || val.kind == record && len(val.typ.Vars) == 0) {
		w.note().tookItem = true
	}
}

// observeIndex notes that the site's loop takes the element of a list that its counter picks.
func (m *machine) observeIndex(f *frame, w *world, index *value) {
	if t := m.trial; t != nil && w.trace.failed != nil && t.inBody(f) && index.from(fromCounter) {
		w.note().tookItem = true
	}
}

func (m *machine) observeReceive(f *frame, w *world, channel *value) {
	t := m.trial
	if t == nil || t.following {
		return
	}
	t.session = t.session || t.isInnerService(f, f.fn.Blocks[f.block].Loop)
	if f == t.frame && !t.counted && channel.typ.Kind == ir.Chan && !channel.typ.Elem().Is("time", "Time") {
		w.note().signalled = true
	}
}
