package models

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/effects"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// operate runs an operation: it succeeds, or fails as the trial wants.
func (m *Interpreter) operate(c *calls.Call) []machine.Outcome {
	if outcomes, ok := m.throughTransport(c); ok {
		return outcomes
	}
	if m.Scenario.Phase == scenario.Scanning {
		return m.mode.Perform(c, m.newOperation(c))
	}
	m.EscapeTo(c)
	m.readResponse(c)
	if !m.inAttempts() {
		return m.Succeed(c, &state.Operation{}, nil)
	}
	seen := m.runHooks(c)
	op := m.newOperation(c)
	if op.Write != nil && !seen {
		op.Write.Hidden = true
	}
	if m.detached {
		if op.MayWrite() {
			c.Note().Sent = &state.OpList{Op: op, Next: c.Trace.Sent}
		}
		return m.Succeed(c, op, value.Nil)
	}
	m.consume(&c.Path, op)
	return m.mode.Perform(c, op)
}

func (m *Interpreter) newOperation(c *calls.Call) *state.Operation {
	w := &c.Path
	id := c.Frame.Path.With(c.Frame.Spot()).Named(c.Symbol())
	op := &state.Operation{ID: id, At: m.Here(), Callee: c.Callee, Context: c.Context()}
	op.Attempt = site.Attempt{Reach: c.Reach, Effect: c.Effect(), GRPC: c.Library != nil && c.Library.GRPC || c.IsStub()}
	for f := c.Frame; f != nil; f = f.Parent {
		op.Names = append([]string{calls.Declared(f.Func.Name)}, op.Names...)
	}
	op.Names = append(op.Names, c.Short)
	op.Callback = c.FuncValue != nil && c.FuncValue.DependsOn(value.FromParam)
	op.Open, op.Condition = op.Callback, isCondition(c)
	m.setStatuses(c, w, 0) // what the last call has left there is no input of this one
	op.SetsStatus = c.Target != nil && len(m.StatusesOf(c.Target)) > 0
	inputs := m.InputsOf(w, c.Args)
	op.Inputs = inputs.Taint
	op.RandomNumber = slices.ContainsFunc(c.Args, func(arg *value.Value) bool {
		return arg.DependsOn(value.FromRandom) && (arg.Kind == value.Number || arg.Type.Kind == ir.Int)
	})
	if c.FuncValue != nil {
		op.Inputs |= c.FuncValue.Taint
	}
	m.mode.Locate(c, op)
	m.Describe(c, op)
	if inputs.Fresh != nil && mayStore(op) {
		inputs.Fresh.Saved = true
	}
	if op.Attempt.GRPC && op.Attempt.Reach == "" {
		op.Attempt.Reach = catalog.Remote
	}
	if c.Effect() == catalog.Blunt {
		op.Attempt.Blunt, op.Attempt.Effect = true, ""
	}
	if c.Reach == "" && c.Entry == nil && (m.runsCommand(c) || !op.HTTP && m.Guessed(m.Guess.Remover(c.Short))) {
		op.Attempt.Blunt = true
	}
	if c.Body != nil && c.Reach == "" {
		below := m.SummaryOf(c.Body)
		if op.MayLog = below.Logs; below.Remote {
			op.Attempt.Reach = catalog.Remote
		} else if below.Blunt {
			op.Attempt.Reach, op.Attempt.Blunt = catalog.Local, true
		}
	}
	op.Attempt.HasContext = op.Context != nil
	op.Attempt.HasTimeout = slices.ContainsFunc(c.Sig.Vars, func(v ir.Var) bool { return c.Sig.Of(v.Type).Is("time", "Duration") }) ||
		c.Symbol() == "net.Conn.Read" // it can time out only by its deadline
	if op.Within = m.builtInRetry(c, op); op.Within != nil {
		op.Repeats = c.Retrier.Retry.On
	} else {
		op.Within, op.Repeats = m.skippedRetry(c, op)
	}
	return op
}

// mayStore holds for an operation that may put what it is given in a store, and is not known to do anything else.
func mayStore(op *state.Operation) bool {
	return op.Attempt.Effect != catalog.Read && !op.HTTP && (op.SQL || op.Write == nil || op.Write.Uncertain)
}

