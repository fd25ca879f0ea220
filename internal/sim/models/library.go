package models

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/options"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// callLibrary runs a call of a retry library, other than the one under study.
func (m *Interpreter) callLibrary(c *calls.Call) ([]machine.Outcome, bool) {
	if r := m.RunnerOf(c); r != nil && m.inAttempts() && r.Protocol != Yields {
		return m.runInner(r), true
	}
	switch {
	case c.Retrier == nil || c.Runner != nil || c.Body != nil:
		return nil, false
	case c.Marker != nil:
		return m.applyMarker(c), true
	case c.Stepper != nil:
		return m.stepBackoff(c), true
	case c.Policy:
		return c.Gives([]*value.Value{m.retriedByDefault(&c.Path, c.Retrier.Retry), value.Nil}[:len(c.Sig.Returns)]...), true
	case c.Option != nil || c.Entry == nil && (c.ErrorIndex() < 0 || c.Reach == catalog.Pure) && c.ResultType().Kind > ir.String:
		return m.configure(c), true
	}
	return nil, false
}

// configure returns a value that carries the settings of a call.
func (m *Interpreter) configure(c *calls.Call) []machine.Outcome {
	if i := slices.IndexFunc(c.Params(), m.SetsKey); i >= 0 && c.Option == nil {
		// A hook of the client gives each request a key.
		return m.attach(c, value.KeyPart{Name: "the key", Value: value.UnknownOf(c.ID, value.NoType, value.FromUnseen)})
	}
	s := m.options.SettingsOf(c, c.Option)
	if c.IsMethod() && value.Refers(c.Args[0].Type) {
		if c.Option != nil {
			m.Amend(&c.Path, c.Args[0], func(content *value.Value) { content.Settings = s })
		}
		if len(c.Sig.Returns) == 1 && c.ResultType().Symbol() == c.Args[0].Type.Symbol() {
			m.fillArguments(c, value.Provenance{})
			return c.Gives(c.Args[0])
		}
	}
	results := m.compute(c)
	for i, v := range results {
		if v.Kind == value.Unknown {
			results[i] = v.Clone()
			results[i].Settings, results[i].NonNil = s, true
			results[i].Taint &^= value.FromUnseen
		}
	}
	return c.Gives(results...)
}

func (m *Interpreter) applyMarker(c *calls.Call) []machine.Outcome {
	switch c.Marker.Mark {
	case catalog.MarkBreak:
		c.Note().Broke = true
	case catalog.MarkAfter:
		m.Pause(&c.Path, value.UnknownOf(c.ID, value.NoType, value.FromUnseen))
	case catalog.MarkAgain:
		if m.inTrial() {
			m.Scenario.MarksAgain = true
		}
	}
	if len(c.Sig.Returns) == 0 {
		return c.Gives()
	}
	err := c.Arg(1)
	if c.Marker.Mark == catalog.MarkAfter {
		return c.Gives(m.newError(c, value.TextOf(value.Hole)))
	}
	failing, fine := m.Branch(c.Path, m.Compare(&c.Path, token.NEQ, err, value.Nil))
	var outcomes []machine.Outcome
	if failing != nil {
		v := &value.Value{Kind: value.ErrorValue, Aspect: value.Marked, ID: c.ID, Type: value.NoType, Pkg: c.Target.Pkg, Str: string(c.Marker.Mark), Fields: []value.Field{{Value: err}}}
		outcomes = append(outcomes, machine.Outcome{Path: *failing, Result: v.Tainted(m.ProvenanceOf(failing, err).Taint)})
	}
	if fine != nil {
		outcomes = append(outcomes, machine.Outcome{Path: *fine, Result: value.Nil})
	}
	return outcomes
}

// countMember is where a backoff keeps the number of attempts so far.
const countMember = value.Hole + "count"

// stepBackoff runs a method of a backoff that a hand-written loop consults.
func (m *Interpreter) stepBackoff(c *calls.Call) []machine.Outcome {
	w := &c.Path
	p := m.options.PolicyOf(w, c.Retrier, m.options.SettingsOf(c, nil))
	count := value.NumberOf(0)
	if f := m.Load(w, c.Args[0], value.NoType).Field(countMember); f != nil {
		count = f.Value
	}
	setCount := func(n *value.Value) {
		m.Amend(w, c.Args[0], func(content *value.Value) {
			*content = *content.Clone().WithMember([]string{countMember}, n, value.Place{})
			content.Settings = p.Chosen
		})
	}
	limits := p.LimitTaint()
	switch c.Stepper.Role {
	case catalog.Counted:
		if m.inTrial() && m.Scenario.ByLibrary {
			count = m.Scenario.Count()
		}
		return c.Gives(m.Convert(w, count, c.ResultType()))
	case catalog.Reset:
		setCount(value.NumberOf(0))
	case catalog.Reason:
		return c.Gives(value.UnknownOf(c.ID, c.ResultType(), value.FromCounter))
	case catalog.Ongoing:
		more := value.True
		if attempts := p.Get(catalog.Attempts); attempts.ID != value.NumberOf(options.Forever).ID {
			more = m.Compare(w, token.LSS, count, attempts)
		}
		if limits &^= value.FromCounter; limits != 0 && more != value.False {
			more = value.UnknownOf(c.ID, value.NoType, more.Taint|limits)
		}
		return c.Gives(more)
	case catalog.Sleeps, catalog.Next:
		d := value.UnknownOf(c.ID, value.NoType, value.FromCounter)
		if n, ok := count.Integer(); ok {
			d = p.Delay(int(n) + 1)
		}
		setCount(m.Binary(w, token.ADD, count, value.NumberOf(1), value.NoType).Tainted(value.FromCounter))
		if c.Stepper.Role == catalog.Sleeps {
			m.Pause(w, d)
			break
		}
		if limits != 0 {
			d = value.UnknownOf(c.ID, value.NoType, d.Taint|limits)
		}
		return c.Gives(d)
	}
	return c.Gives(c.Results(value.Provenance{}, nil)...)
}

