package run

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"go/ast"
	"go/token"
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
		Message: d.Message,
		Package: pkg.PkgPath,
		Func:    topLevelName(pkg, d.Pos),
		Fixes:   x.fixes(pkg, d.SuggestedFixes),
	}
	nodes := []ast.Node{statement(pkg, d.Pos)}
	if i := slices.IndexFunc(sites, func(s *site.Site) bool { return s.Stmt.Pos() == d.Pos }); i >= 0 {
		f.Operation = operation(f.Rule, sites[i])
		nodes = x.extent(pkg, sites[i])
	}
	for _, related := range d.Related {
		f.Chain = append(f.Chain, finding.Step{Span: x.span(related.Pos, related.End), Message: related.Message})
		nodes = append(nodes, statement(pkg, related.Pos))
	}
	for _, node := range nodes {
		if node != nil {
			f.Extent = append(f.Extent, x.span(node.Pos(), node.End()))
		}
	}
	if len(f.Extent) == 0 {
		f.Extent = []finding.Span{f.Span}
	}
	if nodes[0] != nil {
		sum := sha256.Sum256([]byte(finding.Tokens(x.text(nodes[0]))))
		f.Digest = hex.EncodeToString(sum[:4])
	}
	return f
}

// operation names what a finding is about. For a rule about keys those are the
// writes, so that one more write in the same site is another finding.
func operation(rule string, s *site.Site) string {
	state := map[string]site.KeyState{"unkeyedwrite": site.NoKey, "freshkey": site.FreshKey}[rule]
	var names []string
	for _, write := range s.Writes {
		if state != "" && write.Key.State == state && len(write.Chain) > 0 {
			names = append(names, write.Chain[0].Name)
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, ","), s.Attempt.Name)
}

// extent returns the code of a site, the site's own statement first, and the code of its operation. Some may be nil.
func (x *index) extent(pkg *packages.Package, s *site.Site) []ast.Node {
	nodes := []ast.Node{s.Stmt}
	if s.Form == site.Goto || s.Form == site.Recursion {
		nodes[0] = function(pkg, s.Stmt.Pos())
	}
	if call := s.Attempt.Call; call != nil && (call.Pos() < s.Stmt.Pos() || call.End() > s.Stmt.End()) {
		nodes = append(nodes, function(pkg, call.Pos()))
	}
	chain := slices.Clone(s.Attempt.Chain)
	parts := []token.Pos{s.Bound.Pos, s.Pause.Pos}
	for _, write := range s.Writes {
		chain = append(chain, write.Chain...)
		parts = append(parts, write.Request, write.Key.Set, write.Key.Made)
	}
	for _, pos := range parts {
		nodes = append(nodes, statement(pkg, pos))
	}
	for _, step := range chain {
		nodes = append(nodes, x.functions()[step.Symbol])
	}
	return nodes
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
