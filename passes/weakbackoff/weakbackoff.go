package weakbackoff

import (
	"fmt"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/pause"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("weakbackoff", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry},
	Flawed: func(s *site.Site) bool { return weakness(s) != "" },
	Sound:  rule.Says("the pause grows, with jitter and a cap, or is missing or not known"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("the pause between attempts of %s %s", rule.Operation(s), weakness(s))
		draft := func() []edit.Proposal { return pause.Strengthen(pass, pkg, s) }
		trace := rule.Round(s, rule.Pauses(s))
		findings = append(findings, rule.At(s, nil, message, draft).Showing(trace).As(rule.Warning))
	}
	return findings
}

func weakness(s *site.Site) string {
	p := s.Pause
	switch {
	case p.Growth == "" || p.Growth == catalog.NoPause || p.Overflows > 0 || p.First < time.Microsecond && p.First > 0:
		return ""
	case p.Growth == catalog.Constant && p.First > 0:
		return "is constant at " + rule.Duration(p.First) + ", so a struggling service gets no more room; double it, with jitter and a cap"
	case p.Growth == catalog.Constant:
		return "is constant, so a struggling service gets no more room; double it, with jitter and a cap"
	case p.Uncapped:
		return "grows without a cap, so a late attempt can wait for hours; cap it"
	case p.NoJitter:
		return "has no jitter, so clients that fail together retry together; add a random part"
	}
	return ""
}
