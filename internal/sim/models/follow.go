package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Limits on the calls that are followed. Fuel is counted in instructions.
const (
	fuelPerSetup = 1_500 // beyond which a callee counts as unseen, before and after the attempts
	maxDepth     = 14
)

// follows reports whether a call is worth following into its body.
func (m *Interpreter) follows(c *calls.Call) bool {
	switch {
	case c.Frame.Seeking && m.mode.Leads(c.Frame):
		return true
	case m.onlyLogs(c):
		return false
	}
	gap := m.obstacleTo(c)
	if gap != nil {
		m.NoteGap(*gap, c.Text)
	}
	return gap == nil
}

// onlyLogs holds for a logger whose body neither waits nor sends anything.
func (m *Interpreter) onlyLogs(c *calls.Call) bool {
	return c.Logs && c.ErrorIndex() < 0 && !m.SummaryOf(c.Body).Pauses && !m.SummaryOf(c.Body).Remote
}

// obstacleTo returns what keeps a call from being followed, or nil.
func (m *Interpreter) obstacleTo(c *calls.Call) *scenario.Gap {
	judgesFailure := func() bool { return m.reaches(&c.Path, value.FromFailure, c.Args...) }
	switch t := m.Scenario; {
	case m.Costly[c.Body]:
		return &scenario.TooCostly
	case c.Frame.Depth >= maxDepth:
		return &scenario.TooDeep
	case m.inTrial() && t.Shallow:
		if c.Frame.Depth >= t.Frame.Depth+2 || c.ErrorIndex() >= 0 && !judgesFailure() {
			return &scenario.TakenWhole
		}
		return nil
	case m.inTrial() && t.Opaque && t.IsTop(c) && c.ErrorIndex() >= 0:
		if !judgesFailure() {
			return &scenario.TakenWhole
		}
		return nil
	}
	nested := 0
	for f := c.Frame; f != nil; f = f.Parent {
		if f.Func == c.Body {
			nested++
		}
	}
	// A retry helper is entered again by the operation that it runs.
	if nested == 0 || nested <= 2 && len(c.Body.Retries) > 0 && c.Frame.Func != c.Body && m.isUsual(c) {
		return nil
	}
	return &scenario.Recursive
}

// isUsual reports whether a call that enters a retry helper again is one that a first attempt makes too. Any other is
// recovery, as when a client logs in again through the method that is being retried. To follow that would run the
// whole retry within each of its own passes.
func (m *Interpreter) isUsual(c *calls.Call) bool {
	if !m.inAttempts() {
		return true
	}
	t, place := m.Scenario, c.Frame.Path.With(c.Frame.Spot())
	if t.Pass == 1 && c.Trace.Failed == nil {
		t.Reentries[place] = true
	}
	return t.Reentries[place]
}

// inline runs a callee's body. It fails if that takes more fuel than the call is worth.
func (m *Interpreter) inline(c *calls.Call) ([]machine.Outcome, bool) {
	f := &machine.Frame{
		Func: c.Body, Parent: c.Frame, Depth: c.Frame.Depth + 1, Args: c.Args,
		Path: c.Frame.Path.With(c.Frame.Spot()).Named(c.Body.Name), Context: c.ID,
		Outside: !calls.SameDeclaration(c.Body, c.Frame.RootFrame().Func),
		Seeking: c.Frame.Seeking && m.mode.Leads(c.Frame),
	}
	args := slices.Clone(c.Args)
	takesValue := c.Body.Method && c.Body.Type(c.Body.Params[0].Type).Kind != ir.Pointer
	if takesValue && len(args) > 0 && args[0].Type.Kind == ir.Pointer {
		args[0] = m.Load(&c.Path, args[0], args[0].Type.Elem())
	}
	if len(args) != len(c.Body.Params) {
		return nil, false
	}
	args = append(args, c.Bindings...)
	outcomes, followed := m.enter(f, c.Path, args)
	if !followed {
		m.NoteGap(scenario.TooCostly, c.Text)
	}
	return outcomes, followed
}

// enter runs a frame with the fuel that its place in the retry allows.
func (m *Interpreter) enter(f *machine.Frame, w state.Path, args []*value.Value) ([]machine.Outcome, bool) {
	if settingUp := !m.inAttempts() || m.Scenario.Shallow; settingUp && !f.Seeking {
		return m.setUp(f, w, args)
	}
	if !m.Scenario.Weighing || strings.Contains(f.Func.Name, "$") {
		return m.Enter(f, w, args), true
	}
	outcomes, followed, blamed := m.Weigh(m.Scenario.Allowance, f, w, args)
	m.Scenario.Stale = m.Scenario.Stale || blamed
	return outcomes, followed
}

// setUp runs a callee that is no part of an attempt, with little fuel.
func (m *Interpreter) setUp(f *machine.Frame, w state.Path, args []*value.Value) ([]machine.Outcome, bool) {
	limit, phase := fuelPerSetup, m.Scenario.Phase
	if phase == scenario.Scanning {
		limit *= 3
	}
	hadEnough := m.Fuel >= limit
	outcomes, finished := m.EnterWithin(limit, f, w, args)
	if !finished && hadEnough && (phase == scenario.Initializing || phase == scenario.Scanning) {
		m.Costly[f.Func] = true
	}
	return outcomes, finished
}
