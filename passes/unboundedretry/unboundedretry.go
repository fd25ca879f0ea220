package unboundedretry

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("unboundedretry", doc, model, run)
}

func check(strict bool) rule.Check {
	return rule.Check{
		Kinds: []site.Kind{site.Retry, site.Wait},
		Flawed: func(s *site.Site) bool {
			return s.Bound.Broken != "" || s.Bound.Limit == site.None || strict && s.Bound.Limit == site.Caller
		},
		Sound: func(s *site.Site) string {
			switch s.Bound.Limit {
			case "":
				return "what ends the attempts is not known"
			case site.Caller:
				return "a caller's context or channel ends it, which only -strict reports"
			}
			return "a count or a deadline ends it"
		},
		StrictOnly: []rule.Exemption{
			rule.Exempt("endless.local", "the attempt is local, with no pause", func(s *site.Site) bool { return s.Trivial() && s.Bound.Broken == "" }),
			func(s *site.Site) site.Reason { return s.Lasting },
		},
	}
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check(pkg.Strict).Sites(pkg) {
		draft := func() []edit.Proposal { return fixes(pass, pkg, s) }
		trace := slices.Concat(rule.Course(s, endless(s)), rule.Pauses(s), rule.Step(s.Bound.Pos, breakage(s.Bound)))
		findings = append(findings, rule.At(s, nil, message(s), draft).Showing(trace).As(level(pass, s)).From(rule.Limiter(s)))
	}
	return append(findings, handlers(pass, pkg)...)
}

func level(pass *analysis.Pass, s *site.Site) rule.Level {
	switch {
	case s.Bound.Broken != "":
		return rule.Error
	case s.Bound.Limit != site.None || s.Trivial() || s.Bound.Meant: // only the strict profile reports these
		return rule.Warning
	}
	// To wait at start-up for a service or a port, for as long as it takes, is mostly meant.
	waits := s.Kind == site.Wait || s.Attempt.Reach == catalog.Local || waitsOut(s)
	return rule.ErrorIf(s.Pause.Growth == catalog.NoPause || rule.Awaited(pass, s) && !waits)
}

// waitsOut holds for a site that retries nothing but a rate limit, or errors that its code singles out as passing,
// such as that of a server which is starting. A service that is down ends it.
func waitsOut(s *site.Site) bool {
	return !slices.ContainsFunc(s.MayRetry(), func(d site.Decision) bool {
		isOwn := d.Test != "" && d.Failure.Class == "" && d.Failure.Status == 0 && d.Failure.Name == strconv.Quote(d.Failure.Text)
		return d.Failure.Status != http.StatusTooManyRequests && !isOwn
	})
}

func message(s *site.Site) string {
	switch {
	case s.Bound.Broken == site.StuckCounter:
		return fmt.Sprintf("%s can be retried for ever, because %s does not advance on every failure; count each attempt", rule.Operation(s), s.Bound.Counter)
	case s.Bound.Broken == site.RenewedTimer:
		return fmt.Sprintf("%s can be retried for ever, because the timeout starts again on each pass; start the timer before the loop", rule.Operation(s))
	case s.Bound.Limit == site.Caller:
		return fmt.Sprintf("%s is retried until the caller gives up; limit the attempts and return the last error", rule.Operation(s))
	}
	return fmt.Sprintf("%s is retried for ever%s if it keeps failing%s; limit the attempts and return the last error",
		rule.Operation(s), pace(s.Pause), with(s, endless(s).Failure))
}

// endless returns a failure that no count ends.
func endless(s *site.Site) site.Decision {
	for _, d := range s.Retried() {
		if d.Attempts == 0 && !d.Failure.Context && !d.Failure.IsContention() {
			return d
		}
	}
	return rule.Typical(s)
}

func with(s *site.Site, f catalog.Failure) string {
	if s.Blind() || f.Name == "" {
		return ""
	}
	return " with " + rule.Failure(s, f)
}

func pace(p site.Pause) string {
	switch {
	case p.Growth == catalog.NoPause:
		return ", with no pause,"
	case p.Growth == catalog.Constant && p.First > 0:
		return ", every " + rule.Duration(p.First) + ","
	}
	return ""
}

// breakage words what is wrong with the test or the setting that should end the attempts.
func breakage(b site.Bound) string {
	switch b.Broken {
	case site.StuckCounter:
		return "this test of " + b.Counter + " gives the same answer each time"
	case site.RenewedTimer:
		return "this timer starts again on each pass"
	}
	return "this sets no limit"
}
