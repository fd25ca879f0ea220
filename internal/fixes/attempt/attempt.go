// Package attempt tells which syntax of a retry site runs once for the
// operation and which on every attempt, whatever the site's form.
package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// A Retry is a fix of the declaration that holds a site.
type Retry struct {
	*edit.Fix
	Site *site.Site

	// Op is the function literal that is called for each attempt, or nil.
	Op *ast.FuncLit
	// Stmts run on each attempt. There are none if the attempts are made out of sight.
	Stmts []ast.Stmt

	Body    *ast.BlockStmt // of the loop, of Op, or of the function that jumps or recurs; nil if out of sight
	Call    *ast.CallExpr  // of a library, a helper or a client
	Package *site.Package  // set by New only
	Guess   *guess.Guesser // it has the words of the configuration only if Package is set

	label string // that the fix has given the loop
}

// New starts a fix of a site. It returns nil if the site's file cannot be edited.
func New(pass *analysis.Pass, pkg *site.Package, s *site.Site) *Retry {
	r := Of(edit.New(pass, s.Stmt.Pos()), s)
	if r != nil {
		r.Package, r.Guess = pkg, guess.New(pkg.Catalog.Words())
	}
	return r
}

// HandWritten reports whether the site is a loop, a goto or a recursion.
func (r *Retry) HandWritten() bool {
	return r.Site.Form == site.Loop || r.Site.Form == site.Goto || r.Site.Form == site.Recursion
}

// Of describes a site in the declaration that f fixes. It returns nil if f is nil.
// Without a site, the result serves only as the fix.
func Of(f *edit.Fix, s *site.Site) *Retry {
	if f == nil {
		return nil
	}
	r := &Retry{Fix: f, Site: s, Guess: guess.New(catalog.Words{})}
	if s == nil {
		return r
	}
	switch s.Form {
	case site.Loop:
		r.Body = edit.LoopBody(s.Stmt)
	case site.Goto:
		_, after := f.Siblings(s.Stmt)
		r.Body, r.Stmts = f.Func(s.Stmt.Pos()).Body, append([]ast.Stmt{f.Statement(s.Stmt)}, after...)
		for len(r.Stmts) > 1 && !slices.ContainsFunc(slices.Collect(edit.Within[*ast.BranchStmt](r.Stmts[len(r.Stmts)-1])), r.jumpsBack) {
			r.Stmts = r.Stmts[:len(r.Stmts)-1]
		}
	case site.Recursion:
		r.Body = f.Func(s.Stmt.Pos()).Body
	default:
		r.Call, _ = s.Stmt.(*ast.CallExpr)
		if r.Op = r.operation(); r.Op != nil {
			r.Body = r.Op.Body
		}
	}
	if r.Stmts == nil && r.Body != nil {
		r.Stmts = r.Body.List
	}
	return r
}

// operation tells the operation from the other callbacks by the attempt that it holds.
func (r *Retry) operation() *ast.FuncLit {
	if r.Call == nil {
		return nil
	}
	var literals []*ast.FuncLit
	for _, arg := range r.Call.Args {
		if literal, ok := r.Origin(arg).(*ast.FuncLit); ok {
			if r.Site.Attempt.Call != nil && edit.Holds(literal, r.Site.Attempt.Call.Pos()) {
				return literal
			}
			literals = append(literals, literal)
		}
	}
	// A callback without results cannot fail: it sets something up, perhaps once for all attempts.
	if len(literals) == 1 && r.Site.Attempt.Call == nil && literals[0].Type.Results != nil {
		return literals[0]
	}
	return nil
}

// Repeats reports whether the code at pos runs on each attempt.
func (r *Retry) Repeats(pos token.Pos) bool {
	if loop, ok := r.Site.Stmt.(*ast.ForStmt); ok {
		return edit.Holds(loop, pos) && (loop.Init == nil || pos >= loop.Init.End())
	}
	return len(r.Stmts) > 0 && r.Stmts[0].Pos() <= pos && pos < r.Stmts[len(r.Stmts)-1].End()
}

