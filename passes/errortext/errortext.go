package errortext

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("errortext", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Live,
	Flawed: func(s *site.Site) bool { return s.ReadsText },
	Sound:  rule.Says("the decision does not read the error's text"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("the error's text decides whether %s is retried, so a reworded message changes the decision; test its type, a sentinel or a code", rule.Operation(s))
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, index) }
		trace := slices.Concat(rule.Calls(s.Attempt.Chain), rule.Step(s.TextTest, "the error's text is read here"))
		findings = append(findings, rule.At(s, nil, message, draft).Showing(trace).As(rule.Warning))
	}
	return findings
}
