package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/effects"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// external stands in for a call whose body is not followed.
func (m *Interpreter) external(c *calls.Call) []machine.Outcome {
	afterFailure := m.inTrial() && c.Trace.Failed != nil
	if afterFailure && m.asksPerson(c) {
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
	if outcomes, ok := m.stream(c); ok {
		return outcomes
	}
	m.noteUnseen(c)
	m.observeStep(c)
	m.observeTelling(c)
	c.OwnError = m.failsByOwnValue(c)
	fallible := c.ErrorIndex() >= 0 || c.FailsByResult()
	mayOnlyWait := !fallible && c.Reach == "" && !c.Logs
	if m.paces(c) || afterFailure && mayOnlyWait && m.MayPause(c) {
		return m.unseenPause(c)
	}
	if outcomes, ok := m.callBack(c); ok {
		return outcomes
	}
	if fallible && m.isOperation(c) {
		return m.operate(c)
	}
	return c.Gives(m.compute(c)...)
}

// noteUnseen records a call of which neither a body nor the catalog tells anything.
func (m *Interpreter) noteUnseen(c *calls.Call) {
	switch {
	case c.Logs:
		m.Guessed(m.RolesOf(c.Callee).Logs)
	case c.Body != nil, c.Entry != nil, c.Reach != "", c.Retrier != nil:
	case c.Target == nil:
		m.NoteGap(scenario.FuncValue, c.Text)
	case c.Target.Dynamic:
		m.NoteGap(scenario.InterfaceMethod, c.Text)
	default:
		m.NoteGap(scenario.NoSource, c.Text)
	}
}

// failsByOwnValue holds for a call that may reach out, and that returns a struct of the user's in place of an error.
func (m *Interpreter) failsByOwnValue(c *calls.Call) bool {
	if len(c.Sig.Returns) == 0 || c.ErrorIndex() >= 0 || c.Reach != "" || c.FailsByResult() {
		return false
	}
	t := c.Sig.Of(c.Sig.Returns[len(c.Sig.Returns)-1])
	if t.Kind != ir.Pointer || t.Elem().Kind != ir.Struct || !m.Guess.OwnErrorValue(t.Elem().Name).Fired() {
		return false
	}
	// What is given an error turns it into such a value, and does no work of its own.
	converts := calls.ErrorParam(c.Sig) >= 0
	reachesOut := c.Body == nil && c.Context() != nil || c.Body != nil && m.SummaryOf(c.Body).Remote
	return !converts && reachesOut && m.Guessed(m.Guess.OwnErrorValue(t.Elem().Name))
}

// isOperation reports whether the error of a call is a failure that may be retried.
func (m *Interpreter) isOperation(c *calls.Call) bool {
	if c.Logs || c.Deferred || m.byName(c, m.Guess.Closer(c.Short)) {
		return false
	}
	return c.Reach != catalog.Pure || c.Effect() == catalog.Decode
}

// paces holds for an uncatalogued call that is named for waiting, or that asks a limiter for a turn.
func (m *Interpreter) paces(c *calls.Call) bool {
	switch {
	case c.Entry != nil:
		return false
	case c.Pauses:
		m.Guessed(m.RolesOf(c.Callee).Pauses)
		return true
	}
	return c.Reach == "" && c.ResultType().Kind != ir.Bool && m.Guessed(m.Guess.Limiter(c.Text, c.Short))
}

// MayPause holds for an unseen call between attempts that is given a duration,
// or is a callback that may be there to wait.
func (m *Interpreter) MayPause(c *calls.Call) bool {
	switch {
	case c.Target == nil:
		// What waits tells at most whether it was interrupted, or how long it took. Any other result is what it is called for.
		isPredicate := len(c.Args) == 1 && slices.ContainsFunc(c.ResultTypes(), func(t *ir.Type) bool { return t.Kind == ir.Bool })
		return !isPredicate && !slices.ContainsFunc(c.ResultTypes(), func(t *ir.Type) bool {
			return t.Kind != ir.Bool && t.Kind != ir.Chan && t.Kind != ir.Int && !t.Error && t.Base().Pkg != "time"
		})
	case c.Entry == nil && m.Guessed(m.Guess.Sleeper(c.Short)), c.Body != nil && m.SummaryOf(c.Body).Pauses:
		return true
	}
	return slices.ContainsFunc(c.Sig.Vars, func(v ir.Var) bool { return c.Sig.Of(v.Type).Is("time", "Duration") })
}

// compute returns the results of a call that is no operation, and applies what it does to its arguments.
func (m *Interpreter) compute(c *calls.Call) []*value.Value {
	w := &c.Path
	l := m.InputsOf(w, c.Args)
	l.Origin = nil
	switch {
	case m.drawsFresh(c):
		return m.freshResults(c, l)
	case l.Taint&value.FromRandom != 0 && c.Reach == catalog.Local:
		m.newSource(c, &l)
	case c.Symbol() == "container/heap.Pop":
		l.Taint |= m.NextTaint()
	case c.Target != nil && c.Target.Pkg == "hash":
		l.Taint |= value.FromUnseen // what has been written to it is not followed
	case c.Reach != catalog.Pure:
		l.Taint |= value.FromUnseen | m.takesItem(c) | m.changeOf(c)
		if query := m.StatementOf(c); query != nil {
			l.Absorb(value.Provenance{Keys: effects.Carrying(query)})
		}
	case m.byName(c, m.Guess.Encoder(c.Short)):
		l.Absorb(value.Provenance{Keys: m.KeysEncoded(w, c.Args)})
	}
	if c.Entry != nil && c.Entry.Unless != nil {
		if _, maybe := m.IsSet(w, c.Params(), c.Entry.Unless); maybe {
			guard := value.KeyPart{Name: c.Short, Value: value.UnknownOf(c.ID, value.NoType, value.FromUnseen)}
			l.Absorb(value.Provenance{Keys: []value.KeyPart{guard}})
		}
	}
	if c.Logs {
		m.ReadLog(c)
	} else {
		l.Absorb(value.Provenance{Keys: m.KeysInMetadata(c)})
	}
	if c.Reach != catalog.Pure || c.Logs || len(c.Sig.Returns) == 0 {
		m.EscapeTo(c)
	}
	if !c.Logs {
		m.fillArguments(c, l)
	}
	var err *value.Value
	if c.Reach == catalog.Pure && !m.inAftermath() || c.Logs || m.byName(c, m.Guess.Closer(c.Short)) {
		err = value.Nil
	}
	results := c.Results(l, err)
	for i, v := range results {
		if v.Kind == value.Unknown && c.Reach == catalog.Pure {
			kind := v.Type.Kind
			v.NonNil = kind == ir.Pointer || kind == ir.Signature || kind == ir.String && v.Fresh != nil
		}
		if v.Kind == value.Unknown && v.Type.Kind == ir.Map && c.Reach == "" && m.inAttempts() {
			v.Taint |= value.FromList // it may hold headers that are made for this request
		}
		if v.Type.Reader {
			m.madeAt[v.ID] = m.Here().Inner
		}
		if calls.IsErrorIterator(v.Type) && c.Reach != catalog.Pure {
			m.streams[v.ID] = c
		}
		if v.Type.Kind == ir.Pointer && v.Type.Elem().Kind <= ir.String && len(c.Args) == 1 && isScalar(c.Args[0]) {
			// An SDK's String or Int64 only takes the address of its argument.
			results[i] = m.Alloc(w, c.ID, v.Type, c.Args[0])
		}
	}
	return results
}

func isScalar(v *value.Value) bool { return value.Number <= v.Kind && v.Kind <= value.Text }

// byName is Guessed for a guess about a callee. What it says of the standard library is known, and leaves no record.
func (m *Interpreter) byName(c *calls.Call, hit guess.Hit) bool {
	if c.Library != nil && c.Library.Module == "std" {
		return hit.Fired()
	}
	return m.Guessed(hit)
}

// takesItem returns the taint of what a call such as Next or Receive returns, or one that asks a person.
func (m *Interpreter) takesItem(c *calls.Call) value.Taint {
	if m.inTrial() && m.asksPerson(c) {
		return value.FromItem
	}
	if t := m.NextTaint(); t != 0 && c.Takes {
		m.byName(c, m.RolesOf(c.Callee).Takes)
		return t
	}
	return 0
}

// asksPerson reports whether a call is a prompt, or reads a line of the standard input.
func (m *Interpreter) asksPerson(c *calls.Call) bool {
	if c.Target == nil || c.Context() != nil || !c.Prompts && !c.Takes {
		return false
	}
	m.Guessed(m.RolesOf(c.Callee).Prompts)
	return c.Prompts || m.InputsOf(&c.Path, c.Args).Taint&value.FromPerson != 0
}

// asksFixedQuestion holds for a call such as Confirm("Try again?").
func (m *Interpreter) asksFixedQuestion(c *calls.Call) bool {
	said, fixed := c.Arg(1).Exact()
	return fixed && c.Context() == nil && len(c.Sig.Returns) > 0 && m.Guessed(m.Guess.FixedQuestion(c.Short, said))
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
	m.handOver(c)
	mayBeOption := c.Target == nil && !m.inTrial()
	computes := c.Reach == catalog.Pure && c.Effect() != catalog.Decode && c.ErrorIndex() < 0
	for i, arg := range c.Params() {
		t := c.ParamType(i)
		pointer := arg.Type.Kind == ir.Pointer
		switch {
		case arg.Kind == value.Closure:
			m.EscapeClosures(w, c.ID, []*value.Value{arg})
		case mayBeOption && arg.Kind == value.Ref && t.Elem().Kind == ir.Struct && !m.IsRequestType(t):
			// An option that the caller passes may change any setting.
			m.Amend(w, arg, func(content *value.Value) {
				*content = *value.UnknownOf(c.ID.With(value.ID(i)), t.Elem(), c.FuncValue.Taint|value.FromParam)
			})
		case t.Has("Write") && m.isOwnObject(w, arg):
			m.std().Write(w, arg, &value.Value{ID: c.ID, Type: value.NoType, Provenance: l})
		case pointer && t.Kind == ir.Interface && c.Entry == nil && m.isOnRequest(c):
			// A request builder keeps the pointer, and decodes the answer into it.
			m.Overwrite(w, arg, c.ID, value.Provenance{Taint: value.FromResult | value.FromBody})
		case arg.Kind == value.Ref && pointer && m.AsksToldObject(c):
			m.Amend(w, arg, func(content *value.Value) { *content = *value.UnknownOf(c.ID.With(value.ID(i)), t.Elem(), l.Taint) })
		case computes, m.byName(c, m.Guess.OnlyEncodes(c.Short)):
		case arg.Kind == value.Ref && pointer && (t.Kind == ir.Interface || arg.Type.Elem().Kind != ir.Struct):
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

// handOver notes that what a call is given may have a key from now on, if the call may add one out of sight.
func (m *Interpreter) handOver(c *calls.Call) {
	isRef := func(arg *value.Value) bool { return arg.Kind == value.Ref }
	if slices.ContainsFunc(c.Params(), isRef) && m.mayAddKeys(c) {
		for _, arg := range c.Params() {
			m.MayFill(&c.Path, arg, c.ID)
		}
	}
}

// mayAddKeys reports whether a call that is not followed may put a key into what it is handed.
// The call that sends a request, and so returns its answer, adds none that lasts.
func (m *Interpreter) mayAddKeys(c *calls.Call) bool {
	switch {
	case c.Reach != "", c.Entry != nil, c.Retrier != nil, c.Purpose == catalog.Logger:
		return false
	case c.ErrorIndex() >= 0 && len(c.Sig.Returns) > 1 && !m.IsRequestType(c.ResultType()):
		return false
	case c.Body != nil:
		const searched = 3
		return m.UsesKeys(c.Body, searched) || len(m.ProvenanceOf(&c.Path, c.Args...).Keys) > 0
	}
	harm, _ := m.Guess.Harm(c.Short)
	return harm == ""
}

// isOnRequest holds for a method of a request or a request builder.
func (m *Interpreter) isOnRequest(c *calls.Call) bool {
	return c.IsMethod() && m.IsRequestType(c.Args[0].Type)
}

// isOwnObject reports whether a value refers to something that was made on this path.
func (m *Interpreter) isOwnObject(w *state.Path, v *value.Value) bool {
	if v.Kind == value.Ref {
		return m.Root(w, v).Local
	}
	return v.Kind == value.Unknown && v.Aspect == value.Plain && v.NonNil && !v.DependsOn(value.FromShared)
}

// maxRunnerParams is how many parameters a function needs to run a callback: that, a context, and a name or options.
const maxRunnerParams = 3

// callBack treats an unseen function that is given a fallible callback as one that
// runs it once and returns its error: a transaction, a breaker, a span.
func (m *Interpreter) callBack(c *calls.Call) ([]machine.Outcome, bool) {
	i := slices.IndexFunc(c.Params(), func(arg *value.Value) bool {
		t, n := arg.Type, len(arg.Type.Returns)
		return t.Kind == ir.Signature && arg.Kind != value.Null && n > 0 && calls.IsErrorType(t.Of(t.Returns[n-1]))
	})
	switch {
	case i < 0, c.ErrorIndex() < 0, c.Body != nil, !m.inTrial(), m.Scenario.Shallow:
		return nil, false
	case c.Frame.Depth >= maxDepth:
		m.NoteGap(scenario.TooDeep, c.Text)
		return nil, false
	case m.IsSession(c.Short), m.Guessed(m.Guess.Repeater(c.Short)):
		return nil, false
	}
	fn := c.Params()[i]
	if fn.Kind != value.Closure && len(c.Params()) > maxRunnerParams && c.Entry == nil && !m.Guess.TransactionName(c.Short).Fired() {
		return nil, false // it does work of its own, and hands the result to the callback
	}
	run := func() []machine.Outcome {
		return m.invoke(c, c.Path, fn, func(t *ir.Type) *value.Value {
			if calls.IsContextType(t) {
				return c.Context()
			}
			return nil
		})
	}
	var outcomes []machine.Outcome
	if c.Entry != nil && c.Entry.Transaction || m.Guessed(m.Guess.TransactionName(c.Short)) {
		outcomes = m.transact(c, fn.Type, run)
	} else {
		outcomes = run()
	}
	for i, o := range outcomes {
		if returnsAlike(c.Sig, fn.Type) {
			continue
		}
		parts := o.Result.Parts(len(fn.Type.Returns))
		outcomes[i].Result = value.TupleOf(c.Results(value.Provenance{Taint: value.FromResult}, parts[len(parts)-1])...)
	}
	return outcomes, true
}

// unseenPause stands in for a call that may wait. It fails, if it can, when its context ends.
func (m *Interpreter) unseenPause(c *calls.Call) []machine.Outcome {
	d := value.UnknownOf(c.ID, value.NoType, value.FromUnseen)
	m.Pause(&c.Path, d)
	m.EscapeTo(c)
	m.handOver(c)
	l := m.InputsOf(&c.Path, c.Args)
	l.Taint |= value.FromUnseen
	results := c.Results(l, nil)
	if ctx, i := c.Context(), c.ErrorIndex(); ctx != nil && i >= 0 && c.Reach != "" {
		results[i] = m.ContextError(c, ctx)
	}
	return c.Gives(results...)
}

// InputsOf returns the provenance of a call's arguments.
// A context goes into every call, so only an item that it carries counts.
func (m *Interpreter) InputsOf(w *state.Path, args []*value.Value) value.Provenance {
	l := m.ProvenanceOf(w, slices.DeleteFunc(slices.Clone(args), calls.IsContext)...)
	for _, arg := range args {
		l.Taint |= arg.Taint & value.FromItem
	}
	return l
}

// returnsAlike reports whether a function has results of the same kinds as its callback, whose own it then hands on.
func returnsAlike(outer, callback *ir.Type) bool {
	return slices.EqualFunc(outer.Returns, callback.Returns, func(a, b ir.TypeID) bool { return outer.Of(a).Kind == callback.Of(b).Kind })
}
