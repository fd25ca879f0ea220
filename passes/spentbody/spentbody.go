package spentbody

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("spentbody", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Live,
	Flawed: func(s *site.Site) bool { return s.SpentBody != nil },
	Sound:  rule.Says("no attempt is seen to send a reader that an earlier one has consumed"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("%s is retried with a body that the first attempt has consumed, so it sends nothing; build the body anew for each attempt", s.Attempt.Name)
		draft := func() []edit.Proposal { return fixes(pass, s) }
		findings = append(findings, rule.At(s, s.Attempt.Chain, message, draft).From(rule.Sender(pass, s, s.Attempt.Chain)))
	}
	return findings
}
