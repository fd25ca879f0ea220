package losterror

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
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
		level := rule.ErrorIf(passesForSuccess(s))
		trace := rule.Round(s, rule.Step(s.Exhaustion.Pos, endings[s.Exhaustion.Loss]))
		findings = append(findings, rule.At(s, nil, message(s), draft).Showing(trace).As(level))
	}
	return findings
}

// passesForSuccess reports whether the failure does. It need not if the attempt only computes, or if it is
// a wait and the function goes on to use what it has waited for, which then fails by itself.
func passesForSuccess(s *site.Site) bool {
	if s.Exhaustion.Loss != site.Swallowed {
		return s.Exhaustion.Loss == site.AlwaysNil
	}
	return !s.Exhaustion.Supposed && s.Attempt.Reach != catalog.Pure && (s.Kind != site.Wait || !s.Exhaustion.GoesOn)
}

func message(s *site.Site) string {
	switch s.Exhaustion.Loss {
	case site.Swallowed:
		return fmt.Sprintf("when %s, %s goes on as if it had succeeded; return or log the last error", runOut(s), s.Func)
	case site.AlwaysNil:
		return fmt.Sprintf("when %s, %s returns an error variable that is always nil; assign the attempt's error to it", runOut(s), s.Func)
	}
	return fmt.Sprintf("when %s, the error does not say why; wrap the last error", runOut(s))
}

func runOut(s *site.Site) string {
	if s.Bound.Attempts > 2 {
		return fmt.Sprintf("all %d attempts of %s fail", s.Bound.Attempts, rule.Operation(s))
	}
	return fmt.Sprintf("every attempt of %s fails", rule.Operation(s))
}

var endings = map[site.Loss]string{
	site.Swallowed: "after the last attempt it returns here, as it does after a success",
	site.AlwaysNil: "after the last attempt it returns a variable that no attempt has set",
	site.NoCause:   "after the last attempt it returns an error that does not hold the cause",
}
