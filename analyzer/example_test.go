package analyzer_test

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/retrylint/retrylint/analyzer"
)

// A team's own checker can run the rules beside its other analyzers.
func ExampleNew() {
	multichecker.Main(analyzer.New(analyzer.Settings{Rules: map[string]bool{"deafsleep": true}})...)
}
