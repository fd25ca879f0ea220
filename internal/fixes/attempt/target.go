package attempt

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// OtherTarget returns the code by which an attempt may go elsewhere than the last, or "".
func (r *Retry) OtherTarget() string {
	if v := r.steppedReceiver(); v != nil {
		return v.Name()
	}
	for _, stmt := range r.Stmts {
		for n := range ast.Preorder(stmt) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if r.rotates(n) || r.borrowsConnection(n) {
					return types.ExprString(n.Fun)
				}
			case *ast.IndexExpr:
				if r.picksByAttempt(n) {
					return types.ExprString(n)
				}
			}
		}
	}
	// The last step is the operation itself.
	for _, step := range r.Site.Attempt.Chain[:max(len(r.Site.Attempt.Chain)-1, 0)] {
		if r.Guess.Rotates(step.Name).Fired() {
			return step.Name
		}
	}
	return ""
}

func (r *Retry) rotates(call *ast.CallExpr) bool {
	callee := typeutil.Callee(r.Info, call)
	if callee == nil || call == r.Site.Attempt.Call || !r.Guess.Rotates(callee.Name()).Fired() {
		return false
	}
	// A backoff has a Next too, and so have the rows that a loop reads.
	_, headsLoop := r.Parent(call).(*ast.ForStmt)
	return !headsLoop && !edit.IsNamed(r.TypeOf(call), "time", "Duration")
}

// borrowsConnection holds for a call that gets a connection from anything but a plain dial, and so perhaps from a pool.
func (r *Retry) borrowsConnection(call *ast.CallExpr) bool {
	results, _ := r.TypeOf(call).(*types.Tuple)
	callee := typeutil.Callee(r.Info, call)
	if results.Len() == 0 || !edit.IsNamed(results.At(0).Type(), "net", "Conn") || callee == nil || callee.Pkg() == nil {
		return false
	}
	if path := callee.Pkg().Path(); path == "net" || path == "crypto/tls" {
		return false
	}
	// A retry that only connects has nothing to fail on but the connecting.
	return r.Site.Attempt.Call != call
}

// picksByAttempt holds for an element that may be an endpoint, chosen by a number that the attempts change.
func (r *Retry) picksByAttempt(element *ast.IndexExpr) bool {
	return isTarget(r.TypeOf(element)) && slices.ContainsFunc(r.Free(element.Index), func(id *ast.Ident) bool {
		v := r.Var(id)
		return v != nil && r.Changes(v) && (!r.Repeats(v.Pos()) || v.Pos() < r.Body.Pos())
	})
}

// isTarget holds for any type but a number or a flag.
func isTarget(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Info()&types.IsString != 0
}

// steppedReceiver returns the variable on which the operation is called, if the loop's head gives it a new value for each pass.
func (r *Retry) steppedReceiver() *types.Var {
	loop, ok := r.Site.Stmt.(*ast.ForStmt)
	if !ok || loop.Post == nil || r.Site.Attempt.Call == nil {
		return nil
	}
	for _, v := range r.assigned(loop.Post) {
		if isTarget(v.Type()) && r.Uses(r.Site.Attempt.Call.Fun, v) {
			return v
		}
	}
	return nil
}
