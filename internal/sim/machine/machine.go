package machine

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Machine runs one function, and what it calls.
type Machine struct {
	*Cache
	Mode Mode
	Top  *Frame // the frame that is running

	Fuel   int               // what is left
	Spent  int               // what is used, by calls that were given up too
	Costly map[*ir.Func]bool // not followed, as they take too much fuel

	Examined map[value.ID]bool // the unknowns that have been compared with something
	Atoms    map[value.ID]Atom // the conditions that paths have forked on

	models      Models
	comparisons int
	inComponent bool           // a call between mutually recursive functions is being weighed
	scratch     []*value.Value // the operands of an instruction that does not keep them
	stopped     bool
}

// New returns a machine with all its fuel.
func New(cache *Cache, models Models) *Machine {
	return &Machine{
		Cache: cache, Mode: Plain{}, models: models, Fuel: maxFuel,
		Costly: map[*ir.Func]bool{}, Examined: map[value.ID]bool{}, Atoms: map[value.ID]Atom{},
	}
}

// An Atom is an unknown that some branch turned on.
type Atom struct {
	Taint       value.Taint
	Pos         token.Pos
	Quick, Slow bool // it holds if the attempt took little time, or much
	Event       bool // it is a case of a select, so that its not holding means nothing
}

// Start runs a function of which nothing is known, with the given taint on its parameters.
func (m *Machine) Start(fn *ir.Func, params value.Taint) []Outcome {
	name := value.ID(0).Named(fn.Unit().Path).Named(fn.Name).With(value.ID(params))
	var args []*value.Value
	for i, v := range append(fn.Params[:len(fn.Params):len(fn.Params)], fn.Free...) {
		t := params
		if i == 0 && fn.Method || i >= len(fn.Params) {
			t = 0
		}
		args = append(args, value.UnknownOf(name.With(value.ID(i)), fn.Type(v.Type), t))
	}
	f := &Frame{Func: fn, Path: name, Context: name}
	return m.Enter(f, state.Path{Trace: &state.Trace{}}, args)
}

// Enter runs a frame from its first instruction. The arguments end with the bindings.
func (m *Machine) Enter(f *Frame, w state.Path, args []*value.Value) []Outcome {
	m.Top = f
	defer func() { m.Top = f.Parent }()
	s := &state.State{Path: w, Regs: make([]*value.Value, f.Func.Regs)}
	m.Burn(f.Func.Regs / 32)
	if m.Entered != nil && m.Owns(f) {
		m.Entered[f.Func.Name] = true
	}
	copy(s.Regs, args)
	if m.Mode.OnEnter(f, s) {
		return nil
	}
	m.Region(f, 0, []Flow{{State: s}})
	m.Mode.OnLeave(f)
	return m.SettleOutcomes(f.Returns, f.Depth-1)
}
