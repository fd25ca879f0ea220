package probe

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A cycle is something that may be a retry, of whatever form, ready for its first pass.
type cycle struct {
	form    site.Form
	frame   *frame
	start   *state
	loop    int      // its number, for a loop
	names   string   // what its clauses or its runner are called
	carried []ir.Reg // the registers that one pass hands to the next
	library *runner

	pass   func(states []*state) (again []*state, exits []flow)
	follow func(exits []flow) []outcome // runs on to the end of the function
}

// libraryEntry returns the library that runs the passes, or nil.
func (c *cycle) libraryEntry() *catalog.Library {
	if c.library == nil {
		return nil
	}
	return c.library.library
}

// A goal is the place that a machine runs up to. It may be a call of a helper, within which the way goes on.
type goal struct {
	ir.Retry
	reached bool
	helper  *ir.Func // the function that the call enters
	via     ir.Retry // and its retry
	found   *Finding
}

// retries returns the places in a frame that lead to the goal.
func (g *goal) retries(f *frame) []ir.Retry {
	if f.parent == nil {
		return []ir.Retry{g.Retry}
	}
	return slices.DeleteFunc(slices.Clone(f.fn.Retries), func(r ir.Retry) bool { return r.Open == 0 })
}

func (g *goal) leads(f *frame, test func(ir.Retry) bool) bool {
	retries := g.retries(f)
	i := slices.IndexFunc(retries, test)
	if i >= 0 && f.depth == 1 {
		g.helper, g.via = f.fn, retries[i]
	}
	return i >= 0
}

func (g *goal) isAt(f *frame, p ir.Point) bool {
	return g.leads(f, func(r ir.Retry) bool { return r.Point == p && !r.Recursive })
}

func (g *goal) recursesIn(f *frame) bool {
	return g.leads(f, func(r ir.Retry) bool { return r.Recursive })
}

func (g *goal) liesIn(f *frame, loop int) bool {
	return slices.ContainsFunc(g.retries(f), func(r ir.Retry) bool {
		if r.Loop != 0 {
			return f.fn.Within(f.fn.Loops[r.Loop-1].Header, loop)
		}
		return f.fn.Within(r.Block, loop)
	})
}

// approach studies the call at the goal if it starts a runner. Any other call is entered as usual.
func (m *machine) approach(f *frame, p ir.Point, states []*state) {
	s := m.mergeAll(f, states)
	if r := m.runnerOf(m.newCall(f, s.world, m.operands(f, s, f.at.Args))); r != nil {
		m.study(m.runnerCycle(r, s, p))
	}
}

func (m *machine) loopCycle(f *frame, loop int, start *state) *cycle {
	header := f.fn.Loops[loop-1].Header
	c := &cycle{form: site.Loop, frame: f, start: start, loop: loop, names: f.fn.Loops[loop-1].Names}
	for _, phi := range f.fn.Blocks[header].Phis {
		c.carried = append(c.carried, phi.Dst)
	}
	c.pass = func(states []*state) ([]*state, []flow) {
		again, exits := m.region(f, loop, flowsTo(header, states))
		return m.settleAt(f, header, again), exits
	}
	c.follow = func(exits []flow) []outcome { return m.runOn(f, f.fn.Loops[loop-1].Parent, exits) }
	return c
}

// runOn runs paths from within a loop to the end of the function, or to the next pass of a loop around them.
func (m *machine) runOn(f *frame, loop int, flows []flow) []outcome {
	f.returns = nil
	var goingOn []outcome
	for {
		var again []*state
		flows = slices.DeleteFunc(flows, func(to flow) bool {
			back := loop != 0 && to.index == 0 && to.block == f.fn.Loops[loop-1].Header
			if back {
				again = append(again, to.state)
			}
			return back
		})
		round, left := m.region(f, loop, flows)
		again, flows = append(again, round...), left
		for _, s := range again {
			m.tell(&s.world, m.carriedOver(f, loop, s)...)
			goingOn = append(goingOn, outcome{world: s.world})
		}
		if loop == 0 {
			return append(f.returns, goingOn...)
		}
		loop = f.fn.Loops[loop-1].Parent
	}
}

