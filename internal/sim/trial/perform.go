package trial

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/sim/waits"
)

// Perform lets an operation succeed or fail.
func (t *Trial) Perform(c *calls.Call, op *state.Operation) []machine.Outcome {
	m := t.m
	tr := c.Note()
	tr.Sent = &state.OpList{Op: op, Next: tr.Sent}
	switch {
	case t.Surveying:
		if !slices.ContainsFunc(t.Ops, func(seen *state.Operation) bool { return seen.ID == op.ID }) && tr.Failed == nil {
			t.Ops = append(t.Ops, op)
		}
		if tr.Failed == nil && tr.SentBefore.Find(op.ID) != nil {
			t.Repeats = append(t.Repeats, Repeat{c.Path, op, t.Pass})
		}
	case tr.Failure() == op.ID:
		if tr.FailedPass < t.Pass {
			if t.Repeats = append(t.Repeats, Repeat{c.Path, op, t.Pass}); t.Brief {
				return nil
			}
		}
		return t.failures(m, c, op)
	case tr.Failed == nil && (t.Failing == nil || slices.Contains(t.Failing, op.ID)) && t.strikes(op):
		outcomes := t.failures(m, c, op)
		if len(t.Failing) == 1 {
			return outcomes
		}
		return append(outcomes, m.Succeed(c, op, value.Nil)...)
	case m.AsksToldObject(c):
		return m.Succeed(c, op, nil) // it may have nothing left to give
	case tr.Failed != nil && !t.Usual[op.ID] && !IsLocal(op) && !readsFailedBody(c, op):
		// A call that only a failure leads to may repair the request, pause, or end the attempts.
		tr.Repaired, tr.Reacted = true, true
		if m.MayPause(c) {
			m.Pause(&c.Path, value.UnknownOf(c.ID, value.NoType, value.FromUnseen))
		}
		renews := func(name string) bool { return m.Guessed(m.Guess.AboutCredentials(name)) }
		if op.Attempt.Effect == catalog.Read && !slices.ContainsFunc(op.Names[1:], renews) {
			tr.Lookup = op
		}
		if op.Attempt.Reach == "" && !slices.ContainsFunc(op.Names[1:], renews) {
			return m.Succeed(c, op, nil)
		}
	}
	return m.Succeed(c, op, value.Nil)
}

// readsFailedBody holds for a call that is not known to be remote, and is given nothing but the bytes of the failed response.
func readsFailedBody(c *calls.Call, op *state.Operation) bool {
	params := c.Params()
	return op.Attempt.Reach == "" && len(params) == 1 && params[0].DependsOn(value.FromBody) &&
		c.ParamType(0).Kind == ir.List && c.ParamType(0).Elem().Kind == ir.Int
}

// strikes reports whether an operation can fail in the trial's way.
func (t *Trial) strikes(op *state.Operation) bool {
	return scenario.Ask(&t.Scenario, func(f catalog.Failure) bool { return t.Setup.Produces(op, f) })
}

func (t *Trial) failures(m *Simulator, c *calls.Call, op *state.Operation) []machine.Outcome {
	if t.FailsWith(Refusal) {
		return m.refuse(c, op)
	}
	if t.IsOpen() && slices.ContainsFunc(c.ResultTypes(), calls.IsResponseType) {
		outcomes := []machine.Outcome{m.Fail(c, op, false), m.Fail(c, op, true)}
		if !op.HTTP && c.Entry == nil {
			outcomes = append(outcomes, m.Fail(c, answering(op), true))
		}
		return outcomes
	}
	if t.Setup.Answers[op.ID] {
		op = answering(op)
	}
	return []machine.Outcome{m.Fail(c, op, t.HasStatus())}
}

// EntersAgain ends a path that comes back to a call that returned an error of its own.
func (t *Trial) EntersAgain(c *calls.Call) bool {
	failed := c.Trace.Failed
	if failed == nil || !failed.Soft || t.Phase == scenario.Aftermath {
		return false
	}
	if !t.IsTop(c) || failed.Top != t.TopID() || c.Trace.FailedPass == t.Pass {
		return false
	}
	t.Repeats = append(t.Repeats, Repeat{c.Path, failed, t.Pass})
	return true
}

