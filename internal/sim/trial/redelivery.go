package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// HandlerCycle returns the cycle that runs a handler from its start, for as long as it asks for another run.
func (m *Simulator) HandlerCycle(h queues.Handler) *Cycle {
	name := value.ID(0).Named(h.Func.Unit().Path).Named(h.Func.Name)
	f := &machine.Frame{Func: h.Func, Path: name, Context: name, Instr: &h.Func.Blocks[0].Instrs[0]}
	start := UnknownState(h.Func)
	m.Top = f
	c := &Cycle{Form: site.Redelivery, Frame: f, Start: start}
	c.Follow = func([]machine.Flow) []machine.Outcome { return nil }
	c.Pass = func(t *Trial) (again []*state.State, exits []machine.Flow) {
		for _, s := range t.States {
			for _, o := range m.runHandler(h, f, s) {
				asking, ending := m.Branch(o.Path, m.Queue.AsksAgain(h, &o))
				if asking != nil {
					again = append(again, m.Queue.Redeliver(start, *asking))
				}
				if ending != nil {
					exits = append(exits, machine.Flow{State: &state.State{Path: *ending}})
				}
			}
		}
		return m.Settle(again, nil, f.Depth), exits
	}
	return c
}

// runHandler runs a handler once: to its return, or to where its loop takes the next message.
func (m *Simulator) runHandler(h queues.Handler, f *machine.Frame, s *state.State) []machine.Outcome {
	entry := machine.Flow{State: s}
	if h.From != nil {
		entry.Block, entry.Index = h.From.Block, h.From.Index+1
	}
	outcomes := m.runOn(f, h.Loop, []machine.Flow{entry})
	if h.Returns {
		m.Mode.OnLeave(f)
		return f.Returns
	}
	return outcomes
}

// UnknownState returns a state of a function in which nothing is known of any register.
func UnknownState(fn *ir.Func) *state.State {
	s := &state.State{Path: state.Path{Trace: &state.Trace{}}, Regs: make([]*value.Value, fn.Regs)}
	set := func(r ir.Reg, t ir.TypeID) { s.Regs[r] = value.UnknownOf(screenID.With(value.ID(r)), fn.Type(t), 0) }
	for _, block := range fn.Blocks {
		for _, phi := range block.Phis {
			set(phi.Dst, phi.Type)
		}
		for _, in := range block.Instrs {
			if in.Dst >= 0 {
				set(in.Dst, in.Type)
			}
		}
	}
	for i, v := range slices.Concat(fn.Params, fn.Free) {
		set(ir.Reg(i), v.Type)
	}
	return s
}