// carriedOver returns what a path takes into the next pass of a loop around the site.
func (m *machine) carriedOver(f *frame, loop int, s *state) (values []*value) {
	for _, phi := range f.fn.Blocks[f.fn.Loops[loop-1].Header].Phis {
		values = append(values, s.regs[phi.Dst])
	}
	m.trial.cycle.start.heap.diff(s.heap, func(_ id, before, now *object) bool {
		if before != nil && now != nil {
			values = append(values, now.val)
		}
		return true
	})
	return values
}

func (m *machine) recursion(f *frame, start *state) *cycle {
	c := &cycle{form: site.Recursion, frame: f, start: start}
	for i, param := range f.fn.Params {
		c.carried = append(c.carried, ir.Reg(i))
		c.names += " " + param.Name
	}
	returned := map[*state]outcome{}
	c.pass = func(states []*state) (again []*state, exits []flow) {
		f.returns, m.trial.recursing = nil, nil
		m.region(f, 0, flowsTo(0, states))
		for _, o := range f.returns {
			s := &state{world: o.world}
			returned[s], exits = o, append(exits, flow{state: s})
		}
		return m.settle(m.trial.recursing, c.carried, f.depth), exits
	}
	c.follow = func(exits []flow) (outcomes []outcome) {
		for _, exit := range exits {
			outcomes = append(outcomes, returned[exit.state])
		}
		return outcomes
	}
	return c
}

// recurses takes the call by which the function under study calls itself for the start of the next pass.
func (t *trial) recurses(f *frame, s *state, args []*value) bool {
	callee := f.fn.Callee(f.at.Callee)
	if t.cycle.form != site.Recursion || f != t.frame || callee == nil || callee.Name != f.fn.Name || callee.Pkg != f.fn.Unit().Path {
		return false
	}
	next := &state{world: s.world, regs: make([]*value, len(s.regs))}
	copy(next.regs, args)
	t.recursing = append(t.recursing, next)
	return true
}

func (m *machine) runnerCycle(r *runner, start *state, p ir.Point) *cycle {
	f, at := r.call.frame, r.call.frame.at
	c := &cycle{form: site.Library, frame: f, start: start, library: r, names: r.call.short}
	switch r.protocol {
	case yields:
		c.form = site.Loop
	case catalog.Request:
		c.form = site.Client
	}
	c.pass = func(states []*state) (again []*state, exits []flow) {
		f.block, f.at = p.Block, at
		leave := func(s *state, o outcome) {
			s = s.fork()
			s.world, s.regs[at.Dst] = o.world, o.result
			exits = append(exits, flow{s, p.Block, p.Index + 1})
		}
		for _, s := range states {
			retrying, done := r.attempt(s.world)
			for _, o := range done {
				leave(s, o)
			}
			for _, o := range retrying {
				going, spent := r.mayGoOn(o.world)
				for _, o.world = range spent {
					leave(s, r.exhausted(o))
				}
				if going == nil {
					continue
				}
				o.world = *going
				for _, w := range r.wait(o) {
					again = append(again, &state{w, slices.Clone(s.regs), s.defers})
				}
			}
		}
		return m.settle(again, nil, f.depth), exits
	}
	c.follow = func(exits []flow) []outcome { return m.runOn(f, f.fn.Blocks[p.Block].Loop, exits) }
	return c
}

// mayGoOn tests the library's limits after an attempt.
func (r *runner) mayGoOn(w world) (going *world, spent []world) {
	m, limits := r.m, r.policy.limitTaint()
	if limits&fromContext != 0 && w.ways.get(doneMark) == wentTrue {
		return nil, []world{w}
	}
	var conditions []*value
	if limits&fromCounter != 0 {
		made := m.binary(&w, token.ADD, m.trial.count(), numberOf(1), noType)
		conditions = append(conditions, m.binary(&w, token.LSS, made, r.policy.get(catalog.Attempts), noType).tainted(fromCounter))
	}
	if limits &^= fromCounter; limits != 0 && !r.policy.chosen.open {
		conditions = append(conditions, someValue(r.call.frame.name().with(18), noType, limits))
	} else if r.protocol == yields {
		conditions = append(conditions, someValue(r.call.frame.name().with(19), noType, fromCounter))
	} else if r.policy.chosen.open {
		conditions = append(conditions, someValue(r.call.frame.name().with(19), noType, fromUnseen))
	}
	going = &w
	for _, more := range conditions {
		var stopped *world
		if going, stopped = m.branch(*going, more); stopped != nil {
			spent = append(spent, *stopped)
		}
		if going == nil {
			break
		}
	}
	return going, spent
}
