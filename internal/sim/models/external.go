package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// external stands in for a call whose body is not followed.
func (m *Interpreter) external(c *calls.Call) []machine.Outcome {
	if m.inTrial() && c.Trace.Failed != nil && m.asksPerson(c) {
		c.Note().Asked = true
	}
	if outcomes, ok := m.recursiveRetry(c); ok {
		return outcomes
	}
	if outcomes, ok := m.examine(c); ok {
		return outcomes
	}
	if outcomes, ok := m.prepare(c); ok {
		return outcomes
	}
	fallible := c.ErrorIndex() >= 0 || c.Entry != nil && c.Entry.Deferred
	m.observeStep(c)
	if paces(c) || !fallible && c.Reach == "" && !c.Logs && m.inTrial() && c.Trace.Failed != nil && m.MayPause(c) {
		return m.unseenPause(c)
	}
	if outcomes, ok := m.callBack(c); ok {
		return outcomes
	}
	isOperation := fallible && !c.Logs && !c.Deferred && c.Short != "Close" && (c.Reach != catalog.Pure || c.Effect() == catalog.Decode)
	if isOperation {
		return m.operate(c)
	}
	return c.Gives(m.compute(c)...)
}

// paces holds for an uncatalogued call that is named for waiting, or that asks a limiter for a turn.
func paces(c *calls.Call) bool {
	return c.Entry == nil && (c.Pauses || c.Reach == "" && guess.Limiters.In(c.Text) && guess.Admitters.Starts(c.Short) && c.ResultType().Kind != ir.Bool)
}

// MayPause holds for an unseen call between attempts that is given a duration, or is a callback that may be there to wait.
func (m *Interpreter) MayPause(c *calls.Call) bool {
	if c.Target == nil {
		return !slices.ContainsFunc(c.ResultTypes(), func(t *ir.Type) bool { return t.Kind == ir.Bool }) || len(c.Args) != 1
	}
	return guess.Sleepers.Starts(c.Short) && c.Entry == nil || c.Body != nil && m.SummaryOf(c.Body).Pauses || slices.ContainsFunc(c.Sig.Vars, func(v ir.Var) bool { return c.Sig.Of(v.Type).Is("time", "Duration") })
}

// compute returns the results of a call that is no operation, and applies what it does to its arguments.
func (m *Interpreter) compute(c *calls.Call) []*value.Value {
	w := &c.Path
	l := m.InputsOf(w, c.Args)
	l.Origin = nil
	switch {
	case c.Effect() == catalog.Fresh, c.Body == nil && c.Reach == "" && len(c.Params()) == 0 && guess.Generators.Is(c.Short):
		return m.freshResults(c, l)
	case l.Taint&value.FromRandom != 0 && c.Reach == catalog.Local:
		m.newSource(c, &l)
	case c.Target != nil && c.Target.Pkg == "hash":
		l.Taint |= value.FromUnseen // what has been written to it is not followed
	case c.Reach != catalog.Pure:
		l.Taint |= value.FromUnseen | m.takesItem(c)
		if query := m.statementOf(c); query != nil {
			l.Absorb(value.Provenance{Keys: []value.KeyPart{{Name: statementKey, Value: query, Identity: true}}})
		}
	case strings.HasPrefix(c.Short, "Marshal") || strings.HasPrefix(c.Short, "Encode"):
		l.Absorb(value.Provenance{Keys: m.keysIn(w, c.Args)})
	}
	if c.Entry != nil && c.Entry.Unless != nil {
		if _, maybe := m.isSet(w, c.Params(), c.Entry.Unless); maybe {
			l.Absorb(value.Provenance{Keys: []value.KeyPart{{Name: c.Short, Value: value.UnknownOf(c.ID, value.NoType, value.FromUnseen)}}})
		}
	}
	if c.Logs {
		m.readLog(c)
	} else {
		l.Absorb(value.Provenance{Keys: m.keysInMetadata(c)})
	}
	if c.Reach != catalog.Pure || c.Logs || len(c.Sig.Returns) == 0 {
		m.escapeTo(c)
	}
	if !c.Logs {
		m.fillArguments(c, l)
	}
	var err *value.Value
	if c.Reach == catalog.Pure && !m.inAftermath() || c.Logs || c.Short == "Close" {
		err = value.Nil
	}
	results := c.Results(l, err)
	for i, v := range results {
		if v.Kind == value.Unknown && c.Reach == catalog.Pure {
			v.NonNil = v.Type.Kind == ir.Pointer || v.Type.Kind == ir.Signature || v.Type.Kind == ir.String && v.Fresh != nil
		}
		if v.Type.Reader {
			m.madeAt[v.ID] = m.Here().Inner
		}
		if v.Type.Kind == ir.Pointer && v.Type.Elem().Kind <= ir.String && len(c.Args) == 1 && c.Args[0].Kind >= value.Number && c.Args[0].Kind <= value.Text {
			// An SDK's String or Int64 only takes the address of its argument.
			results[i] = m.Alloc(w, c.ID, v.Type, c.Args[0])
		}
	}
	return results
}

// takesItem returns the taint of what a call such as Next or Receive returns, or one that asks a person.
func (m *Interpreter) takesItem(c *calls.Call) value.Taint {
	if m.inTrial() && m.asksPerson(c) {
		return value.FromItem
	}
	if t := m.NextTaint(); t != 0 && c.Takes {
		return t
	}
	return 0
}

