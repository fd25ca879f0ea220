package machine

import (
	"go/token"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// itemTaint returns the taint of an element that is picked by an index.
func (m *Machine) itemTaint(index *value.Value) value.Taint {
	advances := index.DependsOn(value.FromCounter | value.FromItem)
	if advances || index.DependsOn(value.FromRandom) && m.Mode.RandomPicksItem() {
		return value.FromItem
	}
	return index.Taint & (value.FromFailure | value.FromBody | value.FromResult | value.FromRandom)
}

// NextTaint returns the taint of a value that the current instruction takes from a channel or an iterator.
func (m *Machine) NextTaint() value.Taint { return m.Mode.NextTaint(m.Top) }

func (m *Machine) makeValue(w *state.Path, name value.ID, t *ir.Type, args []*value.Value) *value.Value {
	if t.Kind == ir.Chan {
		return &value.Value{ID: name, Type: t, NonNil: true, Provenance: value.Provenance{Taint: value.FromShared}}
	}
	v := m.Alloc(w, name, t, &value.Value{Kind: value.Record, ID: name, Type: t})
	if t.Kind == ir.List {
		if n, ok := args[0].Integer(); ok {
			v.Num = n
		}
	}
	return v
}

func (m *Machine) slice(f *Frame, w *state.Path, args []*value.Value, t *ir.Type) *value.Value {
	v, low, high := args[0], args[1], args[2]
	whole := (low == value.Absent || low.Empty() && !low.DependsOn(value.FromCounter)) && high == value.Absent
	if v.Kind == value.Ref && (whole || low == value.Absent && high.Kind == value.Number) {
		v = v.Clone()
		if array := v.Type.Elem(); v.Type.Kind == ir.Pointer && array.Kind == ir.Array {
			v.Num = int64(array.Len)
		}
		if high != value.Absent {
			v.Num = high.Num
		}
		v.Type = t
		return v
	}
	if whole {
		return v
	}
	part := &value.Value{ID: v.ID.With(low.ID).With(high.ID), Type: t, Provenance: m.ProvenanceOf(w, v)}
	part.Taint |= m.itemTaint(low) | m.itemTaint(high)
	if low != value.Absent && t.Kind == ir.List && f.Func.Blocks[f.Block].Loop != 0 {
		part.Taint |= m.NextTaint()
	}
	return part
}

func (m *Machine) lookup(f *Frame, w *state.Path, container, key *value.Value, t *ir.Type) *value.Value {
	if f.Instr.Flag {
		t = t.Of(t.Vars[0].Type)
	}
	content := m.Load(w, container, value.NoType)
	found := value.UnknownOf(content.ID.With(key.ID).With(foundPart), value.NoType, content.Taint|key.Taint)
	element := content.Member(value.AnyIndex, t).Inheriting(key.Provenance)
	element.ID = element.ID.With(key.ID)
	if content.Kind == value.Record && content.Rest == nil {
		if f, decided := m.findKey(w, content, key); f != nil {
			found, element = value.True, f.Value.Tainted(content.Taint&value.FromGlobal)
		} else if decided {
			found, element = value.False, value.ZeroOf(t)
		}
	} else if name, ok := key.Key(); ok && content.Field(name) != nil {
		found, element = value.True, content.Field(name).Value
	} else if key.DependsOn(value.FromFailure) {
		element = value.UnknownOf(f.Name(), t, value.FromBody)
	}
	sameKey := !key.DependsOn(value.FromCounter | value.FromItem | value.FromRandom | value.FromClock)
	if kept := content.Field(value.AnyIndex); kept != nil && kept.Value.Fresh != nil && sameKey {
		// A fresh value that has been put under this key is found again, and for sure in a later pass.
		if element = kept.Value; m.models.IsRemembered(kept.Value) {
			found = value.True
		}
	}
	if key.DependsOn(value.FromCounter | value.FromItem) {
		element = element.Tainted(value.FromItem)
	}
	if f.Instr.Flag {
		return value.TupleOf(element, found)
	}
	return element
}

// findKey looks a key up in a map all of whose entries are known.
func (m *Machine) findKey(w *state.Path, content, key *value.Value) (found *value.Field, decided bool) {
	decided = true
	for i, entry := range content.Fields {
		candidate := value.TextOf(entry.Name)
		if n, err := strconv.ParseInt(entry.Name, 10, 64); err == nil && key.Kind == value.Number {
			candidate = value.NumberOf(n)
		}
		switch equal := m.Compare(w, token.EQL, key, candidate); {
		case equal.Kind != value.Truth:
			decided = false
		case equal.Num != 0 && found == nil:
			found = &content.Fields[i]
		}
	}
	return found, decided
}

// iterate starts a range over a map or a string. The iterator holds the entries that are still to come.
func (m *Machine) iterate(w *state.Path, name value.ID, container *value.Value) *value.Value {
	if container.Kind == value.Null {
		return m.Alloc(w, name, value.NoType, &value.Value{Kind: value.Record, Type: value.NoType})
	}
	content := m.Load(w, container, value.NoType)
	if content.Kind != value.Record {
		content = &value.Value{Kind: value.Record, ID: content.ID, Type: content.Type, Rest: content}
	}
	return m.Alloc(w, name, value.NoType, content.Tainted(container.Taint).WithAspect(value.Iterating))
}

func (m *Machine) next(f *Frame, w state.Path, iterator *value.Value) []Outcome {
	t := f.Func.Type(f.Instr.Type)
	keyType, elementType := t.Of(t.Vars[1].Type), t.Of(t.Vars[2].Type)
	content := m.Load(&w, iterator, value.NoType)
	done := Outcome{Path: w, Result: value.TupleOf(value.False, value.ZeroOf(keyType), value.ZeroOf(elementType))}
	l := value.Provenance{Taint: content.Taint | m.NextTaint()}
	if len(content.Fields) > 0 && content.Fields[0].Name != value.AnyIndex && keyType.Kind != ir.Int {
		entry := content.Fields[0]
		m.Amend(&w, iterator, func(c *value.Value) { c.Fields, c.ID = c.Fields[1:], c.ID.With(restPart) })
		key, element := value.TextOf(entry.Name).Inheriting(l), entry.Value.Inheriting(l)
		return []Outcome{{Path: w, Result: value.TupleOf(value.True, key, element)}}
	}
	if len(content.Fields) == 0 && content.Rest == nil {
		return []Outcome{done}
	}
	l.Absorb(m.ProvenanceOf(&w, content))
	more := value.UnknownOf(f.Name(), value.NoType, l.Taint&^value.FromItem|value.FromShared)
	key := &value.Value{ID: f.Name().With(keyPart), Type: keyType, Provenance: l}
	element := &value.Value{ID: f.Name().With(elementPart), Type: elementType, Provenance: l}
	return []Outcome{{Path: w, Result: value.TupleOf(more, key, element)}}
}
