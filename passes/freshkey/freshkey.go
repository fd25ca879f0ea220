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

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("freshkey", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Resends,
	Flawed: func(s *site.Site) bool { return freshlyKeyed(s) != nil },
	Sound:  rule.Says("no key is seen to change after a failure that leaves a write in doubt"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		w := freshlyKeyed(s)
		message := fmt.Sprintf("%s gets a new idempotency key from %s on each attempt, so after %s it can %s; make the key once, before the attempts",
			w.Name, cmp.Or(w.Key.Maker, "the attempt number"), cmp.Or(w.Repeated, "a timeout"), w.Harm)
		draft := func() []edit.Proposal { return key.Steady(pass, pkg, s, w) }
		trace := rule.Resending(s, w, making(w.Key), rule.Step(w.Key.Set, "it goes into "+w.Key.Slot))
		findings = append(findings, rule.At(s, nil, message, draft).Showing(trace))
	}
	return append(findings, handlers(pass, pkg)...)
}

func freshlyKeyed(s *site.Site) *site.Write {
	for i, w := range s.Writes {
		if w.Key.State == site.FreshKey && (w.Repeated != "" || w.MayRepeat) {
			return &s.Writes[i]
		}
	}
	return nil
}

func making(key site.Key) site.Witness {
	return rule.Step(cmp.Or(key.Source, key.Made), key.Maker+" makes a new value on each attempt")
}
