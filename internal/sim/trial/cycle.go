package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/candidate"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A Cycle is something that may be a retry, of whatever form, ready for its first pass.
type Cycle struct {
	Form    site.Form
	Frame   *machine.Frame
	Start   *state.State
	Loop    int      // its number, for a loop
	Names   string   // what its clauses or its runner are called
	Carried []ir.Reg // the registers that one pass hands to the next
	Library *models.Runner
	Callers []Caller    // for a helper: the frames that it returns to, the innermost first
	Errors  *errorLog   // from its first trial on
	Waits   []token.Pos // as in [site.Site], from the trials so far

	Pass   func(t *Trial) (again []*state.State, exits []machine.Flow)
	Follow func(exits []machine.Flow) []machine.Outcome // runs on to the end of the function
}

// LibraryEntry returns the library that runs the passes, or nil.
func (c *Cycle) LibraryEntry() *catalog.Library {
	if c.Library == nil {
		return nil
	}
	return c.Library.Library
}

// LoopCycle returns the cycle of a loop.
func (m *Simulator) LoopCycle(f *machine.Frame, loop int, start *state.State) *Cycle {
	header := f.Func.Loops[loop-1].Header
	c := &Cycle{Form: site.Loop, Frame: f, Start: start, Loop: loop, Names: f.Func.Loops[loop-1].Names}
	for _, phi := range f.Func.Blocks[header].Phis {
		c.Carried = append(c.Carried, phi.Dst)
	}
	c.Pass = func(t *Trial) ([]*state.State, []machine.Flow) {
		again, exits := m.Region(f, loop, machine.FlowsTo(header, t.States))
		return m.SettleAt(f, header, again), exits
	}
	c.Follow = func(exits []machine.Flow) []machine.Outcome { return m.runOn(f, f.Func.Loops[loop-1].Parent, exits) }
	return c
}

// runOn runs paths from within a loop to the end of the function, or to the next pass of a loop around them.
func (m *Simulator) runOn(f *machine.Frame, loop int, flows []machine.Flow) []machine.Outcome {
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
func (m *Simulator) carriedOver(f *machine.Frame, loop int, s *state.State) (values []*value.Value) {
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

// RunnerCycle returns the cycle of a library's runner, which is called at p.
func (m *Simulator) RunnerCycle(r *models.Runner, start *state.State, p ir.Point) *Cycle {
	f, at := r.Call.Frame, r.Call.Frame.Instr
	c := &Cycle{Form: site.Library, Frame: f, Start: start, Library: r, Names: r.Call.Short}
	switch r.Protocol {
	case models.Yields:
		c.Form = site.Loop
	case catalog.Request:
		c.Form = site.Client
	}
	c.Pass = func(t *Trial) (again []*state.State, exits []machine.Flow) {
		f.Block, f.Instr = p.Block, at
		leave := func(s *state.State, o machine.Outcome) {
			s = s.Fork()
			s.Path, s.Regs[at.Dst] = o.Path, o.Result
			exits = append(exits, machine.Flow{State: s, Block: p.Block, Index: p.Index + 1})
		}
		for _, s := range t.States {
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
	c.Follow = func(exits []machine.Flow) []machine.Outcome { return m.runOn(f, f.Func.Blocks[p.Block].Loop, exits) }
	return c
}

// Variables returns what the passes hand on.
func (c *Cycle) Variables() candidate.Carried {
	return candidate.Carried{Fn: c.Frame.Func, Loop: c.Loop, Regs: c.Carried}
}
