// Package rule holds what all rules have in common.
package rule

import (
	"cmp"
	"go/ast"
	"go/token"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finding is what a rule has against some code.
type Finding struct {
	analysis.Diagnostic

	Site  *site.Site // the retry that it is about, or nil
	Cause Cause      // where it would be cured together with others, if anywhere
	Draft Draft      // nil if the rule has no fix for it
	Where string     // the function or the line to change, if that is not the site's own
}

// Remedy returns what to change by hand, and where: the order that ends the message. It is empty if there is none.
func (f Finding) Remedy() string {
	message, _, _ := strings.Cut(f.Message, " (where ")
	end := strings.LastIndex(message, "; ")
	if end < 0 || f.Site == nil || f.Where == "" && f.Site.Func == "" {
		return ""
	}
	order := message[end+len("; "):]
	if _, conclusion, reasoned := strings.Cut(order, ", so "); reasoned {
		order = conclusion
	}
	return "In " + cmp.Or(f.Where, f.Site.Func) + ", " + order
}

// A Draft writes the fixes of a finding, the best first. That costs far more
// than the finding, so it is called only for those that are reported.
type Draft func() []edit.Proposal

// New returns a rule that judges the model's description of a package.
//
// The doc is the rule's doc.md, the one source of its help text and its page:
// a one-line summary, a blank line, and then Markdown.
func New(name, doc string, model *analysis.Analyzer, run func(*analysis.Pass, *site.Package) []Finding) *analysis.Analyzer {
	return Reading(name, doc, []*analysis.Analyzer{model}, func(pass *analysis.Pass) []Finding {
		return run(pass, pass.ResultOf[model].(*site.Package))
	})
}

// Reading returns a rule that reads the results of any analyzers. Its own result is a []Finding.
func Reading(name, doc string, requires []*analysis.Analyzer, run func(*analysis.Pass) []Finding) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        doc,
		Requires:   requires,
		ResultType: reflect.TypeFor[[]Finding](),
		Run:        func(pass *analysis.Pass) (any, error) { return run(pass), nil },
	}
}

// At returns a finding at the head of a site, with the calls that lead to its cause.
func At(s *site.Site, chain []site.Step, message string, draft Draft) Finding {
	f := AtPos(s.Stmt.Pos(), message, draft)
	f.Site, f.End = s, endOfHead(s.Stmt)
	return f.Showing(Calls(chain))
}

// AtPos returns a finding that is about no site. Like that of [At], it is an error until [Finding.As] says otherwise.
func AtPos(pos token.Pos, message string, draft Draft) Finding {
	return Finding{Diagnostic: analysis.Diagnostic{Pos: pos, Category: string(Error), Message: message}, Draft: draft}
}

// As returns the finding at a level.
func (f Finding) As(level Level) Finding {
	f.Category = string(level)
	return f
}

// Level returns the finding's level.
func (f Finding) Level() Level { return Level(f.Category) }

func endOfHead(stmt ast.Node) token.Pos {
	switch stmt := stmt.(type) {
	case *ast.ForStmt:
		return stmt.Body.Lbrace
	case *ast.RangeStmt:
		return stmt.Body.Lbrace
	case *ast.FuncDecl:
		return stmt.Type.End()
	case *ast.FuncLit:
		return stmt.Type.End()
	case *ast.LabeledStmt:
		return stmt.Colon
	case *ast.CallExpr:
		return stmt.Lparen
	}
	return stmt.End()
}
