package suite

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/conflict"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// offerFixes gives each finding its fix, and returns the faults met on the way.
// No finding gets a second, since golangci-lint applies all the alternatives.
func (s *Suite) offerFixes(pass *analysis.Pass, u *setup, files fileList, findings []Finding) (faults []site.Fault) {
	// The earlier rule's fix is made first, and the next run offers those that it displaces.
	together := conflict.NewSet(pass.Files)
	for i, f := range findings {
		proposals, err := draft(f)
		if err != nil {
			faults = append(faults, site.Fault{Pos: f.Pos, Func: "the fix of " + f.Rule, Cause: err.Error()})
		}
		first := slices.IndexFunc(proposals, func(p edit.Proposal) bool { return s.mayEdit(u, files, f, p) })
		if first < 0 {
			continue
		}
		fix := analysis.SuggestedFix{Message: proposals[first].Title, TextEdits: conflict.JoinInsertions(proposals[first].Edits)}
		if s.settings().AllFixes || together.Add(fix) {
			findings[i].SuggestedFixes = []analysis.SuggestedFix{fix}
		}
	}
	return faults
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
