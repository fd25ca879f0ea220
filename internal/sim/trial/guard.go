package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Guard is an unknown condition that, taken one way, always leads out of a cycle.
type Guard struct {
	machine.Atom
	Name value.ID
	Out  state.Polarity
}

// Guards returns those of the forks that tell the paths which leave from those which stay.
func (m *Simulator) Guards(forks []value.ID, staying, leaving []state.Path) (guards []Guard) {
	if len(leaving) == 0 {
		return nil
	}
	for _, name := range forks {
		stays := PolarityOf(staying, name)
		if stays != state.WentTrue && stays != state.WentFalse {
			continue
		}
		if out := PolarityOf(leaving, name) &^ stays; out != 0 && (out == state.WentTrue || !m.Atoms[name].Event) {
			g := Guard{m.Atoms[name], name, out}
			if g.Quick && out == state.WentTrue || g.Slow && out == state.WentFalse {
				// To give up on a failure that came quickly is to tell failures apart, and no timeout.
				g.Taint = value.FromBody
			}
			guards = append(guards, g)
		}
	}
	m.Burn(len(forks) * (1 + len(staying)) / 8)
	return guards
}

// PolarityOf returns the ways in which some paths have taken a condition.
func PolarityOf(paths []state.Path, condition value.ID) (all state.Polarity) {
	for _, w := range paths {
		all |= w.Condition.Get(condition)
	}
	return all &^ state.WentPast
}

// AnyGuard reports whether some guard has one of the taints.
func AnyGuard(guards []Guard, t value.Taint) bool {
	return slices.ContainsFunc(guards, func(g Guard) bool { return g.Taint&t != 0 })
}

// TurnsOn reports whether it may depend on a condition with some taint that a path leaves.
func (m *Simulator) TurnsOn(doubt value.Taint, forks []value.ID, staying, leaving []state.Path) bool {
	guards := m.Guards(forks, staying, leaving)
	if AnyGuard(guards, doubt) {
		return true
	}
	// A search of a list ends at the list's end, which hides the tests that it makes.
	unexplained := slices.DeleteFunc(slices.Clone(leaving), func(w state.Path) bool {
		return slices.ContainsFunc(guards, func(g Guard) bool {
			return g.Taint&(value.FromCounter|value.FromContext|value.FromClock) != 0 && w.Condition.Get(g.Name) == g.Out
		})
	})
	// A test that holds for the failure may be made on the way out only.
	tested := func(w state.Path) bool { return w.Trace.Test != "" }
	if slices.ContainsFunc(unexplained, tested) && !slices.ContainsFunc(staying, tested) {
		return true
	}
	return len(unexplained) > 0 && slices.ContainsFunc(forks, func(name value.ID) bool {
		if m.Atoms[name].Taint&doubt&(value.FromFailure|value.FromBody) == 0 {
			return false
		}
		left, stayed := PolarityOf(unexplained, name), PolarityOf(staying, name)
		if m.Atoms[name].Taint&value.FromFailure != 0 && slices.ContainsFunc(unexplained, func(w state.Path) bool { return isOneWay(w.Condition.Get(name), stayed) }) {
			return true
		}
		// The search of a long list is cut short, so the paths that leave may not have made the test that lets others stay.
		needed := m.Atoms[name].Taint&value.FromFailure != 0 && (stayed == state.WentTrue || stayed == state.WentFalse)
		untested := func(w state.Path) bool { return w.Condition.Get(name) == 0 }
		return left != stayed && left != 0 || needed && slices.ContainsFunc(unexplained, untested)
	})
}

// isOneWay reports whether a path has taken a condition one way only, where those that stay may take the other.
func isOneWay(went, stayed state.Polarity) bool {
	went &^= state.WentPast
	return (went == state.WentTrue || went == state.WentFalse) && stayed&^went != 0
}
