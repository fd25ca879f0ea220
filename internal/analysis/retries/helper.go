package retries

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// maxWrappers is how many functions may hand an operation on to a helper.
const maxWrappers = 5

// openLevels returns how many levels of callers may still decide something about a site.
func openLevels(found *study.Observation) int {
	switch {
	case found.OpenOperation && found.Helper == nil:
		return maxWrappers
	case found.OpenOperation:
		return found.Via.Open - 1
	case found.OpenSettings && (found.Helper == nil || found.Via.Open > 1):
		return 1
	case found.Helper == nil && takesKey(found.Site):
		return 1
	}
	return 0
}

// mayLiftLimit reports whether a helper's retry can be endless for some caller.
// A recursion chooses its own arguments from the second pass on, so a test of those is not its caller's to decide.
func mayLiftLimit(helper *study.Observation) bool {
	s := helper.Site
	if s == nil || s.Bound.Limit == site.None {
		return true
	}
	if s.Bound.Limit == site.Caller {
		for s.Helper != nil {
			s = s.Helper
		}
		return s.Form != site.Recursion || s.Attempt.HasContext
	}
	return helper.OpenSettings
}

// takesKey reports whether a site's write has a key only if its caller passes one.
func takesKey(s *site.Site) bool {
	return s != nil && slices.ContainsFunc(s.Writes, func(w site.Write) bool { return w.Key.Passed && w.Repeated != "" })
}

func isUnkeyed(w site.Write) bool { return w.Key.State == site.NoKey }

// tellsMore reports whether a call of a helper is a site of its own: it chooses the operation, or changes how it is retried.
func tellsMore(found, helper *study.Observation) bool {
	if found.Helper == nil {
		return true
	}
	if helper == nil {
		return false
	}
	if helper.OpenOperation {
		// A helper that asks for another pass after the errors that it knows is not dead because this operation has none of them.
		return helper.Site == nil || found.Site.Dead != site.NeverAsks || found.Site.Library == nil
	}
	s, h := found.Site, helper.Site
	changesBound := s.Bound.Limit == site.None && h.Bound.Limit != site.None || s.Bound.Attempts != h.Bound.Attempts
	dropsPause := s.Pause.Growth == catalog.NoPause && h.Pause.Growth != catalog.NoPause
	dropsKey := takesKey(h) && slices.ContainsFunc(s.Writes, isUnkeyed)
	inVain := s.Kind == site.Dead || s.Futile != nil && h.Futile == nil
	return inVain || dropsKey || changesBound || dropsPause || s.Blind() != h.Blind()
}

// settleHelpers lets a helper's callers in its own package say what it cannot see by itself.
func settleHelpers(sites []*site.Site, found map[retry]*study.Observation) {
	open := map[*site.Site]bool{}
	studied := map[*site.Site]int{} // the calls of each helper, whether they are sites or not
	for _, f := range found {
		if f != nil {
			open[f.Site] = f.OpenOperation
		}
		if f != nil && f.Site != nil {
			studied[f.Site.Helper]++
		}
	}
	callers := map[*site.Site][]*site.Site{}
	for _, s := range sites {
		callers[s.Helper] = append(callers[s.Helper], s)
	}
	for _, helper := range slices.Backward(sites) {
		if calls := callers[helper]; open[helper] && len(calls) > 0 && helper.Kind != site.Dead {
			settle(helper, calls)
		}
		if calls := callers[helper]; takesKey(helper) && len(calls) == studied[helper] {
			settleKey(helper, calls)
		}
	}
}

func settle(helper *site.Site, calls []*site.Site) {
	all := func(test func(*site.Site) bool) bool {
		return !slices.ContainsFunc(calls, func(s *site.Site) bool { return !test(s) })
	}
	if helper.Kind == site.Retry && all(func(s *site.Site) bool { return s.Kind != site.Retry }) {
		helper.Kind = site.Wait
	}
	if helper.Attempt.Reach == "" {
		helper.Attempt.Blunt = all(func(s *site.Site) bool { return s.Attempt.Blunt || s.Kind != site.Retry })
		if all(func(s *site.Site) bool { return s.Attempt.Reach == catalog.Local || s.Attempt.Reach == catalog.Pure }) {
			helper.Attempt.Reach = catalog.Local
		} else if slices.ContainsFunc(calls, func(s *site.Site) bool { return s.Attempt.Remote() }) {
			helper.Attempt.Reach = catalog.Remote
		}
	}
	if helper.Exhaustion.Loss != site.AlwaysNil && all(func(s *site.Site) bool { return s.Exhaustion.Followed && s.Exhaustion.Loss == "" }) {
		helper.Exhaustion.Loss = "" // every operation tells its own cause
	}
	adopt(helper, calls)
	adoptBody(helper, calls)
	// A POST that is harmless for some callers is a write only where they make it one.
	if !all(func(s *site.Site) bool { return slices.ContainsFunc(s.Writes, isUnkeyed) }) {
		helper.Writes = slices.DeleteFunc(helper.Writes, isUnkeyed)
	}
}

