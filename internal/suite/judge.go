package suite

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/analysis/budget"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/directive"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finding is a diagnostic of one rule. Its one suggested fix, if any, is that which drivers are to make.
type Finding struct {
	Rule string
	rule.Finding

	Fixes   []edit.Proposal // those that have passed the check: a safe one, an unsafe one, or both in that order
	Chosen  int             // the index of the one that is suggested
	Advice  string          // without a fix: what to change by hand
	Refusal string          // without a fix: why one that was drafted has failed the check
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
	described.Faults = slices.Concat(described.Faults, pass.ResultOf[s.Agents].(*agents.Package).Faults, pass.ResultOf[s.callers].(*budget.Package).Faults)
	var findings []Finding
	for _, rule := range s.passes {
		if u.Rules[rule.Name] {
			findings = append(findings, s.run(pass, rule.Analyzer)...)
		}
	}
	findings = applyLevels(u, s.applyDirectives(pass, u, s.addWired(pass, u, findings)))

	files, imported := filesOf(pass), s.importedFindings(pass)
	findings = append(findings, faultFindings(pass, u, files, described.Faults)...)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !u.reports(files.at(f.Pos)) })
	if findings, err = applyBaseline(pass, u, files, findings, described.Sites); err != nil {
		return nil, err
	}
	findings = append(findings, faultFindings(pass, u, files, s.offerFixes(pass, u, files, findings))...)
	for i, f := range findings {
		makePlain(&findings[i].Diagnostic)
		if f.Cause.Pos.IsValid() && !u.reportsAt(pass.Fset, files, f.Cause.Pos) {
			findings[i].Cause = rule.Cause{}
		}
	}
	findings = append(findings, imported...)
	for i, f := range findings {
		if f.Fixes == nil && f.Advice == "" {
			findings[i].Advice = f.Remedy()
		}
	}
	return findings, nil
}

// applyLevels gives findings the levels that the setup fixes, and drops those below its lowest.
func applyLevels(u *setup, findings []Finding) []Finding {
	for i, f := range findings {
		findings[i].Finding = f.As(cmp.Or(u.Levels[f.Rule], f.Level(), rule.Error))
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Level().Below(u.MinLevel) })
}

// makePlain takes the control characters out of a diagnostic. Its texts quote the user's code, and drivers print them as they are.
func makePlain(d *analysis.Diagnostic) {
	d.Message = plain.Line(d.Message)
	for i, step := range d.Related {
		d.Related[i].Message = plain.Line(step.Message)
	}
	for i, fix := range d.SuggestedFixes {
		d.SuggestedFixes[i].Message = plain.Line(fix.Message)
	}
}

// applyDirectives drops the findings that are ignored, and adds those about the directives themselves.
func (s *Suite) applyDirectives(pass *analysis.Pass, u *setup, findings []Finding) []Finding {
	known := slices.DeleteFunc(s.names(), func(name string) bool { return name == directive.Rule })
	directives := directive.Read(pass.Fset, pass.Files, known)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return directives.Silence(f.Rule, f.Pos) })
	if !u.Rules[directive.Rule] {
		return findings
	}
	keepDirectives(directives, pass.ResultOf[s.Model].(*site.Package).Unsettled)
	// A fault may have cost the very finding that a directive is there for.
	complete := len(pass.ResultOf[s.Model].(*site.Package).Faults) == 0
	for _, d := range directives.Mistakes(func(rule string) bool { return complete && u.Rules[rule] }) {
		findings = append(findings, Finding{Rule: directive.Rule, Finding: rule.Finding{Diagnostic: d}})
	}
	return findings
}