// runsCommand reports whether a call's name, receiver or arguments show that it runs a subprocess.
func (m *Interpreter) runsCommand(c *calls.Call) bool {
	return m.IsCommand(c.Short) || c.Target != nil && m.Guessed(m.Guess.CommandMethod(c.Target.Name)) ||
		slices.ContainsFunc(c.Params(), func(arg *value.Value) bool { return arg.Type.Is("os/exec", "Cmd") })
}

// Succeed returns the results of an operation that works. If err is nil, it is not known whether it does.
func (m *Interpreter) Succeed(c *calls.Call, op *state.Operation, err *value.Value) []machine.Outcome {
	l := value.Provenance{Taint: value.FromResult | op.Inputs&value.FromItem | m.takesItem(c) | m.changeOf(c)}
	if m.inAttempts() && m.picksByCounter(c, op) {
		l.Taint |= value.FromItem
	}
	if !m.inTrial() && m.Scenario.Phase != scenario.Scanning {
		l.Taint = value.FromEarlier
	} else if c.Reach == catalog.Local || c.Effect() == catalog.Decode {
		// What is read from a failed response is part of the failure.
		l = m.ProvenanceOf(&c.Path, c.Args...)
		l.Taint &^= value.FromEarlier
		if l.Taint |= m.takesItem(c); l.Taint&value.FromBody == 0 {
			l.Taint |= value.FromResult
		}
		if l.Taint&value.FromRandom != 0 {
			m.newSource(c, &l)
			if buffer := c.Arg(2); buffer.Type.Kind == ir.List {
				m.Overwrite(&c.Path, buffer, c.ID, l)
			}
		}
	}
	onlyAfterFailure := c.Trace.Failed != nil && m.inTrial() && !m.Scenario.Usual[op.ID]
	if onlyAfterFailure && (op.Inputs&(value.FromFailure|value.FromCause) != 0 || op.IsLike(c.Trace.Failed)) {
		// The answer may depend on the failure if the call is shown it, or is the failed one written out again.
		l.Taint |= value.FromBody
	}
	m.fillArguments(c, l)
	m.setStatuses(c, &c.Path, l.Taint)
	if query := m.PreparedBy(c); query != nil {
		l.Keys = effects.Carrying(query)
	}
	if err == nil {
		t := cmp.Or(l.Taint&value.FromEarlier, value.FromResult) | value.FromUnseen | l.Taint&(value.FromBody|value.FromChange)
		err = value.UnknownOf(c.ID.With(14), value.NoType, t)
	}
	results := c.Results(l, err)
	for i, v := range results {
		if v == err || v.Kind != value.Unknown {
			continue
		}
		if v.Type.Reader {
			m.madeAt[v.ID] = m.Here().Inner
		}
		v.NonNil = err.Kind == value.Null && (v.Type.Kind == ir.Pointer || v.Type.Kind == ir.Interface)
		if err.Kind == value.Null && m.isResponse(v.Type) {
			v.Aspect = value.GoodResponse
		}
		if i == 0 && c.FailsByResult() {
			v.Aspect, v.NonNil, v.Fields = value.Pending, true, []value.Field{{Value: err}}
		}
	}
	if err.Kind == value.Null && m.readsToEnd(c) {
		return append(c.Gives(results...), c.Gives(c.Results(l, value.SentinelOf("io", "EOF", c.ResultTypes()[c.ErrorIndex()]))...)...)
	}
	return c.Gives(results...)
}

// picksByCounter reports whether an operation gets the element, or the page, that the loop's counter numbers.
// One whose effect is not known is taken to, if it is given that number and no pause comes before it.
func (m *Interpreter) picksByCounter(c *calls.Call, op *state.Operation) bool {
	switch {
	case op.Inputs&value.FromCounter == 0, m.Scenario.Counted, m.Scenario.ByLibrary && c.Effect() != catalog.Read:
		return false
	case c.Effect() == catalog.Read, op.SQL && op.Attempt.Effect == catalog.Read:
		return true
	default:
		isIndex := func(arg *value.Value) bool {
			return arg.DependsOn(value.FromCounter) && (arg.Kind == value.Number || arg.Type.Kind == ir.Int)
		}
		return slices.ContainsFunc(c.Params(), isIndex) && c.Trace.Pause == nil && !op.MayWrite() && !op.HTTP && !op.SQL
	}
}

