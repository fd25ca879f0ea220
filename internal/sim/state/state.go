package state

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Path is everything that one path through the program knows, but for its registers.
type Path struct {
	Heap      *value.Trie[*Object]
	Condition *value.Trie[Polarity] // by condition
	Trace     *Trace
}

// An Object is the content of a variable, a map or an array.
type Object struct {
	Value *value.Value
	Depth int  // of the frame that made it
	Local bool // it was made on this path, so that no other code has it
}

// Polarity is the set of ways in which the paths that have merged into one took an unknown condition.
type Polarity uint8

// The ways to take a condition.
const (
	WentTrue Polarity = 1 << iota
	WentFalse
	WentPast // without testing it
)

// A State is a path within one frame.
type State struct {
	Path
	Regs   []*value.Value
	Defers []Deferred
}

// A Deferred is a call that runs when its frame returns, with the arguments that the defer statement saw.
type Deferred struct {
	Instr *ir.Instr
	Args  []*value.Value
}

// Fork returns a copy of s that can go its own way.
func (s *State) Fork() *State {
	return &State{s.Path, slices.Clone(s.Regs), slices.Clip(s.Defers)}
}
