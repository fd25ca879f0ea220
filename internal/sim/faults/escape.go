package faults

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// EscapeTo notes that a call gets the failure, unless all that it does is judge it.
func (m Observer) EscapeTo(c *calls.Call) {
	isPredicate := len(c.Sig.Returns) == 1 && c.ResultType().Kind == ir.Bool
	if c.Trace.Failed == nil || isPredicate && (c.Target != nil || len(c.Args) == 1) {
		return
	}
	if c.Logs || c.Reach != "" {
		m.MarkReported(&c.Path, c.Args...)
	} else {
		m.Escape(&c.Path, c.Args...)
	}
}

// MarkReported notes that values reach someone, who then knows the cause if it is among them.
func (m Observer) MarkReported(w *state.Path, values ...*value.Value) {
	late := m.inAftermath()
	if w.Trace.Failed != nil && (!w.Trace.Reported || late && !w.Trace.ReportedLate) && m.HoldsCause(w, values...) {
		t := w.Note()
		t.Reported, t.ReportedLate = true, late
	}
}

// HoldsCause reports whether values say why the operation failed: by its error, its status, or the text of its response.
func (m Observer) HoldsCause(w *state.Path, values ...*value.Value) bool {
	held := m.ProvenanceOf(w, values...).Taint
	return held&(value.FromFailure|value.FromCause) != 0 || w.Trace.ResponseRead && held&value.FromBody != 0
}

// Escape notes that unseen code gets values, and may read or close the failed response if it is among them.
func (m Observer) Escape(w *state.Path, values ...*value.Value) {
	if w.Trace.Failed == nil {
		return
	}
	m.MarkReported(w, values...)
	m.CloseResponse(w, values)
}

// EscapeClosures applies what a closure may do when it runs out of sight: write to the variables that it captures.
func (m Observer) EscapeClosures(w *state.Path, name value.ID, values []*value.Value) {
	m.Escape(w, values...)
	for _, v := range values {
		if v.Kind != value.Closure || v.Callee == nil {
			continue
		}
		body := m.KnowCallee(v.Callee).Body
		for i, binding := range v.Fields {
			if body != nil && v.Aspect != value.BoundMethod && writesTo(body, ir.Reg(len(body.Params)+i)) {
				m.Amend(w, binding.Value, func(content *value.Value) {
					t := binding.Value.Type.Elem()
					*content = *value.UnknownOf(name.With(value.ID(i)), t, value.FromUnseen|value.FromShared)
				})
			}
		}
	}
}

// writesTo reports whether a function does more with a captured variable than read it.
func writesTo(fn *ir.Func, cell ir.Reg) bool {
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if in.Op != ir.Load && slices.Contains(in.Args, cell) {
				return true
			}
		}
	}
	return false
}

// CloseResponse notes that the failed response will be closed, if it is among what a deferred or an unseen call is given.
func (m Observer) CloseResponse(w *state.Path, args []*value.Value) {
	if w.Trace.ResponseOpen {
		m.Walk(w, args, func(v *value.Value) bool {
			if v.Aspect == value.ResponseBody || v.Aspect == value.FailedResponse {
				w.Note().ResponseOpen = false
			}
			return true
		})
	}
}
