package models

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// NewCall returns the call that a frame's current instruction makes.
func (m *Interpreter) NewCall(f *machine.Frame, w state.Path, args []*value.Value) *calls.Call {
	c := &calls.Call{Path: w, Frame: f, ID: f.Name(), Text: f.Instr.Name, Args: args}
	if callee := f.Func.Callee(f.Instr.Callee); callee != nil {
		m.target(c, callee)
	} else {
		c.Args = args[1:]
		m.targetValue(c, args[0], f.Func.Type(f.Instr.Owner))
	}
	m.noteWiring(c, args)
	return c
}

// invoke calls a func value on behalf of a library. Each parameter gets what offer returns for its type,
// or else an unknown.
func (m *Interpreter) invoke(from *calls.Call, w state.Path, fn *value.Value, offer func(*ir.Type) *value.Value) []machine.Outcome {
	c := &calls.Call{Path: w, Frame: from.Frame, ID: from.Frame.Name().With(fn.ID)}
	m.targetValue(c, fn, fn.Type)
	for i, param := range c.Sig.Vars {
		t := c.Sig.Of(param.Type)
		arg := offer(t)
		if arg == nil {
			arg = &value.Value{ID: c.ID.With(value.ID(i)), Type: t, NonNil: true}
		}
		c.Args = append(c.Args, arg)
	}
	if c.Target != nil {
		c.Text = c.Target.Name
	}
	m.noteWiring(c, []*value.Value{fn})
	return m.call(c)
}

func (m *Interpreter) targetValue(c *calls.Call, fn *value.Value, sig *ir.Type) {
	if fn.Kind != value.Closure || fn.Callee == nil {
		short := calls.LastName(c.Text)
		c.FuncValue, c.Sig, c.Callee = fn, sig, m.KnowValue(short, sig)
		return
	}
	for _, binding := range fn.Fields {
		c.Bindings = append(c.Bindings, binding.Value)
	}
	if fn.Aspect == value.BoundMethod {
		c.Args, c.Bindings = slices.Concat(c.Bindings, c.Args), nil
	}
	m.target(c, fn.Callee)
}

func (m *Interpreter) call(c *calls.Call) []machine.Outcome {
	if c.Target != nil && c.Target.Builtin {
		if c.Target.Name == "append" && c.ResultType().Elem().Has("Close") {
			m.CloseResponse(&c.Path, c.Args[1:]) // a list of closers is kept in order to close them
		}
		return c.Gives(m.Builtin(&c.Path, c.Target.Name, c.ID, c.ResultType(), c.Args))
	}
	if m.inTrial() && (c.Trace.Failed != nil || m.inAftermath()) {
		t := c.Note()
		t.Calls = &state.CallSet{Symbol: cmp.Or(c.Symbol(), "."+c.Short), Next: t.Calls}
	}
	m.observeUse(&c.Path, c.Args...)
	m.observeCall(c)
	outcomes := m.dispatch(c)
	keepReader(c, outcomes)
	m.carryOver(c, outcomes)
	return m.mode.OnReturn(c, outcomes)
}

func (m *Interpreter) dispatch(c *calls.Call) []machine.Outcome {
	if c.Exits {
		m.Guessed(m.RolesOf(c.Callee).Exits)
		m.Escape(&c.Path, c.Args...)
		m.Mode.OnDeath(c.Path)
		return nil
	}
	if m.mode.EntersAgain(c) {
		return nil
	}
	if m.inTrial() && m.Scenario.Form == site.Recursion && c.Symbol() == "time.AfterFunc" {
		return m.runLater(c)
	}
	if outcomes, ok := m.startInScan(c); ok {
		return outcomes
	}
	m.rewind(c)
	if outcomes, ok := m.intrinsic(c); ok {
		return outcomes
	}
	if outcomes, ok := m.callLibrary(c); ok {
		return outcomes
	}
	if c.Body != nil && m.follows(c) {
		if outcomes, ok := m.inline(c); ok {
			return outcomes
		}
	}
	return m.external(c)
}

// carryOver adds to the results of a call what they owe to its arguments in ways that its body does not show.
func (m *Interpreter) carryOver(c *calls.Call, outcomes []machine.Outcome) {
	if len(c.Sig.Returns) > 1 || c.Body == nil && c.Reach != "" {
		return
	}
	var l value.Provenance
	switch t, key := c.ResultType(), m.KeySetBy(c); {
	case key != nil:
		l.Keys = []value.KeyPart{{Name: c.Short, Value: key, SetAt: m.Here()}}
	case c.Trace.Failed == nil || len(c.Sig.Returns) == 0 || c.Body == nil:
		return
	case c.Short == "Error" && len(c.Args) == 1 && m.reaches(&c.Path, value.FromFailure|value.FromCause, c.Args...):
		l.Taint = value.FromCause
	case t.Kind == ir.Int && t.Name != "" && !t.Is("time", "Duration") && slices.ContainsFunc(c.Args, m.IsFailure):
		l.Taint = value.FromBody // it is a class that the failure has chosen
	default:
		return
	}
	for i := range outcomes {
		if o := &outcomes[i]; len(c.Sig.Returns) == 1 {
			o.Result = o.Result.Inheriting(l)
		} else if c.IsMethod() {
			m.Amend(&o.Path, c.Args[0], func(content *value.Value) { content.Absorb(l) })
		}
	}
}

// reaches reports whether values, or what they refer to, have one of some taints.
func (m *Interpreter) reaches(w *state.Path, t value.Taint, values ...*value.Value) bool {
	return m.ProvenanceOf(w, values...).Taint&t != 0
}
