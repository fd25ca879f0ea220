package probe

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
)

func indexName(index *value) string {
	if name, ok := index.key(); ok {
		return name
	}
	return anyIndex
}

// itemTaint returns the taint of an element that is picked by an index.
func (m *machine) itemTaint(index *value) taint {
	// Attempts that are counted as such may go to a replica at random, and still be the same operation.
	if index.from(fromCounter|fromItem) || m.trial != nil && index.from(fromRandom) && !m.trial.counted {
		return fromItem
	}
	return index.taint & (fromFailure | fromBody | fromResult | fromRandom)
}

// nextTaint returns the taint of a value that the current instruction takes from a channel or an iterator.
func (m *machine) nextTaint() taint {
	if m.audit != nil && m.top.inRoot() || m.trial != nil && m.trial.inBody(m.top) {
		return fromItem
	}
	return 0
}

func (m *machine) make(w *world, name id, t *ir.Type, args []*value) *value {
	if t.Kind == ir.Chan {
		channel := &value{id: name, typ: t, solid: true, lineage: lineage{taint: fromShared}}
		if m.trial != nil && !m.trial.following && carriesOutcome(t) {
			channel.aspect = ownChannel
		}
		return channel
	}
	v := m.alloc(w, name, t, &value{kind: record, id: name, typ: t})
	if t.Kind == ir.List {
		if n, ok := args[0].integer(); ok {
			v.num = n
		}
	}
	return v
}

func (m *machine) slice(f *frame, w *world, args []*value, t *ir.Type) *value {
	v, low, high := args[0], args[1], args[2]
	whole := (low == absent || low.empty() && !low.from(fromCounter)) && high == absent
	if v.kind == ref && (whole || low == absent && high.kind == number) {
		v = v.clone()
		if array := v.typ.Elem(); v.typ.Kind == ir.Pointer && array.Kind == ir.Array {
			v.num = int64(array.Len)
		}
		if high != absent {
			v.num = high.num
		}
		v.typ = t
		return v
	}
	if whole {
		return v
	}
	part := &value{id: v.id.with(low.id).with(high.id), typ: t, lineage: m.deep(w, v)}
	part.taint |= m.itemTaint(low) | m.itemTaint(high)
	if low != absent && t.Kind == ir.List && f.fn.Blocks[f.block].Loop != 0 {
		part.taint |= m.nextTaint()
	}
	return part
}

func (m *machine) lookup(f *frame, w *world, container, key *value, t *ir.Type) *value {
	if f.at.Flag {
		t = t.Of(t.Vars[0].Type)
	}
	m.observeHeader(key)
	content := m.load(w, container, noType)
	found := someValue(content.id.with(key.id).with(2), noType, content.taint|key.taint)
	element := content.member(anyIndex, t).inheriting(key.lineage)
	element.id = element.id.with(key.id)
	if content.kind == record && content.rest == nil {
		if f, decided := m.findKey(w, content, key); f != nil {
			found, element = yes, f.val.tainted(content.taint&fromGlobal)
		} else if decided {
			found, element = no, zeroOf(t)
		}
	} else if name, ok := key.key(); ok && content.field(name) != nil {
		found, element = yes, content.field(name).val
	} else if m.isFailure(key) {
		element = someValue(f.name(), t, fromBody)
	}
	if kept := content.field(anyIndex); kept != nil && m.wasFilledIn(kept.val) && !key.from(fromCounter|fromItem|fromRandom|fromClock) {
		// What an earlier pass has drawn and put under this key is found again.
		found, element = yes, kept.val
	}
	if key.from(fromCounter | fromItem) {
		element = element.tainted(fromItem)
	}
	if f.at.Flag {
		return tupleOf(element, found)
	}
	return element
}

// findKey looks a key up in a map all of whose entries are known.
func (m *machine) findKey(w *world, content, key *value) (found *field, decided bool) {
	decided = true
	for i, entry := range content.fields {
		candidate := textOf(entry.name)
		if n, err := strconv.ParseInt(entry.name, 10, 64); err == nil && key.kind == number {
			candidate = numberOf(n)
		}
		switch equal := m.compare(w, token.EQL, key, candidate); {
		case equal.kind != truth:
			decided = false
		case equal.num != 0 && found == nil:
			found = &content.fields[i]
		}
	}
	return found, decided
}

// iterate starts a range over a map or a string. The iterator holds the entries that are still to come.
func (m *machine) iterate(w *world, name id, container *value) *value {
	if container.kind == null {
		return m.alloc(w, name, noType, &value{kind: record, typ: noType})
	}
	content := m.load(w, container, noType)
	if content.kind != record {
		content = &value{kind: record, id: content.id, typ: content.typ, rest: content}
	}
	return m.alloc(w, name, noType, content.tainted(container.taint).as(iterating))
}