// Changes reports whether an attempt may store to a variable.
func (r *Retry) Changes(v *types.Var) bool {
	return slices.ContainsFunc(r.Stores(v), func(store edit.Store) bool { return store.Node == r.Site.Stmt || r.Repeats(store.Node.Pos()) })
}

// Setup returns the statement before which code runs once for the operation,
// and declares what the site and the given positions can all see. It returns
// nil if there is none, as in a recursion or when a closure serves several operations.
func (r *Retry) Setup(seenFrom ...token.Pos) ast.Stmt {
	if r.Site.Form == site.Recursion {
		return nil
	}
	if r.Op != nil {
		seenFrom = append(seenFrom, r.Op.Pos())
	}
	setup := r.Statement(r.Site.Stmt)
	for _, pos := range seenFrom {
		if !r.servesOnlySite(pos) {
			return nil
		}
		for !edit.Holds(r.Parent(setup), pos) {
			holder := r.Parent(setup)
			if _, literal := r.Parent(holder).(*ast.FuncLit); literal || edit.LoopBody(r.Parent(holder)) != nil {
				return nil
			}
			setup = r.Statement(r.Parent(holder))
		}
		for _, stmt := range edit.List(r.Parent(setup)) {
			if edit.Holds(stmt, pos) && stmt.Pos() < setup.Pos() {
				setup = stmt
			}
		}
	}
	return setup
}

// servesOnlySite reports whether a closure around pos, if it is declared apart, is used by the site alone.
func (r *Retry) servesOnlySite(pos token.Pos) bool {
	for n := range r.Around(pos) {
		if _, literal := n.(*ast.FuncLit); !literal || edit.Holds(n, r.Site.Stmt.Pos()) || r.inSite(n.Pos()) {
			continue
		}
		assign, ok := r.Parent(n).(*ast.AssignStmt)
		if !ok || len(assign.Lhs) != 1 || assign.Tok != token.DEFINE || r.Var(assign.Lhs[0]) == nil {
			return false
		}
		if uses := r.References(r.Var(assign.Lhs[0])); len(uses) != 1 || !r.inSite(uses[0].Pos()) {
			return false
		}
	}
	return true
}

func (r *Retry) inSite(pos token.Pos) bool {
	return edit.Holds(r.Site.Stmt, pos) || r.Op == nil && r.Repeats(pos)
}

// Ahead puts statements before the one that holds n, and below the label at which the attempts start.
func (r *Retry) Ahead(n ast.Node, text string) {
	labeled, ok := r.Site.Stmt.(*ast.LabeledStmt)
	if !ok || r.Statement(n) != labeled {
		r.Before(n, text)
		return
	}
	r.Insert(labeled.Stmt.Pos(), text+"\n")
}

// Primed returns the call before a loop whose failure the loop tests first, or nil.
// The first attempt is then made there, and every pass is a retry.
func (r *Retry) Primed() *ast.CallExpr {
	if loop, ok := r.Site.Stmt.(*ast.ForStmt); ok && loop.Cond != nil {
		if call := r.testedCall(loop.Cond); call != nil {
			return call
		}
	}
	if r.Site.Form != site.Loop || len(r.Stmts) == 0 || r.Site.Attempt.Call == nil {
		return nil
	}
	if branch, ok := r.Stmts[0].(*ast.IfStmt); ok && branch.Init == nil {
		if call := r.testedCall(branch.Cond); call != nil && types.ExprString(call.Fun) == types.ExprString(r.Site.Attempt.Call.Fun) {
			return call
		}
	}
	return nil
}

// testedCall returns the earlier call that gives a condition an error or a response which the attempts set anew, or nil.
func (r *Retry) testedCall(cond ast.Expr) *ast.CallExpr {
	for _, id := range r.Free(cond) {
		v := r.Var(id)
		if v == nil || !edit.IsError(v.Type()) && !edit.IsNamed(v.Type(), "net/http", "Response") || !r.Changes(v) {
			continue
		}
		for _, store := range slices.Backward(r.Stores(v)) {
			if assign, ok := store.Node.(*ast.AssignStmt); ok && assign.Pos() < cond.Pos() {
				call, _ := assign.Rhs[0].(*ast.CallExpr)
				return call
			}
		}
	}
	return nil
}
