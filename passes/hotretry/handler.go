package hotretry

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/handler"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry}, Handlers: true,
	Flawed: func(s *site.Site) bool { return s.Handler.Answer != nil && hot(s) },
	Sound:  rule.Says("its queue chooses the pause, or it asks for one, or its work is not known to be remote"),
}

func handlers(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range handlerCheck.Sites(pkg) {
		remedy := "wait before asking for another run"
		if slower := s.Handler.Answer.Slower; slower != "" {
			remedy = "use " + slower
		}
		message := fmt.Sprintf("%s is run again by %s with no pause, so it hammers a service that is already failing; %s",
			s.Attempt.Name, s.Handler.Queue.Name, remedy)
		draft := func() []edit.Proposal { return handler.Pause(pass, pkg, s) }
		finding := rule.At(s, s.Attempt.Chain, message, draft).Showing(rule.Round(s, rule.Rerun(s)))
		findings = append(findings, finding.As(rule.ErrorIf(s.Attempt.Reach == catalog.Remote)))
	}
	return findings
}
