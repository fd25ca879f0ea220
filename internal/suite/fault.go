package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// Fault is the name under which code is reported that retrylint itself failed on.
// It is no rule: it has no switch and no directive silences it, so that such a run never looks clean.
const Fault = "fault"

// faultFindings words a package's faults. One of the whole package is put in a file that is reported.
func faultFindings(pass *analysis.Pass, u *setup, files fileList, faults []site.Fault) []Finding {
	shown := slices.IndexFunc(files, u.reports)
	if shown < 0 {
		return nil
	}
	var findings []Finding
	for _, fault := range faults {
		if f := files.at(fault.Pos); f == nil || fault.Pos == f.Package {
			fault.Pos = files[shown].Package
		}
		message := fmt.Sprintf("%s was not analyzed because of a bug in retrylint (%s); to go on without it, exclude its file in .retrylint.yml",
			cmp.Or(fault.Func, "package "+pass.Pkg.Name()), fault.Cause)
		findings = append(findings, Finding{Rule: Fault, Finding: rule.AtPos(fault.Pos, message, nil)})
	}
	return findings
}

// run returns what a rule reports. If the rule fails, it is run on each site
// alone, so that the fault costs only the sites that cause it.
func (s *Suite) run(pass *analysis.Pass, a *analysis.Analyzer) []Finding {
	whole := pass.ResultOf[s.Model].(*site.Package)
	findings, err := s.try(pass, a, whole)
	if err == nil {
		return findings
	}
	tryPart := func(part site.Package, fault site.Fault) bool {
		found, err := s.try(pass, a, &part)
		if err != nil {
			fault.Cause = fmt.Sprintf("%s: %v", a.Name, err)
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
func (s *Suite) try(pass *analysis.Pass, a *analysis.Analyzer, described *site.Package) (findings []Finding, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			findings, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	own := *pass
	own.Analyzer = a
	own.ResultOf = maps.Clone(pass.ResultOf)
	own.ResultOf[s.Model] = described
	result, err := a.Run(&own)
	if err != nil {
		return nil, err
	}
	for _, f := range result.([]rule.Finding) {
		findings = append(findings, Finding{Rule: a.Name, Finding: f})
	}
	return findings, nil
}
