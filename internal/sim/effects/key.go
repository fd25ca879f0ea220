package effects

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// KeysIn returns the keys, key slots and identities in values and in what they refer to.
func (d Describer) KeysIn(w *state.Path, values []*value.Value) (keys []value.KeyPart) {
	add := func(found value.KeyPart) {
		covers := func(k value.KeyPart) bool { return k.Name == found.Name && (k.Value != nil || found.Value == nil) }
		if len(keys) < value.MaxKeys && !slices.ContainsFunc(keys, covers) {
			keys = append(keys, found)
		}
	}
	payloads := 0 // identities count near the top only
	d.Walk(w, values, func(v *value.Value) bool {
		for _, carried := range v.Keys {
			add(carried)
		}
		t := v.Type.Base()
		if !hasMembers(w, v) || calls.IsContext(v) {
			return true
		}
		if t.Kind == ir.Struct || t.Kind == ir.Map {
			payloads++
		}
		nearTop := payloads == 1 || payloads == 2 && v.Kind == value.Record
		for _, f := range membersOf(v, t) {
			if key, ok := d.keyOfMember(w, f, t, nearTop); ok {
				add(key)
			}
		}
		return v.Kind == value.Record && !t.Is("net/http", "Request")
	})
	return keys
}

// keyOfMember returns the key, the empty slot or the identity that a member of a payload is.
func (d Describer) keyOfMember(w *state.Path, f value.Field, payload *ir.Type, nearTop bool) (value.KeyPart, bool) {
	val := d.PlainKey(w, f.Value)
	key := value.KeyPart{Name: f.Name, Value: val, SetAt: f.SetAt}
	switch {
	case val == nil:
		return key, d.IsKeyName(f.Name)
	case d.Guessed(d.Guess.Upsert(f.Name)):
		key.Identity = true
		return key, true
	case val.Kind == value.Truth || val.Type.Kind == ir.Bool:
		return key, false
	case d.IsKeyName(f.Name):
		return key, val.Kind != value.Text || !d.Guessed(d.Guess.NameOfKey(val.Str))
	}
	key.Identity = true
	return key, nearTop && d.Guessed(d.Guess.IdentityField(f.Name, payload.Name))
}

// hasMembers holds for a record, and for an unknown struct that this path has not written to.
func hasMembers(w *state.Path, v *value.Value) bool {
	return v.Kind == value.Record || v.Kind == value.Unknown && v.Type.Base().Kind == ir.Struct && w.Heap.Get(v.ID) == nil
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
func (d Describer) PlainKey(w *state.Path, v *value.Value) *value.Value {
	if elements, ok := d.Elements(w, v); ok && len(elements) == 1 {
		v = elements[0]
	} else if v.Kind == value.Ref {
		v = d.Load(w, v, value.NoType)
	}
	if v.Empty() || v.Kind == value.Record && v.Fields == nil && v.Rest == nil {
		return nil
	}
	if v.Kind == value.Record {
		return &value.Value{ID: v.ID, Type: v.Type, Provenance: d.ProvenanceOf(w, v)}
	}
	return v
}

// IsSet reports whether values hold, at any depth, a field or a map entry with one of the names, and whether they may.
func (d Describer) IsSet(w *state.Path, values []*value.Value, names []string) (set, maybe bool) {
	d.Walk(w, values, func(v *value.Value) bool {
		if v.Kind != value.Record && (v.Kind != value.Unknown || v.Type.Base().Kind != ir.Struct) {
			return true
		}
		for _, f := range membersOf(v, v.Type.Base()) {
			if key, ok := f.Value.Exact(); ok && f.Name == "Key" {
				f.Name = key // an ordered document is a list of pairs
			}
			if slices.Contains(names, f.Name) && d.PlainKey(w, f.Value) != nil {
				stored := v.Field(f.Name) != nil || f.Value.Kind == value.Text
				set, maybe = set || stored, true
			}
		}
		return true
	})
	return set, maybe
}

// KeysInText finds a key that is written into a URL or a body.
func (d Describer) KeysInText(v *value.Value) []value.KeyPart {
	if v.Kind == value.Text && d.Guessed(d.Guess.KeyInText(v.Str)) {
		return []value.KeyPart{{Name: "the key", Value: value.UnknownOf(v.ID, value.NoType, value.FromUnseen)}}
	}
	return nil
}

// KeysInMetadata returns the keys that a call puts in a context or in metadata: as a name and a value, or in a map.
func (d Describer) KeysInMetadata(c *calls.Call) (keys []value.KeyPart) {
	if t := c.ResultType(); !calls.IsContextType(t) && t.Kind != ir.Map {
		return nil
	}
	w := &c.Path
	var flat []*value.Value
	for _, arg := range c.Params() {
		if elements, known := d.Elements(w, arg); known {
			flat = append(flat, elements...)
		} else {
			flat = append(flat, arg)
		}
	}
	for i, v := range flat {
		if name, ok := v.Exact(); ok && i+1 < len(flat) && d.IsKeyName(name) {
			keys = append(keys, value.KeyPart{Name: name, Value: d.PlainKey(w, flat[i+1]), SetAt: d.Here()})
		}
	}
	if len(flat) > 0 && d.IsKeyName(c.Short) {
		keys = append(keys, value.KeyPart{Name: c.Short, Value: d.PlainKey(w, flat[len(flat)-1]), SetAt: d.Here()})
	}
	return append(keys, withoutIdentities(d.KeysIn(w, flat))...)
}

// KeySetBy returns the key that a call such as WithIdempotencyKey is given, or nil.
func (d Describer) KeySetBy(c *calls.Call) *value.Value {
	if len(c.Params()) != 1 || !d.KeyName(c.Short).Fired() || !d.Guessed(d.Guess.KeySetter(c.Short)) {
		return nil
	}
	return d.PlainKey(&c.Path, c.Arg(1))
}

func withoutIdentities(keys []value.KeyPart) []value.KeyPart {
	return slices.DeleteFunc(slices.Clone(keys), func(k value.KeyPart) bool { return k.Identity })
}
