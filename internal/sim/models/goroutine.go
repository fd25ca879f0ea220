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

// An attempt is often run in a goroutine, so that it can be given up on, and
// sends its outcome on a channel that was made for it. Such a goroutine is run
// where it starts, and the channel holds what it sends. So is one that feeds the attempt's request through a pipe.

// spawn runs a go statement.
func (m *Interpreter) spawn(f *machine.Frame, w state.Path, args []*value.Value) []machine.Outcome {
	if m.mode.Recurses(f, w, args) {
		return nil
	}
	if f.Seeking && m.mode.Leads(f) {
		return m.call(m.NewCall(f, w, args))
	}
	if scanning := m.Scenario.Phase == scenario.Scanning; scanning || m.inAttempts() && m.servesAttempt(&w, args) {
		if c := m.NewCall(f, w, args); c.Body != nil && (scanning || len(c.Body.Loops) == 0) {
			return m.call(c)
		}
	}
	if m.inAttempts() && (w.Trace.Failed == nil || w.Trace.FailedPass < m.Scenario.Pass) {
		sent := m.sentBeside(m.NewCall(f, w, args))
		w.Note().Sent = sent
	}
	m.NoteGap(scenario.Goroutine, f.Instr.Name)
	m.EscapeClosures(&w, f.Name(), args)
	return []machine.Outcome{{Path: w, Result: value.Nil}}
}

// sentBeside returns the operations of a pass, with the writes of a goroutine that it starts and forgets.
// Their failure goes unheard, but the next attempt starts them again.
func (m *Interpreter) sentBeside(c *calls.Call) *state.OpList {
	sent, mayWrite := c.Trace.Sent, c.ErrorIndex() >= 0
	if c.Body != nil {
		below := m.SummaryOf(c.Body)
		mayWrite = below.Write != nil && !below.Pauses && len(c.Body.Loops) == 0
	}
	if !mayWrite || m.detached {
		return sent
	}
	m.detached = true
	defer func() { m.detached = false }()
	if outcomes := m.call(c); len(outcomes) > 0 {
		return outcomes[0].Trace.Sent
	}
	return sent
}

// servesAttempt reports whether a goroutine is given a channel that is made for the attempt, or the end of a pipe.
func (m *Interpreter) servesAttempt(w *state.Path, values []*value.Value) (holds bool) {
	m.Walk(w, values, func(v *value.Value) bool {
		holds = holds || v.Aspect == value.OwnChannel || v.Type.Is("io", "PipeWriter")
		return v.Kind == value.Closure || v.Kind == value.Ref && m.Root(w, v).Local
	})
	return holds
}

// CarriesOutcome reports whether a channel's elements are errors, or hold one.
func CarriesOutcome(channel *ir.Type) bool {
	t := channel.Elem()
	isError := func(v ir.Var) bool { return calls.IsErrorType(t.Of(v.Type)) }
	return calls.IsErrorType(t) || slices.ContainsFunc(t.Base().Vars, isError)
}

// runLater runs the function that time.AfterFunc is given, after its pause, as that may be the next attempt.
func (m *Interpreter) runLater(c *calls.Call) []machine.Outcome {
	m.Pause(&c.Path, c.Args[0])
	outcomes := m.invoke(c, c.Path, c.Args[1], func(*ir.Type) *value.Value { return nil })
	for i := range outcomes {
		outcomes[i].Result = value.UnknownOf(c.ID, c.ResultType(), 0)
	}
	return outcomes
}

// startInScan runs a function that a group starts where it starts. A scan asks only what is sent, and not when.
func (m *Interpreter) startInScan(c *calls.Call) ([]machine.Outcome, bool) {
	if m.Scenario.Phase != scenario.Scanning || c.Frame.Depth >= maxDepth {
		return nil, false
	}
	if c.Symbol() != "sync.WaitGroup.Go" && c.Symbol() != "golang.org/x/sync/errgroup.Group.Go" {
		return nil, false
	}
	outcomes := m.invoke(c, c.Path, c.Args[1], func(*ir.Type) *value.Value { return nil })
	for i := range outcomes {
		outcomes[i].Result = value.Nil
	}
	return outcomes, true
}

// groupError is the member of an errgroup.Group that holds its first error.
const groupError = "err"

// callGroup runs the functions of an errgroup.Group where they start, within an attempt, and has Wait return their error.
func (m *Interpreter) callGroup(c *calls.Call) ([]machine.Outcome, bool) {
	if !m.inAttempts() || m.Scenario.Shallow || c.Frame.Depth >= maxDepth {
		return nil, false
	}
	if c.Target.Name == "WithContext" {
		empty := &value.Value{Kind: value.Record, ID: c.ID, Type: c.ResultType().Elem()}
		return c.Gives(m.Alloc(&c.Path, c.ID, c.ResultType(), empty), c.Args[0]), true
	}
	group := c.Args[0]
	if group.Kind != value.Ref || m.Scenario.Start.Heap.Get(group.Obj) != nil || !m.Root(&c.Path, group).Local {
		return nil, false // it may have been given work before the attempt
	}
	first := func(w *state.Path) *value.Value {
		if f := m.Load(w, group, value.NoType).Field(groupError); f != nil {
			return f.Value
		}
		return value.Nil
	}
	switch c.Short {
	case "Wait":
		return c.Gives(first(&c.Path)), true
	case "Go":
		outcomes := m.invoke(c, c.Path, c.Args[1], func(*ir.Type) *value.Value { return nil })
		for i := range outcomes {
			if o := &outcomes[i]; !first(&o.Path).IsNonNil() && o.Result.Kind != value.Null {
				m.Assign(&o.Path, value.Inside(group, groupError, value.NoType), o.Result)
			}
			outcomes[i].Result = value.Nil
		}
		return outcomes, true
	}
	return c.Gives(c.Results(value.Provenance{}, nil)...), c.Short == "SetLimit"
}
