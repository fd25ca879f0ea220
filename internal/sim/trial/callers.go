package trial

import (
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// A Caller is a frame on the way to a helper's retry, as it was when it made its call.
type Caller struct {
	Frame *machine.Frame
	State *state.State
	At    ir.Point
}

// ReturnTo runs the outcomes of a helper on through its callers, the innermost first, to the end of the last.
func (m *Simulator) ReturnTo(callers []Caller, outcomes []machine.Outcome) []machine.Outcome {
	var inLoop []machine.Outcome // they have come to the next pass of a loop, and return nothing yet
	for _, c := range callers {
		var flows []machine.Flow
		for _, o := range outcomes {
			if o.Result == nil {
				inLoop = append(inLoop, o)
				continue
			}
			s := c.State.Fork()
			s.Path, s.Regs[c.Frame.Instr.Dst] = o.Path, o.Result
			flows = append(flows, machine.Flow{State: s, Block: c.At.Block, Index: c.At.Index + 1})
		}
		// The frame is still at its call for every other trial.
		saved, top := *c.Frame, m.Top
		m.Top = c.Frame
		outcomes = m.runOn(c.Frame, c.Frame.Func.Blocks[c.At.Block].Loop, flows)
		*c.Frame, m.Top = saved, top
	}
	return append(outcomes, inLoop...)
}