func (m *machine) next(f *frame, w world, iterator *value) []outcome {
	t := f.fn.Type(f.at.Type)
	keyType, elementType := t.Of(t.Vars[1].Type), t.Of(t.Vars[2].Type)
	content := m.load(&w, iterator, noType)
	done := outcome{world: w, result: tupleOf(no, zeroOf(keyType), zeroOf(elementType))}
	l := lineage{taint: content.taint | m.nextTaint()}
	if len(content.fields) > 0 && content.fields[0].name != anyIndex && keyType.Kind != ir.Int {
		entry := content.fields[0]
		m.amend(&w, iterator, func(c *value) { c.fields, c.id = c.fields[1:], c.id.with(1) })
		return []outcome{{world: w, result: tupleOf(yes, textOf(entry.name).inheriting(l), entry.val.inheriting(l))}}
	}
	if len(content.fields) == 0 && content.rest == nil {
		return []outcome{done}
	}
	l.absorb(m.deep(&w, content))
	more := someValue(f.name(), noType, l.taint&^fromItem|fromShared)
	key, element := &value{id: f.name().with(1), typ: keyType, lineage: l}, &value{id: f.name().with(2), typ: elementType, lineage: l}
	return []outcome{{world: w, result: tupleOf(more, key, element)}}
}

func (m *machine) builtin(c *call) []outcome {
	w := &c.world
	switch c.callee.Name {
	case "len":
		return c.gives(m.length(w, c.args[0]))
	case "append":
		return c.gives(m.appendTo(c))
	case "min", "max":
		return c.gives(extreme(c.name, c.callee.Name == "min", c.args))
	case "copy":
		m.overwrite(w, c.args[0], c.name, m.deep(w, c.args[1]))
	case "recover":
		return c.gives(nilVal)
	case "ssa:wrapnilchk":
		return c.gives(c.args[0])
	}
	return c.gives(&value{id: c.name, typ: c.resultType(), lineage: m.deep(w, c.args...)})
}

func (m *machine) length(w *world, v *value) *value {
	n := someValue(v.id.with(3), noType, v.taint)
	if s, ok := v.exact(); ok {
		n = numberOf(int64(len(s)))
	} else if v.kind == null {
		n = numberOf(0)
	} else if v.kind == ref && v.num >= 0 {
		n = numberOf(v.num)
	} else if v.kind == ref {
		content := m.load(w, v, noType)
		n = someValue(content.id.with(3), noType, m.deep(w, v).taint)
		if content.kind == record && content.rest == nil && v.typ.Kind == ir.Map {
			n = numberOf(int64(len(content.fields)))
		}
	}
	if n.from(fromFailure) {
		n = someValue(n.id, noType, n.taint&^fromFailure)
	}
	if n.from(fromResult) {
		n = n.tainted(fromCheck)
	}
	return n.tainted(v.taint & (fromCounter | fromInner))
}

func (m *machine) appendTo(c *call) *value {
	w := &c.world
	head, headKnown := m.elements(w, c.args[0])
	tail, tailKnown := m.elements(w, c.args[1])
	if headKnown && tailKnown && len(head)+len(tail) <= maxElements {
		return m.list(w, c.name, c.resultType(), slices.Concat(head, tail))
	}
	content := &value{kind: record, id: c.name, typ: c.resultType()}
	content.rest = &value{id: c.name.with(1), typ: c.resultType(), lineage: m.deep(w, c.args...)}
	for i, element := range slices.Concat(head, tail) {
		content.fields = append(content.fields, field{name: "+" + strconv.Itoa(i), val: element})
	}
	return m.alloc(w, c.name, c.resultType(), content).tainted(c.args[0].taint | m.growthTaint())
}

// growthTaint is the taint of a list that the site makes longer in each pass.
func (m *machine) growthTaint() taint {
	switch {
	case m.trial != nil && m.trial.inBody(m.top):
		return fromCounter
	case m.trial != nil && len(m.top.fn.Retries) > 0:
		return fromInner
	}
	return 0
}

// lastAppended returns the member that list[len(list)-1] is, for a list of which only the end is known.
func (m *machine) lastAppended(w *world, list, index *value) string {
	if list.kind != ref || list.num >= 0 || index.kind != unknown {
		return ""
	}
	fields := m.load(w, list, noType).fields
	if len(fields) == 0 || index.id != m.binary(w, token.SUB, m.length(w, list), numberOf(1), noType).id {
		return ""
	}
	return fields[len(fields)-1].name
}
