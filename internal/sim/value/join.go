package value

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// Join returns a value that stands for both. The choice between them depends on cause.
func Join(a, b *Value, cause Taint) *Value {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case a.Kind != Record && a.Kind == b.Kind && sameIdentity(a, b):
		return a.Inheriting(Provenance{Taint: b.Taint &^ a.Taint})
	case a.Kind == Record && b.Kind == Record && len(a.Fields) <= MaxElements && len(b.Fields) <= MaxElements:
		return joinRecords(a, b, cause)
	case sameErrorRole(a, b) && a.Aspect != Sentinel:
		return a
	}
	out := &Value{ID: a.ID.With(b.ID), Type: a.Type, Provenance: a.Provenance, NonNil: a.IsNonNil() && b.IsNonNil()}
	if a.Kind == Text || b.Kind == Text || a.Type.Kind == ir.String {
		out.NonNil = a.Filled() && b.Filled()
	}
	out.Positive = a.IsPositive() && b.IsPositive()
	if a.Type == NoType {
		out.Type = b.Type
	}
	if a.Aspect == b.Aspect && a.Aspect.survivesJoin() {
		out.Aspect = a.Aspect
	}
	out.Absorb(b.Provenance)
	out.Taint |= cause
	out.Settings = a.Settings.or(b.Settings)
	if a.Kind == Text && b.Kind == Text {
		out.Kind, out.Str = Text, commonText(a.Str, b.Str)
	}
	return out
}

// commonText returns what two texts begin with and, after a hole, the segments of a path that both end in.
func commonText(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	end := ""
	if i := strings.Index(a[len(a)-n:], "/"); i >= 0 && a != b {
		end = a[len(a)-n+i:]
	}
	return commonPrefix(a[:len(a)-len(end)], b[:len(b)-len(end)]) + Hole + end
}

// sameIdentity reports whether two values came about in the same way. A negation changes only Num.
func sameIdentity(a, b *Value) bool { return a.ID == b.ID && a.Num == b.Num }

// sameErrorRole reports whether both values are errors, which stand in the same relation to the failure.
func sameErrorRole(a, b *Value) bool {
	if a.Kind != ErrorValue || b.Kind != ErrorValue {
		return false
	}
	return a.Aspect == b.Aspect && a.DependsOn(FromFailure) == b.DependsOn(FromFailure)
}

func (a aspect) isResponse() bool { return a == GoodResponse || a == FailedResponse }

// survivesJoin reports whether an aspect has its meaning without the fields of the value that has it.
func (a aspect) survivesJoin() bool { return a.isResponse() || a == ErrorText || a == Endless }

func commonPrefix(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

func joinRecords(a, b *Value, cause Taint) *Value {
	out := a.Clone()
	out.Absorb(b.Provenance)
	out.Settings = a.Settings.or(b.Settings)
	if out.Rest == nil {
		out.Rest = b.Rest
	}
	if a.ID != b.ID {
		out.ID = a.ID.With(b.ID)
	}
	out.Fields = slices.Clone(a.Fields)
	for i, f := range out.Fields {
		out.Fields[i].Value = Join(f.Value, b.Member(f.Name, NoType), cause)
	}
	for _, f := range b.Fields {
		if a.Field(f.Name) == nil {
			out.Fields = append(out.Fields, Field{f.Name, Join(f.Value, a.Member(f.Name, NoType), cause), f.SetAt})
		}
	}
	return out
}

// Alike reports whether joining two values keeps what retry decisions turn on: flags, and whether something is nil.
func Alike(a, b *Value) bool {
	switch {
	case a == b || a == nil || b == nil:
		return true
	case a.Kind == Record && b.Kind == Record:
		return a.ID == b.ID || !slices.ContainsFunc(a.Fields, func(f Field) bool { return !alikeMember(f, b) }) &&
			!slices.ContainsFunc(b.Fields, func(f Field) bool { return a.Field(f.Name) == nil && !alikeMember(f, a) })
	case a.Kind == Truth || b.Kind == Truth:
		return a.Kind == b.Kind && a.Num == b.Num
	case a.Kind == ErrorValue || b.Kind == ErrorValue:
		return sameErrorRole(a, b) && (a.Aspect == Plain || a.Str == b.Str)
	case a.Type.Error || b.Type.Error:
		return a.Kind == b.Kind && a.Type == b.Type
	case a.Aspect.isResponse() || b.Aspect.isResponse():
		return a.Aspect == b.Aspect
	case a.Positive && b.Empty(), b.Positive && a.Empty():
		return false // a delay of zero says to stop
	}
	return (a.Kind == Null) == (b.Kind == Null) || a.Kind == Unknown || b.Kind == Unknown
}

func alikeMember(f Field, other *Value) bool {
	if g := other.Field(f.Name); g != nil {
		return Alike(f.Value, g.Value)
	}
	return f.Value.Kind != Truth || f.Value.Num == 0
}

// Widen returns the value that a variable may have in any pass of a loop, given
// two that it had in passes that follow each other.
func Widen(before, after *Value, name ID, cause Taint) *Value {
	switch {
	case before == nil || after == nil || before == after || sameIdentity(before, after):
		return after
	case after.Aspect == Iterating:
		rest := &Value{ID: name, Type: after.Type}
		for _, f := range after.Fields {
			rest.Absorb(f.Value.Provenance)
		}
		return &Value{Kind: Record, ID: name, Type: after.Type, Rest: rest}
	case after.Kind == Record:
		out := after.Clone()
		out.Fields = slices.Clone(after.Fields)
		for i, f := range out.Fields {
			out.Fields[i].Value = Widen(before.Member(f.Name, NoType), f.Value, name.Named(f.Name), cause)
		}
		return out
	case standsForLaterPasses(after):
		return after
	}
	out := &Value{ID: name, Type: after.Type, Provenance: after.Provenance, NonNil: after.IsNonNil()}
	if after.Type.Kind == ir.Bool || after.Kind == Truth {
		cause &^= FromCounter // a flag counts nothing
	}
	out.Taint |= cause
	if after.Kind == Number && before.Kind == Number && after.Num > before.Num && !after.Approximate {
		out.Aspect, out.Float = Rising, float64(after.Num)
	}
	if after.Kind == Ref {
		out.Taint |= before.Taint
	}
	if after.Kind == Text {
		out.Kind, out.Str = Text, commonPrefix(before.Template(), after.Str)+Hole
	}
	return out
}

// standsForLaterPasses reports whether the values that later passes make in v's place behave as v does.
func standsForLaterPasses(v *Value) bool {
	switch {
	case v.Kind == ErrorValue, v.Type.Error, v.Aspect == FailedResponse:
		return true
	case v.Kind == Ref:
		return v.Num < 0 // the length of a slice may grow
	}
	return v.Kind == Closure || v.Kind == Null
}
