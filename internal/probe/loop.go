package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// How many passes of a loop are run one by one, as long as no path leaves it.
const (
	unrolled      = 16
	unrolledRetry = 25
)

// loop runs a loop other than the one under study, and returns the paths that leave it.
// When it cannot tell how many passes there are, it runs one that stands for all the later ones.
func (m *machine) loop(f *frame, loop int, states []*state) (exits []flow) {
	header := f.fn.Loops[loop-1].Header
	if f.seeking && m.goal.isAt(f, ir.Point{Loop: loop}) {
		m.study(m.loopCycle(f, loop, m.mergeAll(f, states)))
		return nil
	}
	outer := f.ctx
	defer func() { f.ctx = outer }()
	if f.seeking && m.goal.liesIn(f, loop) || m.audit != nil && f.inRoot() {
		return m.anyPass(f, loop, states)
	}

	retries := m.trial != nil && slices.ContainsFunc(f.fn.Retries, func(r ir.Retry) bool { return r.Loop == loop && !r.Contention })
	limit, cause := unrolled, taint(0)
	if retries {
		limit, cause = unrolledRetry, fromInner
	}
	repeated := map[id]bool{} // the failures that this loop has retried
	failedBefore := retries && slices.ContainsFunc(states, func(s *state) bool { return m.trial.hasFailed(s.trace) })
	last := false
	for n := 1; len(states) > 0 && !m.halted(); n++ {
		f.ctx = outer.with(id(header)).with(id(n))
		before := states[0].fork()
		again, left := m.region(f, loop, flowsTo(header, states))
		for _, exit := range left {
			if repeated[exit.trace.failure()] {
				m.noteInner(f, exit.state, !last)
			}
		}
		exits = append(exits, left...)
		if last {
			break
		}
		states = m.settleAt(f, header, again)
		if retries && !failedBefore {
			m.noteRepeated(states, repeated)
		}
		if last = n == limit || slices.ContainsFunc(left, func(exit flow) bool { return leavesUndecided(exit, states, m.conditions) }); last {
			for _, s := range states {
				m.widenState(f, header, before, s, cause)
			}
		}
	}
	return exits
}

// leavesUndecided reports whether a path left a loop while one like it stayed, by a test of how far the loop has got.
func leavesUndecided(exit flow, staying []*state, conditions map[id]condition) bool {
	return slices.ContainsFunc(staying, func(s *state) bool {
		if s.trace.apart(exit.trace) {
			return false
		}
		return !s.ways.diff(exit.ways, func(name id, a, b ways) bool {
			return a == 0 || b == 0 || a&b != 0 || conditions[name].taint&fromContext != 0
		})
	})
}

// noteRepeated notes the failures that an inner retry goes round for.
func (m *machine) noteRepeated(states []*state, repeated map[id]bool) {
	for _, s := range states {
		if m.trial.hasFailed(s.trace) && !s.trace.failed.soft {
			repeated[s.trace.failure()] = true
		}
	}
}

// noteInner records that a path has been through a retry within the attempt.
func (m *machine) noteInner(f *frame, s *state, counted bool) {
	if s.trace.hits < 2 && counted {
		return
	}
	inner := &site.Inner{Chain: m.chainTo(f)}
	if counted {
		inner.Attempts = s.trace.hits
	}
	s.note().inner = inner
}

// chainTo returns the calls that lead from the site under study to a frame.
func (m *machine) chainTo(f *frame) []site.Step {
	if f == m.trial.frame {
		return []site.Step{{Name: "the inner loop"}}
	}
	top := m.top
	defer func() { m.top = top }()
	m.top = f.parent
	return m.chain(m.trial.frame)
}

// anyPass runs one pass that stands for every pass of a loop.
func (m *machine) anyPass(f *frame, loop int, states []*state) []flow {
	header := f.fn.Loops[loop-1].Header
	f.ctx = f.ctx.with(id(header))
	var cause taint
	if m.audit != nil {
		cause = m.audit.enter(m, f, loop)
	}
	for _, s := range states {
		for _, phi := range f.fn.Blocks[header].Phis {
			if t := f.fn.Type(phi.Type); t.Kind != ir.Pointer && t.Kind != ir.Signature {
				s.regs[phi.Dst] = someValue(f.ctx.with(id(phi.Dst)), t, s.regs[phi.Dst].taint|fromShared|cause)
			}
		}
	}
	again, exits := m.region(f, loop, flowsTo(header, states))
	if m.audit != nil {
		m.audit.leave(again)
	}
	return exits
}

func flowsTo(block int, states []*state) []flow {
	flows := make([]flow, len(states))
	for i, s := range states {
		flows[i] = flow{state: s, block: block}
	}
	return flows
}

// mergeAll returns one state for all that reach a block.
func (m *machine) mergeAll(f *frame, states []*state) *state {
	merged := states[0].fork()
	for _, s := range states[1:] {
		m.mergeInto(merged, s, allRegs(f.fn))
	}
	return merged
}

func allRegs(fn *ir.Func) []ir.Reg {
	regs := make([]ir.Reg, fn.Regs)
	for i := range regs {
		regs[i] = ir.Reg(i)
	}
	return regs
}

// widenState makes unknown whatever a pass of a loop has changed.
func (m *machine) widenState(f *frame, header int, before, after *state, cause taint) {
	var carried []ir.Reg
	for _, phi := range f.fn.Blocks[header].Phis {
		carried = append(carried, phi.Dst)
	}
	m.widenRegs(f.ctx, carried, before, after, cause)
}

func (m *machine) widenRegs(name id, carried []ir.Reg, before, after *state, cause taint) {
	for _, r := range carried {
		old, now := before.regs[r], after.regs[r]
		if old != nil && now != nil && old.kind == ref && now.kind == ref && old.obj != now.obj && now.num < 0 {
			// A captured loop variable is a new cell in each pass.
			content := widen(m.load(&before.world, old, noType), m.load(&after.world, now, noType), name.with(id(r)), cause)
			m.amend(&after.world, now, func(c *value) { *c = *content })
			continue
		}
		if after.regs[r] = widen(old, now, name.with(id(r)), cause); now != nil && now.kind == ref && now.num > 0 && m.deep(&after.world, now).taint&(fromFailure|fromCause) != 0 {
			after.regs[r] = after.regs[r].tainted(fromCause) // a list of errors is still that, whatever its length
		}
	}
	before.heap.diff(after.heap, func(obj id, x, y *object) bool {
		if y == nil || x == nil && y.local {
			return true
		}
		old, why := y.val.untouched(), cause
		if x != nil {
			old = x.val
		}
		if !y.local && cause == fromCounter {
			why |= fromBudget
		}
		after.heap = after.heap.set(obj, &object{widen(old, y.val, name.with(obj), why), y.depth, y.local})
		return true
	})
}

func retriesAt(fn *ir.Func, p ir.Point) bool {
	return slices.ContainsFunc(fn.Retries, func(r ir.Retry) bool { return r.Point == p })
}
