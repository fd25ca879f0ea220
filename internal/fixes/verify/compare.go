package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
)

// compare judges a fix by what has become of its site, which is nil if that is no retry any more.
func (fix *Candidate) compare(fixed *version, after *site.Site) {
	before := fix.Site
	switch {
	case after == nil && fix.Aim.Stops == nil && (before.Kind != site.Dead || fix.Aim.Panics):
		fix.Unsafe = cmp.Or(fix.Unsafe, "the result still retries, as that could not be simulated")
	case after == nil || after.Kind == site.Dead:
		fix.Refusal = "the result could not be seen to retry"
	case before.Kind == site.Dead:
		// It had no behavior to keep, and the rules have judged the new one.
	default:
		fix.Refusal = cmp.Or(fix.compareDecisions(after), fix.compareSchedule(after))
		fix.Unsafe = cmp.Or(fix.Unsafe, fix.compareExits(fixed, after))
	}
}

// compareDecisions requires each failure to fare as it did, but for those that the fix is to stop.
func (fix *Candidate) compareDecisions(after *site.Site) string {
	fates := fatesOf(after)
	for _, old := range fatesOf(fix.Site) {
		i := slices.IndexFunc(fates, func(now site.Decision) bool { return now.Failure.Name == old.Failure.Name })
		if i < 0 {
			continue // the code no longer names it
		}
		if change := fix.unwantedChange(old, fates[i]); change != "" {
			return fmt.Sprintf("after %s the result would %s", old.Failure, change)
		}
	}
	if len(fix.Site.Retried()) > 0 && !slices.ContainsFunc(after.Decisions, func(d site.Decision) bool { return d.Verdict != site.Stopped }) {
		return "the result would retry nothing"
	}
	became := func(verdict site.Verdict) bool {
		return slices.ContainsFunc(after.Decisions, func(d site.Decision) bool {
			old := fix.Site.Decision(d.Failure.Name)
			return d.Verdict == verdict && (old.Failure.Name == "" || old.Verdict != verdict && old.Verdict != site.Stopped)
		})
	}
	switch unlisted := len(after.Decisions) < len(fix.Site.Decisions); {
	case !fix.Aim.Cures || unlisted || became(site.Stopped):
	case became(""):
		fix.Unsafe = cmp.Or(fix.Unsafe, "the new test holds for the right failures, as that could not be simulated")
	default:
		return "the result could not be seen to stop on any failure"
	}
	return ""
}

// fatesOf returns a site's table, and then what it does about the other errors that its attempt is seen to return.
func fatesOf(s *site.Site) []site.Decision {
	fates := slices.Clone(s.Decisions)
	for _, e := range s.Errors.Seen {
		if s.Decision(e.Failure.Name).Failure.Name == "" {
			fates = append(fates, e.Decision)
		}
	}
	return fates
}

// unwantedChange returns what is wrong with the new fate of one failure, or "".
func (fix *Candidate) unwantedChange(old, now site.Decision) string {
	mayStop := fix.Aim.Stops != nil && fix.Aim.Stops(old.Failure)
	mayRetry := fix.Aim.Retries != nil && fix.Aim.Retries(old.Failure)
	switch {
	case old.Forgiven != now.Forgiven && old.Verdict == now.Verdict:
		return "differ on whether the attempt has succeeded"
	case old.Verdict == site.Stopped && now.Verdict == site.Retried && !mayRetry:
		return "try again, where the code stops"
	case old.Verdict != site.Retried:
		return ""
	case old.Repaired && (now.Verdict == site.Stopped || now.Verdict == site.Retried && !now.Repaired):
		return "skip the repair that the code makes"
	case now.Verdict == site.Stopped && !mayStop:
		return "stop, where the code tries again"
	case now.Verdict == site.Retried && now.Unpaused && !old.Unpaused:
		return "not pause"
	}
	return ""
}

// compareExits returns what to check if a failure that the code stops on already would leave by new code.
func (fix *Candidate) compareExits(fixed *version, after *site.Site) string {
	for _, old := range fix.Site.Decisions {
		now := after.Decision(old.Failure.Name)
		if !old.Exit.IsValid() || !now.Exit.IsValid() {
			continue
		}
		if from := fixed.origin(now.Exit); old.Exit < from.start || from.end < old.Exit {
			return fmt.Sprintf("%s, on which the code stops already, may leave by the new branch instead", old.Failure)
		}
	}
	return ""
}

// compareSchedule requires the limit, the pause and the way out to stay as they are, unless the fix is about them.
func (fix *Candidate) compareSchedule(after *site.Site) string {
	before := fix.Site
	differ := func(a, b int64) bool { return a != 0 && b != 0 && a != b }
	// Once the loop's error is read after it, an earlier call that sets that variable is taken for a first attempt.
	recounted := after.Bound.Attempts == before.Bound.Attempts+1
	switch {
	case !fix.Aim.Limit && !recounted && differ(int64(before.Bound.Attempts), int64(after.Bound.Attempts)):
		return fmt.Sprintf("the result would make %d attempts, not %d", after.Bound.Attempts, before.Bound.Attempts)
	case !fix.Aim.Pause && differ(int64(before.Pause.First), int64(after.Pause.First)) && fix.Aim.Stops == nil:
		return fmt.Sprintf("the result would pause for %v, not %v", after.Pause.First, before.Pause.First)
	case before.OpenBody == nil && after.OpenBody != nil:
		return "the result would leave a response open"
	}
	return ""
}
