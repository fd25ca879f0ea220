package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// A goal is the mode that runs up to a retry, and then studies it. The way may lead into a helper.
type goal struct {
	scenario.Passive
	m      *simulation
	retry  ir.Retry
	helper *ir.Func // the function that the call enters
	via    ir.Retry // and its retry
	found  *Observation
}

// OnEnter implements [machine.Mode].
func (g *goal) OnEnter(f *machine.Frame, s *state.State) bool {
	if f.Seeking = f.Seeking || f.Parent == nil; !f.Seeking {
		return false
	}
	taintLists(f, s)
	recurses := g.leads(f, func(r ir.Retry) bool { return r.Recursive })
	if recurses {
		g.begin(g.m.recursion(f, s))
	}
	return recurses
}

// OnReach studies the call at the goal if it starts a runner. Any other call is entered as usual.
func (g *goal) OnReach(f *machine.Frame, p ir.Point, states []*state.State) {
	if m := g.m; g.isAt(f, p) {
		s := m.MergeAll(f, states)
		if r := m.RunnerOf(m.NewCall(f, s.Path, m.Operands(f, s, f.Instr.Args))); r != nil {
			g.begin(m.runnerCycle(r, s, p))
		}
	}
}

// OnLoop implements [machine.Mode].
func (g *goal) OnLoop(f *machine.Frame, loop int, states []*state.State) ([]machine.Flow, bool) {
	switch {
	case f.Seeking && g.isAt(f, ir.Point{Loop: loop}):
		g.begin(g.m.loopCycle(f, loop, g.m.MergeAll(f, states)))
		return nil, true
	case f.Seeking && g.liesIn(f, loop):
		_, exits := g.m.AnyPass(f, loop, states, 0)
		return exits, true
	}
	return nil, false
}

// Leads implements [scenario.Mode].
func (g *goal) Leads(f *machine.Frame) bool { return g.isAt(f, f.Point()) }

func (g *goal) begin(c *cycle) {
	c.frame.Seeking = false
	g.found = g.m.describe(g.m.newStudy(c))
	g.m.SetMode(g)
	g.m.Stop()
}

// retries returns the places in a frame that lead to the goal.
func (g *goal) retries(f *machine.Frame) []ir.Retry {
	if f.Parent == nil {
		return []ir.Retry{g.retry}
	}
	return slices.DeleteFunc(slices.Clone(f.Func.Retries), func(r ir.Retry) bool { return r.Open == 0 })
}

func (g *goal) leads(f *machine.Frame, test func(ir.Retry) bool) bool {
	retries := g.retries(f)
	i := slices.IndexFunc(retries, test)
	if i >= 0 && f.Depth == 1 {
		g.helper, g.via = f.Func, retries[i]
	}
	return i >= 0
}

func (g *goal) isAt(f *machine.Frame, p ir.Point) bool {
	return g.leads(f, func(r ir.Retry) bool { return r.Point == p && !r.Recursive })
}

func (g *goal) liesIn(f *machine.Frame, loop int) bool {
	return slices.ContainsFunc(g.retries(f), func(r ir.Retry) bool {
		if r.Loop != 0 {
			return f.Func.Within(f.Func.Loops[r.Loop-1].Header, loop)
		}
		return f.Func.Within(r.Block, loop)
	})
}
