package machine

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Builtin runs one of the language's own functions, whose result has the type t.
func (m *Machine) Builtin(w *state.Path, builtin string, name value.ID, t *ir.Type, args []*value.Value) *value.Value {
	switch builtin {
	case "len":
		return m.Length(w, args[0])
	case "append":
		return m.appendTo(w, name, t, args)
	case "min", "max":
		return value.Extreme(name, builtin == "min", args)
	case "copy":
		m.Overwrite(w, args[0], name, m.ProvenanceOf(w, args[1]))
	case "recover":
		return value.Nil
	case "ssa:wrapnilchk":
		return args[0]
	}
	return &value.Value{ID: name, Type: t, Provenance: m.ProvenanceOf(w, args...)}
}

// Length returns len(v).
func (m *Machine) Length(w *state.Path, v *value.Value) *value.Value {
	n := value.UnknownOf(v.ID.With(lengthPart), value.NoType, v.Taint)
	if s, ok := v.Exact(); ok {
		n = value.NumberOf(int64(len(s)))
	} else if v.Kind == value.Null {
		n = value.NumberOf(0)
	} else if v.Kind == value.Ref && v.Num >= 0 {
		n = value.NumberOf(v.Num)
	} else if v.Kind == value.Ref {
		content := m.Load(w, v, value.NoType)
		n = value.UnknownOf(content.ID.With(lengthPart), value.NoType, m.ProvenanceOf(w, v).Taint)
		if content.Kind == value.Record && content.Rest == nil && v.Type.Kind == ir.Map {
			n = value.NumberOf(int64(len(content.Fields)))
		}
	}
	if n.DependsOn(value.FromFailure) {
		n = value.UnknownOf(n.ID, value.NoType, n.Taint&^value.FromFailure)
	}
	if n.DependsOn(value.FromResult) {
		n = n.Tainted(value.FromCheck)
	}
	return n.Tainted(v.Taint & (value.FromCounter | value.FromInner))
}

func (m *Machine) appendTo(w *state.Path, name value.ID, t *ir.Type, args []*value.Value) *value.Value {
	head, headKnown := m.Elements(w, args[0])
	tail, tailKnown := m.Elements(w, args[1])
	if headKnown && tailKnown && len(head)+len(tail) <= value.MaxElements {
		return m.list(w, name, t, slices.Concat(head, tail))
	}
	content := &value.Value{Kind: value.Record, ID: name, Type: t}
	content.Rest = &value.Value{ID: name.With(restPart), Type: t, Provenance: m.ProvenanceOf(w, args...)}
	for i, element := range slices.Concat(head, tail) {
		content.Fields = append(content.Fields, value.Field{Name: "+" + strconv.Itoa(i), Value: element})
	}
	return m.Alloc(w, name, t, content).Tainted(args[0].Taint | m.Mode.GrowthTaint(m.Top))
}

// lastAppended returns the member that list[len(list)-1] is, for a list of which only the end is known.
func (m *Machine) lastAppended(w *state.Path, list, index *value.Value) string {
	if list.Kind != value.Ref || list.Num >= 0 || index.Kind != value.Unknown {
		return ""
	}
	fields := m.Load(w, list, value.NoType).Fields
	if len(fields) == 0 || index.ID != m.Binary(w, token.SUB, m.Length(w, list), value.NumberOf(1), value.NoType).ID {
		return ""
	}
	return fields[len(fields)-1].Name
}
