package suite

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/agent"
	"github.com/retrylint/retrylint/internal/callers"
	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/site"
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
	u, err := s.setupOf(pass)
	if err != nil {
		return nil, err
	}
	described := pass.ResultOf[s.Model].(*site.Package)
	described.Faults = slices.Concat(described.Faults, pass.ResultOf[s.Agents].(*agent.Package).Faults, pass.ResultOf[s.callers].(*callers.Package).Faults)
	var findings []Finding
	for _, rule := range s.passes {
		if u.Rules[rule.Name] {
			findings = append(findings, s.run(pass, rule.Analyzer)...)
		}
	}
	findings = s.applyDirectives(pass, u, findings)

	files := describeFiles(pass.Fset, pass.Files)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !u.reports(files.at(f.Pos)) })
	for i, f := range findings {
		findings[i].SuggestedFixes = files.firstEditable(f.SuggestedFixes)
	}
	if s.settings().AllFixes {
		return findings, nil
	}
	return s.Arbitrate(pass.Files, findings), nil
}

// applyDirectives drops the findings that are ignored, and adds those about the directives themselves.
func (s *Suite) applyDirectives(pass *analysis.Pass, u *setup, findings []Finding) []Finding {
	known := slices.DeleteFunc(s.names(), func(name string) bool { return name == directive.Rule })
	directives := directive.Read(pass.Fset, pass.Files, known)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return directives.Silence(f.Rule, f.Pos) })
	if !u.Rules[directive.Rule] {
		return findings
	}
	// A fault may have cost the very finding that a directive is there for.
	complete := len(pass.ResultOf[s.Model].(*site.Package).Faults) == 0
	for _, d := range directives.Mistakes(func(rule string) bool { return complete && u.Rules[rule] }) {
		findings = append(findings, Finding{directive.Rule, d})
	}
	return findings
}

// run returns what a rule reports. If the rule fails, it is run on each site
// alone, so that the fault costs only the sites that cause it.
func (s *Suite) run(pass *analysis.Pass, rule *analysis.Analyzer) []Finding {
	whole := pass.ResultOf[s.Model].(*site.Package)
	findings, err := s.try(pass, rule, whole)
	if err == nil {
		return findings
	}
	tryPart := func(part site.Package, fault site.Fault) bool {
		found, err := s.try(pass, rule, &part)
		if err != nil {
			fault.Cause = fmt.Sprintf("%s: %v", rule.Name, err)
			whole.Faults = append(whole.Faults, fault)
		}
		for _, f := range found {
			// What is not about sites comes up in every part.
			if !slices.ContainsFunc(findings, func(g Finding) bool { return f.Pos == g.Pos && f.Message == g.Message }) {
				findings = append(findings, f)
			}
		}
		return err == nil
	}
	part := *whole
	if part.Sites = nil; !tryPart(part, site.Fault{}) {
		return nil
	}
	for _, one := range whole.Sites {
		part.Sites = []*site.Site{one}
		tryPart(part, site.Fault{Pos: one.Stmt.Pos(), Func: one.Func})
	}
	return findings
}

// try runs a rule on a copy of the pass, with the given result of the model.
func (s *Suite) try(pass *analysis.Pass, rule *analysis.Analyzer, described *site.Package) (findings []Finding, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			findings, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	own := *pass
	own.Analyzer = rule
	own.ResultOf = maps.Clone(pass.ResultOf)
	own.ResultOf[s.Model] = described
	own.Report = func(d analysis.Diagnostic) { findings = append(findings, Finding{rule.Name, d}) }
	if _, err := rule.Run(&own); err != nil {
		return nil, err
	}
	return findings, nil
}
