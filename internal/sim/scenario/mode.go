package scenario

import (
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Mode is a [machine.Mode] that also decides what becomes of operations.
type Mode interface {
	machine.Mode

	// Assumes returns what the models are to assume.
	Assumes() *Scenario
	// Leads reports whether the frame's current call leads to the place that the run seeks.
	Leads(f *machine.Frame) bool
	// Recurses reports whether the frame's current call starts the next pass, which ends the path.
	Recurses(f *machine.Frame, w state.Path, args []*value.Value) bool
	// EntersAgain reports whether a path has come back to a call whose own error it is retrying, which ends it.
	EntersAgain(c *calls.Call) bool
	// Locate says where an operation stands in the retry, before the models describe it.
	Locate(c *calls.Call, op *state.Operation)
	// Perform lets an operation of an attempt or of a scan succeed or fail.
	Perform(c *calls.Call, op *state.Operation) []machine.Outcome
	// OnReturn may change the outcomes of a call.
	OnReturn(c *calls.Call, outcomes []machine.Outcome) []machine.Outcome
	// Storing returns what is to be stored in place of val.
	Storing(val *value.Value) *value.Value
	// OnStore is called after a store.
	OnStore(w *state.Path, addr, val *value.Value)
}

// Passive is the mode that leaves all to the models. Other modes embed it.
type Passive struct {
	machine.Plain
	Scenario
}

// Assumes implements [Mode].
func (p *Passive) Assumes() *Scenario { return &p.Scenario }

// Leads implements [Mode].
func (*Passive) Leads(*machine.Frame) bool { return false }

// Recurses implements [Mode].
func (*Passive) Recurses(*machine.Frame, state.Path, []*value.Value) bool { return false }

// EntersAgain implements [Mode].
func (*Passive) EntersAgain(*calls.Call) bool { return false }

// Locate implements [Mode].
func (*Passive) Locate(*calls.Call, *state.Operation) {}

// Perform implements [Mode].
func (*Passive) Perform(*calls.Call, *state.Operation) []machine.Outcome { return nil }

// OnReturn implements [Mode].
func (*Passive) OnReturn(_ *calls.Call, outcomes []machine.Outcome) []machine.Outcome {
	return outcomes
}

// Storing implements [Mode].
func (*Passive) Storing(val *value.Value) *value.Value { return val }

// OnStore implements [Mode].
func (*Passive) OnStore(*state.Path, *value.Value, *value.Value) {}
