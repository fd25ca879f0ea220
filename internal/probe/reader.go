package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/site"
)

// consume marks the readers that an operation sends as used up.
func (m *machine) consume(w *world, op *operation) {
	for _, reader := range op.readers {
		if !slices.Contains(w.trace.spent, reader) {
			t := w.note()
			t.spent = append(slices.Clip(t.spent), reader)
		} else if op.spent == nil && slices.Contains(w.trace.spentEarlier, reader) {
			op.spent = &site.Resource{Made: m.madeAt[reader], Used: op.at.inner}
		}
	}
}

// drains holds for a call that reads a reader to its end.
func drains(c *call) bool { return c.short == "ReadAll" || c.short == "Copy" }

// readAnswer notes that a call reads the failed response. At the end of the body, its connection is given back.
func readAnswer(c *call) {
	if !drains(c) {
		return
	}
	for _, arg := range c.args {
		if arg.aspect == answerBody || arg.aspect == bodyStart {
			t := c.note()
			t.readAnswer, t.openAnswer = true, t.openAnswer && arg.aspect == bodyStart
		}
	}
}

// rewind notes that a call refills or rewinds a reader, or may.
func (m *machine) rewind(c *call) {
	if len(c.trace.spent) == 0 {
		return
	}
	var touched []*value
	if c.isMethod() && rewinders.Starts(c.short) {
		touched = c.args[:1]
	}
	for i, arg := range c.params() {
		if t := c.paramType(i); t.Has("Write") || t.Has("Seek") || c.reach == "" && c.body == nil && !c.logs && c.errorIndex() < 0 {
			touched = append(slices.Clip(touched), arg)
		}
	}
	readers := m.readersIn(&c.world, touched...)
	if len(touched) > 0 && slices.Contains(c.trace.spent, touched[0].id) {
		readers = append(readers, touched[0].id) // an assertion has given it another type
	}
	for _, reader := range readers {
		t := c.note()
		isRewound := func(spent id) bool { return spent == reader }
		t.spent, t.spentEarlier = slices.DeleteFunc(slices.Clone(t.spent), isRewound), slices.DeleteFunc(slices.Clone(t.spentEarlier), isRewound)
	}
}

// readersIn returns the readers that values are or wrap.
func (m *machine) readersIn(w *world, values ...*value) (readers []id) {
	m.walk(w, values, func(v *value) bool {
		t := v.typ
		switch {
		case v.kind == null, v.aspect != plain, t.Is("net/http", "noBody"), t.Has("Write") && t.Has("Close"), t.Base().Pkg == "net", v.from(fromRandom) && v.draw == nil:
			return false
		case v.kind == unknown && t.Reader, v.kind == ref && t.Reader && t.Base().Pkg == "bytes":
			// What unseen code hands out may be the same thing each time, and still not used up.
			if v.from(fromEarlier) || !v.from(fromResult) && (v.from(fromParam) || !v.from(fromUnseen) || !v.from(fromShared)) {
				readers = append(readers, v.id)
			}
			return false
		}
		return t.Reader || v.kind == record
	})
	return readers
}

// closeAnswer notes that the failed response will be closed, if it is among what a deferred or an unseen call is given.
func (m *machine) closeAnswer(w *world, args []*value) {
	if w.trace.openAnswer {
		m.walk(w, args, func(v *value) bool {
			if v.aspect == answerBody || v.aspect == failedAnswer {
				w.note().openAnswer = false
			}
			return true
		})
	}
}
