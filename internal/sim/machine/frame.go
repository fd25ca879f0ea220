package machine

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Frame is one call of a function.
type Frame struct {
	Func    *ir.Func
	Parent  *Frame
	Depth   int
	Path    value.ID // of the calls that lead here
	Context value.ID // of the same, and of the passes of the loops around them

	Args        []*value.Value
	Block       int
	Instr       *ir.Instr
	Outside     bool // it runs another declaration than the one under study
	Seeking     bool // the mode is told of each instruction that paths reach
	HasResponse bool // a call has given it the failed response
	Returns     []Outcome
}

// An Outcome is one way in which a call returns.
type Outcome struct {
	state.Path
	Result *value.Value
	Ret    *ir.Instr // the return, for a function with a body
}

// Name returns the ID of what the current instruction makes.
func (f *Frame) Name() value.ID { return f.Context.With(f.Spot()) }

// Spot tells the current instruction from the others of its function.
func (f *Frame) Spot() value.ID {
	return value.ID(f.Block)<<40 ^ value.ID(uint32(f.Instr.Dst))<<16 ^ value.ID(f.Instr.Callee)
}

// Point returns the place of the current instruction. Its block is -1 while a deferred call runs.
func (f *Frame) Point() ir.Point {
	instrs := f.Func.Blocks[f.Block].Instrs
	for i := range instrs {
		if &instrs[i] == f.Instr {
			return ir.Point{Block: f.Block, Index: i}
		}
	}
	return ir.Point{Block: -1}
}

// RootFrame returns the frame at the bottom of the stack.
func (f *Frame) RootFrame() *Frame {
	for f.Parent != nil {
		f = f.Parent
	}
	return f
}

// InRoot reports whether the frame runs the function under study, or a literal of the same declaration.
func (f *Frame) InRoot() bool { return !f.Outside }

// Owns reports whether a frame runs code of the analyzed package.
func (m *Machine) Owns(f *Frame) bool { return f.Func.Unit() == m.own }

// Pos returns the position of a frame's current instruction, if it lies in the analyzed package.
func (m *Machine) Pos(f *Frame) token.Pos {
	if f.Instr == nil || !m.Owns(f) {
		return token.NoPos
	}
	return f.Instr.Pos()
}

// Here returns the place in the analyzed package that the run has reached.
func (m *Machine) Here() (p value.Place) {
	for f := m.Top; f != nil && !p.Root.IsValid(); f = f.Parent {
		if !p.Inner.IsValid() {
			p.Inner = m.Pos(f)
		}
		if !p.Root.IsValid() && f.InRoot() {
			p.Root = m.Pos(f)
		}
	}
	return p
}
