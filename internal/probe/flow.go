package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A flow is a path on its way to an instruction.
type flow struct {
	*state
	block, index int
}

// An agenda holds the blocks that paths have reached, the last block first.
type agenda []arrivals

type arrivals struct {
	block  int
	states []*state
}

func (a *agenda) add(to flow) {
	i, found := slices.BinarySearchFunc(*a, to.block, func(at arrivals, block int) int { return block - at.block })
	if !found {
		*a = slices.Insert(*a, i, arrivals{block: to.block})
	}
	(*a)[i].states = append((*a)[i].states, to.state)
}

func (a *agenda) take() arrivals {
	first := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return first
}

// region runs one pass of a loop, or with loop 0 a whole function. It returns
// the paths that come back to the loop's header and those that leave the loop.
func (m *machine) region(f *frame, loop int, entries []flow) (again []*state, exits []flow) {
	var pending agenda
	current := -1
	route := func(to flow) {
		switch {
		case !f.fn.Within(to.block, loop):
			exits = append(exits, to)
		case loop != 0 && to.block == f.fn.Loops[loop-1].Header && current >= 0:
			again = append(again, to.state)
		case to.block > current:
			pending.add(to)
		}
	}
	for _, entry := range entries {
		if entry.index == 0 {
			route(entry)
		}
	}
	for _, entry := range entries {
		if entry.index > 0 {
			current = entry.block
			m.block(f, entry.block, entry.index, []*state{entry.state}, route)
		}
	}
	for len(pending) > 0 && !m.halted() {
		next := pending.take()
		current = next.block
		states := m.settleAt(f, current, next.states)
		if inner := f.fn.Blocks[current].Loop; inner == loop {
			m.block(f, current, 0, states, route)
		} else if f.fn.Loops[inner-1].Header == current {
			for _, exit := range m.loop(f, inner, states) {
				route(exit)
			}
		}
	}
	return again, exits
}

func (m *machine) settleAt(f *frame, block int, states []*state) []*state {
	if len(states) < 2 {
		return states
	}
	return m.settle(states, m.liveIn(f.fn)[block], f.depth)
}

// block runs a block from one of its instructions, and routes the paths that leave it.
func (m *machine) block(f *frame, block, from int, states []*state, route func(flow)) {
	instrs := f.fn.Blocks[block].Instrs
	for i := from; i < len(instrs) && len(states) > 0 && !m.halted(); i++ {
		f.block, f.at = block, &instrs[i]
		m.burn(len(states))
		if f.seeking && m.goal.isAt(f, ir.Point{Block: block, Index: i}) {
			m.approach(f, ir.Point{Block: block, Index: i}, states)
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

func (m *machine) transfer(f *frame, s *state, route func(flow)) {
	succs := f.fn.Blocks[f.block].Succs
	switch f.at.Op {
	case ir.Jump:
		route(m.cross(f, s, succs[0]))
	case ir.If:
		m.observeBranch(f, s)
		onTrue, onFalse := m.branch(s.world, m.operand(f, s, f.at.Args[0]))
		if t := m.trial; t != nil && t.failure == anyFailure && s.trace.failed != nil && (onTrue == nil || onFalse == nil) {
			t.decided += id(f.block).named(f.fn.Name).with(truthOf(onTrue == nil).id)
		}
		if onTrue != nil {
			taken := s
			if onFalse != nil {
				taken = s.fork()
				m.burn(len(s.regs) / 64)
			}
			taken.world = *onTrue
			route(m.cross(f, taken, succs[0]))
		}
		if onFalse != nil {
			s.world = *onFalse
			route(m.cross(f, s, succs[1]))
		}
	case ir.Return:
		f.returns = append(f.returns, outcome{s.world, tupleOf(m.operands(f, s, f.at.Args)...), f.at})
	case ir.Panic:
		m.readMessage(&s.world, m.operands(f, s, f.at.Args)...)
		if f.at.Pos().IsValid() || !m.owns(f) {
			m.die(s.world)
		}
	}
}

// cross takes a path over an edge.
func (m *machine) cross(f *frame, s *state, edge ir.Edge) flow {
	phis := f.fn.Blocks[edge.To].Phis
	values := make([]*value, len(phis))
	for i, phi := range phis {
		values[i] = m.operand(f, s, phi.Args[edge.Pred])
	}
	for i, phi := range phis {
		s.regs[phi.Dst] = values[i]
	}
	if m.trial != nil && s.trace.failed != nil && f.depth <= m.trial.frame.depth+1 {
		s.note().route = s.trace.route.with(id(edge.To))
	}
	return flow{state: s, block: edge.To}
}

// branch returns the worlds in which a condition holds and in which it does not. Either may be nil.
func (m *machine) branch(w world, cond *value) (onTrue, onFalse *world) {
	if cond.kind == truth {
		if cond.num != 0 {
			return &w, nil
		}
		return nil, &w
	}
	a, b := w, w
	onTrue, onFalse = &a, &b
	switch w.ways.get(cond.id) {
	case wentTrue:
		onFalse = nil
	case wentFalse:
		onTrue = nil
	default:
		a.ways, b.ways = w.ways.set(cond.id, wentTrue), w.ways.set(cond.id, wentFalse)
		if _, seen := m.conditions[cond.id]; !seen {
			m.conditions[cond.id] = condition{taint: cond.taint, pos: m.pos(m.top)}
		}
		if m.trial != nil {
			m.trial.fork(cond.id)
		}
	}
	if cond.num != 0 {
		return onFalse, onTrue
	}
	return onTrue, onFalse
}

// die ends a path that panics or exits.
func (m *machine) die(w world) {
	if m.trial != nil {
		m.trial.died = append(m.trial.died, w)
	}
}

func (m *machine) operands(f *frame, s *state, regs []ir.Reg) []*value {
	values := make([]*value, len(regs))
	for i, r := range regs {
		values[i] = m.operand(f, s, r)
	}
	return values
}

func (m *machine) operand(f *frame, s *state, r ir.Reg) *value {
	if r < 0 {
		return m.constants(f.fn)[^r]
	}
	if s.regs[r] == nil {
		return someValue(f.ctx.with(id(r)), noType, fromUnseen)
	}
	return s.regs[r]
}
