package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// keysIn returns the keys, key slots and identities in values and in what they refer to.
func (m *Interpreter) keysIn(w *state.Path, values []*value.Value) (marks []value.KeyPart) {
	add := func(found value.KeyPart) {
		if len(marks) < value.MaxKeys && !slices.ContainsFunc(marks, func(m value.KeyPart) bool { return m.Name == found.Name && (m.Value != nil || found.Value == nil) }) {
			marks = append(marks, found)
		}
	}
	payloads := 0 // identities count near the top only
	m.Walk(w, values, func(v *value.Value) bool {
		for _, carried := range v.Keys {
			add(carried)
		}
		t := v.Type.Base()
		if v.Kind != value.Record && (v.Kind != value.Unknown || t.Kind != ir.Struct) || calls.IsContext(v) {
			return true
		}
		if v.Kind == value.Unknown && w.Heap.Get(v.ID) != nil {
			return true
		}
		if t.Kind == ir.Struct || t.Kind == ir.Map {
			payloads++
		}
		for _, f := range membersOf(v, t) {
			val := m.PlainKey(w, f.Value)
			switch {
			case val != nil && guess.Upserts.Is(f.Name):
				add(value.KeyPart{Name: f.Name, Value: val, SetAt: f.SetAt, Identity: true})
			case val != nil && (val.Kind == value.Truth || val.Type.Kind == ir.Bool):
			case val != nil && val.Kind == value.Text && m.IsKeyName(f.Name) && guess.KeyNouns.Ends(val.Str) && m.Words.Keys.Starts(val.Str):
				// This is a table of the names of fields.
			case m.IsKeyName(f.Name):
				add(value.KeyPart{Name: f.Name, Value: val, SetAt: f.SetAt})
			case val != nil && (payloads == 1 || payloads == 2 && v.Kind == value.Record) && m.IsIdentity(f.Name, t):
				add(value.KeyPart{Name: f.Name, Value: val, SetAt: f.SetAt, Identity: true})
			}
		}
		return v.Kind == value.Record && !t.Is("net/http", "Request")
	})
	return marks
}

// membersOf returns the fields of a struct, set or not, or the known entries of a map.
func membersOf(v *value.Value, t *ir.Type) []value.Field {
	members := slices.Clone(v.Fields)
	if t.Kind != ir.Struct {
		return members
	}
	for _, declared := range t.Vars {
		if v.Field(declared.Name) != nil {
			continue
		}
		val := v.Member(declared.Name, value.NoType)
		members = append(members, value.Field{Name: declared.Name, Value: val})
		if embedded := t.Of(declared.Type); declared.Embedded && embedded.Kind == ir.Struct {
			members = append(members, membersOf(val, embedded)...)
		}
	}
	return members
}

// PlainKey returns the string behind a pointer or in a list of one, or nil if there is none.
func (m *Interpreter) PlainKey(w *state.Path, v *value.Value) *value.Value {
	if elements, ok := m.Elements(w, v); ok && len(elements) == 1 {
		v = elements[0]
	} else if v.Kind == value.Ref {
		v = m.Load(w, v, value.NoType)
	}
	if v.Empty() || v.Kind == value.Record && v.Fields == nil && v.Rest == nil {
		return nil
	}
	if v.Kind == value.Record {
		return &value.Value{ID: v.ID, Type: v.Type, Provenance: m.ProvenanceOf(w, v)}
	}
	return v
}

// isSet reports whether values hold, at any depth, a field or a map entry with one of the names.
func (m *Interpreter) isSet(w *state.Path, values []*value.Value, names []string) (set, maybe bool) {
	m.Walk(w, values, func(v *value.Value) bool {
		if v.Kind != value.Record && (v.Kind != value.Unknown || v.Type.Base().Kind != ir.Struct) {
			return true
		}
		for _, f := range membersOf(v, v.Type.Base()) {
			if key, ok := f.Value.Exact(); ok && f.Name == "Key" {
				f.Name = key // an ordered document is a list of pairs
			}
			if slices.Contains(names, f.Name) && m.PlainKey(w, f.Value) != nil {
				stored := v.Field(f.Name) != nil || f.Value.Kind == value.Text
				set, maybe = set || stored, true
			}
		}
		return true
	})
	return set, maybe
}

// keysInMetadata returns the keys that a call puts in a context or in metadata: as a name and a value, or in a map.
func (m *Interpreter) keysInMetadata(c *calls.Call) (marks []value.KeyPart) {
	if t := c.ResultType(); !calls.IsContextType(t) && t.Kind != ir.Map {
		return nil
	}
	var flat []*value.Value
	for _, arg := range c.Params() {
		if elements, known := m.Elements(&c.Path, arg); known {
			flat = append(flat, elements...)
		} else {
			flat = append(flat, arg)
		}
	}
	for i, v := range flat {
		if name, ok := v.Exact(); ok && i+1 < len(flat) && m.IsKeyName(name) {
			marks = append(marks, value.KeyPart{Name: name, Value: m.PlainKey(&c.Path, flat[i+1]), SetAt: m.Here()})
		}
	}
	if m.IsKeyName(c.Short) && len(flat) > 0 {
		marks = append(marks, value.KeyPart{Name: c.Short, Value: m.PlainKey(&c.Path, flat[len(flat)-1]), SetAt: m.Here()})
	}
	return append(marks, slices.DeleteFunc(m.keysIn(&c.Path, flat), func(m value.KeyPart) bool { return m.Identity })...)
}

// keySetBy returns the key that a call such as WithIdempotencyKey is given, or nil.
func (m *Interpreter) keySetBy(c *calls.Call) *value.Value {
	if len(c.Params()) != 1 || !m.IsKeyName(c.Short) || !guess.KeySetters.Starts(c.Short) {
		return nil
	}
	return m.PlainKey(&c.Path, c.Arg(1))
}
