package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

func isContextType(t *ir.Type) bool { return t.Is("context", "Context") }

func isContext(v *value) bool { return isContextType(v.typ) }

// context returns the context that a call is given, or nil.
func (c *call) context() *value {
	for i, arg := range c.params() {
		if isContextType(c.paramType(i)) && arg.kind != null {
			return arg
		}
	}
	return nil
}

func (m *machine) callContext(c *call) *value {
	ctx := &value{id: c.name, typ: c.resultType(), solid: true}
	cancel := &value{kind: closure, id: c.name.with(1), typ: noType, aspect: endless}
	switch c.callee.Name {
	case "Background", "TODO", "WithoutCancel":
		return ctx.as(endless)
	case "WithValue":
		l := lineage{taint: m.deep(&c.world, c.args[2]).taint & fromItem}
		if name := declared(c.frame.fn.Name); m.isKeyName(lastName(name)) {
			l.marks = []mark{{name: name, val: m.plainKey(&c.world, c.args[2]), set: m.here()}}
		}
		return c.args[0].inheriting(l)
	case "Context.Value":
		return someValue(c.name, ctx.typ, fromUnseen|c.args[0].taint&fromItem)
	case "WithCancel", "WithCancelCause", "WithTimeout", "WithTimeoutCause", "WithDeadline", "WithDeadlineCause":
		if m.trial != nil && !m.trial.following {
			// A context made for one attempt cannot end the others.
			ctx = c.args[0].clone()
			ctx.obj, cancel.obj = c.name, c.name
			return tupleOf(ctx, cancel)
		}
		ctx.taint, ctx.marks, cancel.solid = c.args[0].taint&fromClock, c.args[0].marks, true
		if len(c.args) > 1 {
			ctx.taint |= fromClock
			ctx.fields = []field{{val: c.args[1]}}
		}
		return tupleOf(ctx, cancel)
	case "Context.Done":
		ctx.aspect, ctx.taint = c.args[0].aspect, c.args[0].taint&fromClock|fromContext
		return ctx
	case "Context.Err", "Cause":
		return m.contextError(c, c.args[0])
	}
	return nil
}

// cancel runs a context's cancel function. That of an attempt's context only ends its request.
func (m *machine) cancel(c *call) ([]outcome, bool) {
	if c.value.aspect != endless {
		return nil, false
	}
	if c.value.solid && m.trial != nil && !m.trial.following {
		c.ways = c.ways.set(doneMark, wentTrue)
	}
	if op := c.trace.failed; c.trace.openAnswer && op.context != nil && c.value.obj != 0 && op.context.obj == c.value.obj {
		c.note().openAnswer = false
	}
	return c.gives(), true
}

// doneMark is in the ways of a world in which a context has been seen to end.
const doneMark id = 10

func (m *machine) contextError(c *call, ctx *value) *value {
	err := &value{id: c.name, typ: noType, lineage: lineage{taint: ctx.taint&fromClock | fromContext}}
	switch {
	case ctx.aspect == endless:
		return nilVal
	case c.ways.get(doneMark) == wentTrue, c.trace.failed != nil && m.trial != nil && m.trial.failure.Context:
		err.solid = true
	}
	return err
}

// inputsOf returns the lineage of a call's arguments. A context goes into every call, so only an item that it carries counts.
func (m *machine) inputsOf(w *world, args []*value) lineage {
	l := m.deep(w, slices.DeleteFunc(slices.Clone(args), isContext)...)
	for _, arg := range args {
		l.taint |= arg.taint & fromItem
	}
	return l
}
