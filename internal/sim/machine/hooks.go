package machine

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Models give a meaning to what the code does not show: calls, channels, errors and package variables.
type Models interface {
	// Call runs the frame's call, go or select instruction, or a deferred call.
	Call(f *Frame, w state.Path, args []*value.Value) []Outcome
	// Eval sees any other instruction first. Unless it reports true, the machine goes on to run it.
	Eval(f *Frame, w *state.Path, args []*value.Value) (*value.Value, bool)
	// Member returns a member of a value that has an aspect, or nil if the aspect has no say.
	Member(v *value.Value, name string, t *ir.Type, owner value.ID) *value.Value
	// Compare returns a == b or a < b, or nil if they are ordinary values.
	Compare(w *state.Path, op token.Token, a, b *value.Value) *value.Value
	// IsRemembered reports whether v is a fresh value that this run has made earlier and kept.
	IsRemembered(v *value.Value) bool
}

// A Mode is what a run is for. The machine tells it what happens, and it may take a function or a loop over.
type Mode interface {
	// OnEnter is called before a function's first instruction. It reports whether it has run the function itself.
	OnEnter(f *Frame, s *state.State) bool
	// OnLeave is called when a function has run, before its returns are merged. It may change them.
	OnLeave(f *Frame)
	// OnReach is called before each instruction of a frame that is seeking.
	OnReach(f *Frame, p ir.Point, states []*state.State)
	// OnLoop is called at a loop's header. It reports whether it has run the loop itself,
	// and returns the paths that leave.
	OnLoop(f *Frame, loop int, states []*state.State) ([]Flow, bool)
	// OnEval is called after an instruction that has one outcome.
	OnEval(f *Frame, w *state.Path, args []*value.Value, result *value.Value)
	// OnCount is called for arithmetic on a value that depends on a counter.
	OnCount(op token.Token, a, b *value.Value)
	// OnBranch is called at an If, with the ways that the path can go.
	OnBranch(f *Frame, s *state.State, canBeTrue, canBeFalse bool)
	// OnEdge is called when a path goes from one block to another.
	OnEdge(f *Frame, s *state.State, edge ir.Edge)
	// OnFork is called for a condition that paths take both ways.
	OnFork(condition value.ID)
	// OnDeath is called for a path that panics or exits.
	OnDeath(w state.Path)

	// Epoch numbers the stretches of a run between which other goroutines may change shared memory.
	// It is 0 if there is only one.
	Epoch() int
	// NextTaint returns the taint of what the frame takes from a channel or an iterator.
	NextTaint(f *Frame) value.Taint
	// GrowthTaint returns the taint of a list that the frame makes longer.
	GrowthTaint(f *Frame) value.Taint
	// RandomPicksItem reports whether an element at a random index counts as the next item.
	RandomPicksItem() bool
}

// Plain is the mode that only runs the code. Other modes embed it.
type Plain struct{}

// OnEnter implements [Mode].
func (Plain) OnEnter(*Frame, *state.State) bool { return false }

// OnLeave implements [Mode].
func (Plain) OnLeave(*Frame) {}

// OnReach implements [Mode].
func (Plain) OnReach(*Frame, ir.Point, []*state.State) {}

// OnLoop implements [Mode].
func (Plain) OnLoop(*Frame, int, []*state.State) ([]Flow, bool) { return nil, false }

// OnEval implements [Mode].
func (Plain) OnEval(*Frame, *state.Path, []*value.Value, *value.Value) {}

// OnCount implements [Mode].
func (Plain) OnCount(token.Token, *value.Value, *value.Value) {}

// OnBranch implements [Mode].
func (Plain) OnBranch(*Frame, *state.State, bool, bool) {}

// OnEdge implements [Mode].
func (Plain) OnEdge(*Frame, *state.State, ir.Edge) {}

// OnFork implements [Mode].
func (Plain) OnFork(value.ID) {}

// OnDeath implements [Mode].
func (Plain) OnDeath(state.Path) {}

// Epoch implements [Mode].
func (Plain) Epoch() int { return 0 }

// NextTaint implements [Mode].
func (Plain) NextTaint(*Frame) value.Taint { return 0 }

// GrowthTaint implements [Mode].
func (Plain) GrowthTaint(*Frame) value.Taint { return 0 }

// RandomPicksItem implements [Mode].
func (Plain) RandomPicksItem() bool { return false }
