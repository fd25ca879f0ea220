package leakedresponse

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("leakedresponse", doc, model, run)
}

func run(pass *analysis.Pass, pkg *site.Package) {
	for _, s := range pkg.Sites {
		if s.Kind == site.Dead || !s.Owns(func(s *site.Site) bool { return s.OpenBody != nil }) {
			continue
		}
		message := fmt.Sprintf("%s is retried while the failed response is still open, so each attempt leaks a connection; close its body first", s.Attempt.Name)
		rule.Report(pass, s, s.Attempt.Chain, message, fixes(pass, s))
	}
}
