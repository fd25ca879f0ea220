package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// markChanges taints what a pass has changed for the next one.
func (m *simulation) markChanges(t *trial, s *state.State) {
	var changed func(old, now *value.Value) *value.Value
	changed = func(old, now *value.Value) *value.Value {
		switch {
		case old == nil || now == nil || old.ID == now.ID:
		case now.Kind == value.Number || now.Kind == value.Float || now.Type.Kind == ir.Int:
			if !now.DependsOn(value.FromFailure) {
				return now.Tainted(value.FromCounter)
			}
		case now.Kind == value.Text || now.Type.Kind == ir.String:
			if now.Fresh == nil && !now.DependsOn(value.FromCounter) {
				return now.Tainted(value.FromChange)
			}
		case now.Type.Kind == ir.List && now.Type.Elem().Kind != ir.Int && !now.DependsOn(value.FromCounter):
			if m.ProvenanceOf(&s.Path, now).Taint&(value.FromFailure|value.FromCause) == 0 {
				return now.Tainted(value.FromChange)
			}
		case now.Kind == value.Truth && old.Kind != value.Truth, now.Type.Kind == ir.Interface && now.Kind == value.Unknown && !now.Type.Error && now.Taint&(value.FromShared|value.FromResult) == value.FromShared:
			// A mode has been switched, or other code has replaced what the attempt works with.
			return now.Tainted(value.FromChange)
		case now.Kind == value.Unknown && now.Type.Kind == ir.Pointer && !now.Type.Error && now.Aspect == value.Plain && !now.DependsOn(value.FromFailure|value.FromCause|value.FromBody|value.FromResult):
			// The loop walks on to something that it had at hand, such as a parent.
			return now.Tainted(value.FromChange)
		case now.Kind == value.Record:
			now = now.Clone()
			now.Fields = slices.Clone(now.Fields)
			for i, f := range now.Fields {
				now.Fields[i].Value = changed(old.Member(f.Name, value.NoType), f.Value)
			}
		}
		return now
	}
	for _, r := range t.cycle.carried {
		old, now := t.before.Regs[r], s.Regs[r]
		if old != nil && now != nil && old.Kind == value.Ref && now.Kind == value.Ref && now.Type.Elem().Kind == ir.Int && now.Type.Kind == ir.Pointer {
			m.Amend(&s.Path, now, func(content *value.Value) { content.Taint |= value.FromCounter })
		}
		if s.Regs[r] = changed(old, now); m.isNextLink(&s.Path, old, now) {
			s.Regs[r] = now.Tainted(value.FromItem)
		}
	}
	t.before.Heap.Diff(s.Heap, func(name value.ID, x, y *state.Object) bool {
		if y != nil && (x != nil || !y.Local) {
			old := y.Value.Untouched()
			if x != nil {
				old = x.Value
			}
			s.Heap = s.Heap.Set(name, &state.Object{Value: changed(old, y.Value), Depth: y.Depth, Local: y.Local})
		}
		return true
	})
}

// isNextLink reports whether a pointer has moved on along a chain, as in n = n.next.
func (m *simulation) isNextLink(w *state.Path, old, now *value.Value) bool {
	if old == nil || now == nil || old.Kind == value.Null || old.ID == now.ID || now.Type.Kind != ir.Pointer {
		return false
	}
	node := now.Type.Elem()
	return node.Kind == ir.Struct && slices.ContainsFunc(node.Vars, func(v ir.Var) bool {
		return node.Of(v.Type).Symbol() == node.Symbol() && m.Load(w, value.Inside(old, v.Name, value.NoType), value.NoType).ID == now.ID
	})
}
