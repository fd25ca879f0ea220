package suite

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/source"
)

// A Finding is a diagnostic of one rule. It carries at most one fix.
type Finding struct {
	Rule string
	analysis.Diagnostic
}

// judge returns a package's findings, in the order of the rules.
func (s *Suite) judge(pass *analysis.Pass) ([]Finding, error) {
	src := pass.ResultOf[s.Source].(*source.Package)
	if !src.Own {
		return nil, nil
	}
	settings := s.settings()
	files := describeFiles(pass.Fset, pass.Files)
	var findings []Finding
	for _, rule := range s.passes {
		if on, set := settings.Rules[rule.Name]; set && !on || !set && rule.Strict && !settings.Strict {
			continue
		}
		found, err := run(pass, rule.Analyzer)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		file := files.at(f.Pos)
		return file == nil || file.test && !settings.Tests || file.generated && !settings.Generated
	})
	for i, f := range findings {
		findings[i].SuggestedFixes = files.firstEditable(f.SuggestedFixes)
	}
	if settings.AllFixes {
		return findings, nil
	}
	return s.Arbitrate(pass.Files, findings), nil
}

// run runs a rule on a copy of the pass, and collects what it reports.
func run(pass *analysis.Pass, rule *analysis.Analyzer) ([]Finding, error) {
	var findings []Finding
	own := *pass
	own.Analyzer = rule
	own.Report = func(d analysis.Diagnostic) { findings = append(findings, Finding{rule.Name, d}) }
	if _, err := rule.Run(&own); err != nil {
		return nil, fmt.Errorf("%s: %w", rule.Name, err)
	}
	return findings, nil
}
