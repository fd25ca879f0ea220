package retries

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// findDeadLoops finds the attempt loops that every path leaves. They have no cycle in SSA, so only syntax shows them.
func (f *finder) findDeadLoops(fn *ir.Func, origin ir.Origin) {
	for _, stmt := range ssautil.LoopStatements(origin.Syntax) {
		body := countedBody(f.pass.TypesInfo, stmt)
		if body == nil || slices.Contains(origin.Loops, stmt) || slices.Contains(origin.Loops, nil) || hasGoto(origin.Syntax) {
			continue
		}
		attempt, pauses := f.readBody(body)
		because := cmp.Or(
			when(pauses, "dead.pauses", "it counts and pauses, as a retry does"),
			guessed(true, f.engine.Guess.CountsAttempts(ir.ClauseNames(stmt))),
		)
		if attempt == nil || !because.Holds() {
			continue
		}
		s := &site.Site{
			Kind: site.Dead, Because: because, Dead: site.FailureLeaves, Form: site.Loop, Func: topLevelName(fn), Stmt: stmt,
			Attempt: site.Attempt{Name: ir.CallName(attempt), Call: attempt},
		}
		f.result.Sites = append(f.result.Sites, s)
		f.result.Candidates = append(f.result.Candidates, site.Candidate{Stmt: stmt, Func: s.Func, Site: s})
	}
}

// countedBody returns the body of a loop that counts, or nil.
func countedBody(info *types.Info, stmt ast.Stmt) *ast.BlockStmt {
	switch loop := stmt.(type) {
	case *ast.ForStmt:
		if loop.Cond != nil || loop.Post != nil {
			return loop.Body
		}
	case *ast.RangeStmt:
		if basic, ok := info.TypeOf(loop.X).Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
			return loop.Body
		}
	}
	return nil
}

func hasGoto(fn ast.Node) bool {
	for n := range ast.Preorder(fn) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			return true
		}
	}
	return false
}

// readBody returns the first call of a loop that can fail, and whether the loop sleeps.
func (f *finder) readBody(body *ast.BlockStmt) (attempt *ast.CallExpr, pauses bool) {
	for n := range ast.Preorder(body) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		reach := catalog.Reach("")
		if callee, ok := typeutil.Callee(f.pass.TypesInfo, call).(*types.Func); ok && callee.Pkg() != nil {
			pauses = pauses || callee.FullName() == "time.Sleep"
			reach = f.engine.ReachOf(callee.Pkg().Path(), ssautil.FuncName(callee))
		}
		if sig, ok := f.pass.TypesInfo.TypeOf(call.Fun).Underlying().(*types.Signature); ok && attempt == nil && reach != catalog.Pure && returnsError(sig) {
			attempt = call
		}
	}
	return attempt, pauses
}

func returnsError(sig *types.Signature) bool {
	n := sig.Results().Len()
	return n > 0 && types.Identical(sig.Results().At(n-1).Type(), types.Universe.Lookup("error").Type())
}
