package machine

import (
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Alloc makes an object and returns a reference to it.
func (m *Machine) Alloc(w *state.Path, name value.ID, t *ir.Type, content *value.Value) *value.Value {
	w.Heap = w.Heap.Set(name, &state.Object{Value: content, Depth: m.Top.Depth, Local: true})
	return &value.Value{Kind: value.Ref, ID: name, Obj: name, Type: t, Num: -1}
}

// list makes a slice of known elements.
func (m *Machine) list(w *state.Path, name value.ID, t *ir.Type, elements []*value.Value) *value.Value {
	content := &value.Value{Kind: value.Record, ID: name, Type: t}
	for i, element := range elements {
		content.Fields = append(content.Fields, value.Field{Name: strconv.Itoa(i), Value: element})
	}
	v := m.Alloc(w, name, t, content)
	v.Num = int64(len(elements))
	return v
}

// Root returns the whole object that a reference points into.
func (m *Machine) Root(w *state.Path, v *value.Value) *state.Object {
	if o := w.Heap.Get(v.Obj); o != nil {
		return o
	}
	if o := m.Statics[v.Obj]; o != nil {
		return o
	}
	source := v.Rest
	if source == nil {
		return &state.Object{Value: value.UnknownOf(v.Obj.With(contentPart), value.NoType, value.FromShared)}
	}
	content := &value.Value{
		ID: v.Obj.With(contentPart), Type: source.Type.Base(),
		Aspect: source.Aspect, Fields: source.Fields, Num: source.Num, Provenance: source.Provenance,
	}
	if source.Kind == value.ErrorValue || source.Aspect == value.FailedResponse {
		content.Aspect, content.Fields = value.FailedResponse, nil
	}
	if !source.DependsOn(value.FromFailure | value.FromResult) {
		content.Taint |= value.FromShared
	}
	return &state.Object{Value: content}
}

// Load returns what a reference points to, whose type is t if that is known.
func (m *Machine) Load(w *state.Path, v *value.Value, t *ir.Type) *value.Value {
	v = value.Address(v)
	content := m.Root(w, v).Value
	for i, name := range v.Path {
		want := value.NoType
		if i == len(v.Path)-1 {
			want = t
		}
		content = m.member(content, name, want, v.Obj)
	}
	if content.Kind == value.Unknown && content.Type != t && t != value.NoType && !content.Boxed {
		content = content.Clone()
		content.Type = t
	}
	if content.Kind == value.Unknown && v.DependsOn(value.FromFailure) && !content.DependsOn(value.FromFailure) {
		content = content.Tainted(value.FromBody) // the failure has picked it from a table
	}
	return content.Tainted(v.Taint & (value.FromItem | value.FromChange | value.FromGlobal))
}

// member is [value.Value.Member], but for values with an aspect, whose members the models decide.
func (m *Machine) member(v *value.Value, name string, t *ir.Type, owner value.ID) *value.Value {
	if v.Aspect != value.Plain && v.Field(name) == nil {
		if t == value.NoType {
			t = v.Type.Member(name)
		}
		if part := m.models.Member(v, name, t, owner); part != nil {
			return part
		}
	}
	return v.Member(name, t)
}

// Assign stores a value, and returns the object that it lies in, as it was before.
func (m *Machine) Assign(w *state.Path, v, val *value.Value) *state.Object {
	v = value.Address(v)
	o := m.Root(w, v)
	content := o.Value.WithMember(v.Path, val, m.Here())
	w.Heap = w.Heap.Set(v.Obj, &state.Object{Value: content, Depth: o.Depth, Local: o.Local})
	return o
}

// Amend changes what a reference points to, without the meaning of a store.
func (m *Machine) Amend(w *state.Path, v *value.Value, change func(content *value.Value)) {
	if v.Kind != value.Ref && (v.Kind != value.Unknown || !value.Refers(v.Type)) {
		return
	}
	v = value.Address(v)
	content := m.Load(w, v, value.NoType).Clone()
	change(content)
	m.Assign(w, v, content)
}

// Overwrite records that unseen code has filled in what a reference points to.
// Fields that are already set keep their values: a request is not undone by being sent.
func (m *Machine) Overwrite(w *state.Path, v *value.Value, name value.ID, l value.Provenance) {
	if v.Kind != value.Ref {
		return
	}
	m.Amend(w, v, func(content *value.Value) {
		filled := &value.Value{ID: name.With(v.ID), Type: v.Type.Base(), Provenance: l}
		if content.Kind != value.Record {
			*content = *filled
			return
		}
		if content.Rest != nil {
			filled.Absorb(content.Rest.Provenance)
		}
		content.Rest, content.ID = filled, filled.ID
	})
}

// Elements returns the elements of a slice, if they are all known.
func (m *Machine) Elements(w *state.Path, v *value.Value) ([]*value.Value, bool) {
	if v.Kind == value.Null {
		return nil, true
	}
	if v.Kind != value.Ref || v.Num < 0 || v.Num > value.MaxElements {
		return nil, false
	}
	content := m.Load(w, v, value.NoType)
	elements := make([]*value.Value, v.Num)
	for i := range elements {
		elements[i] = content.Member(strconv.Itoa(i), value.NoType)
	}
	return elements, true
}

// deepLimit is how many values are looked at to find what one depends on.
const deepLimit = 200

// ProvenanceOf returns the provenance of values and of all that they refer to.
func (m *Machine) ProvenanceOf(w *state.Path, values ...*value.Value) value.Provenance {
	var l value.Provenance
	m.Walk(w, values, func(v *value.Value) bool {
		l.Absorb(v.Provenance)
		return true
	})
	return l
}

// Walk visits values and what they refer to, nearest first, as far as visit returns true.
func (m *Machine) Walk(w *state.Path, values []*value.Value, visit func(*value.Value) bool) {
	queue := append(make([]*value.Value, 0, 16), values...)
	var seen []value.ID
	for i := 0; i < len(queue) && i < deepLimit; i++ {
		v := queue[i]
		if !visit(v) {
			continue
		}
		if v.Kind == value.Ref || v.Kind == value.Unknown && w.Heap.Get(v.ID) != nil {
			if !slices.Contains(seen, v.ID) {
				seen = append(seen, v.ID)
				queue = append(queue, m.Load(w, v, value.NoType))
			}
			continue
		}
		if v.Kind == value.Record && v.Rest != nil {
			queue = append(queue, v.Rest)
		}
		for _, f := range v.Fields {
			queue = append(queue, f.Value)
		}
	}
	m.Burn(len(queue) / 8)
}
