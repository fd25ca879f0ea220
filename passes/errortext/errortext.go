package errortext

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("errortext", doc, model, run)
}

func run(pass *analysis.Pass, pkg *site.Package) {
	index := classifier.New(pass, pkg)
	for _, s := range pkg.Sites {
		if s.Kind == site.Dead || !s.Owns(func(s *site.Site) bool { return s.ReadsText }) {
			continue
		}
		message := fmt.Sprintf("the error's text decides whether %s is retried, so a reworded message changes the decision; test its type, a sentinel or a code", s.Attempt.Name)
		rule.Report(pass, s, s.Attempt.Chain, message, fixes(pass, pkg, s, index))
	}
}
