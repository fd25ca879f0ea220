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

// Polarity is the set of ways in which the paths of a world took an unknown condition.
type Polarity uint8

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

type Deferred struct {
	Instr *ir.Instr
	Args  []*value.Value
}

func (s *State) Fork() *State {
	return &State{s.Path, slices.Clone(s.Regs), slices.Clip(s.Defers)}
}