// asksPerson reports whether a call is a prompt, or reads a line of the standard input.
func (m *Interpreter) asksPerson(c *calls.Call) bool {
	if c.Target == nil || c.Context() != nil {
		return false
	}
	return c.Prompts || c.Takes && m.InputsOf(&c.Path, c.Args).Taint&value.FromPerson != 0
}

// asksFixedQuestion holds for a call such as Confirm("Try again?").
func asksFixedQuestion(c *calls.Call) bool {
	said, fixed := c.Arg(1).Exact()
	return fixed && strings.ContainsAny(said, " ?") && guess.Askers.Starts(c.Short) && c.Context() == nil && len(c.Sig.Returns) > 0
}

// fillArguments applies what unseen code may write through its arguments.
func (m *Interpreter) fillArguments(c *calls.Call, l value.Provenance) {
	w := &c.Path
	if c.IsMethod() && m.isOwnObject(w, c.Args[0]) && (len(c.Args) > 1 || l.Taint&value.FromItem != 0) {
		m.Amend(w, c.Args[0], func(content *value.Value) {
			if content.Kind == value.Record && content.Rest == nil && c.Reach != catalog.Pure {
				content.Rest = value.UnknownOf(c.ID, content.Type, value.FromUnseen)
			}
			content.Absorb(l)
		})
	}
	for i, arg := range c.Params() {
		t := c.ParamType(i)
		switch {
		case arg.Kind == value.Closure:
			m.escapeClosures(w, c.ID, []*value.Value{arg})
		case c.Target == nil && !m.inTrial() && arg.Kind == value.Ref && t.Elem().Kind == ir.Struct && t.Elem().Name != "Request":
			// An option that the caller passes may change any setting.
			m.Amend(w, arg, func(content *value.Value) {
				*content = *value.UnknownOf(c.ID.With(value.ID(i)), t.Elem(), c.FuncValue.Taint|value.FromParam)
			})
		case t.Has("Write") && m.isOwnObject(w, arg):
			m.Amend(w, arg, func(content *value.Value) { content.Absorb(l) })
		case c.IsMethod() && c.Args[0].Type.Base().Name == "Request" && c.Entry == nil && t.Kind == ir.Interface && arg.Type.Kind == ir.Pointer:
			// A request builder keeps the pointer, and decodes the answer into it.
			m.Overwrite(w, arg, c.ID, value.Provenance{Taint: value.FromResult | value.FromBody})
		case c.Reach == catalog.Pure && c.Effect() != catalog.Decode && c.ErrorIndex() < 0, strings.HasPrefix(c.Short, "Marshal"), c.Short == "Encode":
		case arg.Kind == value.Ref && arg.Type.Kind == ir.Pointer && (t.Kind == ir.Interface || arg.Type.Elem().Kind != ir.Struct):
			m.Overwrite(w, arg, c.ID, value.Provenance{Taint: l.Taint})
		case t.Kind == ir.List && t.Elem().Kind == ir.Interface:
			targets, _ := m.Elements(w, arg)
			for _, target := range targets {
				if target.Type.Kind == ir.Pointer {
					m.Overwrite(w, target, c.ID, value.Provenance{Taint: l.Taint})
				}
			}
		}
	}
}

// isOwnObject reports whether a value refers to something that was made on this path.
func (m *Interpreter) isOwnObject(w *state.Path, v *value.Value) bool {
	if v.Kind == value.Ref {
		return m.Root(w, v).Local
	}
	return v.Kind == value.Unknown && v.Aspect == value.Plain && v.NonNil && !v.DependsOn(value.FromShared)
}

// callBack treats an unseen function that is given a fallible callback as one that
// runs it once and returns its error: a transaction, a breaker, a span.
func (m *Interpreter) callBack(c *calls.Call) ([]machine.Outcome, bool) {
	i := slices.IndexFunc(c.Params(), func(arg *value.Value) bool {
		n := len(arg.Type.Returns)
		return arg.Type.Kind == ir.Signature && arg.Kind != value.Null && n > 0 && calls.IsErrorType(arg.Type.Of(arg.Type.Returns[n-1]))
	})
	if i < 0 || c.ErrorIndex() < 0 || !m.inTrial() || m.Scenario.Shallow || c.Body != nil || c.Frame.Depth >= maxDepth {
		return nil, false
	}
	if m.IsSession(c.Short) || guess.Repeaters.In(c.Short) {
		return nil, false
	}
	fn := c.Params()[i]
	inTransaction := c.Entry != nil && c.Entry.Transaction || guess.TransactionWords.In(c.Short)
	if inTransaction {
		m.Scenario.Transactions++
		defer func() { m.Scenario.Transactions-- }()
	}
	outcomes := m.invoke(c, c.Path, fn, func(t *ir.Type) *value.Value {
		if calls.IsContextType(t) {
			return c.Context()
		}
		return nil
	})
	for i, o := range outcomes {
		parts := o.Result.Parts(len(fn.Type.Returns))
		outcomes[i].Result = value.TupleOf(c.Results(value.Provenance{Taint: value.FromResult}, parts[len(parts)-1])...)
	}
	return outcomes, true
}
