package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/candidate"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
)

// fuelToClient is the fuel for the way from a call to the retry that it is handed.
const fuelToClient = 30_000

// A goal is the mode that runs up to a retry, and then studies it. The way may lead into a helper.
type goal struct {
	scenario.Passive
	m      *simulation
	retry  ir.Retry
	helper *ir.Func // the function that the call enters
	via    ir.Retry // and its retry
	found  *Observation

	taken map[*machine.Frame]ir.Retry     // the place by which each frame leads on
	calls map[*machine.Frame]trial.Caller // each frame as it was there
}

// OnEnter implements [machine.Mode].
func (g *goal) OnEnter(f *machine.Frame, s *state.State) bool {
	if f.Seeking = f.Seeking || f.Parent == nil; !f.Seeking {
		return false
	}
	if trial.TaintLists(f, s); f.Parent == nil {
		g.m.engine.injector.Bind(g.m.Machine, f, s)
	}
	recurses := g.leads(f, func(r ir.Retry) bool { return r.Recursive })
	if recurses {
		g.begin(g.m.Recursion(f, s))
	}
	return recurses
}

// OnReach studies the call at the goal if it starts a runner. Any other call is entered as usual.
func (g *goal) OnReach(f *machine.Frame, p ir.Point, states []*state.State) {
	if g.retry.Handed && g.m.Spent > fuelToClient {
		g.m.NoteLimit("limit.client", "the way to a retrying client takes too long to follow")
		g.m.Stop()
	}
	if m := g.m; g.isAt(f, p) {
		s := m.MergeAll(f, states)
		if r := m.RunnerOf(m.NewCall(f, s.Path, m.Operands(f, s, f.Instr.Args))); r != nil {
			g.begin(m.RunnerCycle(r, s, p))
		}
		g.calls[f] = trial.Caller{Frame: f, State: s, At: p}
	}
}

// OnLoop implements [machine.Mode].
func (g *goal) OnLoop(f *machine.Frame, loop int, states []*state.State) ([]machine.Flow, bool) {
	switch {
	case f.Seeking && g.isAt(f, ir.Point{Loop: loop}):
		g.begin(g.m.LoopCycle(f, loop, g.m.MergeAll(f, states)))
		return nil, true
	case f.Seeking && g.liesIn(f, loop):
		_, exits := g.m.AnyPass(f, loop, states, 0)
		return exits, true
	}
	return nil, false
}

// Leads implements [scenario.Mode].
func (g *goal) Leads(f *machine.Frame) bool { return g.isAt(f, f.Point()) }

func (g *goal) begin(c *trial.Cycle) {
	c.Frame.Seeking = false
	var passages []Passage
	for f := c.Frame; f.Parent != nil; f = f.Parent {
		// The helper is the outermost function that has a retry of its own.
		if r := g.taken[f]; r.Open > 0 {
			g.helper, g.via, passages = f.Func, r, nil
		} else {
			passages = append(passages, Passage{f.Func, r})
		}
	}
	for f := c.Frame.Parent; f != nil; f = f.Parent {
		caller, known := g.calls[f]
		if !known || f.Instr.Op != ir.Call || f.Instr.Dst < 0 {
			c.Callers = nil
			break
		}
		c.Callers = append(c.Callers, caller)
	}
	g.m.engine.passed = passages
	g.found = g.m.describeAny(g.m.newStudy(c))
	g.m.SetMode(g)
	g.m.Stop()
}

// retries returns the places in a frame that lead to the goal.
func (g *goal) retries(f *machine.Frame) []ir.Retry {
	if f.Parent == nil {
		return []ir.Retry{g.retry}
	}
	if f.Parent.Instr.Op == ir.Go {
		return f.Func.Retries
	}
	open := slices.DeleteFunc(slices.Clone(f.Func.Retries), func(r ir.Retry) bool { return r.Open == 0 })
	if g.taken[f.Parent].Handed && f.Depth <= candidate.ClientDepth {
		return append(open, g.m.engine.SendsOf(f.Func, candidate.ClientDepth)...)
	}
	return open
}

func (g *goal) leads(f *machine.Frame, test func(ir.Retry) bool) bool {
	retries := g.retries(f)
	i := slices.IndexFunc(retries, test)
	if i >= 0 {
		if g.taken == nil {
			g.taken = map[*machine.Frame]ir.Retry{}
		}
		g.taken[f] = retries[i]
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
