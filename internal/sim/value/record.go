package value

import (
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A Field is a member of a record, a binding of a closure, or an error that another wraps.
type Field struct {
	Name  string
	Value *Value
	SetAt Place
}

// MaxElements is how many elements of a container are tracked one by one.
const MaxElements = 64

// AnyIndex is the member that stands for an index that is not known.
const AnyIndex = "\x00?"

// IndexName returns the member that an index or a map key selects.
func IndexName(index *Value) string {
	if name, ok := index.Key(); ok {
		return name
	}
	return AnyIndex
}

var noResults = &Value{Kind: Record, Type: NoType}

// TupleOf returns the results of a call as one value. A single result stands for itself.
func TupleOf(parts ...*Value) *Value {
	switch len(parts) {
	case 0:
		return noResults
	case 1:
		return parts[0]
	}
	v := &Value{Kind: Record, Type: NoType, Fields: make([]Field, len(parts))}
	for i, part := range parts {
		v.Fields[i] = Field{Name: strconv.Itoa(i), Value: part}
		v.ID = v.ID.With(part.ID)
	}
	return v
}

// Parts returns the n results that [TupleOf] has joined.
func (v *Value) Parts(n int) []*Value {
	if n == 1 {
		return []*Value{v}
	}
	parts := make([]*Value, n)
	for i := range parts {
		parts[i] = v.Member(strconv.Itoa(i), NoType)
	}
	return parts
}

// Field returns the member of a record that has been set under a name, or nil.
func (v *Value) Field(name string) *Field {
	if v.Kind != Record {
		return nil
	}
	if i := slices.IndexFunc(v.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &v.Fields[i]
	}
	return nil
}

// Member returns a field or an element, whose type is t if that is known.
func (v *Value) Member(name string, t *ir.Type) *Value {
	if t == NoType {
		t = v.Type.Member(name)
	}
	switch f := v.Field(name); {
	case name == AnyIndex:
	case f != nil:
		return f.Value.Tainted(v.Taint & (FromItem | FromChange | FromGlobal))
	case v.Kind == Record && v.Rest == nil, v.Kind == Null:
		return ZeroOf(t)
	case v.Kind == Record:
		return v.Rest.Member(name, t).Tainted(v.Taint)
	}
	part := &Value{ID: v.ID.Named(name), Type: t, Provenance: v.Provenance}
	if t.Is("net/http", "Client") {
		// The client within a retrying one does not retry.
		part.Settings = nil
	}
	if v.Aspect == Timer {
		part.Aspect, part.Fields, part.Num = Timer, v.Fields, v.Num
	}
	return part
}

// WithMember returns a record like v in which the member at the path is val.
func (v *Value) WithMember(path []string, val *Value, at Place) *Value {
	if len(path) == 0 {
		return val
	}
	out := &Value{Kind: Record, Type: v.Type, Aspect: v.Aspect, Rest: v}
	if v.Kind == Record {
		*out = *v
	} else if v.Kind == Null || v.Type.Kind == ir.Other && v.ID == zeroOpaqueID {
		out.Rest = nil
	}
	name := path[0]
	if len(out.Fields) >= 4*MaxElements && out.Type.Kind != ir.Struct {
		// A big table decides no retry.
		name = AnyIndex
	}
	if name == AnyIndex && out.Rest == nil {
		out.Rest = UnknownOf(v.ID.With(val.ID), v.Type, 0)
	}
	set := Field{name, val, at}
	if len(path) > 1 {
		set.Value = v.Member(name, NoType).WithMember(path[1:], val, at)
	}
	out.ID = v.ID.Named(name).With(set.Value.ID)
	if out.Field(name) != nil {
		out.Fields = slices.Clone(out.Fields)
		*out.Field(name) = set
	} else {
		out.Fields = slices.Concat(out.Fields, []Field{set})
	}
	return out
}

// Untouched returns what other code's memory held before this path wrote to it.
func (v *Value) Untouched() *Value {
	if v.Kind == Record && v.Rest != nil {
		return &Value{Kind: Record, ID: v.Rest.ID, Type: v.Type, Aspect: v.Aspect, Rest: v.Rest}
	}
	return UnknownOf(v.ID.With(untouchedPart), v.Type, FromShared)
}

// The members of a request or a request builder that its type does not have.
const (
	UrlMember     = Hole + "url"
	ContextMember = Hole + "context"
	BodyMember    = "Body"
)
