package rule

import (
	"go/ast"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// From these on, a hopeless retry costs enough to be an error.
const (
	manyAttempts = 5
	longWait     = 10 * time.Second
)

// Hurts reports whether enough is at stake when a site retries these permanent or business failures.
func Hurts(pass *analysis.Pass, s *site.Site, failures []catalog.Failure) bool {
	switch {
	case len(failures) == 0:
		return false
	case slices.ContainsFunc(failures, func(f catalog.Failure) bool { return f.Class == catalog.Business }):
		return true
	case inGoroutine(enclosing(pass, s)):
		return false
	}
	return len(s.Writes) > 0 || s.Attempt.Effect == catalog.Write || persists(s)
}

// persists reports whether a site is known to make many attempts, or to go on for long.
func persists(s *site.Site) bool {
	if s.Bound.Limit == site.None || s.Bound.Limit == site.Caller {
		return true
	}
	var waited time.Duration
	for _, delay := range s.Pause.Delays[:min(len(s.Pause.Delays), max(s.Bound.Attempts-1, 0))] {
		waited += min(delay, longWait)
	}
	return s.Bound.Attempts >= manyAttempts || max(waited, s.Bound.Elapsed) >= longWait
}

// Awaited reports whether a caller waits for the result of the function that holds a site.
func Awaited(pass *analysis.Pass, s *site.Site) bool {
	path := enclosing(pass, s)
	for _, node := range path {
		switch fn := node.(type) {
		case *ast.FuncLit:
			return fn.Type.Results != nil && !inGoroutine(path)
		case *ast.FuncDecl:
			return fn.Type.Results != nil
		}
	}
	return false
}

func inGoroutine(path []ast.Node) bool {
	return slices.ContainsFunc(path, func(node ast.Node) bool {
		_, starts := node.(*ast.GoStmt)
		return starts
	})
}

// enclosing returns the nodes around a site, from the inside out.
func enclosing(pass *analysis.Pass, s *site.Site) []ast.Node {
	for _, file := range pass.Files {
		if file.FileStart <= s.Stmt.Pos() && s.Stmt.Pos() < file.FileEnd {
			path, _ := astutil.PathEnclosingInterval(file, s.Stmt.Pos(), s.Stmt.End())
			return path
		}
	}
	return nil
}
