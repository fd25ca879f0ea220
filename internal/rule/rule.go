// Package rule holds what all rules have in common.
package rule

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
)

// New returns a rule that judges the model's description of a package.
//
// The doc is the rule's doc.md, the one source of its help text and its page:
// a one-line summary, a blank line, and then Markdown.
func New(name, doc string, model *analysis.Analyzer, run func(*analysis.Pass, *site.Package)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		Requires: []*analysis.Analyzer{model},
		Run: func(pass *analysis.Pass) (any, error) {
			run(pass, pass.ResultOf[model].(*site.Package))
			return nil, nil
		},
	}
}

// Report reports a finding at the head of a site, with the calls that lead to its cause.
func Report(pass *analysis.Pass, s *site.Site, chain []site.Step, message string, fixes []analysis.SuggestedFix) {
	d := analysis.Diagnostic{Pos: s.Stmt.Pos(), End: s.Stmt.End(), Message: message, SuggestedFixes: fixes}
	switch stmt := s.Stmt.(type) {
	case *ast.ForStmt:
		d.End = stmt.Body.Lbrace
	case *ast.RangeStmt:
		d.End = stmt.Body.Lbrace
	case *ast.LabeledStmt:
		d.End = stmt.Colon
	case *ast.CallExpr:
		d.End = stmt.Lparen
	}
	for _, step := range chain {
		if step.Pos.IsValid() {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: step.Pos, Message: "calls " + step.Name})
		}
	}
	pass.Report(d)
}
