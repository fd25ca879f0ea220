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

// followExits runs some of a trial's exits on to the end of the function. It returns nil if that takes too long.
func (m *simulation) followExits(t *trial, wanted func(machine.Flow) bool) []machine.Outcome {
	return m.followFlows(t, slices.DeleteFunc(slices.Clone(t.exits), func(exit machine.Flow) bool { return !wanted(exit) }))
}

func (m *simulation) followFlows(t *trial, exits []machine.Flow) []machine.Outcome {
	after := *t
	after.Phase, after.died, after.forks, after.forked = scenario.Aftermath, nil, nil, nil
	if t.cycle.form != site.Recursion {
		exits = slices.Clone(exits)
		for i := range exits {
			exits[i].State = exits[i].Fork()
			exits[i].Note().Calls = nil
		}
	}
	m.SetMode(&after)
	m.Top, t.Frame.Context = t.Frame, t.study.base.With(aftermathID)
	fuel := m.Fuel
	m.Fuel = fuelPerEnding
	outcomes := t.cycle.follow(exits)
	finished := m.Fuel > 0
	if m.Fuel = fuel; !finished {
		m.noteLimit("limit.aftermath", "what follows the attempts takes too long to follow")
		return nil
	}
	for _, w := range after.died {
		w.Note().Reported = true
		outcomes = append(outcomes, machine.Outcome{Path: w})
	}
	return outcomes
}

// ofFailure is the taint of the failure, and of an error that was made because of it.
const ofFailure = value.FromFailure | value.FromCause

// returnsCause reports whether a function's results tell of the failure.
func (m *simulation) returnsCause(o machine.Outcome) bool {
	return o.Result != nil && m.ProvenanceOf(&o.Path, o.Result).Taint&ofFailure != 0
}
