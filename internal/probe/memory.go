package probe

import (
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// alloc makes an object and returns a reference to it.
func (m *machine) alloc(w *world, name id, t *ir.Type, content *value) *value {
	w.heap = w.heap.set(name, &object{content, m.top.depth, true})
	return &value{kind: ref, id: name, obj: name, typ: t, num: -1}
}

// list makes a slice of known elements.
func (m *machine) list(w *world, name id, t *ir.Type, elements []*value) *value {
	content := &value{kind: record, id: name, typ: t}
	for i, element := range elements {
		content.fields = append(content.fields, field{name: strconv.Itoa(i), val: element})
	}
	v := m.alloc(w, name, t, content)
	v.num = int64(len(elements))
	return v
}

// address returns a pointer, a map or a slice as a reference, even if it is not known.
func address(v *value) *value {
	if v.kind == ref {
		return v
	}
	return &value{kind: ref, id: v.id, obj: v.id, typ: v.typ, num: -1, rest: v, lineage: lineage{taint: v.taint}}
}

// inside returns a reference to a member of what v refers to.
func inside(v *value, name string, t *ir.Type) *value {
	v = address(v)
	return &value{
		kind: ref, id: v.id.named(name), obj: v.obj, typ: t, num: -1, rest: v.rest,
		path: append(slices.Clip(v.path), name), lineage: lineage{taint: v.taint},
	}
}

// root returns the whole object that a reference points into.
func (m *machine) root(w *world, v *value) *object {
	if o := w.heap.get(v.obj); o != nil {
		return o
	}
	if o := m.fixed[v.obj]; o != nil {
		return o
	}
	source := v.rest
	if source == nil {
		return &object{val: someValue(v.obj.with(1), noType, fromShared)}
	}
	content := &value{id: v.obj.with(1), typ: source.typ.Base(), aspect: source.aspect, fields: source.fields, num: source.num, lineage: source.lineage}
	if source.kind == fault || source.aspect == failedAnswer {
		content.aspect, content.fields = failedAnswer, nil
	}
	if !source.from(fromFailure | fromResult) {
		content.taint |= fromShared
	}
	return &object{val: content}
}

// load returns what a reference points to, whose type is t if that is known.
func (m *machine) load(w *world, v *value, t *ir.Type) *value {
	v = address(v)
	content := m.root(w, v).val
	for i, name := range v.path {
		want := noType
		if i == len(v.path)-1 {
			want = t
		}
		content = m.member(w, content, name, want, v.obj)
	}
	if content.kind == unknown && content.typ != t && t != noType && !content.boxed {
		content = content.clone()
		content.typ = t
	}
	if content.kind == unknown && v.from(fromFailure) && !content.from(fromFailure) {
		content = content.tainted(fromBody) // the failure has picked it from a table
	}
	return content.tainted(v.taint & (fromItem | fromChange | fromGlobal))
}

// member is value.member, but for the parts of a response or a failure, which the trial decides.
func (m *machine) member(w *world, v *value, name string, t *ir.Type, owner id) *value {
	if v.aspect != plain && v.field(name) == nil {
		if t == noType {
			t = v.typ.Member(name)
		}
		if part := m.partOfAnswer(v, name, t, owner); part != nil {
			return part
		}
	}
	return v.member(name, t)
}

func (m *machine) store(w *world, v, val *value) {
	v = address(v)
	o := m.root(w, v)
	if a := m.audit; a != nil && val.kind == number && len(a.loops) > 0 && !a.loops[len(a.loops)-1].retries {
		val = val.tainted(fromCounter) // the one pass that is run stands for all
	}
	w.heap = w.heap.set(v.obj, &object{o.val.withMember(v.path, val, m.here()), o.depth, o.local})
	if m.audit != nil && len(v.path) > 0 {
		m.audit.observeStore(m, w, v.path[len(v.path)-1], val)
	}
	if t := m.trial; t != nil && o.local && o.depth < t.frame.depth {
		// What a helper's caller keeps, it can still tell.
		m.tell(w, val)
	}
	if !o.local && w.trace.failed != nil {
		m.handOver(w, val)
		w.note().admits = w.trace.admits || m.trial != nil && m.trial.following && val.typ.Error && val.notNil()
		if val.kind != number && val.typ.Kind != ir.Int && !val.from(fromFailure|fromClock) {
			w.note().repaired = true
		}
	}
}

// amend changes what a reference points to, without the meaning of a store.
func (m *machine) amend(w *world, v *value, change func(content *value)) {
	if v.kind != ref && (v.kind != unknown || !refers(v.typ)) {
		return
	}
	v = address(v)
	content := m.load(w, v, noType).clone()
	change(content)
	o := m.root(w, v)
	w.heap = w.heap.set(v.obj, &object{o.val.withMember(v.path, content, m.here()), o.depth, o.local})
}

func refers(t *ir.Type) bool {
	return t.Kind == ir.Pointer || t.Kind == ir.Map || t.Kind == ir.List || t.Kind == ir.Interface
}

// overwrite records that unseen code has filled in what a reference points to.
// Fields that are already set keep their values: a request is not undone by being sent.
func (m *machine) overwrite(w *world, v *value, name id, l lineage) {
	if v.kind != ref {
		return
	}
	m.amend(w, v, func(content *value) {
		filled := &value{id: name.with(v.id), typ: v.typ.Base(), lineage: l}
		if content.kind != record {
			*content = *filled
			return
		}
		if content.rest != nil {
			filled.absorb(content.rest.lineage)
		}
		content.rest, content.id = filled, filled.id
	})
}

// elements returns the elements of a slice, if they are all known.
func (m *machine) elements(w *world, v *value) ([]*value, bool) {
	if v.kind == null {
		return nil, true
	}
	if v.kind != ref || v.num < 0 || v.num > maxElements {
		return nil, false
	}
	content := m.load(w, v, noType)
	elements := make([]*value, v.num)
	for i := range elements {
		elements[i] = content.member(strconv.Itoa(i), noType)
	}
	return elements, true
}

const maxElements = 64

// deepLimit is how many values are looked at to find what one depends on.
const deepLimit = 200

// deep returns the lineage of values and of all that they refer to.
func (m *machine) deep(w *world, values ...*value) lineage {
	var l lineage
	m.walk(w, values, func(v *value) bool {
		l.absorb(v.lineage)
		return true
	})
	return l
}

// walk visits values and what they refer to, nearest first, as far as visit returns true.
func (m *machine) walk(w *world, values []*value, visit func(*value) bool) {
	queue := append(make([]*value, 0, 16), values...)
	var seen []id
	for i := 0; i < len(queue) && i < deepLimit; i++ {
		v := queue[i]
		if !visit(v) {
			continue
		}
		if v.kind == ref || v.kind == unknown && w.heap.get(v.id) != nil {
			if !slices.Contains(seen, v.id) {
				seen = append(seen, v.id)
				queue = append(queue, m.load(w, v, noType))
			}
			continue
		}
		if v.kind == record && v.rest != nil {
			queue = append(queue, v.rest)
		}
		for _, f := range v.fields {
			queue = append(queue, f.val)
		}
	}
	m.burn(len(queue) / 8)
}
