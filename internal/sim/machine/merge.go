package machine

import (
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// maxPaths is how many paths with one failure are kept apart at one place.
const maxPaths = 5

// Settle merges the states that differ in nothing that matters, and then any that are too many. Registers that are
// not live do not matter, and nor do the objects of frames deeper than depth.
func (m *Machine) Settle(states []*state.State, live []ir.Reg, depth int) []*state.State {
	var kept []*state.State
	for _, s := range states {
		if m.Halted() {
			break
		}
		into, peers := -1, 0
		for i, other := range kept {
			if s.Trace.Apart(other.Trace) {
				continue
			}
			if peers++; peers == maxPaths || m.statesAlike(s, other, live, depth) {
				into = i
				break
			}
		}
		if into < 0 {
			kept = append(kept, s)
		} else {
			m.MergeInto(kept[into], s, live)
		}
	}
	return kept
}

// SettleAt settles the states that have reached the start of a block.
func (m *Machine) SettleAt(f *Frame, block int, states []*state.State) []*state.State {
	if len(states) < 2 {
		return states
	}
	return m.Settle(states, m.liveIn(f.Func)[block], f.Depth)
}

// SettleOutcomes settles the ways in which a call returns to a frame of the given depth.
func (m *Machine) SettleOutcomes(outcomes []Outcome, depth int) []Outcome {
	if len(outcomes) < 2 {
		return outcomes
	}
	states := make([]*state.State, len(outcomes))
	for i, o := range outcomes {
		states[i] = &state.State{Path: o.Path, Regs: []*value.Value{o.Result}}
	}
	states = m.Settle(states, []ir.Reg{0}, depth)
	outcomes = make([]Outcome, len(states))
	for i, s := range states {
		outcomes[i] = Outcome{Path: s.Path, Result: s.Regs[0]}
	}
	return outcomes
}

// MergeAll returns one state for all that reach a block.
func (m *Machine) MergeAll(f *Frame, states []*state.State) *state.State {
	merged := states[0].Fork()
	for _, s := range states[1:] {
		m.MergeInto(merged, s, allRegs(f.Func))
	}
	return merged
}

func allRegs(fn *ir.Func) []ir.Reg {
	regs := make([]ir.Reg, fn.Regs)
	for i := range regs {
		regs[i] = ir.Reg(i)
	}
	return regs
}

func (m *Machine) statesAlike(a, b *state.State, live []ir.Reg, depth int) bool {
	m.Burn(1 + len(live)/32)
	for _, r := range live {
		if !value.Alike(a.Regs[r], b.Regs[r]) {
			return false
		}
	}
	return a.Heap.Diff(b.Heap, func(_ value.ID, x, y *state.Object) bool {
		m.compared()
		return x == nil || y == nil || x.Depth > depth || value.Alike(x.Value, y.Value)
	})
}

// implicit is the taint that passes from a condition to the values chosen by it.
const implicit = value.FromFailure | value.FromBody | value.FromResult | value.FromCounter | value.FromClock |
	value.FromContext | value.FromShared | value.FromUnseen | value.FromParam

// MergeInto makes a stand for b too. Of the registers, only the live ones are joined.
func (m *Machine) MergeInto(a, b *state.State, live []ir.Reg) {
	m.Burn(1 + len(live)/16)
	var cause value.Taint
	a.Condition = a.Condition.Merge(b.Condition, func(condition value.ID, x, y state.Polarity) state.Polarity {
		m.compared()
		if x == 0 || y == 0 {
			x |= state.WentPast
		} else {
			cause |= m.Atoms[condition].Taint & implicit
		}
		return x | y
	})
	if cause&value.FromFailure != 0 {
		cause = cause&^value.FromFailure | value.FromBody
	}
	cells := m.joinCells(a, b, live, cause)
	b = pairObjects(a, b, live)
	a.Heap = a.Heap.Merge(b.Heap, func(_ value.ID, x, y *state.Object) *state.Object {
		m.compared()
		switch {
		case x == nil && y.Local:
			return y
		case x == nil:
			return &state.Object{Value: value.Join(y.Value, y.Value.Untouched(), cause)}
		case y == nil && !x.Local:
			return &state.Object{Value: value.Join(x.Value, x.Value.Untouched(), cause)}
		case y != nil:
			return &state.Object{Value: value.Join(x.Value, y.Value, cause), Depth: x.Depth, Local: x.Local}
		}
		return x
	})
	for _, r := range live {
		if cell := cells[r]; cell != nil {
			a.Regs[r] = m.Alloc(&a.Path, a.Regs[r].ID.With(b.Regs[r].ID), a.Regs[r].Type, cell)
		} else if options := m.longerOptions(&a.Path, a.Regs[r], b.Regs[r]); options != nil {
			a.Regs[r] = options
		} else {
			a.Regs[r] = value.Join(a.Regs[r], b.Regs[r], cause)
		}
	}
	if len(b.Defers) > len(a.Defers) {
		a.Defers = b.Defers
	}
	a.Trace = a.Trace.Merge(b.Trace)
}

// joinCells returns the joined content of each captured variable that is another object in the two states,
// as one of a loop's body is when they have left in different passes. The join of the addresses would lose it.
func (m *Machine) joinCells(a, b *state.State, live []ir.Reg, cause value.Taint) (cells map[ir.Reg]*value.Value) {
	content := func(s *state.State, addr *value.Value) *value.Value {
		if addr == nil || addr.Kind != value.Ref || addr.Path != nil || addr.Type.Elem().Kind != ir.Pointer && addr.Type.Elem().Kind != ir.Interface {
			return nil
		}
		if o := s.Heap.Get(addr.Obj); o != nil && o.Local {
			return o.Value
		}
		return nil
	}
	for _, r := range live {
		if x, y := content(a, a.Regs[r]), content(b, b.Regs[r]); x != nil && y != nil && a.Regs[r].Obj != b.Regs[r].Obj {
			if cells == nil {
				cells = map[ir.Reg]*value.Value{}
			}
			cells[r] = value.Join(x, y, cause)
		}
	}
	return cells
}
