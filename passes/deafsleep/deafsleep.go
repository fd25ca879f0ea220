package deafsleep

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/pause"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("deafsleep", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Live,
	Flawed: func(s *site.Site) bool { return s.Pause.Deaf },
	Sound:  rule.Says("it does not call time.Sleep with a context at hand"),
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		message := fmt.Sprintf("the pause between attempts of %s ignores the context, so the retry outlives its caller; wait on a timer and ctx.Done", rule.Operation(s))
		draft := func() []edit.Proposal { return pause.Listen(pass, pkg, s) }
		trace := rule.Round(s, rule.Step(s.Pause.Pos, "time.Sleep waits here, whatever becomes of the context"))
		findings = append(findings, rule.At(s, nil, message, draft).Showing(trace).As(rule.Warning))
	}
	return findings
}
