package nestedretry

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("nestedretry", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry},
	Flawed: func(s *site.Site) bool { return multiplied(s) != nil },
	Sound: func(s *site.Site) string {
		if len(s.Inner) == 0 {
			return "no retry of the same failures was seen within the attempt"
		}
		return "the retry within shares this one's limit, or is an SDK's default with a low product"
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range check.Sites(pkg) {
		inner := multiplied(s)
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, inner) }
		level := rule.ErrorIf(isExcessive(s, inner))
		trace := slices.Concat(rule.Calls(inner.Chain), within(inner))
		findings = append(findings, rule.At(s, nil, message(s, inner), draft).Showing(trace).As(level))
	}
	return append(findings, handlers(pass, pkg)...)
}

// tolerated is the product up to which a finding is a warning, and an SDK's untouched default not worth one.
const tolerated = 10

// toleratedOfDefaults is that product where the inner retry is an SDK's default, whose few quick attempts authors accept.
const toleratedOfDefaults = 20

// isExcessive reports whether the product is an error. That of an endless retry is unboundedretry's to judge.
func isExcessive(s *site.Site, inner *site.Inner) bool {
	product := s.Bound.Attempts * inner.Attempts
	return product > toleratedOfDefaults || product > tolerated && !inner.Default
}

func multiplied(s *site.Site) *site.Inner {
	for i, inner := range s.Inner {
		if !inner.Shared && (!inner.Default || s.Bound.Attempts*inner.Attempts > tolerated) {
			return &s.Inner[i]
		}
	}
	return nil
}

func message(s *site.Site, inner *site.Inner) string {
	var names []string
	for _, step := range inner.Chain {
		names = append(names, step.Name)
	}
	where := strings.Join(names, " → ")
	if outer := s.Bound.Attempts; outer > 0 && inner.Attempts > 0 {
		return fmt.Sprintf("%s is retried here and again inside %s, so %d × %d attempts make %d; retry in one layer only",
			rule.Operation(s), where, outer, inner.Attempts, outer*inner.Attempts)
	}
	return fmt.Sprintf("%s is retried here and again inside %s, so the attempts multiply; retry in one layer only", rule.Operation(s), where)
}

// within returns the step that shows the inner retry.
func within(inner *site.Inner) site.Witness {
	if len(inner.Chain) == 0 {
		return nil
	}
	text := "it has a retry of its own"
	if inner.Attempts > 0 {
		text = fmt.Sprintf("it makes %d attempts of its own", inner.Attempts)
	}
	if inner.Default {
		text += ", by default"
	}
	return rule.Step(inner.Chain[len(inner.Chain)-1].At, text)
}
