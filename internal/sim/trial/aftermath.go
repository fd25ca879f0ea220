package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// fuelPerEnding is the fuel for following paths from a site to the end of its function.
const fuelPerEnding = 60_000

// FollowExits runs some of a trial's exits on to the end of the function. It returns nil if that takes too long.
func (m *Simulator) FollowExits(t *Trial, wanted func(machine.Flow) bool) []machine.Outcome {
	return m.FollowFlows(t, slices.DeleteFunc(slices.Clone(t.Exits), func(exit machine.Flow) bool { return !wanted(exit) }))
}

// FollowFlows is FollowExits for some given exits.
func (m *Simulator) FollowFlows(t *Trial, exits []machine.Flow) []machine.Outcome {
	after := *t
	after.Phase, after.Died, after.Forks, after.Forked = scenario.Aftermath, nil, nil, nil
	if t.Cycle.Form != site.Recursion {
		exits = slices.Clone(exits)
		for i := range exits {
			exits[i].State = exits[i].Fork()
			exits[i].Note().Calls = nil
		}
	}
	m.SetMode(&after)
	m.Top, t.Frame.Context = t.Frame, t.Setup.Base.With(aftermathID)
	fuel := m.Fuel
	m.Fuel = fuelPerEnding
	outcomes := t.Cycle.Follow(exits)
	finished := m.Fuel > 0
	if m.Fuel = fuel; !finished {
		m.NoteLimit("limit.aftermath", "what follows the attempts takes too long to follow")
		return nil
	}
	for _, w := range after.Died {
		w.Note().Reported = true
		outcomes = append(outcomes, machine.Outcome{Path: w})
	}
	return outcomes
}

// OfFailure is the taint of the failure, and of an error that was made because of it.
const OfFailure = value.FromFailure | value.FromCause

// ReturnsCause reports whether a function's results tell of the failure.
func (m *Simulator) ReturnsCause(o machine.Outcome) bool {
	return o.Result != nil && m.ProvenanceOf(&o.Path, o.Result).Taint&OfFailure != 0
}
