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

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry},
	Flawed: (*site.Site).Blind,
	Sound: func(s *site.Site) string {
		if len(s.Retried()) == 0 {
			return "it is not known which failures are retried"
		}
		return "some failure ends it, or may"
	},
	StrictOnly: []rule.Exemption{
		rule.Exempt("blind.blunt", "it runs a subprocess or removes something, so there is little to classify", func(s *site.Site) bool { return s.Attempt.Blunt }),
		rule.Exempt("blind.local", "the attempt is local, with no pause", (*site.Site).Trivial),
		rule.Exempt("blind.computes", "the attempt only computes", onlyComputes),
		rule.Exempt("blind.insists", "it is meant to last, and nothing is known of its operation", insists),
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("%s is retried on every error, even one that will never clear; stop on permanent and business errors", s.Attempt.Name)
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, index) }
		level := rule.ErrorIf(!check.Exemption(s).Holds() && rule.Hurts(pass, s, seen(s)))
		findings = append(findings, rule.At(s, s.Attempt.Chain, message, draft).As(level))
	}
	return findings
}

// seen returns the permanent and business failures that the attempt is known to meet.
func seen(s *site.Site) (failures []catalog.Failure) {
	for _, d := range s.Retried() {
		f := d.Failure
		known := f.Symbol != "" || f.Status != 0 && s.Attempt.HTTP || f.Class == catalog.Permanent && len(s.Writes) > 0
		if known && (f.Class == catalog.Permanent || f.Class == catalog.Business) {
			failures = append(failures, f)
		}
	}
	return failures
}

// onlyComputes holds for an attempt that neither calls out nor reads what another has answered.
func onlyComputes(s *site.Site) bool {
	return s.Attempt.Reach == catalog.Pure && s.Attempt.Effect != catalog.Decode
}

// insists holds for a retry that is meant to last, of an operation of which nothing is known.
func insists(s *site.Site) bool {
	return s.Bound.Meant && s.Attempt.Reach == "" && s.Attempt.Effect == "" && !s.Attempt.HasContext
}
