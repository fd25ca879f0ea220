package blindretry

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/handler"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry}, Handlers: true,
	Flawed: func(s *site.Site) bool { return rule.AlwaysAsks(s) && rule.AsksInVain(s) },
	Sound:  rule.Says("some failure ends its runs, or none is seen that another run cannot cure"),
}

func handlers(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range handlerCheck.Sites(pkg) {
		draft := func() []edit.Proposal { return handler.Stop(pass, pkg, s, len(rule.HopelessRuns(s)) > 0) }
		findings = append(findings, rule.InVain(s, draft))
	}
	return findings
}
