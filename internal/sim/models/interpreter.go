package models

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/delivery"
	"github.com/retrylint/retrylint/internal/sim/effects"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/options"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/sim/waits"
)

// An Interpreter is a machine that knows the standard library and the catalog.
type Interpreter struct {
	*scenario.Run
	effects.Describer
	waits.Model
	faults.Observer

	Queue delivery.Model

	options  options.Reader
	mode     scenario.Mode
	invokers map[value.ID]*calls.Call // the calls of stubs that are on their way through an interceptor
	invoking bool                     // one of them is being made
	detached bool                     // a goroutine is running whose outcome the attempt does not wait for
	madeAt   map[value.ID]token.Pos   // of readers
	streams  map[value.ID]*calls.Call // the unseen calls that have made iterators
}

// NewInterpreter returns an interpreter. It needs a mode before it runs.
func NewInterpreter(e *calls.Program) *Interpreter {
	run := &scenario.Run{Program: e}
	m := &Interpreter{Run: run, Describer: effects.Describer{Run: run}, Model: waits.Model{Run: run}}
	m.Observer = faults.Observer{Run: run, Message: m.messageOf}
	m.madeAt = map[value.ID]token.Pos{}
	m.invokers, m.streams = map[value.ID]*calls.Call{}, map[value.ID]*calls.Call{}
	m.Machine = machine.New(e.Cache, hooks{m})
	m.Queue = delivery.Model{Run: run, Waits: m.Model, ErrorTree: m.ErrorTree}
	m.options = options.Reader{Run: run, Invoke: m.invoke}
	return m
}

// SetMode says what the run is for from now on.
func (m *Interpreter) SetMode(mode scenario.Mode) {
	m.Mode, m.mode, m.Scenario = mode, mode, mode.Assumes()
}

// inTrial reports whether a retry is being tried: its attempts, or what follows them.
func (m *Interpreter) inTrial() bool { return m.Scenario.InTrial() }

func (m *Interpreter) inAttempts() bool { return m.Scenario.Phase == scenario.Attempting }

func (m *Interpreter) inAftermath() bool { return m.Scenario.Phase == scenario.Aftermath }

// hooks are the [machine.Models] of an interpreter.
type hooks struct{ m *Interpreter }

func (h hooks) Call(f *machine.Frame, w state.Path, args []*value.Value) []machine.Outcome {
	switch m := h.m; {
	case f.Instr.Op == ir.Select:
		m.MarkReported(&w, args[len(f.Instr.Name):]...) // the values that it sends
		return m.Select(f, w, args)
	case f.Instr.Op == ir.Go:
		return m.spawn(f, w, args)
	case f.Instr.Op == ir.Call && m.mode.Recurses(f, w, args):
		return nil
	}
	c := h.m.NewCall(f, w, args)
	c.Deferred = f.Instr.Op == ir.Defer
	return h.m.call(c)
}

func (h hooks) Eval(f *machine.Frame, w *state.Path, args []*value.Value) (*value.Value, bool) {
	switch m, in := h.m, f.Instr; in.Op {
	case ir.Load:
		if args[0].Kind == value.Ref && args[0].Pkg != "" {
			if v := m.Queue.Field(w, args[0].Pkg, args[0].Str, f.Func.Type(in.Type)); v != nil {
				return v, true
			}
			return m.loadVariable(f, w, args[0], f.Func.Type(in.Type)), true
		}
	case ir.Field:
		owner := f.Func.Type(in.Owner)
		if v := m.Queue.Field(w, owner.Pkg, owner.Name+"."+in.Name, f.Func.Type(in.Type)); v != nil {
			return v, true
		}
		return m.loadField(f, w, args[0])
	case ir.FieldAddr:
		if isGlobal(args[0]) {
			m.initialize(args[0])
		}
	case ir.Store:
		if m.isWatchingStores() {
			m.store(w, args[0], args[1])
			return nil, true
		}
	case ir.MapUpdate:
		if m.isWatchingStores() {
			m.store(w, value.Inside(args[0], value.IndexName(args[1]), value.NoType), args[2])
			return nil, true
		}
	case ir.Make:
		if t := f.Func.Type(in.Type); t.Kind == ir.Chan && m.inAttempts() && CarriesOutcome(t) {
			channel := value.UnknownOf(f.Name(), t, value.FromShared)
			channel.Aspect, channel.NonNil = value.OwnChannel, true
			return channel, true
		}
	case ir.Assert:
		m.observeUse(w, args[0])
		return m.Assert(f, w, args[0], f.Func.Type(in.Owner)), true
	case ir.Recv:
		return m.Receive(f, w, args[0], f.Func.Type(in.Type)), true
	case ir.Send:
		m.MarkReported(w, args[1])
		m.Send(w, args[0], args[1])
		return nil, true
	case ir.Lookup:
		m.observeHeader(args[1])
	case ir.Defer:
		m.CloseResponse(w, args)
	case ir.Panic:
		m.ReadMessage(w, args...)
	}
	return nil, false
}

func (h hooks) Member(v *value.Value, name string, t *ir.Type, owner value.ID) *value.Value {
	return h.m.PartOfResponse(v, name, t, owner)
}

func (h hooks) Compare(w *state.Path, op token.Token, a, b *value.Value) *value.Value {
	h.m.observeUse(w, a, b)
	return h.m.CompareOutcome(w, op, a, b)
}

func (h hooks) IsRemembered(v *value.Value) bool { return h.m.isRemembered(v) }
