package inject

import (
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// maxDepth is how many pointers below a dependency are followed.
const maxDepth = 6

// A lasting copies, out of one path, what stays true of a value while the program runs.
// The objects that it makes are static: every path of every study sees them.
type lasting struct {
	*Injector
	m *models.Interpreter
	w *state.Path
}

// value returns the lasting part of v under a new ID, or nil if there is none.
func (l *lasting) value(v *value.Value, id value.ID, depth int) *value.Value {
	switch {
	case depth == 0 || v.Kind == value.ErrorValue || v.Type.Error:
		return nil
	case l.isLibrarys(v):
		l.m.Keep(*l.w)
		return v
	case v.Kind == value.Closure:
		return l.closure(v, id, depth)
	case v.Kind == value.Ref && l.m.Statics[v.Obj] != nil && v.Pkg == "" && l.w.Heap.Get(v.Obj) == nil:
		return v // it has been injected itself
	case v.Kind == value.Ref && l.m.Root(l.w, v).Local:
		if ref := l.reference(v, id, depth); ref != nil {
			return ref
		}
	case v.Kind == value.Record && v.Type.Kind == ir.Struct:
		return l.structure(v, id, depth)
	}
	if v.Boxed {
		return value.Box(shared(id, v.Type), v.Type)
	}
	return nil
}

// isLibrarys reports whether a value is one of a retry library, with settings of which something is known.
func (l *lasting) isLibrarys(v *value.Value) bool {
	t := v.Type.Base()
	if v.Kind != value.Unknown && (l.carriers.IsOwn(t.Pkg) || t.Is("net/http", "Client")) {
		return false // it holds such a value at most
	}
	s := l.m.SettingsIn(l.w, v)
	return s.Chosen() || s != nil && len(s.Choices) > 0
}

func (l *lasting) closure(v *value.Value, id value.ID, depth int) *value.Value {
	if v.Callee == nil {
		return nil
	}
	out := &value.Value{Kind: value.Closure, Aspect: v.Aspect, Boxed: v.Boxed, ID: id, Type: v.Type, Callee: v.Callee}
	for i, binding := range v.Fields {
		part := id.With(value.ID(i))
		kept := l.value(binding.Value, part, depth-1)
		if kept == nil {
			kept = shared(part, binding.Value.Type)
		}
		out.Fields = append(out.Fields, value.Field{Value: kept})
	}
	return out
}

func (l *lasting) reference(v *value.Value, id value.ID, depth int) *value.Value {
	var content *value.Value
	switch {
	case v.Type.Kind == ir.Pointer:
		content = l.value(l.m.Load(l.w, v, v.Type.Elem()), id.Named("content"), depth-1)
	case holdsHooks(v.Type):
		content = l.list(v, id.Named("content"), depth-1)
	}
	if content == nil {
		return nil
	}
	l.m.Statics[id] = &state.Object{Value: content}
	return &value.Value{Kind: value.Ref, Boxed: v.Boxed, ID: id, Obj: id, Type: v.Type, Num: v.Num}
}

// holdsHooks reports whether a type is a list of functions or interfaces, such as a client's request editors.
func holdsHooks(t *ir.Type) bool {
	return t.Kind == ir.List && (t.Elem().Kind == ir.Signature || t.Elem().Kind == ir.Interface)
}

func (l *lasting) list(v *value.Value, id value.ID, depth int) *value.Value {
	elements, known := l.m.Elements(l.w, v)
	if !known {
		return nil
	}
	content := &value.Value{Kind: value.Record, ID: id, Type: v.Type, Rest: shared(id, v.Type)}
	for i, element := range elements {
		if kept := l.value(element, id.With(value.ID(i)), depth); kept != nil {
			content.Fields = append(content.Fields, value.Field{Name: value.IndexName(value.NumberOf(int64(i))), Value: kept})
		}
	}
	return content
}

func (l *lasting) structure(v *value.Value, id value.ID, depth int) *value.Value {
	out := &value.Value{Kind: value.Record, Boxed: v.Boxed, ID: id, Type: v.Type, Rest: shared(id, v.Type)}
	for _, declared := range v.Type.Vars {
		slot := ir.Slot{Pkg: v.Type.Pkg, Name: v.Type.Name + "." + declared.Name}
		t := v.Type.Of(declared.Type)
		if kept := l.field(slot, t, v.Member(declared.Name, t), id.Named(declared.Name), depth); kept != nil {
			out.Fields = append(out.Fields, value.Field{Name: declared.Name, Value: kept})
		}
	}
	return out
}

func (l *lasting) field(slot ir.Slot, t *ir.Type, v *value.Value, id value.ID, depth int) *value.Value {
	switch {
	case v.Kind == value.Number || v.Kind == value.Float || v.Kind == value.Truth:
		// A field that is left zero is more likely filled in out of sight, as by a decoder, than meant to be zero.
		if !v.Empty() && l.carriers.IsOwn(slot.Pkg) && l.carriers.IsFixed(slot) {
			return v
		}
		return nil
	case l.carriers.IsSetLater(slot):
		return nil
	case v.Kind == value.Null && (t.Kind == ir.Signature || holdsHooks(t)):
		return v
	}
	return l.value(v, id, depth)
}
