package blindretry

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("blindretry", doc, model, run)
}

func run(*analysis.Pass, *site.Package) {}
