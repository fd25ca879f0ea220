package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A cycle is something that may be a retry, of whatever form, ready for its first pass.
type cycle struct {
	form    site.Form
	frame   *machine.Frame
	start   *state.State
	loop    int      // its number, for a loop
	names   string   // what its clauses or its runner are called
	carried []ir.Reg // the registers that one pass hands to the next
	library *models.Runner
	errors  *errorLog // from its first trial on

	pass   func(t *trial) (again []*state.State, exits []machine.Flow)
	follow func(exits []machine.Flow) []machine.Outcome // runs on to the end of the function
}

// libraryEntry returns the library that runs the passes, or nil.
func (c *cycle) libraryEntry() *catalog.Library {
	if c.library == nil {
		return nil
	}
	return c.library.Library
}

func (m *simulation) loopCycle(f *machine.Frame, loop int, start *state.State) *cycle {
	header := f.Func.Loops[loop-1].Header
	c := &cycle{form: site.Loop, frame: f, start: start, loop: loop, names: f.Func.Loops[loop-1].Names}
	for _, phi := range f.Func.Blocks[header].Phis {
		c.carried = append(c.carried, phi.Dst)
	}
	c.pass = func(t *trial) ([]*state.State, []machine.Flow) {
		again, exits := m.Region(f, loop, machine.FlowsTo(header, t.states))
		return m.SettleAt(f, header, again), exits
	}
	c.follow = func(exits []machine.Flow) []machine.Outcome { return m.runOn(f, f.Func.Loops[loop-1].Parent, exits) }
	return c
}

// runOn runs paths from within a loop to the end of the function, or to the next pass of a loop around them.
func (m *simulation) runOn(f *machine.Frame, loop int, flows []machine.Flow) []machine.Outcome {
	f.Returns = nil
	var goingOn []machine.Outcome
	for {
		var again []*state.State
		flows = slices.DeleteFunc(flows, func(to machine.Flow) bool {
			back := loop != 0 && to.Index == 0 && to.Block == f.Func.Loops[loop-1].Header
			if back {
				again = append(again, to.State)
			}
			return back
		})
		round, left := m.Region(f, loop, flows)
		again, flows = append(again, round...), left
		for _, s := range again {
			m.MarkReported(&s.Path, m.carriedOver(f, loop, s)...)
			goingOn = append(goingOn, machine.Outcome{Path: s.Path})
		}
		if loop == 0 {
			return append(f.Returns, goingOn...)
		}
		loop = f.Func.Loops[loop-1].Parent
	}
}

// carriedOver returns what a path takes into the next pass of a loop around the site.
func (m *simulation) carriedOver(f *machine.Frame, loop int, s *state.State) (values []*value.Value) {
	for _, phi := range f.Func.Blocks[f.Func.Loops[loop-1].Header].Phis {
		values = append(values, s.Regs[phi.Dst])
	}
	m.Scenario.Start.Heap.Diff(s.Heap, func(_ value.ID, before, now *state.Object) bool {
		if before != nil && now != nil {
			values = append(values, now.Value)
		}
		return true
	})
	return values
}

func (m *simulation) runnerCycle(r *models.Runner, start *state.State, p ir.Point) *cycle {
	f, at := r.Call.Frame, r.Call.Frame.Instr
	c := &cycle{form: site.Library, frame: f, start: start, library: r, names: r.Call.Short}
	switch r.Protocol {
	case models.Yields:
		c.form = site.Loop
	case catalog.Request:
		c.form = site.Client
	}
	c.pass = func(t *trial) (again []*state.State, exits []machine.Flow) {
		f.Block, f.Instr = p.Block, at
		leave := func(s *state.State, o machine.Outcome) {
			s = s.Fork()
			s.Path, s.Regs[at.Dst] = o.Path, o.Result
			exits = append(exits, machine.Flow{State: s, Block: p.Block, Index: p.Index + 1})
		}
		for _, s := range t.states {
			retrying, done := r.Attempt(s.Path)
			for _, o := range done {
				leave(s, o)
			}
			for _, o := range retrying {
				going, spent := r.MayGoOn(o.Path)
				for _, o.Path = range spent {
					leave(s, r.Exhausted(o))
				}
				if going == nil {
					continue
				}
				o.Path = *going
				for _, w := range r.Wait(o) {
					again = append(again, &state.State{Path: w, Regs: slices.Clone(s.Regs), Defers: s.Defers})
				}
			}
		}
		return m.Settle(again, nil, f.Depth), exits
	}
	c.follow = func(exits []machine.Flow) []machine.Outcome { return m.runOn(f, f.Func.Blocks[p.Block].Loop, exits) }
	return c
}
