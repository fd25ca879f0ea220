package machine

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An Unrolling says how to run a loop.
type Unrolling struct {
	Limit int         // how many passes are run one by one, as long as no path leaves
	Cause value.Taint // of what widening makes unknown

	// These may be nil. They see the paths that leave in each pass, and those that go round.
	OnExit  func(s *state.State, widened bool)
	OnAgain func(states []*state.State)
}

// unrolled is the limit for a loop that no mode takes over.
const unrolled = 16

// loop runs a loop, and returns the paths that leave it.
func (m *Machine) loop(f *Frame, loop int, states []*state.State) []Flow {
	outer := f.Context
	defer func() { f.Context = outer }()
	if exits, taken := m.Mode.OnLoop(f, loop, states); taken {
		return exits
	}
	return m.Unroll(f, loop, states, Unrolling{Limit: unrolled})
}

// Unroll runs a loop pass by pass, and returns the paths that leave it.
// When it cannot tell how many passes there are, it runs one that stands for all the later ones.
func (m *Machine) Unroll(f *Frame, loop int, states []*state.State, how Unrolling) (exits []Flow) {
	header, outer, last := f.Func.Loops[loop-1].Header, f.Context, false
	for n := 1; len(states) > 0 && !m.Halted(); n++ {
		f.Context = outer.With(value.ID(header)).With(value.ID(n))
		before := states[0].Fork()
		again, left := m.Region(f, loop, FlowsTo(header, states))
		for _, exit := range left {
			if how.OnExit != nil {
				how.OnExit(exit.State, last)
			}
		}
		exits = append(exits, left...)
		if last {
			break
		}
		if states = m.SettleAt(f, header, again); how.OnAgain != nil {
			how.OnAgain(states)
		}
		undecided := func(exit Flow) bool { return leavesUndecided(exit, states, m.Atoms) }
		if last = n == how.Limit || slices.ContainsFunc(left, undecided); last {
			for _, s := range states {
				m.widenState(f, header, before, s, how.Cause)
			}
		}
	}
	return exits
}

// leavesUndecided reports whether a path left a loop while one like it stayed, by a test of how far the loop has got.
func leavesUndecided(exit Flow, staying []*state.State, conditions map[value.ID]Atom) bool {
	return slices.ContainsFunc(staying, func(s *state.State) bool {
		if s.Trace.Apart(exit.Trace) {
			return false
		}
		return !s.Condition.Diff(exit.Condition, func(name value.ID, a, b state.Polarity) bool {
			return a == 0 || b == 0 || a&b != 0 || conditions[name].Taint&value.FromContext != 0
		})
	})
}

// AnyPass runs one pass that stands for every pass of a loop. The variables that it carries get the taint cause.
func (m *Machine) AnyPass(
	f *Frame, loop int, states []*state.State, cause value.Taint,
) (again []*state.State, exits []Flow) {
	header := f.Func.Loops[loop-1].Header
	f.Context = f.Context.With(value.ID(header))
	for _, s := range states {
		for _, phi := range f.Func.Blocks[header].Phis {
			if t := f.Func.Type(phi.Type); t.Kind != ir.Pointer && t.Kind != ir.Signature {
				taint := s.Regs[phi.Dst].Taint | value.FromShared | cause
				s.Regs[phi.Dst] = value.UnknownOf(f.Context.With(value.ID(phi.Dst)), t, taint)
			}
		}
	}
	return m.Region(f, loop, FlowsTo(header, states))
}

// FlowsTo sends states to the start of a block.
func FlowsTo(block int, states []*state.State) []Flow {
	flows := make([]Flow, len(states))
	for i, s := range states {
		flows[i] = Flow{State: s, Block: block}
	}
	return flows
}

// widenState makes unknown whatever a pass of a loop has changed.
func (m *Machine) widenState(f *Frame, header int, before, after *state.State, cause value.Taint) {
	var carried []ir.Reg
	for _, phi := range f.Func.Blocks[header].Phis {
		carried = append(carried, phi.Dst)
	}
	m.WidenRegs(f.Context, carried, before, after, cause)
}

// WidenRegs widens the carried registers and the heap of after, given the state one pass earlier. The unknowns that
// it makes are named after name, and have the taint cause.
func (m *Machine) WidenRegs(name value.ID, carried []ir.Reg, before, after *state.State, cause value.Taint) {
	for _, r := range carried {
		old, now, id := before.Regs[r], after.Regs[r], name.With(value.ID(r))
		if isRef(old) && isRef(now) && old.Obj != now.Obj && now.Num < 0 {
			// A captured loop variable is a new cell in each pass.
			was, is := m.Load(&before.Path, old, value.NoType), m.Load(&after.Path, now, value.NoType)
			m.Amend(&after.Path, now, func(c *value.Value) { *c = *value.Widen(was, is, id, cause) })
			continue
		}
		after.Regs[r] = value.Widen(old, now, id, cause)
		if isRef(now) && now.Num > 0 && m.ProvenanceOf(&after.Path, now).Taint&(value.FromFailure|value.FromCause) != 0 {
			// A list of errors is still that, whatever its length.
			after.Regs[r] = after.Regs[r].Tainted(value.FromCause)
		}
	}
	before.Heap.Diff(after.Heap, func(obj value.ID, x, y *state.Object) bool {
		if y == nil || x == nil && y.Local {
			return true
		}
		old, why := y.Value.Untouched(), cause
		if x != nil {
			old = x.Value
		}
		if !y.Local && cause == value.FromCounter {
			why |= value.FromBudget
		}
		widened := value.Widen(old, y.Value, name.With(obj), why)
		after.Heap = after.Heap.Set(obj, &state.Object{Value: widened, Depth: y.Depth, Local: y.Local})
		return true
	})
}

func isRef(v *value.Value) bool { return v != nil && v.Kind == value.Ref }
