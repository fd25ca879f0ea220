package deadretry

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("deadretry", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Dead, site.Retry, site.Contention},
	Flawed: func(s *site.Site) bool { return s.Kind == site.Dead || s.Futile != nil },
	Sound:  rule.Says("it does make another attempt"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	for _, s := range check.Sites(pkg) {
		if s.Futile != nil {
			findings = append(findings, futile(pass, pkg, s))
			continue
		}
		message := fmt.Sprintf(messages[s.Dead], rule.Operation(s))
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, index) }
		findings = append(findings, rule.At(s, s.Attempt.Chain, message, draft))
	}
	return findings
}

var messages = map[site.DeadCause]string{
	site.NeverRuns:     "%s never runs, because this library reads a count of zero as no attempt; give it a positive count",
	site.CapEnds:       "%s is never retried, because this library gives up when the next pause would pass its cap; raise the cap or remove it",
	site.NothingMarked: "%s is never retried, because this library retries marked errors only; mark the transient ones",
	site.NeverAsks:     "%s is never retried, because a returned error ends the backoff; return false and nil for transient errors",
	site.FailureLeaves: "%s is never retried, because every failure leaves the attempt loop; continue on transient errors",
	site.SuccessStays:  "%s is repeated after it succeeds, because success does not leave the attempt loop; break on success",
}
