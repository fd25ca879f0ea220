package rule

import (
	"cmp"
	"go/ast"
	"go/types"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// From these on, a hopeless retry costs enough to be an error.
const (
	manyAttempts = 5
	longWait     = 10 * time.Second
)

// hurts reports whether enough is at stake when a site retries a permanent or business failure.
func hurts(pass *analysis.Pass, s *site.Site, d site.Decision) bool {
	switch {
	case d.Failure.Class == catalog.Business:
		return true
	case isListedAsClearing(d), InBackground(pass, s):
		return false
	}
	return len(s.Writes) > 0 || s.Attempt.Effect == catalog.Write || s.Attempt.SignsIn || persists(s, d)
}

// isListedAsClearing holds for a status that an author who lists it has mostly seen clear, as a token or a record spreads.
func isListedAsClearing(d site.Decision) bool {
	clearing := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}
	return d.NamedBy != "" && slices.Contains(clearing, d.Failure.Status)
}

// persists reports whether a site is known to make many attempts, or to go on for long.
func persists(s *site.Site, d site.Decision) bool {
	if d.Attempts == 0 && (s.Bound.Limit == site.None || s.Bound.Limit == site.Caller) {
		return true
	}
	return cmp.Or(d.Attempts, s.Bound.Attempts) >= manyAttempts || max(Waited(s, d), s.Bound.Elapsed) >= longWait
}

// InBackground reports whether nobody waits for a site: it lies in a goroutine, in a function that its package only
// ever starts as one, or in a loop that goes on until shutdown.
func InBackground(pass *analysis.Pass, s *site.Site) bool {
	path := enclosing(pass, s)
	return inGoroutine(path) || slices.ContainsFunc(path, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ForStmt:
			return node != s.Stmt && node.Cond == nil && isPaced(pass, node, s)
		case *ast.FuncDecl:
			return isOnlyStarted(pass, pass.TypesInfo.Defs[node.Name], callersDeep)
		}
		return false
	})
}

// isPaced reports whether a loop waits for something between its passes, outside the site.
func isPaced(pass *analysis.Pass, loop *ast.ForStmt, s *site.Site) bool {
	for node := range ast.Preorder(loop.Body) {
		if s.Stmt.Pos() <= node.Pos() && node.End() <= s.Stmt.End() {
			continue
		}
		switch node := node.(type) {
		case *ast.SelectStmt:
			return true
		case *ast.CallExpr:
			if fn := typeutil.StaticCallee(pass.TypesInfo, node); fn != nil && fn.FullName() == "time.Sleep" {
				return true
			}
		}
	}
	return false
}

// callersDeep is how many calls may lie between a go statement and a function that runs in the background.
const callersDeep = 2

// isOnlyStarted reports whether a package uses a function, and only in go statements or in functions of which that holds.
func isOnlyStarted(pass *analysis.Pass, fn types.Object, depth int) bool {
	used := false
	for _, file := range pass.Files {
		if strings.HasSuffix(pass.Fset.File(file.FileStart).Name(), "_test.go") {
			continue
		}
		for _, decl := range file.Decls {
			uses, starts := countUses(pass, decl, fn)
			caller, isFunc := decl.(*ast.FuncDecl)
			if uses > starts && (depth == 0 || !isFunc || !isOnlyStarted(pass, pass.TypesInfo.Defs[caller.Name], depth-1)) {
				return false
			}
			used = used || uses > 0
		}
	}
	return used
}

// countUses returns how often a declaration mentions a function, and how often it starts it as a goroutine.
func countUses(pass *analysis.Pass, decl ast.Decl, fn types.Object) (uses, starts int) {
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.Ident:
			if pass.TypesInfo.Uses[node] == fn {
				uses++
			}
		case *ast.GoStmt:
			if typeutil.Callee(pass.TypesInfo, node.Call) == fn {
				starts++
			}
		}
	}
	return uses, starts
}

// Awaited reports whether a caller waits for the result of the function that holds a site.
func Awaited(pass *analysis.Pass, s *site.Site) bool {
	path := enclosing(pass, s)
	for _, node := range path {
		switch fn := node.(type) {
		case *ast.FuncLit:
			return fn.Type.Results != nil && !inGoroutine(path)
		case *ast.FuncDecl:
			// A worker's step that can return no error has nobody to tell that it has given up.
			declared, depth := pass.TypesInfo.Defs[fn.Name].(*types.Func), callersDeep
			results := slices.Collect(declared.Signature().Results().Variables())
			if slices.ContainsFunc(results, func(v *types.Var) bool { return edit.IsError(v.Type()) }) {
				depth = 0
			}
			return fn.Type.Results != nil && !isOnlyStarted(pass, declared, depth)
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

// A Case is a permanent or business failure that a site retries, or that one of its callers has it retry.
type Case struct {
	site.Decision
	Site  *site.Site // which meets the failure
	Level Level
}

// Worst returns the case that best shows what is wrong with a site, among the failures that pick returns for it and
// for its callers. The first that is an error wins. Its Site is nil if there is none.
func Worst(pass *analysis.Pass, s *site.Site, pick func(*site.Site) []site.Decision) (worst Case) {
	for _, d := range pick(s) {
		c := Case{d, s, ErrorIf(hurts(pass, s, d))}
		if c.Level == Error {
			return c
		}
		if worst.Site == nil {
			worst = c
		}
	}
	for _, caller := range s.Callers {
		if caller.Kind != site.Retry {
			continue
		}
		if c := Worst(pass, caller, pick); worst.Site == nil || worst.Level.Below(c.Level) {
			worst = c
		}
	}
	return worst
}
