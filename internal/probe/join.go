package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// join returns a value that stands for both. The choice between them depends on cause.
func join(a, b *value, cause taint) *value {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case a.kind == b.kind && a.id == b.id && a.num == b.num && a.kind != record:
		return a.inheriting(lineage{taint: b.taint &^ a.taint})
	case a.kind == record && b.kind == record && len(a.fields) <= maxElements && len(b.fields) <= maxElements:
		return joinRecords(a, b, cause)
	case a.kind == fault && b.kind == fault && a.aspect == b.aspect && a.aspect != sentinel && a.from(fromFailure) == b.from(fromFailure):
		return a
	}
	out := &value{id: a.id.with(b.id), typ: a.typ, lineage: a.lineage, solid: a.notNil() && b.notNil()}
	if a.kind == text || b.kind == text || a.typ.Kind == ir.String {
		out.solid = a.filled() && b.filled()
	}
	if a.typ == noType {
		out.typ = b.typ
	}
	if a.aspect == b.aspect && (a.aspect == goodAnswer || a.aspect == failedAnswer || a.aspect == errorText || a.aspect == endless) {
		out.aspect = a.aspect
	}
	out.absorb(b.lineage)
	out.taint |= cause
	out.settings = a.settings.or(b.settings)
	if a.kind == text && b.kind == text {
		out.kind, out.str = text, commonPrefix(a.str, b.str)+hole
	}
	return out
}

func (v *value) notNil() bool { return v.kind != null && (v.kind != unknown || v.solid || v.boxed) }

func commonPrefix(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

func joinRecords(a, b *value, cause taint) *value {
	out := a.clone()
	out.absorb(b.lineage)
	out.settings = a.settings.or(b.settings)
	if out.rest == nil {
		out.rest = b.rest
	}
	if a.id != b.id {
		out.id = a.id.with(b.id)
	}
	out.fields = slices.Clone(a.fields)
	for i, f := range out.fields {
		out.fields[i].val = join(f.val, b.member(f.name, noType), cause)
	}
	for _, f := range b.fields {
		if a.field(f.name) == nil {
			out.fields = append(out.fields, field{f.name, join(f.val, a.member(f.name, noType), cause), f.set})
		}
	}
	return out
}

// alike reports whether joining two values keeps what retry decisions turn on: flags, and whether something is nil.
func alike(a, b *value) bool {
	switch {
	case a == b || a == nil || b == nil:
		return true
	case a.kind == record && b.kind == record:
		return a.id == b.id || !slices.ContainsFunc(a.fields, func(f field) bool { return !alikeMember(f, b) }) &&
			!slices.ContainsFunc(b.fields, func(f field) bool { return a.field(f.name) == nil && !alikeMember(f, a) })
	case a.kind == truth || b.kind == truth:
		return a.kind == b.kind && a.num == b.num
	case a.kind == fault || b.kind == fault:
		return a.kind == b.kind && a.aspect == b.aspect && a.from(fromFailure) == b.from(fromFailure) && (a.aspect == plain || a.str == b.str)
	case a.typ.Error || b.typ.Error:
		return a.kind == b.kind && a.typ == b.typ
	}
	isAnswer := func(v *value) bool { return v.aspect == goodAnswer || v.aspect == failedAnswer }
	if isAnswer(a) || isAnswer(b) {
		return a.aspect == b.aspect
	}
	return (a.kind == null) == (b.kind == null) || a.kind == unknown || b.kind == unknown
}

func alikeMember(f field, other *value) bool {
	if g := other.field(f.name); g != nil {
		return alike(f.val, g.val)
	}
	return f.val.kind != truth || f.val.num == 0
}

// widen returns the value that a variable may have in any pass of a loop, given
// two that it had in passes that follow each other.
func widen(before, after *value, name id, cause taint) *value {
	switch {
	case before == nil || after == nil || before == after || before.id == after.id && before.num == after.num:
		return after
	case after.aspect == iterating:
		rest := &value{id: name, typ: after.typ}
		for _, f := range after.fields {
			rest.absorb(f.val.lineage)
		}
		return &value{kind: record, id: name, typ: after.typ, rest: rest}
	case after.kind == record:
		out := after.clone()
		out.fields = slices.Clone(after.fields)
		for i, f := range out.fields {
			out.fields[i].val = widen(before.member(f.name, noType), f.val, name.named(f.name), cause)
		}
		return out
	case after.aspect == failedAnswer, after.kind == fault, after.kind == closure, after.kind == null, after.typ.Error, after.kind == ref && after.num < 0:
		return after
	}
	out := &value{id: name, typ: after.typ, lineage: after.lineage, solid: after.notNil()}
	if after.typ.Kind == ir.Bool || after.kind == truth {
		cause &^= fromCounter // a flag counts nothing
	}
	out.taint |= cause
	if after.kind == number && before.kind == number && after.num > before.num && !after.rough {
		out.aspect, out.float = rising, float64(after.num)
	}
	if after.kind == ref {
		out.taint |= before.taint
	}
	if after.kind == text {
		out.kind, out.str = text, commonPrefix(before.template(), after.str)+hole
	}
	return out
}
