package probe

import "slices"

// A guard is an unknown condition that, taken one way, always leads out of a cycle.
type guard struct {
	condition
	name id
	out  ways
}

func (m *machine) guards(forks []id, staying, leaving []world) (guards []guard) {
	if len(leaving) == 0 {
		return nil
	}
	for _, name := range forks {
		stays := waysOf(staying, name)
		if stays != wentTrue && stays != wentFalse {
			continue
		}
		if out := waysOf(leaving, name) &^ stays; out != 0 && (out == wentTrue || !m.conditions[name].event) {
			g := guard{m.conditions[name], name, out}
			if g.quick && out == wentTrue || g.slow && out == wentFalse {
				// To give up on a failure that came quickly is to tell failures apart, and no timeout.
				g.taint = fromBody
			}
			guards = append(guards, g)
		}
	}
	m.burn(len(forks) * (1 + len(staying)) / 8)
	return guards
}

func waysOf(worlds []world, condition id) (all ways) {
	for _, w := range worlds {
		all |= w.ways.get(condition)
	}
	return all &^ wentPast
}

func anyGuard(guards []guard, t taint) bool {
	return slices.ContainsFunc(guards, func(g guard) bool { return g.taint&t != 0 })
}

// turnsOn reports whether it may depend on a condition with some taint that a path leaves.
func (m *machine) turnsOn(doubt taint, forks []id, staying, leaving []world) bool {
	guards := m.guards(forks, staying, leaving)
	if anyGuard(guards, doubt) {
		return true
	}
	// A search of a list ends at the list's end, which hides the tests that it makes.
	unexplained := slices.DeleteFunc(slices.Clone(leaving), func(w world) bool {
		return slices.ContainsFunc(guards, func(g guard) bool {
			return g.taint&(fromCounter|fromContext|fromClock) != 0 && w.ways.get(g.name) == g.out
		})
	})
	// A test that holds for the failure may be made on the way out only.
	tested := func(w world) bool { return w.trace.test != "" }
	if slices.ContainsFunc(unexplained, tested) && !slices.ContainsFunc(staying, tested) {
		return true
	}
	return len(unexplained) > 0 && slices.ContainsFunc(forks, func(name id) bool {
		if m.conditions[name].taint&doubt&(fromFailure|fromBody) == 0 {
			return false
		}
		left, stayed := waysOf(unexplained, name), waysOf(staying, name)
		if m.conditions[name].taint&fromFailure != 0 && slices.ContainsFunc(unexplained, func(w world) bool { return isOneWay(w.ways.get(name), stayed) }) {
			return true
		}
		// The search of a long list is cut short, so the paths that leave may not have made the test that lets others stay.
		needed := m.conditions[name].taint&fromFailure != 0 && (stayed == wentTrue || stayed == wentFalse)
		untested := func(w world) bool { return w.ways.get(name) == 0 }
		return left != stayed && left != 0 || needed && slices.ContainsFunc(unexplained, untested)
	})
}

// isOneWay reports whether a path has taken a condition one way only, where those that stay may take the other.
func isOneWay(went, stayed ways) bool {
	went &^= wentPast
	return (went == wentTrue || went == wentFalse) && stayed&^went != 0
}
