package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// handOverTo notes that a call gets the failure, unless all that it does is judge it.
func (m *machine) handOverTo(c *call) {
	if c.trace.failed == nil || len(c.sig.Returns) == 1 && c.resultType().Kind == ir.Bool && (c.callee != nil || len(c.args) == 1) {
		return
	}
	if c.logs || c.reach != "" {
		m.tell(&c.world, c.args...)
	} else {
		m.handOver(&c.world, c.args...)
	}
}

// tell notes that values reach someone, who then knows the cause if it is among them.
func (m *machine) tell(w *world, values ...*value) {
	late := m.trial != nil && m.trial.following
	if w.trace.failed != nil && (!w.trace.told || late && !w.trace.toldLate) && m.holdsCause(w, values...) {
		t := w.note()
		t.told, t.toldLate = true, late
	}
}

// holdsCause reports whether values say why the operation failed: by its error, its status, or the text of its response.
func (m *machine) holdsCause(w *world, values ...*value) bool {
	held := m.deep(w, values...).taint
	return held&(fromFailure|fromCause) != 0 || w.trace.readAnswer && held&fromBody != 0
}

// handOver notes that unseen code gets values, and may read or close the failed response if it is among them.
func (m *machine) handOver(w *world, values ...*value) {
	if w.trace.failed == nil {
		return
	}
	m.tell(w, values...)
	m.closeAnswer(w, values)
}

// escape applies what a closure may do when it runs out of sight: write to the variables that it captures.
func (m *machine) escape(w *world, name id, values []*value) {
	m.handOver(w, values...)
	for _, v := range values {
		if v.kind != closure || v.callee == nil {
			continue
		}
		body := m.knowCallee(v.callee).body
		for i, binding := range v.fields {
			if body != nil && v.aspect != boundMethod && writesTo(body, ir.Reg(len(body.Params)+i)) {
				m.amend(w, binding.val, func(content *value) {
					*content = *someValue(name.with(id(i)), binding.val.typ.Elem(), fromUnseen|fromShared)
				})
			}
		}
	}
}

// writesTo reports whether a function does more with a captured variable than read it.
func writesTo(fn *ir.Func, cell ir.Reg) bool {
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if in.Op != ir.Load && slices.Contains(in.Args, cell) {
				return true
			}
		}
	}
	return false
}
