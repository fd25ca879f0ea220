package probe

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

func sentinelOf(pkg, name string, t *ir.Type) *value {
	return &value{kind: fault, aspect: sentinel, id: id(11).named(pkg).named(name), typ: t, pkg: pkg, str: name}
}

// newError returns an error with a message, that wraps others.
func (m *machine) newError(c *call, message *value, wrapped ...*value) *value {
	m.readMessage(&c.world, message)
	err := &value{kind: fault, id: c.name, typ: noType, str: message.template(), lineage: lineage{taint: message.taint}}
	for _, inner := range wrapped {
		if inner.kind != null {
			err.fields = append(err.fields, field{val: inner})
			err.taint |= m.deep(&c.world, inner).taint
		}
	}
	if m.trial != nil && m.trial.describesFailure(c) {
		err.taint |= fromCause
	}
	return err
}

func (m *machine) callErrors(c *call) *value {
	switch c.short {
	case "New":
		return m.newError(c, c.args[0])
	case "Errorf":
		return m.callFmt(c)
	case "Is":
		return m.errorIs(&c.world, c.args[0], c.args[1])
	case "As":
		target := c.args[1]
		found, ok := m.errorAs(&c.world, c.args[0], target.typ.Elem())
		if ok != no {
			m.store(&c.world, target, found)
		}
		return ok
	case "AsType":
		return tupleOf(m.errorAs(&c.world, c.args[0], c.resultType()))
	case "Join":
		errs, known := m.elements(&c.world, c.args[0])
		if !known {
			errs = c.args
		}
		if !slices.ContainsFunc(errs, func(err *value) bool { return err.kind != null }) {
			return nilVal
		}
		return m.newError(c, textOf(hole), errs...)
	case "Unwrap", "Cause":
		err := c.args[0]
		if inner := m.unwrap(&c.world, err); len(inner) > 0 {
			return inner[0]
		}
		if c.short == "Unwrap" && err.kind == fault {
			return nilVal
		}
		return err
	}
	return nil
}

// unwrap returns the errors that an error wraps.
func (m *machine) unwrap(w *world, err *value) (inner []*value) {
	content := err
	if err.kind != fault {
		if !err.typ.Has("Unwrap") && !err.typ.Has("Cause") {
			return nil
		}
		if err.kind == ref {
			content = m.load(w, err, noType)
		}
	}
	for _, f := range content.fields {
		if v := f.val; v.kind == fault || v.typ.Error && v.kind != null || err.kind == fault {
			inner = append(inner, v)
		}
	}
	return inner
}

// tree returns an error and all that it wraps, outermost first.
func (m *machine) tree(w *world, err *value) []*value {
	errs := []*value{err}
	for i := 0; i < len(errs) && i < 16; i++ {
		errs = append(errs, m.unwrap(w, errs[i])...)
	}
	return errs
}

func (m *machine) errorIs(w *world, err, target *value) *value {
	holds := no
	for _, link := range m.tree(w, err) {
		holds = either(holds, m.sameError(w, link, target))
		if link.kind != fault && link.typ.Has("Is") {
			holds = either(holds, someValue(link.id.with(target.id), noType, m.errorTaint(w, link)))
		}
	}
	return holds
}

// errorTaint returns the taint of a test of an error that cannot be decided.
func (m *machine) errorTaint(w *world, err *value) taint {
	t := m.deep(w, err).taint
	if t&(fromFailure|fromCause) != 0 {
		t |= fromBody
	}
	return t
}

// sameError returns err == target.
func (m *machine) sameError(w *world, err, target *value) *value {
	if target.aspect == rawFailure {
		err, target = target, err
	}
	switch {
	case err.kind == null || target.kind == null:
		if err.kind == unknown && !err.notNil() {
			break
		}
		return truthOf(err.kind == target.kind)
	case err.aspect == rawFailure && target.aspect == sentinel:
		return m.failureIs(w, target.pkg, target.str)
	case err.aspect == plain && err.pkg != "" && target.aspect == sentinel && (target.pkg == err.pkg || target.pkg == "context"):
		// A library that gives up returns one of its sentinels, or its context's error.
	case err.kind != unknown && target.aspect == sentinel:
		if m.trial != nil {
			m.trial.discoverSymbol(m, target.pkg, target.str)
		}
		if err.id == target.id {
			w.note().test = target.str
		}
		return truthOf(err.id == target.id)
	}
	return someValue(err.id.with(target.id), noType, m.errorTaint(w, err)|target.taint)
}

func (m *machine) errorAs(w *world, err *value, t *ir.Type) (found, ok *value) {
	found, ok = zeroOf(t), no
	for _, link := range m.tree(w, err) {
		v, holds := m.hasType(w, link, t)
		if holds != no && (ok == no || holds == yes) {
			found = v
		}
		if ok = either(ok, holds); holds == yes {
			break
		}
	}
	return found, ok
}

