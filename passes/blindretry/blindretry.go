package blindretry

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("blindretry", doc, model, run)
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	for _, s := range pkg.Sites {
		if s.Kind != site.Retry || !s.Owns((*site.Site).Blind) {
			continue
		}
		if !pkg.Strict && (s.Attempt.Blunt || s.Trivial() || onlyComputes(s) || insists(s)) {
			continue
		}
		message := fmt.Sprintf("%s is retried on every error, even one that will never clear; stop on permanent and business errors", s.Attempt.Name)
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, index) }
		findings = append(findings, rule.At(s, s.Attempt.Chain, message, draft))
	}
	return findings
}

// onlyComputes holds for an attempt that neither calls out nor reads what another has answered.
func onlyComputes(s *site.Site) bool {
	return s.Attempt.Reach == catalog.Pure && s.Attempt.Effect != catalog.Decode
}

// insists holds for a retry that is meant to last, of an operation of which nothing is known.
func insists(s *site.Site) bool {
	return s.Bound.Meant && s.Attempt.Reach == "" && s.Attempt.Effect == "" && !s.Attempt.HasContext
}
