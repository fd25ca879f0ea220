package unboundedretry

import (
	"fmt"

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
			switch {
			case s.Bound.Limit == "":
				return "what ends the attempts is not known"
			case s.Bound.Limit == site.Caller:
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
		findings = append(findings, rule.At(s, s.Attempt.Chain, message(s), draft).As(level(pass, s)).From(rule.Limiter(s)))
	}
	return findings
}

func level(pass *analysis.Pass, s *site.Site) rule.Level {
	switch {
	case s.Bound.Broken != "":
		return rule.Error
	case s.Bound.Limit != site.None || s.Trivial() || s.Bound.Meant: // only the strict profile reports these
		return rule.Warning
	}
	return rule.ErrorIf(s.Pause.Growth == catalog.NoPause || rule.Awaited(pass, s))
}

func message(s *site.Site) string {
	switch {
	case s.Bound.Broken == site.StuckCounter:
		return fmt.Sprintf("%s can be retried for ever, because %s does not advance on every failure; count each attempt", s.Attempt.Name, s.Bound.Counter)
	case s.Bound.Broken == site.RenewedTimer:
		return fmt.Sprintf("%s can be retried for ever, because the timeout starts again on each pass; start the timer before the loop", s.Attempt.Name)
	case s.Bound.Limit == site.Caller:
		return fmt.Sprintf("%s is retried until the caller gives up; limit the attempts and return the last error", s.Attempt.Name)
	}
	return fmt.Sprintf("%s is retried for ever if it keeps failing; limit the attempts and return the last error", s.Attempt.Name)
}
