package study

import (
	"cmp"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

func (m *simulation) describePause(q *study, s *site.Site, p *exhaustionRun) {
	if len(p.trial.Repeats) == 0 {
		return // no pause has been seen, as when the fuel runs out in the first pass
	}
	first := p.trial.Repeats[0].Trace
	pause := site.Pause{Pos: first.PausedAt, RetryAfter: q.ReadsRetryAfter}
	for _, r := range p.trial.Repeats {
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
	unknownCount := s.Bound.Limit == site.Count && trial.AnyGuard(m.lastGuards(p.trial), value.FromCounter) && s.Bound.Attempts == 0
	if s.Bound.Limit == site.Deadline || s.Bound.Limit == "" || unknownCount {
		pause.Overflows = 0
	}
	if r := q.Cycle.Library; r != nil {
		pause.Pos = cmp.Or(r.Policy.Chosen.Choices[catalog.Delay].Pos, pause.Pos)
		pause.RetryAfter = pause.RetryAfter || r.ObeysRetryAfter(&q.Start.Path)
		if growth := r.Policy.Get(catalog.Grows); pause.Growth == "" && growth.Kind == value.Text {
			pause.Growth = catalog.Growth(growth.Str)
		}
	}
	if pause.Fades = m.fadingOf(q, s, p); pause.Fades != "" {
		pause.Overflows = 0
	}
	s.Pause = pause
}

// fadingOf returns why the pause that a library gives comes to nothing, or "".
func (m *simulation) fadingOf(q *study, s *site.Site, p *exhaustionRun) site.Fading {
	if s.Bound.Limit == "" || s.Bound.Limit == site.Count && s.Bound.Attempts == 0 || len(p.pauses) == 0 {
		return ""
	}
	last := cmp.Or(p.pauses[len(p.pauses)-1], value.Nil)
	if r := q.Cycle.Library; r != nil {
		// The operation may pause by itself as well.
		if pacing := r.Pacing(&q.Start.Path); last.ID == pacing.Delay(len(p.pauses)).ID {
			return pacing.Fading(s.Bound.Attempts)
		}
		return ""
	}
	backoff, given := q.Backoffs[last.ID]
	endless := s.Bound.Limit == site.None || s.Bound.Limit == site.Caller
	switch {
	case !given:
		return ""
	case backoff.MayStop && endless && !m.Examined[last.ID]:
		return site.IgnoredStop
	}
	return backoff.Fading(s.Bound.Attempts)
}

// shape works out how a pause grows from its first values, which depend on all.
func shape(p *site.Pause, all value.Taint) {
	d := p.Delays
	if len(d) == 0 {
		const fromOutcome = value.FromBody | value.FromFailure | value.FromResult
		if all&(fromOutcome|value.FromCounter|value.FromUnseen|value.FromClock|value.FromRenewed) == 0 {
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

func (p *exhaustionRun) readPauses() {
	p.pauses = nil
	last := 0
	for _, r := range p.trial.Repeats {
		if r.Pass != last {
			p.pauses, last = append(p.pauses, nil), r.Pass
		}
		latest, pause := &p.pauses[len(p.pauses)-1], r.Trace.Pause
		if *latest == nil || pause != nil && (isTiny(*latest) || pause.Kind != value.Number) {
			*latest = r.Trace.Pause
		}
	}
}

func isTiny(pause *value.Value) bool {
	if pause == nil || pause.Kind != value.Number {
		return pause == nil
	}
	isJitterAlone := pause.Num == 0 && !pause.Approximate && pause.DependsOn(value.FromRandom)
	return pause.Num < int64(time.Microsecond) && !isJitterAlone
}

// unpaused reports whether attempts follow each other at once. That only the second does so is no matter.
func (p *exhaustionRun) unpaused() bool {
	return len(p.pauses) > 0 && !slices.ContainsFunc(p.pauses[:min(len(p.pauses), 3)], func(v *value.Value) bool { return !isTiny(v) })
}

// delays returns the pauses in order, as far as they are known.
func (p *exhaustionRun) delays() []time.Duration {
	var delays []time.Duration
	for _, v := range p.pauses {
		if v = cmp.Or(v, value.NumberOf(0)); v.Kind != value.Number {
			break
		}
		delays = append(delays, time.Duration(v.Num))
	}
	return delays
}

func (p *exhaustionRun) isGrowing() bool {
	if len(p.pauses) < 2 {
		return false
	}
	first, last := p.pauses[0], p.pauses[len(p.pauses)-1]
	if first == nil || last == nil || last.Kind != value.Number {
		return false
	}
	return last.DependsOn(value.FromCounter) && last.Num > max(first.Num, 0)
}
