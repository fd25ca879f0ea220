package faults

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// NewError returns an error with a message, that wraps others.
func (m Observer) NewError(c *calls.Call, message *value.Value, wrapped ...*value.Value) *value.Value {
	m.ReadMessage(&c.Path, message)
	err := &value.Value{Kind: value.ErrorValue, ID: c.ID, Type: value.NoType, Str: message.Template()}
	err.Taint = message.Taint
	for _, inner := range wrapped {
		if inner.Kind != value.Null {
			err.Fields = append(err.Fields, value.Field{Value: inner})
			err.Taint |= m.ProvenanceOf(&c.Path, inner).Taint
		}
	}
	if m.inTrial() && m.Scenario.DescribesFailure(c) {
		err.Taint |= value.FromCause
	}
	return err
}

// Unwrap returns the errors that an error wraps.
func (m Observer) Unwrap(w *state.Path, err *value.Value) (inner []*value.Value) {
	content := err
	if err.Kind != value.ErrorValue {
		if !err.Type.Has("Unwrap") && !err.Type.Has("Cause") {
			return nil
		}
		if err.Kind == value.Ref {
			content = m.Load(w, err, value.NoType)
		}
	}
	for _, f := range content.Fields {
		v := f.Value
		if isError := v.Kind == value.ErrorValue || v.Type.Error && v.Kind != value.Null; isError || err.Kind == value.ErrorValue {
			inner = append(inner, v)
		}
	}
	return inner
}

// ErrorTree returns an error and all that it wraps, outermost first.
func (m Observer) ErrorTree(w *state.Path, err *value.Value) []*value.Value {
	errs := []*value.Value{err}
	for i := 0; i < len(errs) && i < 16; i++ {
		errs = append(errs, m.Unwrap(w, errs[i])...)
	}
	return errs
}

// ErrorIs is errors.Is.
func (m Observer) ErrorIs(w *state.Path, err, target *value.Value) *value.Value {
	holds := value.False
	for _, link := range m.ErrorTree(w, err) {
		holds = value.Either(holds, m.sameError(w, link, target))
		if link.Kind != value.ErrorValue && link.Type.Has("Is") {
			holds = value.Either(holds, value.UnknownOf(link.ID.With(target.ID), value.NoType, m.errorTaint(w, link)))
		}
	}
	return holds
}

// errorTaint returns the taint of a test of an error that cannot be decided.
func (m Observer) errorTaint(w *state.Path, err *value.Value) value.Taint {
	t := m.ProvenanceOf(w, err).Taint
	if t&(value.FromFailure|value.FromCause) != 0 {
		t |= value.FromBody
	}
	return t
}

// sameError returns err == target.
func (m Observer) sameError(w *state.Path, err, target *value.Value) *value.Value {
	if target.Aspect == value.InjectedError {
		err, target = target, err
	}
	givenUp := err.Aspect == value.Plain && err.Pkg != ""
	switch {
	case err.Kind == value.Null || target.Kind == value.Null:
		if err.Kind == value.Unknown && !err.IsNonNil() {
			break
		}
		return value.TruthOf(err.Kind == target.Kind)
	case err.Aspect == value.InjectedError && target.Aspect == value.Sentinel:
		return m.failureIs(w, target.Pkg, target.Str)
	case givenUp && target.Aspect == value.Sentinel && (target.Pkg == err.Pkg || target.Pkg == "context"):
		// A library that gives up returns one of its sentinels, or its context's error.
	case err.Kind != value.Unknown && target.Aspect == value.Sentinel:
		if m.inTrial() {
			m.discoverSymbol(target.Pkg, target.Str)
		}
		if err.ID == target.ID {
			w.Note().Test = target.Str
		}
		return value.TruthOf(err.ID == target.ID)
	}
	return value.UnknownOf(err.ID.With(target.ID), value.NoType, m.errorTaint(w, err)|target.Taint)
}

// ErrorAs is errors.As: it returns the error of that type, and whether there is one.
func (m Observer) ErrorAs(w *state.Path, err *value.Value, t *ir.Type) (found, ok *value.Value) {
	found, ok = value.ZeroOf(t), value.False
	for _, link := range m.ErrorTree(w, err) {
		v, holds := m.hasType(w, link, t)
		if holds != value.False && (ok == value.False || holds == value.True) {
			found = v
		}
		if ok = value.Either(ok, holds); holds == value.True {
			break
		}
	}
	return found, ok
}