// hasType asserts a value's dynamic type.
func (m *machine) hasType(w *world, v *value, t *ir.Type) (asserted, ok *value) {
	switch {
	case v.kind == null:
		return zeroOf(t), no
	case t.Kind == ir.Interface && (len(t.Methods) == 0 || t.Error && len(t.Methods) == 1) && v.notNil():
		return v, yes
	case v.aspect == rawFailure:
		ok = m.failureHasType(w, t)
		v = v.clone()
		v.typ = t
	case v.aspect == marked:
		k := m.know(t.Base().Pkg, t.Base().Name, "")
		ok = truthOf(k.marker != nil && string(k.marker.Mark) == v.str)
	case v.kind == fault && !v.typ.Error, v.kind == fault && v.typ.Kind == ir.Interface:
		ok = no
	case (v.boxed || v.kind == fault) && t.Kind != ir.Interface && t.Kind != ir.Other:
		ok = truthOf(v.typ.Kind == t.Kind && v.typ.Symbol() == t.Symbol())
		if ok == yes && t.Error && !m.hasStatus(t) {
			w.note().test = t.Base().Name
		}
	case v.boxed && v.typ.Error && t.Kind == ir.Interface:
		ok = truthOf(!slices.ContainsFunc(t.Methods, func(name string) bool { return !v.typ.Has(name) }))
	default:
		ok = someValue(v.id.named(t.Symbol()).named(strings.Join(t.Methods, " ")), noType, m.errorTaint(w, v))
		if v.kind == unknown && !v.boxed {
			v = v.clone()
			v.typ, v.solid = t, true
		}
	}
	if ok == no {
		return zeroOf(t), no
	}
	return v, ok
}

func (m *machine) assert(f *frame, w *world, v *value, t *ir.Type) *value {
	asserted, ok := m.hasType(w, v, t)
	if f.at.Flag {
		return tupleOf(asserted, ok)
	}
	if ok == no {
		return v
	}
	return asserted
}

// examine stands in for an unseen function whose job is to judge or to wrap an error.
func (m *machine) examine(c *call) ([]outcome, bool) {
	i := slices.IndexFunc(c.sig.Vars, func(v ir.Var) bool { return isErrorType(c.sig.Of(v.Type)) })
	if i < 0 && makesError(c) {
		return c.gives(m.newError(c, templated(hole, c.name).inheriting(m.deep(&c.world, c.args...)))), true
	}
	if i == 0 && len(c.params()) == 1 && len(c.sig.Returns) == 2 && c.errorIndex() == 0 && c.resultTypes()[1].Kind == ir.Bool && c.body == nil && c.resultType().Kind != ir.Interface {
		// Only a search for an error of some type has this signature.
		return c.gives(m.errorAs(&c.world, c.params()[0], c.resultType())), true
	}
	if i < 0 || i >= len(c.params()) || len(c.sig.Returns) != 1 {
		return nil, false
	}
	err, result := c.params()[i], c.resultType()
	switch {
	case result.Kind == ir.Bool:
		if m.trial != nil && m.trial.following {
			m.handOverTo(c)
		}
		return c.gives(m.judge(c, err)), true
	case !isErrorType(result) || c.context() != nil || c.callee == nil:
		return nil, false
	case c.reach == catalog.Pure || wrappers.In(c.callee.Name) || c.body == nil && isQualifiedByErrors(c):
		wrapped := slices.DeleteFunc(slices.Clone(c.params()), func(v *value) bool { return v.kind == text || v.kind == null })
		if len(wrapped) == 0 || err.kind == null && c.short != "Append" {
			return c.gives(nilVal), true
		}
		if !err.notNil() && err.kind != null {
			return c.gives(err), true
		}
		if rest, known := m.elements(&c.world, wrapped[len(wrapped)-1]); known {
			wrapped = append(wrapped[:len(wrapped)-1], slices.DeleteFunc(rest, func(v *value) bool { return v.kind != fault && !v.typ.Error })...)
		}
		message := m.deep(&c.world, textsOf(c.params())...)
		return c.gives(m.newError(c, textOf(hole).tainted(message.taint), wrapped...)), true
	}
	return nil, false
}

// judge stands in for an unseen predicate of an error.
func (m *machine) judge(c *call, err *value) *value {
	w := &c.world
	undecided := someValue(c.name, noType, m.errorTaint(w, err)|m.deep(w, c.params()...).taint)
	switch {
	case err.kind == null && len(c.params()) == 1 && (c.callee != nil || m.trial != nil):
		return no
	case c.callee == nil || c.callee.Dynamic || len(c.params()) != 1:
		return undecided.tainted(fromUnseen)
	case slices.ContainsFunc(m.tree(w, err), func(link *value) bool { return link.aspect == rawFailure }):
		return m.predicateHolds(c, c.callee.Pkg, c.callee.Name)
	case err.kind != unknown && err.aspect != sentinel && m.errorEntry(c.callee.Pkg, c.callee.Name) != nil && !err.typ.Has("Timeout") && !err.typ.Has("Status"):
		return no
	}
	return undecided
}

// makesError holds for an unseen constructor of errors, such as status.Errorf or NewTimeoutError.
func makesError(c *call) bool {
	if c.callee == nil || c.body != nil || len(c.sig.Returns) != 1 || !isErrorType(c.resultType()) || c.context() != nil {
		return false
	}
	return !c.isMethod() && (errorMakers.Starts(c.short) || isQualifiedByErrors(c))
}

// isQualifiedByErrors holds for a call that is written like errors.NotFound.
func isQualifiedByErrors(c *call) bool {
	qualifier, _, qualified := strings.Cut(c.text, ".")
	return qualified && !c.isMethod() && errorQualifiers.Ends(qualifier)
}
