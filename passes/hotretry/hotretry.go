package hotretry

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("hotretry", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry, site.Wait},
	Flawed: hot,
	Sound: func(s *site.Site) string {
		switch {
		case !s.Attempt.Remote():
			return "the attempt is not known to be remote"
		case s.Pause.Growth == catalog.NoPause:
			return "it makes one more attempt only, or changes the request, or its failures need no time to clear"
		}
		return "it pauses between attempts, or may"
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		draft := func() []edit.Proposal { return fixes(pass, pkg, s) }
		level := rule.ErrorIf(isKnownToHammer(s))
		trace := course(s)
		findings = append(findings, rule.At(s, nil, message(s), draft).Showing(trace).As(level))
	}
	return append(findings, handlers(pass, pkg)...)
}

func hot(s *site.Site) bool {
	vanishes := s.Pause.Overflows > 0 || s.Pause.Fades != ""
	return s.Attempt.Remote() && (vanishes || slices.ContainsFunc(s.MayRetry(), unpaused) && !startsOver(s) && !blocks(s))
}

// isKnownToHammer reports whether the site itself shows that a failing service gets attempt after attempt.
// A reply that refuses may name another node, and what is wired in may be a pool whose next connection is sound.
func isKnownToHammer(s *site.Site) bool {
	fails := func(d site.Decision) bool { return d.Failure.Name != catalog.Refusal }
	return s.Attempt.Reach == catalog.Remote && slices.ContainsFunc(s.Retried(), fails) && !waitsOutTimeouts(s) && !s.BacksOffWithin() &&
		(len(s.Wiring) == 0 || s.Bound.Limit != site.Count)
}

// startsOver holds for a write that is made anew only because what it was adding to has gone.
func startsOver(s *site.Site) bool {
	return s.Attempt.Effect == catalog.Idempotent && s.Bound.Limit == site.Count &&
		!slices.ContainsFunc(s.MayRetry(), func(d site.Decision) bool { return unpaused(d) && d.Failure.Class != catalog.Absent })
}

// blocks holds for a call that is told how long to wait for something, and is made again only when that time is up.
func blocks(s *site.Site) bool {
	return s.Attempt.HasTimeout && s.Attempt.Effect != catalog.Write && !slices.ContainsFunc(s.MayRetry(), func(d site.Decision) bool {
		return unpaused(d) && d.Failure.Name != catalog.Timeout
	})
}

// waitsOutTimeouts holds for a count that is set elsewhere, of attempts that each follow only a timeout, which paces them.
func waitsOutTimeouts(s *site.Site) bool {
	return s.Bound.Limit == site.Count && s.Bound.Attempts == 0 && s.Pause.First == 0 &&
		!slices.ContainsFunc(s.Retried(), func(d site.Decision) bool { return d.Failure.Name != catalog.Timeout && !d.Failure.Context })
}

// unpaused holds for a failure that a pause would give time to clear, and that gets none.
func unpaused(d site.Decision) bool {
	needsTime := d.Failure.Class == catalog.Transient || d.Failure.Class == catalog.Absent || d.Failure.Status != 0 && d.Failure.Class != catalog.Contended ||
		d.Failure.Name == catalog.Opaque || d.Failure.Name == catalog.Refusal
	return d.Unpaused && needsTime && !d.Repaired && !d.Failure.Context && d.Attempts != 2
}

func message(s *site.Site) string {
	const harm = "so it hammers a service that is already failing"
	retried, d := s.Retried(), hurried(s)
	switch {
	case s.Pause.Fades != "":
		return fmt.Sprintf(fadings[s.Pause.Fades], rule.Operation(s))
	case s.Pause.Overflows > 0:
		return fmt.Sprintf("the pause between attempts of %s overflows at attempt %d, before its cap applies; cap the exponent", rule.Operation(s), s.Pause.Overflows)
	case s.Pause.First > 0 && s.Pause.First < time.Microsecond:
		return fmt.Sprintf("%s is retried after a pause of %v, %s; give the pause a unit", rule.Operation(s), s.Pause.First, harm)
	case s.BacksOffWithin():
		return fmt.Sprintf("%s is retried with no pause as soon as its own attempts have run out; wait before the next round, or leave the retries to it", rule.Operation(s))
	case s.Pause.Growth != catalog.NoPause && slices.ContainsFunc(retried, unpaused) && slices.ContainsFunc(retried, func(d site.Decision) bool { return !d.Unpaused }):
		return fmt.Sprintf("%s is retried with no pause after %s%s, %s; pause on every failing path",
			rule.Operation(s), rule.Failure(s, d.Failure), rule.Within(s, d), harm)
	}
	return fmt.Sprintf("%s is retried with no pause, even after %s%s, %s; wait longer after each failure",
		rule.Operation(s), rule.Failure(s, d.Failure), rule.Within(s, d), harm)
}

var fadings = map[site.Fading]string{
	site.ZeroCap:     "the pause between attempts of %s is held to a cap of zero, which this library does not read as no cap; set the cap",
	site.SmallFactor: "the pause between attempts of %s is multiplied by less than 1, so it falls to nothing; give it a factor above 1",
	site.NoStopValue: "%s is retried with no pause once the backoff's time is up, because its Stop is zero; set Stop, or use the constructor",
	site.IgnoredStop: "%s is retried with no pause once the backoff has run out, because its Stop is taken for a pause; give up on Stop",
}

// hurried returns the failure that best shows the lack of a pause: that of an overloaded server, if it is one of them.
func hurried(s *site.Site) site.Decision {
	for _, d := range []site.Decision{s.Decision("503"), s.Decision("429")} {
		if hasStatus := s.Attempt.HTTP || s.Attempt.GRPC || d.StatusTested; hasStatus && unpaused(d) {
			return d
		}
	}
	for _, d := range append([]site.Decision{s.Decision(catalog.Dropped)}, s.MayRetry()...) {
		if unpaused(d) {
			return d
		}
	}
	return rule.Typical(s)
}

func course(s *site.Site) site.Witness {
	if s.Pause.Overflows > 0 || s.Pause.First > 0 && s.Pause.First < time.Microsecond {
		return rule.Round(s, rule.Pauses(s))
	}
	return slices.Concat(rule.Course(s, hurried(s)), rule.Step(s.Stmt.Pos(), "the next attempt starts at once"))
}
