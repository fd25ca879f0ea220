package machine

import (
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// maxFuel is how many instructions one machine may run.
const maxFuel = 1_500_000

// Burn uses up fuel for work other than an instruction.
func (m *Machine) Burn(n int) { m.Fuel, m.Spent = m.Fuel-n, m.Spent+n }

// compared burns fuel for the comparison of one object or condition of two paths, which costs a part of an
// instruction.
func (m *Machine) compared() {
	if m.comparisons++; m.comparisons%8 == 0 {
		m.Burn(1)
	}
}

// Stop ends the run: every path is dropped.
func (m *Machine) Stop() { m.stopped = true }

// Halted reports whether there is nothing more to run.
func (m *Machine) Halted() bool { return m.OutOfFuel() || m.stopped }

// OutOfFuel reports whether the run has been cut short.
func (m *Machine) OutOfFuel() bool { return m.Fuel <= 0 || m.Spent > maxFuel }

// EnterWithin is Enter with a limit on the fuel. It reports whether the callee finished within it.
func (m *Machine) EnterWithin(limit int, f *Frame, w state.Path, args []*value.Value) ([]Outcome, bool) {
	before, allowed := m.Fuel, min(m.Fuel, limit)
	m.Fuel = allowed
	outcomes := m.Enter(f, w, args)
	finished := m.Fuel > 0
	m.Fuel = before - (allowed - max(m.Fuel, 0))
	return outcomes, finished
}

// Weigh runs a callee on an allowance. If that is not enough, it gives the fuel back, and marks the callee as costly.
//
// Each call has an allowance of its own, so the innermost heavy one takes the blame, and what is around it is still
// seen. But among functions that call each other, each in turn would be the innermost: there the outermost call
// answers for all.
func (m *Machine) Weigh(
	allowance int, f *Frame, w state.Path, args []*value.Value,
) (outcomes []Outcome, followed, blamed bool) {
	recursive := f.Func.MutuallyRecursive(f.Parent.Func)
	if recursive && m.inComponent {
		return m.Enter(f, w, args), true, false
	}
	if recursive {
		m.inComponent = true
		defer func() { m.inComponent = false }()
	}
	before := m.Fuel
	m.Fuel = allowance + 1
	outcomes = m.Enter(f, w, args)
	if m.Fuel <= 0 {
		m.Costly[f.Func], m.Fuel = true, before
		return nil, false, true
	}
	m.Fuel = before - (allowance + 1 - m.Fuel)
	return outcomes, true, false
}
