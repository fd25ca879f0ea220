package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// newError returns an error with a message, that wraps others.
func (m *Interpreter) newError(c *calls.Call, message *value.Value, wrapped ...*value.Value) *value.Value {
	m.readMessage(&c.Path, message)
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

func (m *Interpreter) callErrors(c *calls.Call) *value.Value {
	switch c.Short {
	case "New":
		return m.newError(c, c.Args[0])
	case "Errorf":
		return m.callFmt(c)
	case "Is":
		return m.errorIs(&c.Path, c.Args[0], c.Args[1])
	case "As":
		target := c.Args[1]
		found, ok := m.errorAs(&c.Path, c.Args[0], target.Type.Elem())
		if ok != value.False {
			m.store(&c.Path, target, found)
		}
		return ok
	case "AsType":
		return value.TupleOf(m.errorAs(&c.Path, c.Args[0], c.ResultType()))
	case "Join":
		errs, known := m.Elements(&c.Path, c.Args[0])
		if !known {
			errs = c.Args
		}
		if !slices.ContainsFunc(errs, func(err *value.Value) bool { return err.Kind != value.Null }) {
			return value.Nil
		}
		return m.newError(c, value.TextOf(value.Hole), errs...)
	case "Unwrap", "Cause":
		err := c.Args[0]
		if inner := m.unwrap(&c.Path, err); len(inner) > 0 {
			return inner[0]
		}
		if c.Short == "Unwrap" && err.Kind == value.ErrorValue {
			return value.Nil
		}
		return err
	}
	return nil
}

// unwrap returns the errors that an error wraps.
func (m *Interpreter) unwrap(w *state.Path, err *value.Value) (inner []*value.Value) {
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
func (m *Interpreter) ErrorTree(w *state.Path, err *value.Value) []*value.Value {
	errs := []*value.Value{err}
	for i := 0; i < len(errs) && i < 16; i++ {
		errs = append(errs, m.unwrap(w, errs[i])...)
	}
	return errs
}

func (m *Interpreter) errorIs(w *state.Path, err, target *value.Value) *value.Value {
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
func (m *Interpreter) errorTaint(w *state.Path, err *value.Value) value.Taint {
	t := m.ProvenanceOf(w, err).Taint
	if t&(value.FromFailure|value.FromCause) != 0 {
		t |= value.FromBody
	}
	return t
}

// sameError returns err == target.
func (m *Interpreter) sameError(w *state.Path, err, target *value.Value) *value.Value {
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

func (m *Interpreter) errorAs(w *state.Path, err *value.Value, t *ir.Type) (found, ok *value.Value) {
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
func (m *Interpreter) hasType(w *state.Path, v *value.Value, t *ir.Type) (asserted, ok *value.Value) {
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

func (m *Interpreter) assert(f *machine.Frame, w *state.Path, v *value.Value, t *ir.Type) *value.Value {
	asserted, ok := m.hasType(w, v, t)
	if f.Instr.Flag {
		return value.TupleOf(asserted, ok)
	}
	if ok == value.False {
		return v
	}
	return asserted
}

// examine stands in for an unseen function whose job is to judge or to wrap an error.
func (m *Interpreter) examine(c *calls.Call) ([]machine.Outcome, bool) {
	i := slices.IndexFunc(c.Sig.Vars, func(v ir.Var) bool { return calls.IsErrorType(c.Sig.Of(v.Type)) })
	switch {
	case i < 0 && m.makesError(c):
		message := value.Templated(value.Hole, c.ID).Inheriting(m.ProvenanceOf(&c.Path, c.Args...))
		return c.Gives(m.newError(c, message)), true
	case i == 0 && findsErrorOfType(c):
		return c.Gives(m.errorAs(&c.Path, c.Params()[0], c.ResultType())), true
	case i < 0, i >= len(c.Params()), len(c.Sig.Returns) != 1:
		return nil, false
	}
	switch err := c.Params()[i]; {
	case c.ResultType().Kind == ir.Bool:
		if m.inAftermath() {
			m.escapeTo(c)
		} else if len(c.Args) > 1 {
			m.closeResponse(&c.Path, c.Args) // a predicate that is shown the response may close it
		}
		return c.Gives(m.judge(c, err)), true
	case m.wrapsError(c):
		return c.Gives(m.wrap(c, err)), true
	}
	return nil, false
}

// findsErrorOfType holds for an unseen func(error) (*T, bool), a signature that only such a search has.
func findsErrorOfType(c *calls.Call) bool {
	if c.Body != nil || len(c.Params()) != 1 || len(c.Sig.Returns) != 2 {
		return false
	}
	return c.ErrorIndex() == 0 && c.ResultType().Kind != ir.Interface && c.ResultTypes()[1].Kind == ir.Bool
}

// wrapsError holds for a call that is given an error, and only returns another around it.
func (m *Interpreter) wrapsError(c *calls.Call) bool {
	switch {
	case !calls.IsErrorType(c.ResultType()), c.Context() != nil, c.Target == nil:
		return false
	case c.Reach == catalog.Pure, m.Guessed(m.Guess.ErrorWrapper(c.Target.Name)):
		return true
	}
	return c.Body == nil && !c.IsMethod() && m.Guessed(m.Guess.ErrorPackage(c.Text))
}

// wrap returns the result of such a call.
func (m *Interpreter) wrap(c *calls.Call, err *value.Value) *value.Value {
	wrapped := slices.DeleteFunc(slices.Clone(c.Params()), func(v *value.Value) bool {
		return v.Kind == value.Text || v.Kind == value.Null
	})
	if len(wrapped) == 0 || err.Kind == value.Null && !m.Guessed(m.Guess.ErrorCollector(c.Short)) {
		return value.Nil
	}
	if !err.IsNonNil() && err.Kind != value.Null {
		return err
	}
	if rest, known := m.Elements(&c.Path, wrapped[len(wrapped)-1]); known {
		rest = slices.DeleteFunc(rest, func(v *value.Value) bool { return v.Kind != value.ErrorValue && !v.Type.Error })
		wrapped = append(wrapped[:len(wrapped)-1], rest...)
	}
	message := m.ProvenanceOf(&c.Path, textsOf(c.Params())...)
	return m.newError(c, value.TextOf(value.Hole).Tainted(message.Taint), wrapped...)
}

// judge stands in for an unseen predicate of an error.
func (m *Interpreter) judge(c *calls.Call, err *value.Value) *value.Value {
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

// makesError holds for an unseen constructor of errors, such as status.Errorf or NewTimeoutError.
func (m *Interpreter) makesError(c *calls.Call) bool {
	switch {
	case c.Target == nil, c.Body != nil, c.IsMethod(), c.Context() != nil:
		return false
	case len(c.Sig.Returns) != 1, !calls.IsErrorType(c.ResultType()):
		return false
	}
	return m.Guessed(m.Guess.ErrorMaker(c.Short)) || m.Guessed(m.Guess.ErrorPackage(c.Text))
}

// holdsInjected reports whether an error is the injected one, or wraps it.
func (m *Interpreter) holdsInjected(w *state.Path, err *value.Value) bool {
	return slices.ContainsFunc(m.ErrorTree(w, err), func(link *value.Value) bool { return link.Aspect == value.InjectedError })
}
