package probe

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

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
	var earlier []*persistence
	var main, counted, uncounted *persistence
	for _, r := range rows {
		if r.Failure.Context && len(rows) > 1 && main != nil {
			continue
		}
		key := way{r.trace.route, r.op, r.Test, r.NamedBy, cmp.Or(r.trace.pause, nilVal).gist()}
		if runs[key] == nil {
			runs[key] = m.persist(q, r, earlier)
			earlier = append(earlier, runs[key])
		}
		p := runs[key]
		// Where an inner retry or an SDK's waiter has just made its attempts, the pace is its own.
		pacedWithin := r.trace.hits > 1 || r.trace.inner != nil && !r.trace.inner.Default || r.op.known.short == "Wait"
		r.Unpaused, r.Attempts, r.Delays = p.unpaused() && !pacedWithin, p.bound.Attempts, p.delays()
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
		s.Inner[i].Shared = s.Inner[i].Shared || tab.endsAtDeadline() || slices.ContainsFunc(main.guards, func(g guard) bool { return g.taint&fromInner != 0 && g.taint&fromCounter != 0 })
	}
	unsettled := s.Bound.Limit == site.Caller || s.Bound.Attempts == 0 && s.Bound.Limit != site.None
	return unsettled || slices.ContainsFunc(main.pauses, func(v *value) bool { return v != nil && v.from(fromParam) })
}

// endsAtDeadline reports whether one deadline, set before the attempts, ends both the operation and the site.
func (tab *table) endsAtDeadline() bool {
	return tab.main.context != nil && tab.main.context.from(fromClock) &&
		slices.ContainsFunc(tab.rows, func(r *row) bool { return r.Failure.Name == catalog.Expired && r.Verdict == site.Stopped })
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
