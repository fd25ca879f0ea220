package losterror

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("losterror", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Live,
	Flawed: func(s *site.Site) bool { return s.Exhaustion.Loss != "" },
	Sound: func(s *site.Site) string {
		if !s.Exhaustion.Followed {
			return "the attempts were not seen to run out"
		}
		return "the cause is returned or reported, or would tell nobody anything"
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		draft := func() []edit.Proposal { return fixes(pass, pkg, s) }
		level := rule.ErrorIf(s.Exhaustion.Loss != site.NoCause)
		findings = append(findings, rule.At(s, s.Attempt.Chain, message(s), draft).As(level))
	}
	return findings
}

func message(s *site.Site) string {
	switch s.Exhaustion.Loss {
	case site.Swallowed:
		return fmt.Sprintf("when every attempt of %s fails, %s goes on as if it had succeeded; return or log the last error", s.Attempt.Name, s.Func)
	case site.AlwaysNil:
		return fmt.Sprintf("when every attempt of %s fails, %s returns an error variable that is always nil; assign the attempt's error to it", s.Attempt.Name, s.Func)
	}
	return fmt.Sprintf("when every attempt of %s fails, the error does not say why; wrap the last error", s.Attempt.Name)
}
