package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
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
	if asksFixedQuestion(c) {
		c.Note().Asked = true
	}
	if t.Phase == scenario.Aftermath {
		if c.Body != nil {
			m.readMessage(&c.Path, textsOf(c.Args)...)
		}
		return
	}
	// A method that is told something in answer to one error, as by pool.Block(id), changes what the next attempt does.
	if t.HasFailed(c.Trace) && c.Trace.Test != "" && c.IsMethod() && len(c.Sig.Returns) == 0 && len(c.Args) > 1 && c.Reach == "" && !c.Pauses &&
		!m.MayPause(c) && m.ProvenanceOf(&c.Path, c.Params()...).Taint&(value.FromFailure|value.FromCause|value.FromCounter|value.FromResult) == value.FromResult {
		c.Note().Repaired = true
	}
}

// observeStep notes that the site's loop has a cursor that cannot be seen, such as a scanner, move on.
func (m *Interpreter) observeStep(c *calls.Call) {
	if c.Trace.Failed != nil && c.IsMethod() && len(c.Sig.Returns) == 1 && c.ResultType().Kind == ir.Bool && m.takesItem(c) != 0 {
		c.Note().TookItem = true
	}
}

func (m *Interpreter) observeReceive(f *machine.Frame, w *state.Path, channel *value.Value) {
	t := m.Scenario
	if !m.inAttempts() {
		return
	}
	t.Session = t.Session || t.IsInnerService(f, f.Func.Blocks[f.Block].Loop)
	if f == t.Frame && !t.Counted && channel.Type.Kind == ir.Chan && !channel.Type.Elem().Is("time", "Time") {
		w.Note().Signalled = true
	}
}
