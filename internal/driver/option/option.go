// Package option defines the flags that retrylint takes both on its own and under go vet.
package option

import (
	"flag"
	"strconv"

	"github.com/retrylint/retrylint/internal/suite"
)

// Define adds the flags that choose settings, but for the names of the rules.
func Define(flags *flag.FlagSet, settings *suite.Settings) {
	flags.BoolVar(&settings.Strict, "strict", false, "use the strict profile: more rules, and fewer exemptions")
	flags.BoolVar(&settings.Tests, "tests", false, "also report in test files")
	flags.TextVar(&settings.MinLevel, "min-level", settings.MinLevel, "report nothing below `level`: warning (the default) or error")
	flags.BoolVar(&settings.UnsafeFixes, "unsafe-fixes", false, "also make the fixes that need a check of yours")
	flags.StringVar(&settings.Config, "config", "", "read settings from `file`, not from the nearest .retrylint.yml")
	flags.StringVar(&settings.Policy, "policy", "", "check retries against the policy in `file`")
}

// Rules reads the flags that are named after rules, once they are parsed. As in
// go vet, naming any rule as true turns off those that are not named.
func Rules(flags *flag.FlagSet, rules []suite.Rule) map[string]bool {
	given := map[string]string{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = f.Value.String() })
	chosen, only := map[string]bool{}, false
	for _, rule := range rules {
		if on, err := strconv.ParseBool(given[rule.Name]); err == nil {
			chosen[rule.Name] = on
			only = only || on
		}
	}
	if only {
		for _, rule := range rules {
			if !chosen[rule.Name] {
				chosen[rule.Name] = false
			}
		}
	}
	return chosen
}
