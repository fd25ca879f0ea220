package machine

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Flow is a path on its way to an instruction.
type Flow struct {
	*state.State
	Block, Index int
}

// An agenda holds the blocks that paths have reached, the last block first.
type agenda []arrivals

type arrivals struct {
	block  int
	states []*state.State
}

func (a *agenda) add(to Flow) {
	i, found := slices.BinarySearchFunc(*a, to.Block, func(at arrivals, block int) int { return block - at.block })
	if !found {
		*a = slices.Insert(*a, i, arrivals{block: to.Block})
	}
	(*a)[i].states = append((*a)[i].states, to.State)
}

func (a *agenda) take() arrivals {
	first := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return first
}

// Region runs one pass of a loop, or with loop 0 a whole function. It returns
// the paths that come back to the loop's header and those that leave the loop.
func (m *Machine) Region(f *Frame, loop int, entries []Flow) (again []*state.State, exits []Flow) {
	var pending agenda
	current := -1
	route := func(to Flow) {
		switch {
		case !f.Func.Within(to.Block, loop):
			exits = append(exits, to)
		case loop != 0 && to.Block == f.Func.Loops[loop-1].Header && current >= 0:
			again = append(again, to.State)
		case to.Block > current:
			pending.add(to)
		}
	}
	for _, entry := range entries {
		if entry.Index == 0 {
			route(entry)
		}
	}
	for _, entry := range entries {
		if entry.Index > 0 {
			current = entry.Block
			m.block(f, entry.Block, entry.Index, []*state.State{entry.State}, route)
		}
	}
	for len(pending) > 0 && !m.Halted() {
		next := pending.take()
		current = next.block
		states := m.SettleAt(f, current, next.states)
		if inner := f.Func.Blocks[current].Loop; inner == loop {
			m.block(f, current, 0, states, route)
		} else if f.Func.Loops[inner-1].Header == current {
			for _, exit := range m.loop(f, inner, states) {
				route(exit)
			}
		}
	}
	return again, exits
}

// block runs a block from one of its instructions, and routes the paths that leave it.
func (m *Machine) block(f *Frame, block, from int, states []*state.State, route func(Flow)) {
	instrs := f.Func.Blocks[block].Instrs
	for i := from; i < len(instrs) && len(states) > 0 && !m.Halted(); i++ {
		f.Block, f.Instr = block, &instrs[i]
		m.Burn(len(states))
		if f.Seeking {
			m.Mode.OnReach(f, ir.Point{Block: block, Index: i}, states)
		}
		if i == len(instrs)-1 {
			for _, s := range states {
				m.transfer(f, s, route)
			}
			return
		}
		states = m.step(f, states)
	}
}

func (m *Machine) transfer(f *Frame, s *state.State, route func(Flow)) {
	succs := f.Func.Blocks[f.Block].Succs
	switch f.Instr.Op {
	case ir.Jump:
		route(m.cross(f, s, succs[0]))
	case ir.If:
		onTrue, onFalse := m.Branch(s.Path, m.Operand(f, s, f.Instr.Args[0]))
		m.Mode.OnBranch(f, s, onTrue != nil, onFalse != nil)
		if onTrue != nil {
			taken := s
			if onFalse != nil {
				taken = s.Fork()
				m.Burn(len(s.Regs) / 64)
			}
			taken.Path = *onTrue
			route(m.cross(f, taken, succs[0]))
		}
		if onFalse != nil {
			s.Path = *onFalse
			route(m.cross(f, s, succs[1]))
		}
	case ir.Return:
		f.Returns = append(f.Returns, Outcome{s.Path, value.TupleOf(m.results(f, s)...), f.Instr})
	case ir.Panic:
		m.models.Eval(f, &s.Path, m.Operands(f, s, f.Instr.Args))
		if f.Instr.Pos().IsValid() || !m.Owns(f) {
			m.Mode.OnDeath(s.Path)
		}
	}
}

// results returns the operands of a return instruction. An unknown that the path has found not to be nil, or to
// be positive, says so from here on, as the condition that shows it is lost where this outcome is merged with another.
func (m *Machine) results(f *Frame, s *state.State) []*value.Value {
	results := m.Operands(f, s, f.Instr.Args)
	for i, v := range results {
		if v.Kind == value.Unknown && !v.NonNil && s.Condition.Get(EqualID(v.ID, value.Nil.ID)) == state.WentFalse {
			results[i] = v.Clone()
			results[i].NonNil = true
		}
		if v.Kind == value.Unknown && isPositive(s.Path, v.ID) {
			results[i] = results[i].Clone()
			results[i].Positive = true
		}
	}
	return results
}

// cross takes a path over an edge.
func (m *Machine) cross(f *Frame, s *state.State, edge ir.Edge) Flow {
	phis := f.Func.Blocks[edge.To].Phis
	values := make([]*value.Value, len(phis))
	for i, phi := range phis {
		values[i] = m.Operand(f, s, phi.Args[edge.Pred])
	}
	for i, phi := range phis {
		s.Regs[phi.Dst] = values[i]
	}
	m.Mode.OnEdge(f, s, edge)
	return Flow{State: s, Block: edge.To}
}

// Branch returns the paths in which a condition holds and in which it does not. Either may be nil.
func (m *Machine) Branch(w state.Path, cond *value.Value) (onTrue, onFalse *state.Path) {
	if cond.Kind == value.Truth {
		if cond.Num != 0 {
			return &w, nil
		}
		return nil, &w
	}
	a, b := w, w
	onTrue, onFalse = &a, &b
	switch w.Condition.Get(cond.ID) {
	case state.WentTrue:
		onFalse = nil
	case state.WentFalse:
		onTrue = nil
	default:
		a.Condition, b.Condition = w.Condition.Set(cond.ID, state.WentTrue), w.Condition.Set(cond.ID, state.WentFalse)
		if _, seen := m.Atoms[cond.ID]; !seen {
			m.Atoms[cond.ID] = Atom{Taint: cond.Taint, Pos: m.Pos(m.Top)}
		}
		m.Mode.OnFork(cond.ID)
	}
	if cond.Num != 0 {
		return onFalse, onTrue
	}
	return onTrue, onFalse
}

// Operands returns the values of registers and constants.
func (m *Machine) Operands(f *Frame, s *state.State, regs []ir.Reg) []*value.Value {
	values := make([]*value.Value, len(regs))
	for i, r := range regs {
		values[i] = m.Operand(f, s, r)
	}
	return values
}

// Operand returns the value of a register or a constant. A register that the path has not set is unknown.
func (m *Machine) Operand(f *Frame, s *state.State, r ir.Reg) *value.Value {
	if r < 0 {
		return m.constants(f.Func)[^r]
	}
	if s.Regs[r] == nil {
		return value.UnknownOf(f.Context.With(value.ID(r)), value.NoType, value.FromUnseen)
	}
	return s.Regs[r]
}
