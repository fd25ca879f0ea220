package spentbody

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
	return rule.New("spentbody", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Resends,
	Flawed: func(s *site.Site) bool { return s.SpentBody != nil },
	Sound:  rule.Says("no attempt is seen to send a reader that an earlier one has consumed"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("%s is retried with a body that the first attempt has consumed, so it sends nothing; build the body anew for each attempt", rule.Operation(s))
		draft := func() []edit.Proposal { return fixes(pass, s) }
		trace := slices.Concat(
			rule.Step(s.SpentBody.Made, "the reader is made here, once for all attempts"),
			rule.Step(s.SpentBody.Used, "the first attempt reads it to its end, and the next gets what is left"),
		)
		// A helper that sends a request again has to renew its body, whoever made that.
		cause := rule.Sender(pass, s, s.Attempt.Chain)
		cause.Within = cause.Pos.IsValid() && s.Helper != nil && s.Helper.Stmt != nil && s.Helper.Library == nil && s.Attempt.HTTP
		findings = append(findings, rule.At(s, nil, message, draft).Showing(trace).From(cause))
	}
	for _, s := range pkg.Sites {
		if finding, ok := falseRenewal(pass, s); ok {
			findings = append(findings, finding)
		}
	}
	return findings
}
