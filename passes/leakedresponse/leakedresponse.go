package leakedresponse

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("leakedresponse", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Live,
	Flawed: func(s *site.Site) bool { return s.OpenBody != nil },
	Sound:  rule.Says("no failed response is seen to be dropped while it is open"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("%s is retried while the failed response is still open, so each attempt leaks a connection; close its body first", s.Attempt.Name)
		draft := func() []edit.Proposal { return fixes(pass, s) }
		findings = append(findings, rule.At(s, s.Attempt.Chain, message, draft))
	}
	return findings
}
