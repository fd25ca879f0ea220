package suite

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/conflict"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/verify"
	"github.com/retrylint/retrylint/internal/site"
)

// offerFixes drafts and checks the fixes of the findings, and returns the faults met on the way.
func (s *Suite) offerFixes(pass *analysis.Pass, u *setup, files fileList, findings []Finding) (faults []site.Fault) {
	candidates := make([][]*verify.Candidate, len(findings))
	for i, f := range findings {
		proposals, err := draft(f)
		if err != nil {
			faults = append(faults, site.Fault{Pos: f.Pos, Func: "the fix of " + f.Rule, Cause: err.Error()})
		}
		for _, p := range proposals {
			if len(p.Edits) == 0 {
				findings[i].Advice = p.Title
			} else if s.mayEdit(u, files, f, p) {
				candidates[i] = append(candidates[i], &verify.Candidate{Proposal: p, For: f.brief(), Site: f.Site})
			}
		}
	}
	if all := slices.Concat(candidates...); len(all) > 0 {
		verify.Check(pass, s.survey(pass, u), func(edited *analysis.Pass, focus func(token.Pos) bool) (verify.Analysis, error) {
			return s.surveyAgain(pass, edited, focus, u)
		}, all)
	}

	// The earlier rule's fix is made first, and the next run offers those that it displaces.
	together := conflict.NewSet(pass.Files)
	for i := range findings {
		f := &findings[i]
		f.keep(candidates[i])
		if !f.choose(s.settings().UnsafeFixes || u.UnsafeFixes) {
			continue
		}
		if fix := f.Fixes[f.Chosen].Suggested(); s.settings().AllFixes || together.Add(fix) {
			f.SuggestedFixes = []analysis.SuggestedFix{fix}
		}
	}
	return faults
}

func (f Finding) brief() verify.Finding {
	return verify.Finding{Rule: f.Rule, Pos: f.Pos, Message: f.Message}
}

// keep gives a finding the best safe fix that has passed the check, and then the best unsafe one, if that is better.
func (f *Finding) keep(candidates []*verify.Candidate) {
	for _, c := range candidates {
		c.Edits = conflict.JoinInsertions(c.Edits)
		switch {
		case c.Refusal != "":
			f.Refusal = cmp.Or(f.Refusal, c.Refusal)
		case c.Unsafe == "":
			f.Fixes, f.Refusal, f.Advice = slices.Insert(f.Fixes, 0, c.Proposal), "", ""
			return
		case f.Fixes == nil:
			f.Fixes = []edit.Proposal{c.Proposal}
		}
	}
	if f.Fixes != nil {
		f.Refusal, f.Advice = "", ""
	}
}

// choose picks the fix that a driver is to make, if any. There is only one, since golangci-lint applies all the alternatives.
func (f *Finding) choose(unsafe bool) bool {
	if unsafe && len(f.Fixes) > 0 {
		f.Chosen = len(f.Fixes) - 1
	}
	return len(f.Fixes) > 0 && (unsafe || f.Fixes[0].Unsafe == "")
}

func draft(f Finding) (proposals []edit.Proposal, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if f.Draft == nil {
		return nil, nil
	}
	return f.Draft(), nil
}

// mayEdit reports whether a fix changes only hand-written files that are not excluded.
func (s *Suite) mayEdit(u *setup, files fileList, finding Finding, p edit.Proposal) bool {
	return !slices.ContainsFunc(p.Edits, func(e analysis.TextEdit) bool {
		f := files.at(e.Pos)
		if f == nil || f.generated || f.translated || u.Excludes(f.name) {
			return true
		}
		return s.settings().OneFile && f != files.at(finding.Pos)
	})
}

// survey returns a package's sites and flaws. A flaw counts against a fix even if it is ignored, or its rule is off.
func (s *Suite) survey(pass *analysis.Pass, u *setup) verify.Analysis {
	described := pass.ResultOf[s.Model].(*site.Package)
	all := verify.Analysis{Sites: described.Sites, Entered: described.Entered}
	for _, r := range s.passes {
		if r.Strict && !u.Rules[r.Name] {
			continue
		}
		// A rule that fails finds nothing, and then no fix of its can be seen to cure anything.
		findings, _ := s.try(pass, r.Analyzer, described)
		for _, f := range findings {
			all.Findings = append(all.Findings, f.brief())
		}
	}
	return all
}

func (s *Suite) surveyAgain(pass, edited *analysis.Pass, focus func(token.Pos) bool, u *setup) (verify.Analysis, error) {
	if err := pass.ResultOf[s.history].(*history).replay(edited, focus); err != nil {
		return verify.Analysis{}, err
	}
	before, after := pass.ResultOf[s.Model].(*site.Package).Faults, edited.ResultOf[s.Model].(*site.Package).Faults
	if len(after) > len(before) {
		return verify.Analysis{}, errors.New(after[0].Cause)
	}
	return s.survey(edited, u), nil
}
