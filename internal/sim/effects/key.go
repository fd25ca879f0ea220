package effects

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// KeysIn returns the keys, key slots and IDs in values and in what they refer to.
func (d Describer) KeysIn(w *state.Path, values []*value.Value) []value.KeyPart {
	return d.keysIn(w, values, false)
}

// KeysEncoded is KeysIn for values that an encoder writes out, which leaves some fields behind.
func (d Describer) KeysEncoded(w *state.Path, values []*value.Value) []value.KeyPart {
	return d.keysIn(w, values, true)
}

func (d Describer) keysIn(w *state.Path, values []*value.Value, encoded bool) (keys []value.KeyPart) {
	add := func(found value.KeyPart) {
		covers := func(k value.KeyPart) bool { return k.Name == found.Name && (k.Value != nil || found.Value == nil) }
		if len(keys) < value.MaxKeys && found.Name != statementKey && !slices.ContainsFunc(keys, covers) {
			keys = append(keys, found)
		}
	}
	d.Walk(w, values, func(v *value.Value) bool {
		for _, carried := range v.Keys {
			add(carried)
		}
		t := v.Type.Base()
		if !hasMembers(w, v) || calls.IsContext(v) {
			return true
		}
		for _, f := range membersOf(v, t) {
			wire := wireName(t, f.Name)
			if key, ok := d.keyOfMember(w, f, wire); ok && (!encoded || wire != "-") {
				add(key)
			}
		}
		return v.Kind == value.Record && !t.Is("net/http", "Request")
	})
	for _, id := range d.identitiesIn(w, values) {
		add(id)
	}
	return keys
}

// wireName returns the name that a tag gives a field, "-" for one that no encoder sends, or else "".
func wireName(t *ir.Type, field string) string {
	i := slices.IndexFunc(t.Vars, func(v ir.Var) bool { return v.Name == field })
	switch {
	case i < 0 || t.Kind != ir.Struct:
		return ""
	case !token.IsExported(field):
		return "-"
	}
	return t.Vars[i].Wire
}

// keyOfMember returns the key, the empty slot or the option that a member of a payload is.
func (d Describer) keyOfMember(w *state.Path, f value.Field, wire string) (value.KeyPart, bool) {
	key := value.KeyPart{Name: f.Name, SetAt: f.SetAt}
	if d.KeyName(f.Name).Fired() || d.KeyName(wire).Fired() {
		key.Value = d.PlainKey(w, f.Value)
		if val := key.Value; val != nil && (isFlag(val) || val.Kind == value.Text && d.Guessed(d.Guess.NameOfKey(val.Str))) {
			return key, false
		}
		return key, d.IsKeyName(f.Name) || d.IsKeyName(wire)
	}
	if f.Value.Empty() {
		return key, false
	}
	if upsert := d.Guess.Upsert(f.Name); upsert.Fired() {
		key.Value, key.Identity = d.PlainKey(w, f.Value), true
		return key, key.Value != nil && d.Guessed(upsert)
	}
	return key, false
}

func isFlag(v *value.Value) bool { return v.Kind == value.Truth || v.Type.Kind == ir.Bool }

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
	// Which part of the text is the key is not known, so it never counts as fresh.
	if v.Kind == value.Text && len(v.Keys) == 0 && d.Guessed(d.Guess.KeyInText(v.Str)) {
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

// MayFill marks the keys that code out of sight may add to a value: to a header, a request, or an empty key field.
func (d Describer) MayFill(w *state.Path, v *value.Value, name value.ID) {
	switch {
	case v.Kind != value.Ref:
	case v.Type.Kind == ir.Map:
		d.mayAddTo(w, v)
	case v.Type.Base().Kind != ir.Struct:
	case d.Load(w, v, value.NoType).Field(value.UrlMember) != nil:
		d.mayAddTo(w, d.Load(w, value.Inside(v, "Header", value.NoType), value.NoType))
	default:
		for _, f := range membersOf(d.Load(w, v, value.NoType), v.Type.Base()) {
			if f.Value.Empty() && d.KeyName(f.Name).Fired() {
				filled := value.UnknownOf(name.Named(f.Name), value.NoType, value.FromUnseen)
				d.Assign(w, value.Inside(v, f.Name, value.NoType), filled)
			}
		}
	}
}

func (d Describer) mayAddTo(w *state.Path, header *value.Value) {
	d.Amend(w, header, func(content *value.Value) { content.Taint |= value.FromUnseen })
}
