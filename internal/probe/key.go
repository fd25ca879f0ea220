package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// A mark is a named part of a request that tells the server which operation this is.
type mark struct {
	name     string
	val      *value // nil for a slot that is left empty
	set      place
	identity bool // it is the ID of what is created, rather than an idempotency key
}

const maxMarks = 8

// isKeyName reports whether a header, a field or a parameter holds an idempotency key.
func (e *Engine) isKeyName(name string) bool {
	if len(name) < 5 || len(name) > 48 {
		return false
	}
	is, ok := e.keyNames[name]
	if !ok {
		is = e.words.Keys.Ends(name) || e.words.Keys.In(name) && keyNouns.Ends(name)
		e.keyNames[name] = is
	}
	return is
}

// isIdentity reports whether a field of a payload identifies the thing that the payload creates.
func (e *Engine) isIdentity(name string, payload *ir.Type) bool {
	if e.words.Identities.Is(name) {
		return true
	}
	words := catalog.Split(name)
	return len(words) == 2 && words[1] == "id" && slices.Contains(catalog.Split(payload.Name), words[0])
}

// scan returns the keys, key slots and identities in values and in what they refer to.
func (m *machine) scan(w *world, values []*value) (marks []mark) {
	add := func(found mark) {
		if len(marks) < maxMarks && !slices.ContainsFunc(marks, func(m mark) bool { return m.name == found.name && (m.val != nil || found.val == nil) }) {
			marks = append(marks, found)
		}
	}
	payloads := 0 // identities count near the top only
	m.walk(w, values, func(v *value) bool {
		for _, carried := range v.marks {
			add(carried)
		}
		t := v.typ.Base()
		if v.kind != record && (v.kind != unknown || t.Kind != ir.Struct) || isContext(v) {
			return true
		}
		if v.kind == unknown && w.heap.get(v.id) != nil {
			return true
		}
		if t.Kind == ir.Struct || t.Kind == ir.Map {
			payloads++
		}
		for _, f := range membersOf(v, t) {
			val := m.plainKey(w, f.val)
			switch {
			case val != nil && upserts.Is(f.name):
				add(mark{name: f.name, val: val, set: f.set, identity: true})
			case val != nil && (val.kind == truth || val.typ.Kind == ir.Bool):
			case val != nil && val.kind == text && m.isKeyName(f.name) && keyNouns.Ends(val.str) && m.words.Keys.Starts(val.str):
				// This is a table of the names of fields.
			case m.isKeyName(f.name):
				add(mark{name: f.name, val: val, set: f.set})
			case val != nil && (payloads == 1 || payloads == 2 && v.kind == record) && m.isIdentity(f.name, t):
				add(mark{name: f.name, val: val, set: f.set, identity: true})
			}
		}
		return v.kind == record && !t.Is("net/http", "Request")
	})
	return marks
}

// membersOf returns the fields of a struct, set or not, or the known entries of a map.
func membersOf(v *value, t *ir.Type) []field {
	members := slices.Clone(v.fields)
	if t.Kind != ir.Struct {
		return members
	}
	for _, declared := range t.Vars {
		if v.field(declared.Name) != nil {
			continue
		}
		val := v.member(declared.Name, noType)
		members = append(members, field{name: declared.Name, val: val})
		if embedded := t.Of(declared.Type); declared.Embedded && embedded.Kind == ir.Struct {
			members = append(members, membersOf(val, embedded)...)
		}
	}
	return members
}

// plainKey returns the string behind a pointer or in a list of one, or nil if there is none.
func (m *machine) plainKey(w *world, v *value) *value {
	if elements, ok := m.elements(w, v); ok && len(elements) == 1 {
		v = elements[0]
	} else if v.kind == ref {
		v = m.load(w, v, noType)
	}
	if v.empty() || v.kind == record && v.fields == nil && v.rest == nil {
		return nil
	}
	if v.kind == record {
		return &value{id: v.id, typ: v.typ, lineage: m.deep(w, v)}
	}
	return v
}

// isSet reports whether values hold, at any depth, a field or a map entry with one of the names.
func (m *machine) isSet(w *world, values []*value, names []string) (set, maybe bool) {
	m.walk(w, values, func(v *value) bool {
		if v.kind != record && (v.kind != unknown || v.typ.Base().Kind != ir.Struct) {
			return true
		}
		for _, f := range membersOf(v, v.typ.Base()) {
			if key, ok := f.val.exact(); ok && f.name == "Key" {
				f.name = key // an ordered document is a list of pairs
			}
			if slices.Contains(names, f.name) && m.plainKey(w, f.val) != nil {
				stored := v.field(f.name) != nil || f.val.kind == text
				set, maybe = set || stored, true
			}
		}
		return true
	})
	return set, maybe
}

// marksInMetadata returns the keys that a call puts in a context or in metadata: as a name and a value, or in a map.
func (m *machine) marksInMetadata(c *call) (marks []mark) {
	if t := c.resultType(); !isContextType(t) && t.Kind != ir.Map {
		return nil
	}
	var flat []*value
	for _, arg := range c.params() {
		if elements, known := m.elements(&c.world, arg); known {
			flat = append(flat, elements...)
		} else {
			flat = append(flat, arg)
		}
	}
	for i, v := range flat {
		if name, ok := v.exact(); ok && i+1 < len(flat) && m.isKeyName(name) {
			marks = append(marks, mark{name: name, val: m.plainKey(&c.world, flat[i+1]), set: m.here()})
		}
	}
	if m.isKeyName(c.short) && len(flat) > 0 {
		marks = append(marks, mark{name: c.short, val: m.plainKey(&c.world, flat[len(flat)-1]), set: m.here()})
	}
	return append(marks, slices.DeleteFunc(m.scan(&c.world, flat), func(m mark) bool { return m.identity })...)
}

// keySetBy returns the key that a call such as WithIdempotencyKey is given, or nil.
func (m *machine) keySetBy(c *call) *value {
	if len(c.params()) != 1 || !m.isKeyName(c.short) || !keySetters.Starts(c.short) {
		return nil
	}
	return m.plainKey(&c.world, c.arg(1))
}

// setsKey reports whether a value is a function of the user's that deals in keys.
func (e *Engine) setsKey(v *value) bool {
	if v.kind != closure || v.callee == nil {
		return false
	}
	body := e.knowCallee(v.callee).body
	return body != nil && e.usesKeys(body, 1)
}
