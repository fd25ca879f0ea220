package probe

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/ir"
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
}

// How many passes are run one by one: at least, and at most.
const (
	fewPasses  = 3
	manyPasses = 128
	// fuelPerRun ends the passes of a costly attempt early.
	fuelPerRun = 60_000
)

func (m *machine) persist(q *inquiry, r *row, thorough bool) *persistence {
	t := m.begin(q, r.Failure, r.op.id)
	p := &persistence{trial: t, repaired: r.Repaired}
	advance := func() {
		t.exits, t.died = nil, nil
		m.advance(t)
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
	for start := m.spent; len(t.states) > 0 && t.pass < manyPasses && m.spent-start < fuelPerRun && (counting || thorough && p.isGrowing() && t.pass < 70); {
		advance()
		p.readPauses()
	}
	if len(t.states) == 0 {
		p.bound, p.lastOnes = site.Bound{Shared: p.bound.Shared}, t.runningOut()
		if len(p.lastOnes) > 0 || len(t.died) > 0 {
			p.bound.Limit, p.bound.Attempts = site.Count, 1+len(p.pauses)
		}
	}
	for _, in := range slices.SortedFunc(maps.Keys(t.tests), func(a, b *ir.Instr) int { return cmp.Compare(a.Name, b.Name) }) {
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
			if g.taint&kind.taint != 0 && g.taint&(fromRenewed|fromClock) != fromRenewed || g.taint == 0 && kind.limit == "" {
				p.bound.Limit, p.bound.Shared = kind.limit, g.taint&fromBudget != 0
			}
		}
	}
	if len(t.states) == 0 {
		p.bound.Limit = ""
	}
	if i := slices.IndexFunc(p.guards, func(g guard) bool { return g.taint&fromRenewed != 0 }); i >= 0 && (p.bound.Limit == site.None || p.bound.Limit == site.Caller) {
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

// describeSchedule records a site's bound, pause and exhaustion. It reports whether the function's callers may change them.
func (m *machine) describeSchedule(q *inquiry, s *site.Site, tab *table, survey *trial) (open bool) {
	rows := tab.retried()
	if len(rows) == 0 {
		rows = slices.DeleteFunc(slices.Clone(tab.rows), func(r *row) bool { return r.Verdict != "" || r.op.soft || r.repeats == nil })
	}
	type way struct {
		route   id
		op      *operation
		test    string
		namedBy site.Proximity
		pause   id
	}
	runs := map[way]*persistence{}
	var main, counted, uncounted *persistence
	for _, r := range rows {
		if r.Failure.Context && len(rows) > 1 && main != nil {
			continue
		}
		key := way{r.trace.route, r.op, r.Test, r.NamedBy, cmp.Or(r.trace.pause, nilVal).id}
		if runs[key] == nil {
			runs[key] = m.persist(q, r, len(runs) == 0)
		}
		p := runs[key]
		// Where an inner retry has just made its attempts, the pace is its own.
		r.Unpaused, r.Attempts, r.Delays = p.unpaused() && r.trace.hits <= 1 && (r.trace.inner == nil || r.trace.inner.Default), p.bound.Attempts, p.delays()
		// A pause that is worked out from the answer, in its body or out of sight, is the one that the server asks for.
		q.readsRetryAfter = q.readsRetryAfter || slices.ContainsFunc(p.pauses, func(v *value) bool {
			return v != nil && v.kind == unknown && r.Failure.Status == http.StatusTooManyRequests && v.from(fromFailure|fromBody)
		})
		if main == nil || main.trial.failure.Class == catalog.Contended || main.unpaused() && !p.unpaused() && r.Failure.Class == catalog.Transient {
			main = p
		}
		switch {
		case r.Failure.Class == catalog.Contended && !tab.retriesOnly(isContention) || r.Repaired:
		case isAbsence(r.Failure) && r.Test != "" && p.bound.Limit == site.Caller && !tab.retriesOnly(isAbsence):
			// To wait for what is not there yet, for as long as the caller likes, is not to use up an attempt.
			q.awaits = true
		case p.bound.Limit == site.Count && (counted == nil || p.bound.Attempts > counted.bound.Attempts):
			counted = p
		case (p.bound.Limit == site.None || p.bound.Limit == site.Caller) && uncounted == nil:
			uncounted = p
		}
	}
	if main == nil || len(main.trial.repeats) == 0 {
		return false
	}
	q.awaits = q.awaits || slices.ContainsFunc(main.trial.died, func(w world) bool { return w.trace.awaits })
	m.describeBound(q, s, tab, main, counted, uncounted)
	m.describePause(q, s, main)
	m.describeExhaustion(q, s, tab, cmp.Or(counted, main), survey)
	for i := range s.Inner {
		s.Inner[i].Shared = s.Inner[i].Shared || slices.ContainsFunc(main.guards, func(g guard) bool { return g.taint&fromInner != 0 && g.taint&fromCounter != 0 })
	}
	unsettled := s.Bound.Limit == site.Caller || s.Bound.Attempts == 0 && s.Bound.Limit != site.None
	return unsettled || slices.ContainsFunc(main.pauses, func(v *value) bool { return v != nil && v.from(fromParam) })
}

func (m *machine) describeBound(q *inquiry, s *site.Site, tab *table, main, counted, uncounted *persistence) {
	chosen := cmp.Or(uncounted, counted, main)
	s.Bound = chosen.bound
	switch {
	case uncounted != nil && uncounted.counter != nil && uncounted.counter.stuck:
		s.Bound.Broken, s.Bound.Counter, s.Bound.Pos = site.StuckCounter, uncounted.counter.name, uncounted.counter.pos
	case uncounted != nil && counted != nil && counted.counter != nil:
		s.Bound.Broken, s.Bound.Counter, s.Bound.Pos = site.StuckCounter, counted.counter.name, counted.counter.pos
	case chosen.counter != nil && s.Bound.Broken == "":
		s.Bound.Pos = chosen.counter.pos
	}
	if !m.owns(q.frame) {
		s.Bound.Pos = 0
	}
	if s.Bound.Limit == site.None && !isTrustworthy(chosen) {
		s.Bound.Limit = ""
	}
	if ctx := tab.main.context; s.Bound.Limit == site.None && ctx != nil && ctx.aspect != endless {
		// The context fails the operation, and that error may end the attempts.
		if i := slices.IndexFunc(tab.rows, func(r *row) bool { return r.Failure.Name == catalog.Canceled }); i >= 0 && tab.rows[i].Verdict != site.Retried {
			s.Bound.Limit = site.Caller
		}
	}
	if s.Bound.Limit == site.Count && q.cycle.loop != 0 && s.Bound.Attempts > 0 && attemptsBeforeLoop(q) {
		s.Bound.Attempts++
		for _, r := range tab.rows {
			r.Attempts += min(r.Attempts, 1)
		}
	}
	if r := q.cycle.library; r != nil {
		s.Bound.Pos = cmp.Or(r.policy.chosen.choices[catalog.Attempts].pos, r.policy.chosen.choices[catalog.Elapsed].pos)
		if elapsed := r.policy.get(catalog.Elapsed); s.Bound.Limit == site.Deadline && elapsed.kind == number {
			s.Bound.Elapsed = time.Duration(elapsed.num)
		}
	}
}

// isTrustworthy reports whether the pass that stands for all later ones got to the operation.
func isTrustworthy(p *persistence) bool { return len(p.trial.late) > 0 }

// attemptsBeforeLoop reports whether a loop starts with the error of a first attempt that is written out before it.
func attemptsBeforeLoop(q *inquiry) bool {
	return slices.ContainsFunc(q.cycle.carried, func(r ir.Reg) bool {
		v := q.cycle.start.regs[r]
		return v != nil && v.kind != null && (v.kind == fault || v.typ.Error || v.typ == noType && v.from(fromEarlier)) && v.aspect != sentinel &&
			(v.kind != fault || v.taint != 0)
	})
}

func (m *machine) describePause(q *inquiry, s *site.Site, p *persistence) {
	if len(p.trial.repeats) == 0 {
		return // no pause has been seen, as when the fuel runs out in the first pass
	}
	first := p.trial.repeats[0].trace
	pause := site.Pause{Pos: first.pausedAt, RetryAfter: q.readsRetryAfter}
	for _, r := range p.trial.repeats {
		pause.Deaf, pause.Pos = pause.Deaf || r.trace.deaf, cmp.Or(pause.Pos, r.trace.pausedAt)
	}
	var all taint
	for _, v := range p.pauses {
		if v = cmp.Or(v, numberOf(0)); v.kind != number {
			all |= v.taint | fromCheck
			continue
		}
		if all |= v.taint; all&fromCheck == 0 {
			pause.Delays = append(pause.Delays, time.Duration(v.num))
		}
	}
	pause.NoJitter = all&(fromRandom|fromUnseen|fromBody) == 0
	shape(&pause, all)
	if p.unpaused() {
		pause.Growth = catalog.NoPause
	}
	if s.Bound.Limit == site.Deadline || s.Bound.Limit == "" || s.Bound.Limit == site.Count && anyGuard(m.lastGuards(p.trial), fromCounter) && s.Bound.Attempts == 0 {
		pause.Overflows = 0
	}
	if r := q.cycle.library; r != nil {
		pause.Pos = cmp.Or(r.policy.chosen.choices[catalog.Delay].pos, pause.Pos)
		pause.RetryAfter = pause.RetryAfter || !r.policy.get(catalog.RetryAfter).empty() && r.policy.get(catalog.RetryAfter) != absent && r.protocol == catalog.Request
		if growth := r.policy.get(catalog.Grows); pause.Growth == "" && growth.kind == text {
			pause.Growth = catalog.Growth(growth.str)
		}
	}
	s.Pause = pause
}

// shape works out how a pause grows from its first values, which depend on all.
func shape(p *site.Pause, all taint) {
	d := p.Delays
	if len(d) == 0 {
		if all&(fromCounter|fromUnseen|fromBody|fromFailure|fromResult|fromClock|fromRenewed) == 0 {
			p.Growth = catalog.Constant
		}
		return
	}
	if wrapped := slices.IndexFunc(d[1:], func(v time.Duration) bool { return v <= 0 }) + 1; wrapped > 2 {
		if d[wrapped-1] == d[wrapped-2] || slices.Max(d[:wrapped]) < time.Hour*24 {
			p.Overflows = wrapped + 1
		}
		d = d[:wrapped]
		p.Delays = d
	}
	p.First = d[0]
	if d[0] == 0 && len(d) > 1 {
		p.First = d[1]
	}
	n := len(d)
	switch {
	case slices.Max(d) == slices.Min(d):
		if n > 1 || all&fromCounter == 0 {
			p.Growth = catalog.Constant
		}
		return
	case n > 2 && d[2]-d[1] == d[1]-d[0]:
		p.Growth = catalog.Linear
	default:
		p.Growth = catalog.Exponential
	}
	if d[n-1] == d[n-2] {
		p.Cap = d[n-1]
	}
	// A cap that the attempts never reach cannot be seen, and none is needed until the pause is long.
	p.Uncapped = p.Cap == 0 && p.Overflows == 0 && all&fromCheck == 0 && d[n-1] > time.Hour
}