// retriedByDefault returns whether a client retries the current failure when it has no predicate.
func (m *Interpreter) retriedByDefault(w *state.Path, retry *catalog.Retry) *value.Value {
	f := m.current()
	switch {
	case !m.inTrial():
		return value.UnknownSetting
	case !m.Scenario.HasFailed(w.Trace) || w.Trace.Failed.Soft:
		return value.False
	case f == scenario.AnyFailure:
		return undecidedTest("policy")
	}
	return value.TruthOf(slices.Contains(retry.On, f.Name))
}

// runInner runs a library's retry that lies within an attempt. Its operation is
// run once: if that is retried, so would the others be, until they run out.
func (m *Interpreter) runInner(r *Runner) []machine.Outcome {
	var outcomes []machine.Outcome
	failedBefore := m.Scenario.HasFailed(r.Call.Trace)
	again, done := r.Attempt(r.Call.Path)
	for _, o := range again {
		if !m.Scenario.HasFailed(o.Trace) {
			continue
		}
		if attempts, known := r.Policy.Get(catalog.Attempts).Integer(); !failedBefore && !o.Trace.Failed.Soft && (!known || attempts != 1) {
			inner := &site.Inner{Chain: m.Chain(m.Scenario.Frame), Library: r.Library}
			if known && attempts > 0 && r.Policy.LimitTaint()&value.FromCounter != 0 {
				inner.Attempts = int(attempts)
			}
			o.Note().Inner = inner
		}
		outcomes = append(outcomes, r.Exhausted(o))
	}
	return m.SettleOutcomes(append(outcomes, done...), r.Call.Frame.Depth)
}

// recursiveRetry stands in for the call by which a retry within an attempt calls itself.
func (m *Interpreter) recursiveRetry(c *calls.Call) ([]machine.Outcome, bool) {
	if !m.inTrial() || c.Body == nil || c.Body != c.Frame.Func {
		return nil, false
	}
	if !m.Scenario.HasFailed(c.Trace) || !slices.ContainsFunc(c.Body.Retries, func(r ir.Retry) bool { return r.Recursive }) {
		c.Note().Repaired = c.Trace.Failed != nil
		return c.Gives(c.Results(value.Provenance{Taint: value.FromResult}, value.Nil)...), true
	}
	shared := m.ProvenanceOf(&c.Path, c.Args...).Taint&value.FromInner != 0 && m.ProvenanceOf(&c.Path, c.Frame.Args...).Taint&value.FromCounter != 0
	c.Note().Inner = &site.Inner{Chain: m.ChainTo(c.Frame), Shared: shared}
	return c.Gives(c.Results(value.Provenance{Taint: value.FromBody}, injectedError)...), true
}

// builtInRetry returns the retry that an SDK makes of an operation by itself, or nil.
func (m *Interpreter) builtInRetry(c *calls.Call, op *state.Operation) *site.Inner {
	if !m.inTrial() || c.Retrier == nil || !c.Retrier.Retry.BuiltIn || op.Attempt.Reach != catalog.Remote {
		return nil
	}
	chosen := m.ProvenanceOf(&c.Path, c.Args...).Settings.Then(&value.Settings{})
	if c.IsMethod() {
		chosen = chosen.Then(m.options.Gather(&c.Path, c.Args[0]))
	}
	_, explicit := chosen.Choices[catalog.Attempts]
	if !explicit && m.MentionsOption(c.Retrier, c.Frame) {
		return nil
	}
	attempts, known := m.options.PolicyOf(&c.Path, c.Retrier, &value.Settings{Choices: chosen.Choices}).Get(catalog.Attempts).Integer()
	if !known || attempts == 0 || attempts == 1 {
		return nil
	}
	return &site.Inner{Chain: op.Attempt.Chain, Attempts: int(max(attempts, 0)), Library: c.Retrier, Default: !explicit}
}

// MayMark reports whether an operation's error may bear a library's marker.
func (m *Interpreter) MayMark(op *state.Operation) bool {
	return op.Callback || op.UsersCode && slices.ContainsFunc(m.Code.Near(), m.CallsMarker)
}
