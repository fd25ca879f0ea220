// Package analyzer offers retrylint's rules to any driver of
// [golang.org/x/tools/go/analysis].
package analyzer

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/suite"
)

// Settings take precedence over the configuration file.
// The zero value leaves everything to each package's .retrylint.yml, if it has one.
type Settings struct {
	Config    string          // the configuration file to use in place of searching for one
	Policy    string          // the retry policy file
	Strict    bool            // use the strict profile
	Rules     map[string]bool // rules turned on or off by name
	Tests     bool            // report in test code too
	Generated bool            // report in generated files

	UnsafeFixes bool   // suggest the unsafe fixes too, which a driver cannot tell from the others
	MinLevel    string // "error" leaves the warnings out
}

// New returns an analyzer for each rule, named after it. A rule that is off
// reports nothing. The analyzers share their work, and fail if the settings or
// the files that they name are wrong. The last two are no rules: "skipped" reports
// code that was not analyzed and configured names that match nothing, and "fault"
// reports code that a bug in retrylint kept from being analyzed.
//
// A diagnostic's Category is its level, "error" or "warning", and its Related is its trace.
func New(settings Settings) []*analysis.Analyzer {
	return suite.New(func() suite.Settings {
		return suite.Settings{
			Config:    settings.Config,
			Policy:    settings.Policy,
			Strict:    settings.Strict,
			Rules:     settings.Rules,
			Tests:     settings.Tests,
			Generated: settings.Generated,

			UnsafeFixes: settings.UnsafeFixes,
			MinLevel:    rule.Level(settings.MinLevel),
		}
	}).Analyzers()
}
