package probe

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A persistence is what a site does about a failure that never clears.
type persistence struct {
	trial    *trial
	repaired bool // the request is changed between the attempts
	bound    site.Bound
	guards   []guard
	pauses   []*value // before the second attempt, the third, and so on; nil for none
	lastOnes []flow   // the paths on which the attempts run out
	counter  *counterTest
	opening  opening
}

// An opening is how the first passes of a persistence count and pause.
type opening struct {
	reckonings map[id]bool
	pauses     []id
}

func (o *opening) note(t *trial) {
	for _, s := range t.states {
		o.pauses = append(o.pauses, cmp.Or(s.trace.pause, nilVal).gist().with(id(s.trace.pausedAt)))
	}
}

// startsLike reports whether p counts and pauses like one that a count has ended, so that it would end alike.
func (p *persistence) startsLike(earlier *persistence) bool {
	return earlier.bound.Limit == site.Count && len(p.trial.states) > 0 && p.repaired == earlier.repaired &&
		slices.Equal(p.trial.failing, earlier.trial.failing) && isContention(p.trial.failure) == isContention(earlier.trial.failure) &&
		slices.Equal(p.opening.pauses, earlier.opening.pauses) && maps.Equal(p.opening.reckonings, earlier.opening.reckonings)
}

// How many passes are run one by one: at least, and at most.
const (
	fewPasses  = 3
	manyPasses = 128
	// openingPasses show how a failure is counted: the second is the first whose counter has advanced.
	openingPasses = 2
	// overflowPasses are enough for a pause that doubles to overflow.
	overflowPasses = 70
	// fuelPerRun ends the passes of a costly attempt early.
	fuelPerRun = 60_000
)

// persist runs a failure that never clears. If that starts like an earlier one that was counted out, it returns the earlier.
func (m *machine) persist(q *inquiry, r *row, earlier []*persistence) *persistence {
	t, thorough := m.begin(q, r.Failure, r.op.id), len(earlier) == 0
	p := &persistence{trial: t, repaired: r.Repaired}
	advance := func() {
		t.exits, t.died = nil, nil
		m.advance(t)
	}
	t.reckonings = map[id]bool{}
	for t.pass < openingPasses && len(t.states) > 0 {
		advance()
		p.opening.note(t)
	}
	p.opening.reckonings, t.reckonings = t.reckonings, nil
	if i := slices.IndexFunc(earlier, p.startsLike); i >= 0 {
		return earlier[i]
	}
	for t.pass < fewPasses && len(t.states) > 0 {
		advance()
	}
	if len(t.states) > 0 {
		if m.boundOf(p); p.bound.Limit == "" && len(t.late) == 0 {
			// The attempts may have run out just now, with only the loop's test to come.
			advance()
		}
	}
	p.readPauses()
	counting := p.bound.Limit == site.Count && !anyGuard(m.lastGuards(t), fromCounter)
	for start := m.spent; len(t.states) > 0 && t.pass < manyPasses && m.spent-start < fuelPerRun && (counting || thorough && p.isGrowing() && t.pass < overflowPasses); {
		advance()
		p.readPauses()
	}
	if len(t.states) == 0 {
		p.bound, p.lastOnes = site.Bound{Shared: p.bound.Shared}, t.runningOut()
		if len(p.lastOnes) > 0 || len(t.died) > 0 {
			p.bound.Limit, p.bound.Attempts = site.Count, 1+len(p.pauses)
		}
	}
	for _, in := range slices.SortedFunc(maps.Keys(t.tests), func(a, b *ir.Instr) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Pos(), b.Pos()))
	}) {
		if test := t.tests[in]; test.varied || test.stuck && p.counter == nil {
			p.counter = test
		}
	}
	return p
}

func (m *machine) lastGuards(t *trial) []guard {
	var staying []world
	for _, s := range t.states {
		staying = append(staying, s.world)
	}
	return m.guards(t.forks, staying, t.leaving(func(tr *trace) bool { return tr.failed != nil }))
}

// runningOut returns the exits that neither a context nor some other operation has chosen.
func (t *trial) runningOut() []flow {
	return slices.DeleteFunc(slices.Clone(t.exits), func(exit flow) bool {
		return exit.trace.failed == nil || exit.ways.get(doneMark) == wentTrue || !t.hasFailed(exit.trace) && exit.trace.sent != nil
	})
}

