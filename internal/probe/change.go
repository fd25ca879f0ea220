package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// markChanges taints what a pass has changed for the next one.
func (m *machine) markChanges(t *trial, s *state) {
	var changed func(old, now *value) *value
	changed = func(old, now *value) *value {
		switch {
		case old == nil || now == nil || old.id == now.id:
		case now.kind == number || now.kind == float || now.typ.Kind == ir.Int:
			if !now.from(fromFailure) {
				return now.tainted(fromCounter)
			}
		case now.kind == text || now.typ.Kind == ir.String:
			if now.draw == nil && !now.from(fromCounter) {
				return now.tainted(fromChange)
			}
		case now.typ.Kind == ir.List && now.typ.Elem().Kind != ir.Int && !now.from(fromCounter):
			if m.deep(&s.world, now).taint&(fromFailure|fromCause) == 0 {
				return now.tainted(fromChange)
			}
		case now.kind == truth && old.kind != truth, now.typ.Kind == ir.Interface && now.kind == unknown && !now.typ.Error && now.taint&(fromShared|fromResult) == fromShared:
			// A mode has been switched, or other code has replaced what the attempt works with.
			return now.tainted(fromChange)
		case now.kind == unknown && now.typ.Kind == ir.Pointer && !now.typ.Error && now.aspect == plain && !now.from(fromFailure|fromCause|fromBody|fromResult):
			// The loop walks on to something that it had at hand, such as a parent.
			return now.tainted(fromChange)
		case now.kind == record:
			now = now.clone()
			now.fields = slices.Clone(now.fields)
			for i, f := range now.fields {
				now.fields[i].val = changed(old.member(f.name, noType), f.val)
			}
		}
		return now
	}
	for _, r := range t.cycle.carried {
		old, now := t.before.regs[r], s.regs[r]
		if old != nil && now != nil && old.kind == ref && now.kind == ref && now.typ.Elem().Kind == ir.Int && now.typ.Kind == ir.Pointer {
			m.amend(&s.world, now, func(content *value) { content.taint |= fromCounter })
		}
		if s.regs[r] = changed(old, now); m.isNextLink(&s.world, old, now) {
			s.regs[r] = now.tainted(fromItem)
		}
	}
	t.before.heap.diff(s.heap, func(name id, x, y *object) bool {
		if y != nil && (x != nil || !y.local) {
			old := y.val.untouched()
			if x != nil {
				old = x.val
			}
			s.heap = s.heap.set(name, &object{changed(old, y.val), y.depth, y.local})
		}
		return true
	})
}

// isNextLink reports whether a pointer has moved on along a chain, as in n = n.next.
func (m *machine) isNextLink(w *world, old, now *value) bool {
	if old == nil || now == nil || old.kind == null || old.id == now.id || now.typ.Kind != ir.Pointer {
		return false
	}
	node := now.typ.Elem()
	return node.Kind == ir.Struct && slices.ContainsFunc(node.Vars, func(v ir.Var) bool {
		return node.Of(v.Type).Symbol() == node.Symbol() && m.load(w, inside(old, v.Name, noType), noType).id == now.id
	})
}
