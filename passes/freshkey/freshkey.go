package freshkey

import (
	"cmp"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/key"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("freshkey", doc, model, run)
}

func run(pass *analysis.Pass, pkg *site.Package) {
	for _, s := range pkg.Sites {
		if !s.Owns(func(s *site.Site) bool { return freshlyKeyed(s) != nil }) {
			continue
		}
		w := freshlyKeyed(s)
		message := fmt.Sprintf("%s gets a new idempotency key from %s on each attempt, so it can %s; make the key once, before the attempts",
			s.Attempt.Name, cmp.Or(w.Key.Maker, "the attempt number"), w.Harm)
		rule.Report(pass, s, w.Chain, message, key.Steady(pass, pkg, s, w))
	}
}

func freshlyKeyed(s *site.Site) *site.Write {
	for i, w := range s.Writes {
		if s.Kind != site.Dead && w.Key.State == site.FreshKey && w.Repeated != "" {
			return &s.Writes[i]
		}
	}
	return nil
}
