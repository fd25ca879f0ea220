package study

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// describeSchedule records a site's bound, pause and exhaustion. It reports whether the function's callers may change them.
func (m *simulation) describeSchedule(q *study, s *site.Site, tab *table, survey *trial.Trial) (open bool) {
	defer m.describeEvidence(q, s, tab) // which needs the counts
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
		pacedWithin := r.trace.Hits > 1 || r.trace.Inner != nil && !r.trace.Inner.Default || m.guessed(m.Guess.PacesItself(r.op.Callee.Short))
		// A cursor whose item nothing uses may be a backoff, and so may an unseen call that is asked what to do.
		mayPause := r.trace.TookItem || r.Verdict == "" && r.trace.Repaired
		r.Unpaused, r.Attempts, r.Delays = p.unpaused() && !pacedWithin && !mayPause, p.bound.Attempts, p.delays()
		// A pause that is worked out from the answer, in its body or out of sight, is the one that the server asks for.
		q.ReadsRetryAfter = q.ReadsRetryAfter || slices.ContainsFunc(p.pauses, func(v *value.Value) bool {
			return v != nil && v.Kind == value.Unknown && r.Failure.Status == http.StatusTooManyRequests && v.DependsOn(value.FromFailure|value.FromBody)
		})
		if main == nil || isMoreTypical(p, r.Failure, main) {
			main = p
		}
		switch {
		case r.Failure.Class == catalog.Contended && !tab.retriesOnly(catalog.Failure.IsContention) || r.Repaired:
		case r.Failure.IsAbsence() && r.Test != "" && p.bound.Limit == site.Caller && !tab.retriesOnly(catalog.Failure.IsAbsence):
			// To wait for what is not there yet, for as long as the caller likes, is not to use up an attempt.
			q.awaits = true
		case p.bound.Limit == site.Count && (counted == nil || p.bound.Attempts > counted.bound.Attempts):
			counted = p
		case (p.bound.Limit == site.None || p.bound.Limit == site.Caller) && uncounted == nil:
			uncounted = p
		}
	}
	if main == nil || len(main.trial.Repeats) == 0 {
		return false
	}
	q.awaits = q.awaits || slices.ContainsFunc(main.trial.Died, func(w state.Path) bool { return w.Trace.Awaits })
	m.describeBound(q, s, tab, main, counted, uncounted)
	m.describePause(q, s, main)
	m.describeExhaustion(q, s, tab, cmp.Or(counted, main), survey)
	m.describeErrorlessExhaustion(q, s, tab, cmp.Or(counted, main), survey)
	m.describeCallersEnding(q, s, tab, cmp.Or(counted, main), survey)
	for i := range s.Inner {
		countsInner := func(g trial.Guard) bool { return g.Taint&value.FromInner != 0 && g.Taint&value.FromCounter != 0 }
		s.Inner[i].Shared = s.Inner[i].Shared || tab.endsAtDeadline() || slices.ContainsFunc(main.guards, countsInner)
	}
	unsettled := s.Bound.Limit == site.Caller || s.Bound.Attempts == 0 && s.Bound.Limit != site.None
	return unsettled || slices.ContainsFunc(main.pauses, func(v *value.Value) bool { return v != nil && v.DependsOn(value.FromParam) })
}

// isMoreTypical reports whether the run of a failure shows a site's schedule better than another run does.
func isMoreTypical(p *exhaustionRun, failure catalog.Failure, other *exhaustionRun) bool {
	return other.trial.Failure.IsContention() || other.unpaused() && !p.unpaused() && failure.Class == catalog.Transient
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
	case uncounted != nil && uncounted.counter != nil && uncounted.counter.Stuck:
		s.Bound.Broken, s.Bound.Counter, s.Bound.Pos = site.StuckCounter, uncounted.counter.Name, uncounted.counter.Pos
	case uncounted != nil && counted != nil && counted.counter != nil:
		s.Bound.Broken, s.Bound.Counter, s.Bound.Pos = site.StuckCounter, counted.counter.Name, counted.counter.Pos
	case chosen.counter != nil && s.Bound.Broken == "":
		s.Bound.Pos = chosen.counter.Pos
	}
	if !m.Owns(q.Frame) {
		s.Bound.Pos = 0
	}
	if s.Bound.Limit == site.None && !isTrustworthy(chosen) {
		s.Bound.Limit = ""
	}
	if s.Bound.Limit == site.None && canBeCancelled(chosen.trial.Late[0].Op) {
		// The context fails the operation, and that error may end the attempts.
		i := slices.IndexFunc(tab.rows, func(r *row) bool { return r.Failure.Name == catalog.Canceled })
		if i >= 0 && tab.rows[i].Verdict != site.Retried {
			s.Bound.Limit = site.Caller
		}
	}
	if s.Bound.Limit == site.Count && q.Cycle.Loop != 0 && s.Bound.Attempts > 0 && attemptsBeforeLoop(q) {
		s.Bound.Attempts++
		for _, r := range tab.rows {
			r.Attempts += min(r.Attempts, 1)
		}
	}
	if r := q.Cycle.Library; r != nil {
		s.Bound.Pos = cmp.Or(r.Policy.Chosen.Choices[catalog.Attempts].Pos, r.Policy.Chosen.Choices[catalog.Elapsed].Pos)
		if elapsed := r.Policy.Get(catalog.Elapsed); s.Bound.Limit == site.Deadline && elapsed.Kind == value.Number {
			s.Bound.Elapsed = time.Duration(elapsed.Num)
		}
	}
}

func canBeCancelled(op *state.Operation) bool {
	return op.Context != nil && op.Context.Aspect != value.Endless
}

// isTrustworthy reports whether the pass that stands for all later ones got to the operation.
func isTrustworthy(p *exhaustionRun) bool { return len(p.trial.Late) > 0 }

// attemptsBeforeLoop reports whether a loop starts with the error of a first attempt that is written out before it.
func attemptsBeforeLoop(q *study) bool {
	return slices.ContainsFunc(q.Cycle.Carried, func(r ir.Reg) bool {
		switch v := q.Cycle.Start.Regs[r]; {
		case v == nil || v.Kind == value.Null || v.Aspect == value.Sentinel:
			return false
		case !q.Cycle.Variables().DecidesBranch(r):
			return false
		case v.Kind == value.ErrorValue:
			return v.Taint != 0
		default:
			return v.Type.Error || v.Type == value.NoType && v.DependsOn(value.FromEarlier)
		}
	})
}
