package waits

import (
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// CallContext runs a function of package context, or returns nil if it needs no model.
func (m Model) CallContext(c *calls.Call) *value.Value {
	ctx := &value.Value{ID: c.ID, Type: c.ResultType(), NonNil: true}
	cancel := &value.Value{Kind: value.Closure, ID: c.ID.With(1), Type: value.NoType, Aspect: value.Endless}
	switch c.Target.Name {
	case "Background", "TODO", "WithoutCancel":
		if len(c.Args) > 0 {
			ctx.Keys, ctx.Rest = c.Args[0].Keys, c.Args[0].Rest
		}
		return ctx.WithAspect(value.Endless)
	case "WithCancel", "WithCancelCause", "WithTimeout", "WithTimeoutCause", "WithDeadline", "WithDeadlineCause":
		if m.Scenario.Phase == scenario.Attempting {
			// A context made for one attempt cannot end the others.
			ctx = c.Args[0].Clone()
			ctx.Obj, cancel.Obj = c.ID, c.ID
			return value.TupleOf(ctx, cancel)
		}
		ctx.Taint, ctx.Keys, cancel.NonNil = c.Args[0].Taint&value.FromClock, c.Args[0].Keys, true
		ctx.Rest = c.Args[0].Rest // its values
		if len(c.Args) > 1 {
			ctx.Taint |= value.FromClock
			ctx.Fields = []value.Field{{Value: c.Args[1]}}
		}
		return value.TupleOf(ctx, cancel)
	case "Context.Done":
		ctx.Aspect, ctx.Taint = c.Args[0].Aspect, c.Args[0].Taint&value.FromClock|value.FromContext
		return ctx
	case "Context.Err", "Cause":
		return m.ContextError(c, c.Args[0])
	}
	return nil
}

// Cancel runs a context's cancel function. That of an attempt's context only ends its request.
func (m Model) Cancel(c *calls.Call) ([]machine.Outcome, bool) {
	if c.FuncValue.Aspect != value.Endless {
		return nil, false
	}
	if c.FuncValue.NonNil && m.Scenario.Phase == scenario.Attempting {
		c.Condition = c.Condition.Set(ContextDone, state.WentTrue)
	}
	op, ctx := c.Trace.Failed, c.FuncValue.Obj
	if c.Trace.ResponseOpen && ctx != 0 && op.Context != nil && op.Context.Obj == ctx {
		c.Note().ResponseOpen = false
	}
	return c.Gives(), true
}

// ContextDone is in the condition of a path on which a context has been seen to end.
const ContextDone value.ID = 10

// ContextError returns the error of a context, as far as the path knows whether it has ended.
func (m Model) ContextError(c *calls.Call, ctx *value.Value) *value.Value {
	err := value.UnknownOf(c.ID, value.NoType, ctx.Taint&value.FromClock|value.FromContext)
	switch {
	case ctx.Aspect == value.Endless:
		return value.Nil
	case c.Condition.Get(ContextDone) == state.WentTrue, c.Trace.Failed != nil && m.Scenario.EndsContext():
		err.NonNil = true
	}
	return err
}
