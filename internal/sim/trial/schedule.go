package trial

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// describeSchedule records a site's bound, pause and exhaustion. It reports whether the function's callers may change them.
func (m *simulation) describeSchedule(q *study, s *site.Site, tab *table, survey *trial) (open bool) {
	rows := tab.retried()
	if len(rows) == 0 {
		rows = slices.DeleteFunc(slices.Clone(tab.rows), func(r *row) bool { return r.Verdict != "" || r.op.Soft || r.repeats == nil })
	}
	type way struct {
		route   value.ID
		op      *state.Operation
		test    string
		namedBy site.Proximity
		pause   value.ID
	}
	runs := map[way]*exhaustionRun{}
	var earlier []*exhaustionRun
	var main, counted, uncounted *exhaustionRun
	for _, r := range rows {
		if r.Failure.Context && len(rows) > 1 && main != nil {
			continue
		}
		key := way{r.trace.Route, r.op, r.Test, r.NamedBy, cmp.Or(r.trace.Pause, value.Nil).Fingerprint()}
		if runs[key] == nil {
			runs[key] = m.exhaust(q, r, earlier)
			earlier = append(earlier, runs[key])
		}
		p := runs[key]
		// Where an inner retry or an SDK's waiter has just made its attempts, the pace is its own.
		pacedWithin := r.trace.Hits > 1 || r.trace.Inner != nil && !r.trace.Inner.Default || r.op.Callee.Short == "Wait"
		r.Unpaused, r.Attempts, r.Delays = p.unpaused() && !pacedWithin, p.bound.Attempts, p.delays()
		// A pause that is worked out from the answer, in its body or out of sight, is the one that the server asks for.
		q.ReadsRetryAfter = q.ReadsRetryAfter || slices.ContainsFunc(p.pauses, func(v *value.Value) bool {
			return v != nil && v.Kind == value.Unknown && r.Failure.Status == http.StatusTooManyRequests && v.DependsOn(value.FromFailure|value.FromBody)
		})
		if main == nil || main.trial.Failure.Class == catalog.Contended || main.unpaused() && !p.unpaused() && r.Failure.Class == catalog.Transient {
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
	q.awaits = q.awaits || slices.ContainsFunc(main.trial.died, func(w state.Path) bool { return w.Trace.Awaits })
	m.describeBound(q, s, tab, main, counted, uncounted)
	m.describePause(q, s, main)
	m.describeExhaustion(q, s, tab, cmp.Or(counted, main), survey)
	for i := range s.Inner {
		s.Inner[i].Shared = s.Inner[i].Shared || tab.endsAtDeadline() || slices.ContainsFunc(main.guards, func(g guard) bool { return g.Taint&value.FromInner != 0 && g.Taint&value.FromCounter != 0 })
	}
	unsettled := s.Bound.Limit == site.Caller || s.Bound.Attempts == 0 && s.Bound.Limit != site.None
	return unsettled || slices.ContainsFunc(main.pauses, func(v *value.Value) bool { return v != nil && v.DependsOn(value.FromParam) })
}

// endsAtDeadline reports whether one deadline, set before the attempts, ends both the operation and the site.
func (tab *table) endsAtDeadline() bool {
	return tab.main.Context != nil && tab.main.Context.DependsOn(value.FromClock) &&
		slices.ContainsFunc(tab.rows, func(r *row) bool { return r.Failure.Name == catalog.Expired && r.Verdict == site.Stopped })
}

func (m *simulation) describeBound(q *study, s *site.Site, tab *table, main, counted, uncounted *exhaustionRun) {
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
	if !m.Owns(q.Frame) {
		s.Bound.Pos = 0
	}
	if s.Bound.Limit == site.None && !isTrustworthy(chosen) {
		s.Bound.Limit = ""
	}
	if ctx := tab.main.Context; s.Bound.Limit == site.None && ctx != nil && ctx.Aspect != value.Endless {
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
		s.Bound.Pos = cmp.Or(r.Policy.Chosen.Choices[catalog.Attempts].Pos, r.Policy.Chosen.Choices[catalog.Elapsed].Pos)
		if elapsed := r.Policy.Get(catalog.Elapsed); s.Bound.Limit == site.Deadline && elapsed.Kind == value.Number {
			s.Bound.Elapsed = time.Duration(elapsed.Num)
		}
	}
}

// isTrustworthy reports whether the pass that stands for all later ones got to the operation.
func isTrustworthy(p *exhaustionRun) bool { return len(p.trial.late) > 0 }

// attemptsBeforeLoop reports whether a loop starts with the error of a first attempt that is written out before it.
func attemptsBeforeLoop(q *study) bool {
	return slices.ContainsFunc(q.cycle.carried, func(r ir.Reg) bool {
		v := q.cycle.start.Regs[r]
		return v != nil && v.Kind != value.Null && (v.Kind == value.ErrorValue || v.Type.Error || v.Type == value.NoType && v.DependsOn(value.FromEarlier)) && v.Aspect != value.Sentinel &&
			(v.Kind != value.ErrorValue || v.Taint != 0)
	})
}

func (m *simulation) describePause(q *study, s *site.Site, p *exhaustionRun) {
	if len(p.trial.repeats) == 0 {
		return // no pause has been seen, as when the fuel runs out in the first pass
	}
	first := p.trial.repeats[0].Trace
	pause := site.Pause{Pos: first.PausedAt, RetryAfter: q.ReadsRetryAfter}
	for _, r := range p.trial.repeats {
		pause.Deaf, pause.Pos = pause.Deaf || r.Trace.Deaf, cmp.Or(pause.Pos, r.Trace.PausedAt)
	}
	var all value.Taint
	for _, v := range p.pauses {
		if v = cmp.Or(v, value.NumberOf(0)); v.Kind != value.Number {
			all |= v.Taint | value.FromCheck
			continue
		}
		if all |= v.Taint; all&value.FromCheck == 0 {
			pause.Delays = append(pause.Delays, time.Duration(v.Num))
		}
	}
	pause.NoJitter = all&(value.FromRandom|value.FromUnseen|value.FromBody) == 0
	shape(&pause, all)
	if p.unpaused() {
		pause.Growth = catalog.NoPause
	}
	if s.Bound.Limit == site.Deadline || s.Bound.Limit == "" || s.Bound.Limit == site.Count && anyGuard(m.lastGuards(p.trial), value.FromCounter) && s.Bound.Attempts == 0 {
		pause.Overflows = 0
	}
	if r := q.cycle.library; r != nil {
		pause.Pos = cmp.Or(r.Policy.Chosen.Choices[catalog.Delay].Pos, pause.Pos)
		pause.RetryAfter = pause.RetryAfter || !r.Policy.Get(catalog.RetryAfter).Empty() && r.Policy.Get(catalog.RetryAfter) != value.Absent && r.Protocol == catalog.Request
		if growth := r.Policy.Get(catalog.Grows); pause.Growth == "" && growth.Kind == value.Text {
			pause.Growth = catalog.Growth(growth.Str)
		}
	}
	s.Pause = pause
}

// shape works out how a pause grows from its first values, which depend on all.
func shape(p *site.Pause, all value.Taint) {
	d := p.Delays
	if len(d) == 0 {
		if all&(value.FromCounter|value.FromUnseen|value.FromBody|value.FromFailure|value.FromResult|value.FromClock|value.FromRenewed) == 0 {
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
		if n > 1 || all&value.FromCounter == 0 {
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
	p.Uncapped = p.Cap == 0 && p.Overflows == 0 && all&value.FromCheck == 0 && d[n-1] > time.Hour
}