// boundOf runs one pass that stands for all later ones, and sees what can end it.
func (m *machine) boundOf(p *persistence) {
	t := *p.trial
	t.widened, t.exits, t.died, t.forks, t.repeats, t.states = true, nil, nil, nil, nil, nil
	t.tests, t.forked = map[*ir.Instr]*counterTest{}, nil
	for _, s := range p.trial.states {
		s = s.fork()
		m.widenRegs(t.base, t.cycle.carried, t.before, s, fromCounter)
		t.states = append(t.states, s)
	}
	m.advance(&t)
	p.guards = m.lastGuards(&t)
	if p.repaired {
		// That the repair cannot be made does not limit the attempts when it can.
		p.guards = slices.DeleteFunc(p.guards, func(g guard) bool { return g.taint&fromCheck != 0 && g.taint&(fromCounter|fromClock|fromContext) == 0 })
	}

	p.bound.Limit = site.None
	for _, kind := range []struct {
		taint taint
		limit site.Limit
	}{{^taint(0), ""}, {fromContext | fromShared, site.Caller}, {fromUnseen | fromRandom | fromResult | fromBody, ""}, {fromClock, site.Deadline}, {fromCounter, site.Count}} {
		for _, g := range p.guards {
			if g.taint&kind.taint != 0 && !isRenewed(g) || g.taint == 0 && kind.limit == "" {
				p.bound.Limit, p.bound.Shared = kind.limit, g.taint&fromBudget != 0
			}
		}
	}
	if len(t.states) == 0 {
		p.bound.Limit = ""
	}
	if i := slices.IndexFunc(p.guards, func(g guard) bool { return g.taint&(fromRenewed|fromCounter|fromUnseen) == fromRenewed }); i >= 0 && (p.bound.Limit == site.None || p.bound.Limit == site.Caller) {
		p.bound.Broken, p.bound.Pos = site.RenewedTimer, p.guards[i].pos
	}
	p.lastOnes = slices.DeleteFunc(t.runningOut(), func(exit flow) bool {
		return !slices.ContainsFunc(p.guards, func(g guard) bool {
			return g.taint&(fromCounter|fromClock) != 0 && g.taint&fromContext == 0 && exit.ways.get(g.name)&g.out != 0
		})
	})
	p.trial.late = t.repeats
}

func (p *persistence) readPauses() {
	p.pauses = nil
	last := 0
	for _, r := range p.trial.repeats {
		if r.pass != last {
			p.pauses, last = append(p.pauses, nil), r.pass
		}
		if latest := &p.pauses[len(p.pauses)-1]; *latest == nil || r.trace.pause != nil && (isTiny(*latest) || r.trace.pause.kind != number) {
			*latest = r.trace.pause
		}
	}
}

func isTiny(pause *value) bool {
	return pause == nil || pause.kind == number && pause.num < int64(time.Microsecond) && (pause.num != 0 || pause.rough || !pause.from(fromRandom))
}

// unpaused reports whether attempts follow each other at once. That only the second does so is no matter.
func (p *persistence) unpaused() bool {
	return len(p.pauses) > 0 && !slices.ContainsFunc(p.pauses[:min(len(p.pauses), 3)], func(v *value) bool { return !isTiny(v) })
}

// delays returns the pauses in order, as far as they are known.
func (p *persistence) delays() []time.Duration {
	var delays []time.Duration
	for _, v := range p.pauses {
		if v = cmp.Or(v, numberOf(0)); v.kind != number {
			break
		}
		delays = append(delays, time.Duration(v.num))
	}
	return delays
}

func (p *persistence) isGrowing() bool {
	n := len(p.pauses)
	return n > 1 && p.pauses[n-1] != nil && p.pauses[n-1].kind == number && p.pauses[n-1].from(fromCounter) && p.pauses[n-1].num > 0 &&
		p.pauses[0] != nil && p.pauses[n-1].num > p.pauses[0].num
}

// isRenewed holds for a guard that goes by nothing but a time that each pass measures anew.
func isRenewed(g guard) bool { return g.taint&(fromRenewed|fromClock|fromCounter) == fromRenewed }
