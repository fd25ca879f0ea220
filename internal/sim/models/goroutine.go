package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An attempt is often run in a goroutine, so that it can be given up on, and
// sends its outcome on a channel that was made for it. Such a goroutine is run
// where it starts, and the channel holds what it sends.

// sentMember is where a channel of the current pass holds the value that was sent on it.
const sentMember = value.Hole + "sent"

// spawn runs a go statement.
func (m *Interpreter) spawn(f *machine.Frame, w state.Path, args []*value.Value) []machine.Outcome {
	if m.inAttempts() && m.holdsOwnChannel(&w, args) {
		if c := m.NewCall(f, w, args); c.Body != nil && len(c.Body.Loops) == 0 {
			return m.call(c)
		}
	}
	m.escapeClosures(&w, f.Name(), args)
	return []machine.Outcome{{Path: w, Result: value.Nil}}
}

func (m *Interpreter) holdsOwnChannel(w *state.Path, values []*value.Value) (holds bool) {
	m.Walk(w, values, func(v *value.Value) bool {
		holds = holds || v.Aspect == value.OwnChannel
		return v.Kind == value.Closure || v.Kind == value.Ref && m.Root(w, v).Local
	})
	return holds
}

// send runs a send statement.
func (m *Interpreter) send(w *state.Path, channel, v *value.Value) {
	m.MarkReported(w, v)
	if channel.Aspect == value.OwnChannel && m.inTrial() {
		w.Heap = w.Heap.Set(channel.ID.Named(sentMember), &state.Object{Value: v, Depth: m.Scenario.Frame.Depth, Local: true})
	}
}

// sentOn returns the value that a channel of the current pass holds, or nil.
func sentOn(w *state.Path, channel *value.Value) *value.Value {
	if o := w.Heap.Get(channel.ID.Named(sentMember)); o != nil && channel.Aspect == value.OwnChannel {
		return o.Value
	}
	return nil
}

// CarriesOutcome reports whether a channel's elements are errors, or hold one.
func CarriesOutcome(channel *ir.Type) bool {
	t := channel.Elem()
	return calls.IsErrorType(t) || slices.ContainsFunc(t.Base().Vars, func(v ir.Var) bool { return calls.IsErrorType(t.Of(v.Type)) })
}
