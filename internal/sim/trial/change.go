package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// markChanges taints what a pass has changed for the next one.
func (m *Simulator) markChanges(t *Trial, s *state.State) {
	for _, r := range t.Cycle.Carried {
		old, now := t.Before.Regs[r], s.Regs[r]
		if isIntCell(old) && isIntCell(now) {
			m.Amend(&s.Path, now, func(content *value.Value) { content.Taint |= value.FromCounter })
		}
		if s.Regs[r] = m.changed(t, &s.Path, old, now); m.isNextLink(&s.Path, old, now) || isNextDate(old, now) {
			s.Regs[r] = now.Tainted(value.FromItem)
		}
	}
	t.Before.Heap.Diff(s.Heap, func(name value.ID, x, y *state.Object) bool {
		if y != nil && (x != nil || !y.Local) {
			old := y.Value.Untouched()
			if x != nil {
				old = x.Value
			}
			s.Heap = s.Heap.Set(name, &state.Object{Value: m.changed(t, &s.Path, old, y.Value), Depth: y.Depth, Local: y.Local})
		}
		return true
	})
}

// isIntCell holds for the variable of a loop's counter that a closure captures.
func isIntCell(v *value.Value) bool {
	return v != nil && v.Kind == value.Ref && v.Type.Kind == ir.Pointer && v.Type.Elem().Kind == ir.Int
}

// changed returns what a variable holds after a pass, with the taint of the way in which it has changed.
func (m *Simulator) changed(t *Trial, w *state.Path, old, now *value.Value) *value.Value {
	if m.mayBeRest(w, old, now) {
		t.Rests, now = append(t.Rests, m.Length(w, now).ID), now.Tainted(value.FromRest)
	}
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
	case now.Type.Kind == ir.List && (now.Type.Elem().Kind != ir.Int || m.ProvenanceOf(w, now).Taint&value.FromResult != 0) && !now.DependsOn(value.FromCounter):
		if m.ProvenanceOf(w, now).Taint&OfFailure == 0 {
			return now.Tainted(value.FromChange)
		}
	case now.Kind == value.Truth && old.Kind != value.Truth, isReplaced(now), walksOn(now):
		return now.Tainted(value.FromChange)
	case now.Kind == value.Record:
		now = now.Clone()
		now.Fields = slices.Clone(now.Fields)
		for i, f := range now.Fields {
			now.Fields[i].Value = m.changed(t, w, old.Member(f.Name, value.NoType), f.Value)
		}
	}
	return now
}

// mayBeRest reports whether a list or a map of items has been replaced by one that a reply has had a say in.
func (m *Simulator) mayBeRest(w *state.Path, old, now *value.Value) bool {
	if old == nil || now == nil || old.ID == now.ID || old.Kind == value.Null || now.Kind == value.Null {
		return false
	}
	holdsItems := now.Type.Kind == ir.Map || now.Type.Kind == ir.List && now.Type.Elem().Kind != ir.Int
	if !holdsItems {
		return false
	}
	taint := m.ProvenanceOf(w, now).Taint
	return taint&(value.FromResult|value.FromBody) != 0 && taint&value.FromFailure == 0
}

// isReplaced holds for an implementation that other code has put in place of the one that the attempt had.
func isReplaced(v *value.Value) bool {
	shared := v.Taint&(value.FromShared|value.FromResult) == value.FromShared
	return shared && v.Kind == value.Unknown && v.Type.Kind == ir.Interface && !v.Type.Error && !v.Type.Reader
}

// walksOn holds for a pointer to something that the loop had at hand, such as a parent.
func walksOn(v *value.Value) bool {
	isPointer := v.Kind == value.Unknown && v.Type.Kind == ir.Pointer && !v.Type.Error
	return isPointer && v.Aspect == value.Plain && !v.DependsOn(OfFailure|value.FromBody|value.FromResult)
}

// isNextLink reports whether a pointer has moved on along a chain, as in n = n.next.
func (m *Simulator) isNextLink(w *state.Path, old, now *value.Value) bool {
	if moved := old != nil && now != nil && old.ID != now.ID; !moved || old.Kind == value.Null || now.Type.Kind != ir.Pointer {
		return false
	}
	node := now.Type.Elem()
	return node.Kind == ir.Struct && slices.ContainsFunc(node.Vars, func(v ir.Var) bool {
		return node.Of(v.Type).Symbol() == node.Symbol() && m.Load(w, value.Inside(old, v.Name, value.NoType), value.NoType).ID == now.ID
	})
}

// isNextDate reports whether a time has been moved by a step, and neither by the clock nor by an answer.
func isNextDate(old, now *value.Value) bool {
	return old != nil && now != nil && old.ID != now.ID && now.Type.Is("time", "Time") &&
		now.Fresh == old.Fresh && !now.DependsOn(OfFailure|value.FromBody|value.FromResult)
}
