package blindretry

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("blindretry", doc, model, run)
}

func run(pass *analysis.Pass, pkg *site.Package) {
	index := classify.New(pass, pkg)
	for _, s := range pkg.Sites {
		if s.Kind != site.Retry || !s.Owns((*site.Site).Blind) {
			continue
		}
		if !pkg.Strict && (s.Attempt.Blunt || s.Trivial() || isUnknown(s)) {
			continue
		}
		message := fmt.Sprintf("%s is retried on every error, even one that will never clear; stop on permanent and business errors", s.Attempt.Name)
		rule.Report(pass, s, s.Attempt.Chain, message, fixes(pass, pkg, s, index))
	}
}

// isUnknown holds where nothing shows that the attempt calls a service: no context, no telling name, and no sign in the retry.
func isUnknown(s *site.Site) bool {
	a := s.Attempt
	if a.Reach == catalog.Pure && a.Effect != catalog.Decode {
		return true
	}
	if a.Reach != "" || a.HasContext || a.Effect != "" {
		return false
	}
	// What the attempt's own code calls is a detail of it, and a helper that insists has promised to retry everything.
	return len(a.Chain) > 1 || s.Bound.Meant
}
