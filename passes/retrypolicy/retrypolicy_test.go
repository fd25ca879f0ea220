package retrypolicy_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/analyzer"
)

func TestCases(t *testing.T) {
	t.Parallel()
	rules := analyzer.New(analyzer.Settings{})
	rule := rules[slices.IndexFunc(rules, func(a *analysis.Analyzer) bool { return a.Name == "retrypolicy" })]
	analysistest.Run(t, analysistest.TestData(), rule, "./...")
}
