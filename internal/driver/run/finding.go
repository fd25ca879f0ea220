package run

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/suite"
)

// finding turns a diagnostic into plain data, with what the model knows of the site that it is about.
func (x *index) finding(pkg *packages.Package, d suite.Finding, sites []*site.Site) finding.Finding {
	f := finding.Finding{
		Span:    x.span(d.Pos, d.End),
		Rule:    d.Rule,
		Level:   d.Level(),
		Message: d.Message,
		Dir:     pkg.Dir,
		Package: pkg.PkgPath,
		Fixes:   x.fixes(pkg, d.Fixes...),
		Advice:  d.Advice,
		Refusal: d.Refusal,
	}
	if file := fileAt(pkg, d.Pos); file != nil {
		text, _ := x.program.ReadFile(pkg.Fset.File(d.Pos).Name()) // the program holds the user's files in memory
		f.Identify(file, text, d.Pos, sites)
	} else if d.Site != nil && d.Site.Imported != "" {
		f.IdentifyImported(d.Site)
	}
	if d.Cause.Pos.IsValid() {
		f.Cause = finding.Cause{Span: x.span(d.Cause.Pos, d.Cause.End), Name: d.Cause.Name, Call: plain.Line(rule.CallMessage(d.Finding))}
		f.Cause.Within = d.Cause.Within
	}
	for _, related := range d.Related {
		if span := x.span(related.Pos, related.End); span.Start.IsValid() {
			f.Trace = append(f.Trace, finding.Step{Span: span, Message: related.Message})
		}
	}
	return f
}

// fixes leaves out those whose edits are not in the user's files, such as cgo's translation of them.
func (x *index) fixes(pkg *packages.Package, proposals ...edit.Proposal) []finding.Fix {
	var fixes []finding.Fix
	for _, s := range proposals {
		fix := finding.Fix{Title: s.Title, Unsafe: s.Unsafe}
		for _, e := range s.Edits {
			span := finding.Span{Start: pkg.Fset.PositionFor(e.Pos, false), End: pkg.Fset.PositionFor(cmp.Or(e.End, e.Pos), false)}
			if slices.Contains(pkg.GoFiles, span.Start.Filename) {
				fix.Edits = append(fix.Edits, finding.Edit{Span: span, Text: string(e.NewText)})
			}
		}
		if len(fix.Edits) > 0 && len(fix.Edits) == len(s.Edits) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
