package run

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/output/finding"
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
		Func:    topLevelName(pkg, d.Pos),
		Fixes:   x.fixes(pkg, d.SuggestedFixes),
	}
	code := statement(pkg, d.Pos)
	if i := slices.IndexFunc(sites, func(s *site.Site) bool { return s.Stmt.Pos() == d.Pos }); i >= 0 {
		s := sites[i]
		f.Operation, f.Writes = operation(f.Rule, s)
		if code = s.Stmt; s.Form == site.Goto || s.Form == site.Recursion {
			code = function(pkg, d.Pos)
		}
	}
	if code != nil {
		f.Code = finding.Tokens(x.text(code))
		sum := sha256.Sum256([]byte(f.Code))
		f.Digest = hex.EncodeToString(sum[:4])
	}
	for _, related := range d.Related {
		if span := x.span(related.Pos, related.End); span.Start.IsValid() {
			f.Trace = append(f.Trace, finding.Step{Span: span, Message: related.Message})
		}
	}
	return f
}

// operation names what a finding is about. For a rule about keys those are the
// writes, so that one more write in the same site is another finding.
func operation(rule string, s *site.Site) (name string, writes []string) {
	state := map[string]site.KeyState{"unkeyedwrite": site.NoKey, "freshkey": site.FreshKey}[rule]
	var names []string
	for _, write := range s.Writes {
		if state != "" && write.Key.State == state && len(write.Chain) > 0 {
			names = append(names, write.Chain[0].Name)
			if write.Repeated != "" && (state == site.FreshKey || !write.Uncertain) {
				writes = append(writes, write.What)
			}
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, ","), s.Attempt.Name), writes
}

// fixes leaves out those whose edits are not in the user's files, such as cgo's translation of them.
func (x *index) fixes(pkg *packages.Package, suggested []analysis.SuggestedFix) []finding.Fix {
	var fixes []finding.Fix
	for _, s := range suggested {
		fix := finding.Fix{Title: s.Message}
		for _, e := range s.TextEdits {
			span := finding.Span{Start: pkg.Fset.PositionFor(e.Pos, false), End: pkg.Fset.PositionFor(cmp.Or(e.End, e.Pos), false)}
			if slices.Contains(pkg.GoFiles, span.Start.Filename) {
				fix.Edits = append(fix.Edits, finding.Edit{Span: span, Text: string(e.NewText)})
			}
		}
		if len(fix.Edits) > 0 && len(fix.Edits) == len(s.TextEdits) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
