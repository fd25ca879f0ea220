package leakedresponse

import (
	"fmt"
	"slices"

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
	Kinds:  rule.Resends,
	Flawed: func(s *site.Site) bool { return s.OpenBody != nil },
	Sound:  rule.Says("no failed response is seen to be dropped while it is open"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		d := s.OpenBody.After
		message := fmt.Sprintf("%s is retried after %s while the failed response is still open, so each attempt leaks a connection; close its body first",
			rule.Operation(s), d.Failure)
		draft := func() []edit.Proposal { return fixes(pass, s) }
		trace := slices.Concat(rule.Course(s, d), rule.Step(s.OpenBody.Made, "the next attempt gets another response, and the last is never closed"))
		f := rule.At(s, nil, message, draft).Showing(trace)
		if chain := s.Attempt.Chain; len(chain) > 1 && !edit.Holds(s.Stmt, s.OpenBody.Made) {
			f.Where = chain[len(chain)-2].Name + " or its caller"
		}
		findings = append(findings, f)
	}
	return findings
}
