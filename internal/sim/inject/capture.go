package inject

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// fuelPerMaker is the fuel for the run of a function that makes a dependency. A program's main is the longest.
const fuelPerMaker = 40_000

// A run is one function, with the arguments that one variant gives it.
type run struct {
	fn      *ir.Func
	variant int
}

// captures holds the states in which a run has reached the instructions that can hand a value on.
type captures map[ir.Point][]*state.State

// valueOf returns what lasts of the value that a choice makes, or nil if nothing does.
func (j *Injector) valueOf(c choice) *value.Value {
	v, done := j.values[c]
	if done {
		return v
	}
	if seen, started := j.runs[run{c.Func, j.Variant}]; started && seen == nil {
		return nil // the function that makes it is still running, and has asked for it
	}
	j.values[c] = nil
	id := value.ID(c.variant).Named(c.Func.Unit().Path).Named(c.Func.Name).With(value.ID(c.Block)).With(value.ID(c.Index))
	id = id.With(value.ID(c.Reg))
	if !c.typeOnly {
		v = j.simulated(c, id)
	}
	switch {
	case c.Type != nil && v == nil:
		v = value.Box(shared(id.Named("type"), c.Type), c.Type)
	case c.Type != nil && !v.Boxed:
		v = value.Box(v, c.Type)
	case c.Callee != nil && (v == nil || v.Kind != value.Closure):
		v = j.unboundFunc(id, c.Callee)
	}
	j.values[c] = v
	return v
}

// simulated returns what lasts of a source's value on the first path on which something does.
func (j *Injector) simulated(c choice, id value.ID) *value.Value {
	for _, s := range j.run(c.Func)[c.Point] {
		m := models.NewInterpreter(j.program)
		m.SetMode(&scenario.Passive{})
		m.Top = &machine.Frame{Func: c.Func}
		made := m.Operand(m.Top, s, c.Reg)
		if v := (&lasting{j, m, &s.Path}).value(made, id, maxDepth); v != nil && v.Kind != value.Null {
			return v
		}
	}
	return nil
}

// unboundFunc returns a function of whose receiver or captured variables nothing is known.
func (j *Injector) unboundFunc(id value.ID, callee *ir.Callee) *value.Value {
	v := &value.Value{Kind: value.Closure, ID: id, Type: callee.Signature(), Callee: callee}
	if callee.Method {
		v.Aspect, v.Fields = value.BoundMethod, []value.Field{{Value: shared(id.Named("receiver"), value.NoType)}}
	} else if body := j.program.KnowCallee(callee).Body; body != nil {
		for _, free := range body.Free {
			v.Fields = append(v.Fields, value.Field{Value: shared(id.Named(free.Name), body.Type(free.Type))})
		}
	}
	return v
}

func shared(id value.ID, t *ir.Type) *value.Value { return value.UnknownOf(id, t, value.FromShared) }

// run runs a function that makes dependencies, once for each variant.
func (j *Injector) run(fn *ir.Func) captures {
	key := run{fn, j.Variant}
	if _, done := j.runs[key]; !done {
		j.runs[key] = nil
		mode, m := &capturing{j: j, seen: captures{}}, models.NewInterpreter(j.program)
		mode.Phase, m.Fuel = scenario.Initializing, fuelPerMaker
		m.SetMode(mode)
		was := j.making
		j.making = true
		j.Watch(func() { m.Start(fn, value.FromShared) })
		j.making = was
		j.runs[key] = mode.seen
	}
	return j.runs[key]
}

// capturing is the mode of such a run.
type capturing struct {
	scenario.Passive
	j    *Injector
	seen captures
}

// OnEnter gives the function the arguments that it is always called with.
func (c *capturing) OnEnter(f *machine.Frame, s *state.State) bool {
	if f.Parent != nil {
		return false
	}
	f.Seeking = true
	for i, param := range f.Func.Params {
		t := f.Func.Type(param.Type)
		if i == 0 && f.Func.Method || !isDependency(t) {
			continue
		}
		if choices := c.j.choices(c.j.carriers.Arguments(f.Func, i), true, false); len(choices) == 1 {
			s.Regs[i] = cmp.Or(c.j.valueOf(choices[0]), s.Regs[i])
		}
	}
	return false
}

// statesPerPoint is how many states are kept at one instruction. The others mostly follow an error.
const statesPerPoint = 3

// OnReach implements [machine.Mode].
func (c *capturing) OnReach(f *machine.Frame, p ir.Point, states []*state.State) {
	switch f.Instr.Op {
	case ir.Box, ir.Copy, ir.Store, ir.Call, ir.Go, ir.Defer, ir.Return, ir.Jump, ir.If:
		for _, s := range states[:min(len(states), statesPerPoint-len(c.seen[p]))] {
			c.seen[p] = append(c.seen[p], s.Fork())
		}
	}
}
