package nestedretry

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry}, Handlers: true,
	Flawed: func(s *site.Site) bool { return multipliedRuns(s) != nil },
	Sound:  rule.Says("the code does not set its runs, or their product with a retry inside it is small or not known"),
}

func multipliedRuns(s *site.Site) *site.Inner {
	for i, inner := range s.Inner {
		if s.Handler.Limit == site.InCode && s.Bound.Attempts*inner.Attempts > tolerated {
			return &s.Inner[i]
		}
	}
	return nil
}

func handlers(_ *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range handlerCheck.Sites(pkg) {
		inner, runs := multipliedRuns(s), s.Bound.Attempts
		message := fmt.Sprintf("%s is run again by %s and retried inside %s, so %d × %d attempts make %d; retry in one layer only",
			s.Attempt.Name, s.Handler.Queue.Name, inner.Chain[len(inner.Chain)-1].Name, runs, inner.Attempts, runs*inner.Attempts)
		finding := rule.At(s, inner.Chain, message, nil).Showing(rule.Calls(inner.Chain), rule.Rerun(s))
		findings = append(findings, finding.As(rule.ErrorIf(!inner.Default)))
	}
	return findings
}
