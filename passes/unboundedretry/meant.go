package unboundedretry

import (
	"go/ast"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/site"
)

// isMeantToLast reports whether the code shows that its retry was written to be endless, so that a limit is the author's decision.
func isMeantToLast(r *attempt.Retry) bool {
	s := r.Site
	switch {
	case s.Bound.Meant || s.Bound.Limit == site.Caller || s.Kind == site.Wait:
		return true
	case !r.ReturnsError(s.Stmt.Pos()):
		return true // nobody could be told
	case !r.HandWritten() && s.Bound.Pos.IsValid():
		return true // a setting turns the limit off
	}
	return r.Guess.SaysForever(s.Func).Fired() || r.Guess.SaysForever(commentsOn(r)).Fired()
}

// commentsOn returns the text of the comments in the site's declaration, and above it.
func commentsOn(r *attempt.Retry) string {
	start := r.Decl.Pos()
	if decl, ok := r.Decl.(*ast.FuncDecl); ok && decl.Doc != nil {
		start = decl.Doc.Pos()
	}
	var text strings.Builder
	for _, group := range r.File.Comments {
		if start <= group.Pos() && group.Pos() < r.Site.Stmt.End() {
			text.WriteString(group.Text())
		}
	}
	return text.String()
}
