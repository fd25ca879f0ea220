package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

func (m *Interpreter) callContext(c *calls.Call) *value.Value {
	ctx := &value.Value{ID: c.ID, Type: c.ResultType(), NonNil: true}
	cancel := &value.Value{Kind: value.Closure, ID: c.ID.With(1), Type: value.NoType, Aspect: value.Endless}
	switch c.Target.Name {
	case "Background", "TODO", "WithoutCancel":
		return ctx.WithAspect(value.Endless)
	case "WithValue":
		l := value.Provenance{Taint: m.ProvenanceOf(&c.Path, c.Args[2]).Taint & value.FromItem}
		if name := calls.Declared(c.Frame.Func.Name); m.IsKeyName(calls.LastName(name)) {
			l.Keys = []value.KeyPart{{Name: name, Value: m.PlainKey(&c.Path, c.Args[2]), SetAt: m.Here()}}
		}
		return c.Args[0].Inheriting(l)
	case "Context.Value":
		return value.UnknownOf(c.ID, ctx.Type, value.FromUnseen|c.Args[0].Taint&value.FromItem)
	case "WithCancel", "WithCancelCause", "WithTimeout", "WithTimeoutCause", "WithDeadline", "WithDeadlineCause":
		if m.inAttempts() {
			// A context made for one attempt cannot end the others.
			ctx = c.Args[0].Clone()
			ctx.Obj, cancel.Obj = c.ID, c.ID
			return value.TupleOf(ctx, cancel)
		}
		ctx.Taint, ctx.Keys, cancel.NonNil = c.Args[0].Taint&value.FromClock, c.Args[0].Keys, true
		if len(c.Args) > 1 {
			ctx.Taint |= value.FromClock
			ctx.Fields = []value.Field{{Value: c.Args[1]}}
		}
		return value.TupleOf(ctx, cancel)
	case "Context.Done":
		ctx.Aspect, ctx.Taint = c.Args[0].Aspect, c.Args[0].Taint&value.FromClock|value.FromContext
		return ctx
	case "Context.Err", "Cause":
		return m.contextError(c, c.Args[0])
	}
	return nil
}

// cancel runs a context's cancel function. That of an attempt's context only ends its request.
func (m *Interpreter) cancel(c *calls.Call) ([]machine.Outcome, bool) {
	if c.FuncValue.Aspect != value.Endless {
		return nil, false
	}
	if c.FuncValue.NonNil && m.inAttempts() {
		c.Condition = c.Condition.Set(ContextDone, state.WentTrue)
	}
	if op := c.Trace.Failed; c.Trace.ResponseOpen && op.Context != nil && c.FuncValue.Obj != 0 && op.Context.Obj == c.FuncValue.Obj {
		c.Note().ResponseOpen = false
	}
	return c.Gives(), true
}

// ContextDone is in the ways of a world in which a context has been seen to end.
const ContextDone value.ID = 10

func (m *Interpreter) contextError(c *calls.Call, ctx *value.Value) *value.Value {
	err := &value.Value{ID: c.ID, Type: value.NoType, Provenance: value.Provenance{Taint: ctx.Taint&value.FromClock | value.FromContext}}
	switch {
	case ctx.Aspect == value.Endless:
		return value.Nil
	case c.Condition.Get(ContextDone) == state.WentTrue, c.Trace.Failed != nil && m.inTrial() && m.Scenario.Failure.Context:
		err.NonNil = true
	}
	return err
}

// InputsOf returns the lineage of a call's arguments. A context goes into every call, so only an item that it carries counts.
func (m *Interpreter) InputsOf(w *state.Path, args []*value.Value) value.Provenance {
	l := m.ProvenanceOf(w, slices.DeleteFunc(slices.Clone(args), calls.IsContext)...)
	for _, arg := range args {
		l.Taint |= arg.Taint & value.FromItem
	}
	return l
}
