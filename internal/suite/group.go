package suite

import (
	"bytes"
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/rule"
)

// shown returns the diagnostics of one rule's findings, with one for those that share a cause.
func (s *Suite) shown(fset *token.FileSet, findings []Finding) (diagnostics []analysis.Diagnostic) {
	findings = slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return finding.ComparePositions(fset.Position(a.Pos), fset.Position(b.Pos))
	})
	within := func(f Finding) bool { return f.Cause.Within }
	for _, group := range rule.Groups(findings, func(f Finding) token.Pos { return f.Cause.Pos }, Finding.Level, within) {
		d := group[0].Diagnostic
		if len(group) > 1 || within(group[0]) {
			d = s.merge(fset, group)
		}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}

func (s *Suite) merge(fset *token.FileSet, group []Finding) analysis.Diagnostic {
	first := group[0]
	d := analysis.Diagnostic{
		Pos:      first.Cause.Pos,
		End:      first.Cause.End,
		Category: first.Category,
		Message:  rule.GroupMessage(first.Message, len(group), first.Cause.Name),
	}
	for i, f := range group {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: f.Pos, End: f.End, Message: rule.CallMessage(f.Finding)})
		if i == 0 {
			d.Related = append(d.Related, f.Related...)
		}
	}
	// The fixes of the calls do not conflict, and a driver makes only one of a diagnostic's, so they become one.
	var fix analysis.SuggestedFix
	for _, f := range group {
		for _, own := range f.SuggestedFixes {
			elsewhere := slices.ContainsFunc(own.TextEdits, func(e analysis.TextEdit) bool { return fset.File(e.Pos) != fset.File(d.Pos) })
			if !elsewhere || !s.settings().OneFile {
				fix = analysis.SuggestedFix{Message: cmp.Or(fix.Message, own.Message), TextEdits: union(fix.TextEdits, own.TextEdits)}
			}
		}
	}
	if len(fix.TextEdits) > 0 {
		d.SuggestedFixes = []analysis.SuggestedFix{fix}
	}
	makePlain(&d)
	return d
}

// union adds the edits that are not there yet. Several fixes may add one import.
func union(edits, more []analysis.TextEdit) []analysis.TextEdit {
	for _, e := range more {
		same := func(old analysis.TextEdit) bool {
			return old.Pos == e.Pos && old.End == e.End && bytes.Equal(old.NewText, e.NewText)
		}
		if !slices.ContainsFunc(edits, same) {
			edits = append(edits, e)
		}
	}
	return edits
}

// reportsAt reports whether a group may be shown at a position, which can lie in another package of the module.
func (u *setup) reportsAt(fset *token.FileSet, files fileList, pos token.Pos) bool {
	if f := files.at(pos); f != nil {
		return u.reports(f)
	}
	return !u.Excludes(fset.Position(pos).Filename)
}
