package freshkey

import (
	"cmp"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/key"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry, site.Reconcile}, Handlers: true,
	Flawed: func(s *site.Site) bool { return freshlyKeyed(s) != nil },
	Sound:  rule.Says("no key is seen to change from one run to the next"),
}

func handlers(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range handlerCheck.Sites(pkg) {
		w, queue := freshlyKeyed(s), s.Handler.Queue
		if rule.RetriedWithin(pkg, s, w) {
			continue
		}
		message := fmt.Sprintf("%s gets a new idempotency key from %s each time %s runs it, so it can %s; derive the key from %s",
			w.Name, cmp.Or(w.Key.Maker, "the number of the run"), queue.Name, w.Harm, queue.ID.Name)
		draft := func() []edit.Proposal { return key.Derive(pass, pkg, s, w) }
		trace := rule.Resending(s, w, rule.Step(w.Key.Made, "each run makes a new key here"))
		findings = append(findings, rule.At(s, w.Chain, message, draft).Showing(trace, rule.Rerun(s)))
	}
	return findings
}