// hasType asserts a value's dynamic type.
func (m Observer) hasType(w *state.Path, v *value.Value, t *ir.Type) (asserted, ok *value.Value) {
	switch {
	case v.Kind == value.Null:
		return value.ZeroOf(t), value.False
	case t.Kind == ir.Interface && (len(t.Methods) == 0 || t.Error && len(t.Methods) == 1) && v.IsNonNil():
		return v, value.True
	case v.Aspect == value.InjectedError:
		ok = m.failureHasType(w, t)
		v = v.Clone()
		v.Type = t
	case v.Aspect == value.Marked:
		k := m.Know(t.Base().Pkg, t.Base().Name, "")
		ok = value.TruthOf(k.Marker != nil && string(k.Marker.Mark) == v.Str)
	case v.Kind == value.ErrorValue && !v.Type.Error, v.Kind == value.ErrorValue && v.Type.Kind == ir.Interface:
		ok = value.False
	case (v.Boxed || v.Kind == value.ErrorValue) && t.Kind != ir.Interface && t.Kind != ir.Other:
		ok = value.TruthOf(v.Type.Kind == t.Kind && v.Type.Symbol() == t.Symbol())
		if ok == value.True && t.Error && !m.HasStatus(t) {
			w.Note().Test = t.Base().Name
		}
	case v.Boxed && v.Type.Error && t.Kind == ir.Interface:
		ok = value.TruthOf(!slices.ContainsFunc(t.Methods, func(name string) bool { return !v.Type.Has(name) }))
	default:
		ok = value.UnknownOf(v.ID.Named(t.Symbol()).Named(strings.Join(t.Methods, " ")), value.NoType, m.errorTaint(w, v))
		if v.Kind == value.Unknown && !v.Boxed {
			v = v.Clone()
			v.Type, v.NonNil = t, true
		}
	}
	if ok == value.False {
		return value.ZeroOf(t), value.False
	}
	return v, ok
}

// Assert runs a type assertion.
func (m Observer) Assert(f *machine.Frame, w *state.Path, v *value.Value, t *ir.Type) *value.Value {
	asserted, ok := m.hasType(w, v, t)
	if f.Instr.Flag {
		return value.TupleOf(asserted, ok)
	}
	if ok == value.False {
		return v
	}
	return asserted
}

// Judge stands in for an unseen predicate of an error.
func (m Observer) Judge(c *calls.Call, err *value.Value) *value.Value {
	w := &c.Path
	undecided := value.UnknownOf(c.ID, value.NoType, m.errorTaint(w, err)|m.ProvenanceOf(w, c.Params()...).Taint)
	switch {
	case err.Kind == value.Null && len(c.Params()) == 1 && (c.Target != nil || m.inTrial()):
		return value.False
	case c.Target == nil || c.Target.Dynamic || len(c.Params()) != 1:
		return undecided.Tainted(value.FromUnseen)
	case m.holdsInjected(w, err):
		return m.predicateHolds(c, c.Target.Pkg, c.Target.Name)
	case err.Kind == value.Unknown, err.Aspect == value.Sentinel, err.Type.Has("Timeout"), err.Type.Has("Status"):
	case m.ErrorEntry(c.Target.Pkg, c.Target.Name) != nil:
		return value.False
	}
	return undecided
}

// holdsInjected reports whether an error is the injected one, or wraps it.
func (m Observer) holdsInjected(w *state.Path, err *value.Value) bool {
	return slices.ContainsFunc(m.ErrorTree(w, err), func(link *value.Value) bool { return link.Aspect == value.InjectedError })
}

// Printed returns a value as text.
func (m Observer) Printed(w *state.Path, v *value.Value) *value.Value {
	switch {
	case v.Aspect == value.Sentinel:
		return value.TextOf(m.Message(v.Pkg, v.Str)).Tainted(v.Taint)
	case v.Kind == value.Text, v.Kind == value.Number:
		return v
	}
	out := value.Templated(v.Template(), v.ID.With(4)).Inheriting(m.ProvenanceOf(w, v))
	if out.DependsOn(value.FromFailure) && (v.Kind == value.ErrorValue || v.Type.Error) {
		return out.WithAspect(value.ErrorText)
	}
	return out
}
