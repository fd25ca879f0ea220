package retrypolicy

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/budget"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/pause"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the results of the given model and of the analyzer that budget.New makes.
func New(model, above *analysis.Analyzer) *analysis.Analyzer {
	return rule.Reading("retrypolicy", doc, []*analysis.Analyzer{model, above}, func(pass *analysis.Pass) []rule.Finding {
		return run(pass, pass.ResultOf[model].(*site.Package), pass.ResultOf[above].(*budget.Package))
	})
}

// A clause returns the message for a site that breaks it, or "".
type clause func(*site.Site, []ruling) string

func run(pass *analysis.Pass, pkg *site.Package, above *budget.Package) (findings []rule.Finding) {
	if above.Policy == nil {
		return nil
	}
	for _, s := range pkg.Sites {
		if s.Kind != site.Retry || s.Trivial() || s.Attempt.Blunt {
			rule.Quiet(pkg, s, "policy.scope", "a policy governs only plain retries, and none of a subprocess or of local work with no pause")
			continue
		}
		if s.Handler != nil {
			findings = append(findings, breaches(s, above.Policy)...)
			continue
		}
		all, before := rulings(s, above.Policy), len(findings)
		report := func(broken clause, draft rule.Draft) {
			if message := broken(s, all); message != "" && (s.Helper == nil || broken(s.Helper, rulings(s.Helper, above.Policy)) == "") {
				findings = append(findings, rule.At(s, nil, message, draft).Showing(rule.Round(s, rule.Pauses(s))))
			}
		}
		report(forbidden, nil)
		report(givenUp, nil)
		report(tooMany, func() []edit.Proposal { return lowerCount(pass, s, strictest(s, all).entry.Attempts) })
		report(tooSoon, func() []edit.Proposal {
			if !slices.ContainsFunc(all, func(r ruling) bool { return r.paced() && r.Unpaused }) {
				return nil
			}
			return pause.Add(pass, pkg, s)
		})
		if message := undelivered(pass, s, above); message != "" {
			findings = append(findings, rule.At(s, s.Attempt.Chain, message, nil))
		}
		if len(findings) == before {
			rule.Quiet(pkg, s, "rule.sound", "it is not seen to break an entry of the policy, unless its helper does")
		}
	}
	return append(findings, overdrafts(above)...)
}

// forbidden is broken by a site that retries a code that the policy does not.
func forbidden(s *site.Site, all []ruling) string {
	for _, r := range all {
		switch {
		case r.Verdict != site.Retried || r.entry.Retries():
		case s.Blind():
			return fmt.Sprintf("%s is retried on every error, but the policy says %s; stop on that code", rule.Operation(s), r.entry)
		default:
			return fmt.Sprintf("%s is retried after %s, but the policy says %s; stop on it", rule.Operation(s), r.failure(s), r.entry)
		}
	}
	return ""
}

// givenUp is broken by a site that tells failures apart, and stops on a code that the policy retries.
func givenUp(s *site.Site, all []ruling) string {
	if len(s.Inner) > 0 || !slices.ContainsFunc(s.Retried(), waitsOut) {
		return ""
	}
	unsafe := slices.ContainsFunc(s.Writes, func(w site.Write) bool { return w.Key.State != site.StableKey })
	for _, r := range all {
		if r.Verdict != site.Stopped || !r.entry.Retries() || r.entry.Code == policy.InvalidResponse {
			continue
		}
		// After such a failure the write may have happened, and unkeyedwrite forbids what the policy allows.
		if unsafe && (r.Failure.Ambiguous || r.entry.Code == policy.NetworkTimeout) {
			continue
		}
		if !r.handledAsAnother(s) {
			return fmt.Sprintf("%s is given up after %s, but the policy says %s; retry it", rule.Operation(s), r.failure(s), r.entry)
		}
	}
	return ""
}

// tooMany is broken by a site that makes more attempts than the policy allows.
func tooMany(s *site.Site, all []ruling) string {
	r := strictest(s, all)
	if r == nil {
		return ""
	}
	count := "with no limit on the count"
	if n := r.attempts(s); n > 0 {
		count = fmt.Sprintf("%d times", n)
	}
	return fmt.Sprintf("%s is attempted %s after %s, but the policy says %s; stop after %d attempts",
		rule.Operation(s), count, r.failure(s), r.entry, r.entry.Attempts)
}

// strictest returns the ruling with the lowest limit that the site exceeds, or nil.
func strictest(s *site.Site, all []ruling) *ruling {
	var lowest *ruling
	for i, r := range all {
		if r.paced() && r.entry.Attempts > 0 && exceeds(s, r) && (lowest == nil || r.entry.Attempts < lowest.entry.Attempts) {
			lowest = &all[i]
		}
	}
	return lowest
}

func exceeds(s *site.Site, r ruling) bool {
	if n := r.attempts(s); n > 0 {
		return n > r.entry.Attempts
	}
	switch s.Bound.Limit {
	case site.None, site.Caller:
		return true
	case site.Deadline:
		var waited time.Duration
		for _, delay := range r.Delays[:min(len(r.Delays), r.entry.Attempts)] {
			waited += delay
		}
		return len(r.Delays) >= r.entry.Attempts && waited < s.Bound.Elapsed
	}
	return false
}

// tooSoon is broken by a site that pauses less than the policy asks.
func tooSoon(s *site.Site, all []ruling) string {
	for _, r := range all {
		if !r.paced() || r.entry.First == 0 {
			continue
		}
		if r.Unpaused {
			return fmt.Sprintf("%s is retried with no pause after %s, but the policy says %s; wait at least %s",
				rule.Operation(s), r.failure(s), r.entry, policy.FormatDelay(r.entry.First))
		}
		if s.Pause.RetryAfter && r.entry.Code == policy.RateLimit {
			continue // the server says how long
		}
		for n, delay := range r.Delays {
			retry := n + 2
			if attempts := r.attempts(s); attempts > 0 && retry > attempts || r.entry.Attempts > 0 && retry > r.entry.Attempts {
				break
			}
			if want := r.entry.Delay(n); delay.Round(time.Millisecond) < want {
				return fmt.Sprintf("%s waits at most %s before attempt %d after %s, but the policy says %s; wait at least %s",
					rule.Operation(s), policy.FormatDelay(max(delay, 0)), retry, r.failure(s), r.entry, policy.FormatDelay(want))
			}
		}
	}
	return ""
}
