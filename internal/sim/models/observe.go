package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// observeUse notes that the site's own code tests or passes on what a failure has given it.
func (m *Interpreter) observeUse(w *state.Path, values ...*value.Value) {
	if w.Trace.Surfaced && !w.Trace.Examined && m.inTrial() && m.Scenario.IsOwn(m.Top) &&
		slices.ContainsFunc(values, func(v *value.Value) bool {
			return v.DependsOn(value.FromFailure|value.FromCause) || v.Type.Error && v.IsNonNil()
		}) {
		w.Note().Examined = true
	}
}

// observeCall notes what the site's own code says or does by a call that follows a failure.
func (m *Interpreter) observeCall(c *calls.Call) {
	t := m.Scenario
	if !m.inTrial() || c.Trace.Failed == nil || !t.IsOwn(c.Frame) || c.Logs {
		return
	}
	if m.asksFixedQuestion(c) {
		c.Note().Asked = true
	}
	if t.Phase == scenario.Aftermath {
		if c.Body != nil {
			m.ReadMessage(&c.Path, faults.TextsOf(c.Args)...)
		}
		return
	}
	if t.HasFailed(c.Trace) && c.Trace.Test != "" && m.isToldOfResult(c) {
		tr := c.Note()
		tr.Repaired, tr.Reacted = true, true
	}
}

// isToldOfResult holds for a method that is only told of an earlier result, as pool.Block(id) is.
// In answer to one error, that changes what the next attempt does.
func (m *Interpreter) isToldOfResult(c *calls.Call) bool {
	switch {
	case !c.IsMethod(), len(c.Sig.Returns) > 0, len(c.Params()) == 0, c.Reach != "", c.Pauses, m.MayPause(c):
		return false
	}
	const telling = value.FromFailure | value.FromCause | value.FromCounter | value.FromResult
	return m.ProvenanceOf(&c.Path, c.Params()...).Taint&telling == value.FromResult
}

// observeStep notes that the site's loop has a cursor that cannot be seen, such as a scanner, move on.
func (m *Interpreter) observeStep(c *calls.Call) {
	saysIfMore := c.IsMethod() && len(c.Sig.Returns) == 1 && c.ResultType().Kind == ir.Bool
	if c.Trace.Failed != nil && saysIfMore && m.takesItem(c) != 0 {
		c.Note().TookItem = true
	}
}
