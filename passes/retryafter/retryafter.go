package retryafter

import (
	"fmt"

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

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	ignores := func(s *site.Site) bool {
		d := s.Decision("429")
		named := d.NamedBy == site.SamePackage || pkg.Strict && d.NamedBy != ""
		return d.Verdict == site.Retried && named && d.Response && !s.Pause.RetryAfter
	}
	for _, s := range pkg.Sites {
		if s.Kind == site.Dead || !s.Owns(ignores) {
			continue
		}
		message := fmt.Sprintf("%s is retried after HTTP 429 without reading Retry-After, so it can stay rate-limited; wait as long as the server asks", s.Attempt.Name)
		draft := func() []edit.Proposal { return pause.Obey(pass, pkg, s) }
		findings = append(findings, rule.At(s, s.Attempt.Chain, message, draft).As(rule.Warning))
	}
	return findings
}
