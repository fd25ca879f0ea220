package value

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// Address returns a pointer, a map or a slice as a reference, even if it is not known.
func Address(v *Value) *Value {
	if v.Kind == Ref {
		return v
	}
	return &Value{
		Kind: Ref, ID: v.ID, Obj: v.ID, Type: v.Type, Num: -1, Rest: v,
		Provenance: Provenance{Taint: v.Taint},
	}
}

// Inside returns a reference to a member of what v refers to.
func Inside(v *Value, name string, t *ir.Type) *Value {
	ref := &Value{Kind: Ref, ID: v.ID.Named(name), Obj: v.ID, Type: t, Num: -1, Rest: v, Provenance: Provenance{Taint: v.Taint}}
	if v.Kind == Ref {
		ref.Obj, ref.Rest, ref.Path = v.Obj, v.Rest, slices.Clip(v.Path)
	}
	ref.Path = append(ref.Path, name)
	return ref
}

// Refers reports whether a value of the type may lead to memory that can be changed through it.
func Refers(t *ir.Type) bool {
	return t.Kind == ir.Pointer || t.Kind == ir.Map || t.Kind == ir.List || t.Kind == ir.Interface
}

// MakeClosure returns the function args[0], bound to the other arguments.
func MakeClosure(name ID, args []*Value) *Value {
	v := &Value{Kind: Closure, ID: name, Type: args[0].Type, Callee: args[0].Callee}
	if v.Callee != nil && v.Callee.Method {
		v.Aspect = BoundMethod
	}
	for _, binding := range args[1:] {
		v.Fields = append(v.Fields, Field{Value: binding})
	}
	return v
}

// Box returns v, whose type is t, as the value of an interface.
func Box(v *Value, t *ir.Type) *Value {
	if v.Kind == ErrorValue || v.Kind == Null || t.Kind == ir.Other {
		return v
	}
	v = v.Clone()
	v.Boxed, v.Type = true, t
	return v
}