// settleKey takes its key from a helper if every call leaves that empty.
func settleKey(helper *site.Site, calls []*site.Site) {
	keyed := func(s *site.Site) bool { return !slices.ContainsFunc(s.Writes, isUnkeyed) }
	if len(calls) == 0 || slices.ContainsFunc(calls, keyed) {
		return
	}
	for i, w := range helper.Writes {
		if w.Key.Passed {
			helper.Writes[i].Key = site.Key{State: site.NoKey, Slot: w.Key.Slot}
		}
	}
}

// adopt gives a helper the blindness that shows in several of its calls alike, since it is the one place to mend that.
func adopt(helper *site.Site, calls []*site.Site) {
	if len(calls) < 2 {
		return
	}
	if !slices.ContainsFunc(calls, func(s *site.Site) bool { return !s.Blind() }) && !slices.ContainsFunc(helper.Decisions, stopsOnFailure) {
		helper.Decisions = calls[0].Decisions
		if waits := slices.DeleteFunc(slices.Clone(calls), func(s *site.Site) bool { return s.Kind == site.Retry }); 2*len(waits) < len(calls) {
			helper.Kind = site.Retry
		}
	}
}

// adoptBody gives a helper the spent body that several of its calls share, or that a wrapper has from several of its own.
// Bodies are shared if one place makes them or, where that is not known, if the helper itself sends them.
func adoptBody(helper *site.Site, calls []*site.Site) {
	seen, sends := map[token.Pos]bool{}, !helper.Attempt.Passed
	for _, s := range calls {
		if s.SpentBody == nil || helper.SpentBody != nil {
			continue
		}
		at := s.SpentBody.Made
		if sends {
			at = cmp.Or(at, s.SpentBody.Used)
		}
		if at.IsValid() && (seen[at] || s.SpentBody.Adopted && sends) {
			body := *s.SpentBody
			helper.SpentBody, body.Adopted = &body, true
		}
		seen[at] = true
	}
}

func stopsOnFailure(d site.Decision) bool { return d.Verdict == site.Stopped && !d.Failure.Context }

// repeatsOf returns what a retry adds to one around its function, as [ir.Retry] has it.
func repeatsOf(found *study.Observation) (failures string, attempts int) {
	s := found.Site
	if s == nil || s.Kind != site.Retry || s.Attempt.Passed || !s.Attempt.Remote() || s.Bound.Shared || s.Handler != nil {
		return "", 0
	}
	runsOut := s.Bound.Limit == site.Count || s.Bound.Limit == site.Deadline
	if loss := s.Exhaustion.Loss; !runsOut || loss == site.Swallowed || loss == site.AlwaysNil {
		return "", 0
	}
	var names []string
	for _, d := range s.Retried() {
		if d.Failure.Class == catalog.Transient && d.Failure.Symbol == "" && !d.Repaired && !strings.HasPrefix(d.Failure.Name, `"`) {
			names = append(names, d.Failure.Name)
		}
	}
	return strings.Join(names, ","), s.Bound.Attempts
}

// findSpawnedRetry makes a helper of a function that starts a goroutine to retry what its callers pass.
// The goroutine's literal is the site, so this call is none.
func (f *finder) findSpawnedRetry(fn *ir.Func) {
	if !slices.ContainsFunc(fn.Params, func(p ir.Var) bool { return fn.Type(p.Type).Kind == ir.Signature }) {
		return
	}
	for _, at := range f.engine.Spawns(fn) {
		if found := f.study(fn, at); found.Site != nil && found.Site.Kind != site.Dead && found.OpenOperation {
			at.Open = maxWrappers - 1
			fn.Retries = append(fn.Retries, at)
		}
	}
}
