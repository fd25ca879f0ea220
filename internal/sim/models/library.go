package models

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// callLibrary runs a call of a retry library, other than the one under study.
func (m *Interpreter) callLibrary(c *calls.Call) ([]machine.Outcome, bool) {
	if outcomes, ok := m.Queue.Call(c); ok {
		return outcomes, true
	}
	if r := m.RunnerOf(c); r != nil && m.inAttempts() && r.Protocol != Yields {
		return m.runInner(r), true
	}
	if c.Retrier == nil || c.Runner != nil || c.Body != nil {
		return nil, false
	}
	switch retry := c.Retrier.Retry; {
	case c.Marker != nil && c.Marker.Type > 0:
		return m.typedError(c), true
	case c.Marker != nil:
		return m.applyMarker(c), true
	case c.Stepper != nil:
		return m.stepBackoff(c), true
	case c.Policy:
		return c.Gives([]*value.Value{m.retriedByDefault(&c.Path, retry.On), value.Nil}[:len(c.Sig.Returns)]...), true
	case m.Scenario.Consulting && m.conditionOf(c) != nil:
		return c.Gives(m.retriedByDefault(&c.Path, m.conditionOf(c))), true
	case m.isUnanswered(c):
		zero := value.ZeroOf(c.ResultType())
		if zero.Kind == value.Number {
			zero = zero.WithAspect(value.FailedStatus).Tainted(value.FromFailure)
		}
		return c.Gives(zero), true
	case c.Option != nil && c.Entry != nil && c.Entry.SetsBody > 0:
		s := m.options.SettingsOf(c, c.Option)
		m.Amend(&c.Path, c.Args[0], func(content *value.Value) { content.Settings = s })
	case c.Option != nil || c.Entry == nil && onlyBuilds(c):
		return m.configure(c), true
	case retry.BuiltIn && isConstructor(c):
		return m.construct(c), true
	}
	return nil, false
}

// onlyBuilds holds for a call that cannot fail, and returns something that can carry settings.
func onlyBuilds(c *calls.Call) bool {
	return (c.ErrorIndex() < 0 || c.Reach == catalog.Pure) && c.ResultType().Kind > ir.String
}

// isConstructor holds for a function that makes one of its library's clients or configurations, and may fail.
func isConstructor(c *calls.Call) bool {
	t := c.ResultType().Base()
	return !c.IsMethod() && c.Effect() != catalog.Write && t.Kind == ir.Struct && c.Retrier.Covers(t.Pkg)
}

// conditionOf returns the failures that one of a client's ready-made conditions holds for, or nil if the call is none.
func (m *Interpreter) conditionOf(c *calls.Call) []string {
	if entry := m.ErrorEntry(c.Target.Pkg, c.Target.Name); entry != nil && len(c.Args) == 2 {
		return entry.Matches
	}
	return nil
}

// isUnanswered holds for a call that asks for the status of a response that never came.
func (m *Interpreter) isUnanswered(c *calls.Call) bool {
	if m.Scenario.IsOpen() || !catalog.Match(c.Retrier.Retry.Unanswered, c.Target.Name) || m.Scenario.HasStatus() {
		return false
	}
	return m.Scenario.HasFailed(c.Trace) && c.Trace.Failed.HTTP && c.Args[0].DependsOn(value.FromBody)
}

// construct makes what a constructor returns carry the settings that it is given.
func (m *Interpreter) construct(c *calls.Call) []machine.Outcome {
	s := m.options.SettingsOf(c, nil)
	outcomes := m.external(c)
	for i, o := range outcomes {
		if results := slices.Clone(o.Result.Parts(len(c.Sig.Returns))); results[0].Kind == value.Unknown {
			results[0] = results[0].Inheriting(value.Provenance{Settings: s})
			outcomes[i].Result = value.TupleOf(results...)
		}
	}
	return outcomes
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
		return c.Gives(m.NewError(c, value.TextOf(value.Hole)))
	}
	failing, fine := m.Branch(c.Path, m.Compare(&c.Path, token.NEQ, err, value.Nil))
	var outcomes []machine.Outcome
	if failing != nil {
		outcomes = append(outcomes, machine.Outcome{Path: *failing, Result: m.marked(c, c.Marker.Mark, err)})
	}
	if fine != nil {
		outcomes = append(outcomes, machine.Outcome{Path: *fine, Result: value.Nil})
	}
	return outcomes
}