// readsToEnd holds for a call that a loop within the attempt repeats until it gets io.EOF, which is then no failure.
func (m *Interpreter) readsToEnd(c *calls.Call) bool {
	f := c.Frame
	loop := f.Func.Blocks[f.Block].Loop
	return loop != 0 && m.inAttempts() && c.ErrorIndex() >= 0 && m.Scenario.IsInnerService(f, loop) && m.EndsAtEOF(f.Func, f.Instr)
}

// isResponse is [calls.IsResponseType] for a result that is about to be given a status.
func (m *Interpreter) isResponse(t *ir.Type) bool {
	return calls.CarriesStatus(t) || calls.IsResponseType(t) && m.IsAnswer(t)
}

// Fail returns the results of an operation that fails: with a response, or with an error.
func (m *Interpreter) Fail(c *calls.Call, op *state.Operation, answered bool) machine.Outcome {
	w := c.Path
	t := w.Note()
	if t.FailedPass != m.Scenario.Pass || t.Failed == nil {
		t.Hits, t.Inner = 0, nil
	}
	hasBody := op.HTTP && op.Method != http.MethodHead && c.ResultType().Is("net/http", "Response")
	t.SinceFailure = state.SinceFailure{ResponseOpen: answered && hasBody, Reported: t.Reported && t.Failed != nil}
	t.Failed, t.FailedPass, t.SentBefore = op, m.Scenario.Pass, t.Sent
	t.Hits, t.Answered = t.Hits+1, answered
	if op.Within != nil && m.Scenario.IsAmong(op.Repeats) {
		t.Inner = op.Within
	}

	for i, arg := range c.Params() {
		if t := c.ParamType(i); t.Kind == ir.Pointer && m.IsAnswer(t) {
			// The answer is written into it, and may tell failures apart.
			m.Amend(&w, arg, func(content *value.Value) {
				*content = *value.UnknownOf(c.ID.With(value.ID(i)), t.Base(), value.FromBody)
			})
		}
	}

	m.setStatuses(c, &w, value.FromBody)
	err := faults.InjectedError
	if answered && op.HTTP {
		err = value.Nil
	}
	results := c.Results(value.Provenance{Taint: value.FromBody}, err)
	for i, v := range results {
		switch {
		case v == err:
		case i == 0 && c.FailsByResult():
			v.Aspect, v.NonNil, v.Fields, v.Taint = value.Pending, true, []value.Field{{Value: err}}, 0
		case answered && m.isResponse(v.Type):
			v.Aspect, v.NonNil, v.Taint = value.FailedResponse, true, value.FromFailure
		case op.HTTP && c.Library != nil && c.Library.Module != "std" && m.isResponse(v.Type):
			v.NonNil = true
		case v.Type.Kind != ir.Bool && v.Type.Kind != ir.Int:
			results[i] = value.ZeroOf(v.Type)
		}
	}
	return machine.Outcome{Path: w, Result: value.TupleOf(results...)}
}

// isCondition reports whether a call is of a func value that returns a bool and an error.
func isCondition(c *calls.Call) bool {
	results := c.ResultTypes()
	return c.FuncValue != nil && len(results) == 2 && results[0].Kind == ir.Bool
}

// setStatuses makes unknown the fields of its arguments in which an unseen method may tell its outcome.
func (m *Interpreter) setStatuses(c *calls.Call, w *state.Path, from value.Taint) {
	if c.Target == nil || !m.inTrial() {
		return
	}
	for _, s := range m.StatusesOf(c.Target) {
		if arg := c.Arg(s.Param + 1); arg.Kind != value.Null {
			m.Assign(w, value.Inside(arg, s.Field, value.NoType), value.UnknownOf(c.ID.Named(s.Field), s.Type, from))
		}
	}
}
