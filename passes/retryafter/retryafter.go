package retryafter

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/pause"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("retryafter", doc, model, run)
}

func check(strict bool) rule.Check {
	return rule.Check{
		Kinds: rule.Live,
		Flawed: func(s *site.Site) bool {
			d := s.Decision("429")
			named := d.NamedBy == site.SamePackage || strict && d.NamedBy != ""
			return d.Verdict == site.Retried && named && d.Response && !s.Pause.RetryAfter
		},
		Sound: func(s *site.Site) string {
			switch {
			case s.Decision("429").Verdict != site.Retried:
				return "HTTP 429 is not known to be retried"
			case s.Pause.RetryAfter:
				return "Retry-After is read, or may be"
			}
			return "this package does not name HTTP 429 with the response at hand"
		},
	}
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check(pkg.Strict).Sites(pkg) {
		message := fmt.Sprintf("%s is retried after HTTP 429 without reading Retry-After, so it can stay rate-limited; wait as long as the server asks", rule.Operation(s))
		draft := func() []edit.Proposal { return pause.Obey(pass, pkg, s) }
		trace := slices.Concat(rule.Course(s, s.Decision("429")), rule.Pauses(s))
		findings = append(findings, rule.At(s, nil, message, draft).Showing(trace).As(rule.Warning))
	}
	return findings
}
