package stdlib

import (
	"cmp"
	"strconv"

	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A context holds its values in a record, its Rest, under the names of their keys.

// callContext puts a value in a context, finds it there, or finds the context of a request.
func (m Model) callContext(c *calls.Call) *value.Value {
	switch c.Symbol() {
	case "context.WithValue":
		return m.withValue(c)
	case "context.Context.Value":
		if values := c.Args[0].Rest; values != nil && c.Args[0].Kind == value.Unknown {
			if f := values.Field(nameOfKey(c.Args[1])); f != nil {
				return f.Value
			}
		}
		return value.UnknownOf(c.ID, c.ResultType(), value.FromUnseen|c.Args[0].Taint&value.FromItem)
	case "net/http.Request.Context":
		if f := m.Load(&c.Path, c.Args[0], value.NoType).Field(value.ContextMember); f != nil && f.Value.Kind != value.Null {
			return f.Value
		}
	}
	return nil
}

// withValue runs context.WithValue. An item or a key travels in the context even to code that is not followed.
func (m Model) withValue(c *calls.Call) *value.Value {
	parent, key, val := c.Args[0], c.Args[1], c.Args[2]
	l := value.Provenance{Taint: m.ProvenanceOf(&c.Path, val).Taint & value.FromItem}
	if name := calls.Declared(c.Frame.Func.Name); !val.Empty() && m.IsKeyName(calls.LastName(name)) {
		l.Keys = []value.KeyPart{{Name: name, Value: val, SetAt: m.Here()}}
	}
	if parent.Kind != value.Unknown {
		return parent.Inheriting(l)
	}
	ctx := parent.Clone()
	ctx.Absorb(l)
	values := cmp.Or(parent.Rest, &value.Value{Kind: value.Record, Type: value.NoType})
	ctx.Rest = values.WithMember([]string{nameOfKey(key)}, val, m.Here())
	ctx.ID = parent.ID.With(ctx.Rest.ID)
	return ctx
}

func nameOfKey(key *value.Value) string {
	return key.Type.Symbol() + " " + strconv.FormatUint(uint64(key.ID), 36)
}