// marked returns the error that a call makes of another by putting a mark on it.
func (m *Interpreter) marked(c *calls.Call, mark catalog.Mark, err *value.Value) *value.Value {
	v := &value.Value{Kind: value.ErrorValue, Aspect: value.Marked, ID: c.ID, Type: value.NoType}
	v.Pkg, v.Str, v.Fields = c.Target.Pkg, string(mark), []value.Field{{Value: err}}
	return v.Tainted(m.ProvenanceOf(&c.Path, err).Taint)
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
		attempts, known := r.Policy.Get(catalog.Attempts).Integer()
		if once := known && attempts == 1; !once && !failedBefore && !o.Trace.Failed.Soft {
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
	retries := slices.ContainsFunc(c.Body.Retries, func(r ir.Retry) bool { return r.Recursive })
	if !retries || !m.Scenario.HasFailed(c.Trace) {
		t := c.Note()
		t.Repaired, t.Reacted = t.Failed != nil, t.Failed != nil
		return c.Gives(c.Results(value.Provenance{Taint: value.FromResult}, value.Nil)...), true
	}
	shared := m.ProvenanceOf(&c.Path, c.Args...).Taint&value.FromInner != 0 &&
		m.ProvenanceOf(&c.Path, c.Frame.Args...).Taint&value.FromCounter != 0
	c.Note().Inner = &site.Inner{Chain: m.ChainTo(c.Frame), Shared: shared}
	return c.Gives(c.Results(value.Provenance{Taint: value.FromBody}, faults.InjectedError)...), true
}

// builtInRetry returns the retry that an SDK makes of an operation by itself, or nil.
func (m *Interpreter) builtInRetry(c *calls.Call, op *state.Operation) *site.Inner {
	if !m.inTrial() || c.Retrier == nil || !c.Retrier.Retry.BuiltIn || op.Attempt.Reach != catalog.Remote {
		return nil
	}
	if only := c.Retrier.Retry.Only; only != nil && !catalog.Match(only, c.Name) {
		return nil
	}
	attempts, explicit := m.options.BuiltIn(c)
	if attempts == 0 || attempts == 1 {
		return nil
	}
	return &site.Inner{Chain: op.Attempt.Chain, Attempts: max(attempts, 0), Library: c.Retrier, Default: !explicit}
}

// skippedRetry returns a retry within a callee that is too costly or too deep to follow, and the failures that it is for.
func (m *Interpreter) skippedRetry(c *calls.Call, op *state.Operation) (*site.Inner, []string) {
	if c.Body == nil || !m.inAttempts() || m.Scenario.Shallow || m.Scenario.Opaque {
		return nil, nil
	}
	below := m.RetryBelow(c.Body)
	if below == nil {
		return nil, nil
	}
	for f := c.Frame; f != nil; f = f.Parent {
		if f.Func == below.In {
			return nil, nil // it is one that is running
		}
	}
	inner := &site.Inner{Chain: slices.Clone(op.Attempt.Chain), Attempts: below.Attempts}
	for _, call := range below.Way {
		callee := call.Func.Callee(call.Instr().Callee)
		step := site.Step{Name: callee.Name, Symbol: callee.Symbol(), At: m.PosOf(call.Func, call.Instr())}
		if m.Guessed(m.Guess.RenewsCredentials(calls.LastName(step.Name))) {
			return nil, nil
		}
		inner.Chain = append(inner.Chain, step)
	}
	return inner, strings.Split(below.Repeats, ",")
}

// MayMark reports whether an operation's error may bear a library's marker.
func (m *Interpreter) MayMark(op *state.Operation) bool {
	return op.Callback || op.UsersCode && slices.ContainsFunc(m.Code.Near(), m.CallsMarker)
}
