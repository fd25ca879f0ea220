package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/effects"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// consume marks the readers that an operation sends as used up.
func (m *Interpreter) consume(w *state.Path, op *state.Operation) {
	for _, reader := range op.Readers {
		if !slices.Contains(w.Trace.Spent, reader) {
			t := w.Note()
			t.Spent = append(slices.Clip(t.Spent), reader)
		} else if op.Spent == nil && slices.Contains(w.Trace.SpentEarlier, reader) {
			op.Spent = &site.Resource{Made: m.madeAt[reader], Used: op.At.Inner}
		}
	}
}

// rewind notes that a call refills or rewinds a reader, or may.
func (m *Interpreter) rewind(c *calls.Call) {
	if len(c.Trace.Spent) == 0 {
		return
	}
	var touched []*value.Value
	if c.IsMethod() && m.byName(c, m.Guess.Rewinder(c.Short)) {
		touched = c.Args[:1]
	}
	mayDoAnything := c.Reach == "" && c.Body == nil && !c.Logs && wrappedReader(c) == nil &&
		(c.ErrorIndex() < 0 || m.Guessed(m.Guess.RewindsArgument(c.Short)))
	for i, arg := range c.Params() {
		if t := c.ParamType(i); t.Has("Write") || t.Has("Seek") || mayDoAnything {
			touched = append(slices.Clip(touched), arg)
		}
	}
	readers := m.ReadersIn(&c.Path, touched...)
	if len(touched) > 0 {
		readers = append(readers, touched[0].ID) // an assertion may have given it another type
	}
	for _, reader := range readers {
		refill(&c.Path, func(spent value.ID) bool { return spent == reader || m.isFieldOf(c, spent, reader) })
	}
}

// refill notes that some of the readers that a path has consumed are whole again.
func refill(w *state.Path, isWhole func(reader value.ID) bool) {
	t := w.Note()
	t.Spent = slices.DeleteFunc(slices.Clone(t.Spent), isWhole)
	t.SpentEarlier = slices.DeleteFunc(slices.Clone(t.SpentEarlier), isWhole)
}

// readResponse notes that a call reads the failed response. At the end of the body, its connection is given back.
func (m *Interpreter) readResponse(c *calls.Call) {
	if !m.Drains(c) {
		return
	}
	for _, arg := range c.Args {
		if arg.Aspect == value.ResponseBody || arg.Aspect == value.BodyStart {
			t := c.Note()
			t.ResponseRead, t.ResponseOpen = true, t.ResponseOpen && arg.Aspect == value.BodyStart
		}
	}
}

// wrappedReader returns the reader that a call puts another around, as far as its signature shows, or nil.
func wrappedReader(c *calls.Call) (inner *value.Value) {
	if len(c.Sig.Returns) != 1 || !c.ResultType().Reader || c.Entry != nil || c.Reach != "" {
		return nil
	}
	for i, arg := range c.Params() {
		if t := c.ParamType(i); t.Reader && (inner != nil || !effects.IsOnlyRead(t) || arg.Kind == value.Null) {
			return nil
		} else if t.Reader {
			inner = arg
		}
	}
	return inner
}

// keepReader has a wrapper stand for its reader where that has been lost: in unseen code, or in
// a function that wraps it only on some paths, as a throttle or a progress bar does.
func keepReader(c *calls.Call, outcomes []machine.Outcome) {
	inner := wrappedReader(c)
	for i, o := range outcomes {
		if inner != nil && o.Result.Kind == value.Unknown {
			outcomes[i].Result = inner
		}
	}
}

// isFieldOf reports whether a call's receiver is a field of another reader, which then reads from it.
func (m *Interpreter) isFieldOf(c *calls.Call, outer, receiver value.ID) bool {
	field, _, _ := strings.Cut(c.Text, ".")
	wrapper := value.UnknownOf(outer, value.NoType, 0)
	return m.Load(&c.Path, value.Inside(wrapper, field, value.NoType), value.NoType).ID == receiver
}

// hookRewinds reports whether the function that starts a library's retry has a literal, other than the operation,
// that rewinds something. The library may run it between the attempts, as it does a function that is told of each retry.
func (r *Runner) hookRewinds() bool {
	caller := r.Call.Frame.Func
	return caller.Mentions(func(literal *ir.Func) bool {
		isOperation := r.op != nil && r.op.Callee != nil && r.op.Callee.Name == literal.Name
		if isOperation || !strings.HasPrefix(literal.Name, caller.Name+"$") {
			return false
		}
		for _, in := range literal.Instrs() {
			if callee := literal.Callee(in.Callee); callee != nil && callee.Method && r.m.Guessed(r.m.Guess.RewindsArgument(calls.LastName(callee.Name))) {
				return true
			}
		}
		return false
	})
}