// OnReturn looks at what a call has returned within a pass.
func (t *Trial) OnReturn(c *calls.Call, outcomes []machine.Outcome) []machine.Outcome {
	if t.Phase == scenario.Aftermath {
		return outcomes
	}
	m := t.m
	t.noteEntry(c)
	t.noteSource(c)
	t.noteWait(c, outcomes)
	t.recordCall(c, outcomes)
	index, n := c.ErrorIndex(), len(c.Sig.Returns)
	var kept []machine.Outcome
	for _, o := range outcomes {
		switch {
		case t.HasFailed(o.Trace) && !t.HasFailed(c.Trace):
			results := slices.Clone(o.Result.Parts(n))
			c.Frame.HasResponse = c.Frame.HasResponse || m.HoldsResponse(&o.Path, results)
			if index >= 0 && results[index].Kind == value.Null && t.IsTop(c) {
				o.Note().Forgiven = true
			}
			cancelled := index >= 0 && results[index].DependsOn(value.FromContext) && ContextEnded(o.Path)
			if retries := c.Body != nil && len(c.Body.Retries) > 0; cancelled && retries && len(outcomes) > 1 && !t.EndsContext() {
				continue // the context has ended an inner retry, which says nothing of this failure
			}
			if index >= 0 && results[index].IsNonNil() && !results[index].DependsOn(value.FromFailure) {
				results[index] = results[index].Tainted(value.FromCause)
				o.Result = value.TupleOf(results...)
			}
			if t.IsOwn(c.Frame) && m.ProvenanceOf(&o.Path, results...).Taint&OfFailure != 0 {
				o.Note().Surfaced = true
			}
		case t.Surveying && o.Trace.Failed == nil && index >= 0 && c.Body != nil && t.IsTop(c):
			err := o.Result.Parts(n)[index]
			failing, fine := m.Branch(o.Path, m.Compare(&o.Path, token.NEQ, err, value.Nil))
			if failing != nil {
				t.failSoftly(m, failing, err)
				kept = append(kept, machine.Outcome{Path: *failing, Result: o.Result})
			}
			if fine == nil {
				continue
			}
			o.Path = *fine
		}
		kept = append(kept, o)
	}
	return kept
}

// failSoftly records that visible code has returned an error although every operation worked.
func (t *Trial) failSoftly(m *Simulator, w *state.Path, err *value.Value) {
	failure := catalog.Failure{Name: catalog.Nameless, Context: m.ProvenanceOf(w, err).Taint&value.FromContext != 0}
	for _, link := range m.ErrorTree(w, err) {
		if link.Aspect == value.Sentinel {
			failure = m.FailureOf(link.Pkg, link.Str)
		} else if base := link.Type.Base(); link.Boxed && base.Name != "" && !m.HasStatus(link.Type) {
			failure = m.FailureOf(base.Pkg, base.Name)
		}
	}
	tr := w.Note()
	id := t.TopID().Named(failure.Name).Named(strconv.FormatBool(failure.Context))
	tr.Failed = &state.Operation{ID: id, Top: t.TopID(), Soft: true, Error: failure}
	tr.FailedPass, tr.SinceFailure = t.Pass, state.SinceFailure{Broke: tr.Broke, Awaits: tr.Awaits, Events: tr.Events}
}

// Produces reports whether an operation can fail in that way.
func (q *Setup) Produces(op *state.Operation, f catalog.Failure) bool {
	decodes, effect := op.Callee.Effect() == catalog.Decode, op.Callee.Effect()
	switch {
	case op.Ignored:
		return false
	case f == scenario.AnyFailure:
		return true
	case decodes || f.Name == catalog.Malformed:
		return f.Name == catalog.Malformed && (decodes || op.Attempt.Reach == "")
	case q.GRPC && f.Code != "" && len(op.Readers) > 0:
		return true // the error of a copy is that of its reader, which may be a stream
	case f.Status != 0 || f.Code != "" && f.Text == "":
		return !IsLocal(op) && !op.SQL && effect != catalog.Commit && effect != catalog.Probe
	}
	return true
}

// IsLocal reports whether an operation stays on the machine.
func IsLocal(op *state.Operation) bool {
	return op.Attempt.Reach == catalog.Local || op.Attempt.Reach == catalog.Pure
}

// ContextEnded reports whether a path has seen a context end.
func ContextEnded(w state.Path) bool { return w.Condition.Get(waits.ContextDone) == state.WentTrue }

// Refusal is the failure that a reply's content stands for.
var Refusal = catalog.Failure{Name: catalog.Refusal}

// refuse returns the results of an operation that returns no error, and whose reply tells of a failure.
func (m *Simulator) refuse(c *calls.Call, op *state.Operation) []machine.Outcome {
	c.Path = m.Fail(c, op, false).Path
	outcomes := m.Succeed(c, op, value.Nil)
	for i, o := range outcomes {
		results := slices.Clone(o.Result.Parts(len(c.Sig.Returns)))
		for j, v := range results {
			if v.Kind != value.Null {
				results[j] = v.Tainted(value.FromBody | value.FromCause)
			}
		}
		outcomes[i].Result = value.TupleOf(results...)
	}
	return outcomes
}

// answering returns an operation like op that gives a failed status as a response, with no error.
func answering(op *state.Operation) *state.Operation {
	like := *op
	like.HTTP = true
	return &like
}
