package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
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
	if _, fixed := c.arg(1).exact(); fixed && askers.Starts(c.short) && c.context() == nil && len(c.sig.Returns) > 0 {
		c.note().asked = true
	}
	if t.following {
		if c.body != nil {
			m.readMessage(&c.world, slices.DeleteFunc(slices.Clone(c.args), func(arg *value) bool { return arg.kind != text })...)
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

// carryOver adds to the results of a call what they owe to its arguments in ways that its body does not show.
func (m *machine) carryOver(c *call, outcomes []outcome) {
	if len(c.sig.Returns) > 1 || c.body == nil && c.reach != "" {
		return
	}
	var l lineage
	switch t, key := c.resultType(), c.arg(1); {
	case len(c.params()) == 1 && keySetters.Starts(c.short) && m.isKeyName(c.short) && m.plainKey(&c.world, key) != nil:
		l.marks = []mark{{name: c.short, val: m.plainKey(&c.world, key), set: m.here()}}
	case c.trace.failed == nil || len(c.sig.Returns) == 0 || c.body == nil:
		return
	case c.short == "Error" && len(c.args) == 1 && m.deep(&c.world, c.args...).taint&(fromFailure|fromCause) != 0:
		l.taint = fromCause
	case t.Kind == ir.Int && t.Name != "" && !t.Is("time", "Duration") && slices.ContainsFunc(c.args, m.isFailure):
		l.taint = fromBody // it is a class that the failure has chosen
	default:
		return
	}
	for i := range outcomes {
		if o := &outcomes[i]; len(c.sig.Returns) == 1 {
			o.result = o.result.inheriting(l)
		} else if c.isMethod() {
			m.amend(&o.world, c.args[0], func(content *value) { content.absorb(l) })
		}
	}
}
