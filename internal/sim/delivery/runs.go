package delivery

import (
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/options"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// Runs is how often, and how soon, a queue runs a handler again when the handler leaves that to it.
type Runs struct {
	options.Policy
	Source  site.LimitSource
	Doubted bool
}

// RunsOf completes what the code around a handler sets with the framework's defaults.
func (m Model) RunsOf(w *state.Path, library *catalog.Library, setup queues.Setup) Runs {
	reader := options.Reader{Run: m.Run}
	defaults := &catalog.Library{Retry: &catalog.Retry{Defaults: library.Queue.Defaults}}
	policyOf := func(limit queues.Limit) options.Policy {
		chosen := reader.Apply(w, defaults, limit.Option, []*value.Value{limit.Count})
		for name, choice := range chosen.Choices {
			choice.Pos = limit.Pos
			chosen.Choices[name] = choice
		}
		return reader.PolicyOf(w, defaults, chosen)
	}
	r := Runs{Policy: reader.PolicyOf(w, defaults, &value.Settings{}), Doubted: setup.Filtered}
	for i, limit := range setup.Limits {
		p := policyOf(limit)
		if i > 0 && p.Get(catalog.Attempts).ID != r.Get(catalog.Attempts).ID {
			return Runs{Policy: policyOf(queues.Limit{Option: limit.Option, Count: value.UnknownSetting}), Doubted: r.Doubted}
		}
		if r.Policy = p; len(p.Chosen.Choices) > 0 {
			r.Source = site.InCode
		}
	}
	switch {
	case r.Source != "":
	case len(setup.Nearby) > 0:
		r.Policy = policyOf(queues.Limit{Option: setup.Nearby[0].Option, Count: value.UnknownSetting})
		r.Doubted = r.Doubted || slices.ContainsFunc(setup.Nearby, func(limit queues.Limit) bool {
			return policyOf(limit).Get(catalog.Attempts).ID == value.NumberOf(1).ID
		})
	case library.Queue.Broker:
		r.Source = site.MaybeUnset
	case r.Get(catalog.Attempts) != value.Absent:
		r.Source = site.ByDefault
	}
	return r
}

// Describe puts the queue's limit and pause where the trials have found a handler to have none of its own.
// It is given the paths that have come back to the handler's main operation, the count that the handler has
// read, if any, and whether nothing in the handler ends its runs.
func (limit Runs) Describe(s *site.Site, again []state.Path, counter string, endless bool) {
	h, reset := s.Handler, false
	for _, w := range again {
		if reset = reset || w.Trace.CountWasReset; h.Answer == nil || w.Trace.Answer != nil && w.Trace.Pause == nil {
			h.Answer, h.AnsweredAt = w.Trace.Answer, w.Trace.AnsweredAt
		}
	}
	if h.Answer == nil || h.Answer.Paced {
		s.Pause = pauseOf(limit.Policy)
	}
	attempts, count := limit.Get(catalog.Attempts), s.Bound.Attempts
	s.Bound.Broken, s.Bound.Counter = "", ""
	switch {
	case endless && reset && counter != "":
		s.Bound.Broken, s.Bound.Counter, h.Limit = site.StuckCounter, counter, site.InCode
	case endless && h.Answer != nil && h.Answer.Uncounted:
		h.Limit = site.InCode
	case s.Bound.Limit == site.Count &&
		(attempts.Kind != value.Number || !limit.Counts() || count > 0 && int64(count) <= attempts.Num):
		h.Limit = site.InCode
		return
	case attempts == value.Absent, !limit.Counts() && !endless:
		s.Bound = site.Bound{}
	case !limit.Counts():
		s.Bound, h.Limit = site.Bound{Limit: site.None, Pos: limit.Chosen.Choices[catalog.Attempts].Pos}, limit.Source
	case attempts.Kind == value.Number:
		s.Bound = site.Bound{Limit: site.Count, Attempts: int(attempts.Num), Pos: limit.Chosen.Choices[catalog.Attempts].Pos}
		h.Limit = limit.Source
	default:
		s.Bound = site.Bound{}
	}
	for i := range s.Decisions {
		if s.Decisions[i].Verdict == site.Retried {
			s.Decisions[i].Attempts = s.Bound.Attempts
		}
	}
}

// shownPauses is how many of a queue's own pauses are worked out.
const shownPauses = 30

// pauseOf describes the pause that a queue makes by itself.
func pauseOf(p options.Policy) site.Pause {
	pause := site.Pause{Growth: p.Growth(), NoJitter: p.Get(catalog.Jitter).Empty()}
	pause.First, pause.Cap = time.Duration(p.Get(catalog.Delay).Num), time.Duration(p.Get(catalog.MaxDelay).Num)
	for attempt := 1; attempt <= shownPauses && p.Delay(attempt).Kind == value.Number; attempt++ {
		pause.Delays = append(pause.Delays, time.Duration(p.Delay(attempt).Num))
	}
	return pause
}
