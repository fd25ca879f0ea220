package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Operation returns the argument that a library or a helper runs, or nil.
func (r *Retry) Operation() ast.Expr {
	if r.Site.Form != site.Library && r.Site.Form != site.Helper {
		return nil
	}
	if runner := r.runner(); runner != nil && 0 < runner.Op && runner.Op <= len(r.Call.Args) {
		return ast.Unparen(r.Call.Args[runner.Op-1])
	}
	for _, arg := range r.Call.Args {
		if sig, ok := types.Unalias(r.TypeOf(arg)).(*types.Signature); ok && lastIsError(sig.Results()) {
			return ast.Unparen(arg)
		}
	}
	return nil
}

// An Attempt is a call that can fail, within the Body of a Retry.
type Attempt struct {
	*Retry
	Failing *ast.CallExpr
	Stmt    ast.Stmt   // the assignment that holds the call, or else the if or return statement
	Err     *types.Var // nil if the call's error has no name yet
	Resp    *types.Var // the response, if a failure can arrive as its status

	errName string
	named   bool // the edit that makes the error nameable is made
}

// Attempt returns the site's own attempt, or nil if it has no shape that can be edited.
func (r *Retry) Attempt() *Attempt {
	for _, a := range r.Attempts() {
		if own := r.Site.Attempt.Call; own == nil || !r.Repeats(own.Pos()) || edit.Holds(a.Failing, own.Pos()) {
			return a
		}
	}
	return nil
}

// maxFallible is how many calls that can fail a Body may have and still be edited. Each takes a walk over all of it.
const maxFallible = 200

// Attempts returns the calls of the Body whose error can be tested, from the site's
// attempt on, and then the earlier ones. A call whose error only ends the retry is left out.
func (r *Retry) Attempts() []*Attempt {
	if r.Body == nil {
		return nil
	}
	calls := slices.DeleteFunc(slices.Collect(edit.Within[*ast.CallExpr](r.Body)), func(call *ast.CallExpr) bool {
		return call == r.Site.Stmt || !r.Repeats(call.Pos()) || !lastIsError(r.results(call)) || r.marks(call) || MakesError(r.Info, call)
	})
	if len(calls) > maxFallible {
		return nil
	}
	var attempts, earlier []*Attempt
	for _, call := range calls {
		switch a, own := r.attemptAt(call), r.Site.Attempt.Call; {
		case a == nil || (own == nil || !edit.Holds(call, own.Pos())) && a.endsRetry():
		case own != nil && r.Repeats(own.Pos()) && call.End() <= own.Pos():
			earlier = append(earlier, a)
		default:
			attempts = append(attempts, a)
		}
	}
	return append(attempts, earlier...)
}

// HoldsResponse reports whether a failed status reaches the retry's own code as a response, and not as an error.
func (r *Retry) HoldsResponse() bool {
	return slices.ContainsFunc(r.Attempts(), func(a *Attempt) bool { return a.Resp != nil })
}

func (a *Attempt) endsRetry() bool {
	p := a.OnError()
	return a.Site.Kind != site.Dead && a.Resp == nil && (p.Answered || p.Failed && a.Leaves(edit.List(p.owner)))
}

func (r *Retry) attemptAt(call *ast.CallExpr) *Attempt {
	a := &Attempt{Retry: r, Failing: call}
	parent := r.Parent(call)
	if outer, ok := parent.(*ast.CallExpr); ok && r.marks(outer) {
		parent = r.Parent(outer)
	}
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		if len(parent.Rhs) != 1 || parent.Rhs[0] != call || r.Var(parent.Lhs[len(parent.Lhs)-1]) == nil {
			return nil
		}
		a.Stmt, a.Err = parent, r.Var(parent.Lhs[len(parent.Lhs)-1])
		if v := r.Var(parent.Lhs[0]); v != nil && r.Site.Attempt.HTTP && StatusOf(v.Type()) != "" {
			a.Resp = v
		}
		if whole := unlabeled(r.Statement(parent)); whole != parent && (a.heads() == nil || whole != a.heads()) {
			return nil
		}
	case *ast.ReturnStmt:
		if r.Op == nil {
			return nil
		}
		a.Stmt = parent
	case *ast.BinaryExpr:
		branch, ok := r.Parent(parent).(*ast.IfStmt)
		if !ok || branch.Init != nil || unlabeled(r.Statement(branch)) != branch {
			return nil
		}
		a.Stmt = branch
	default:
		return nil
	}
	return a
}

func unlabeled(stmt ast.Stmt) ast.Stmt {
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		return labeled.Stmt
	}
	return stmt
}

// ErrName returns the name of the attempt's error, which it may be about to get.
func (a *Attempt) ErrName() string {
	if a.Err != nil {
		return a.Err.Name()
	}
	if a.errName == "" {
		if a.errName = "err"; !a.CanDeclare("err", a.Stmt) {
			a.errName = a.Name("attemptErr")
		}
	}
	return a.errName
}

// CanDeclare reports whether a name can be declared just before a statement without changing what later ones mean.
func (r *Retry) CanDeclare(name string, stmt ast.Stmt) bool {
	_, after := r.Siblings(stmt)
	if obj := r.Lookup(name, stmt.Pos()); obj != nil && obj.Parent() == r.Pass.Pkg.Scope().Innermost(stmt.Pos()-1) {
		return false
	}
	return !slices.ContainsFunc(after, func(later ast.Stmt) bool {
		for n := range ast.Preorder(later) {
			if id, ok := n.(*ast.Ident); ok && id.Name == name {
				if obj := r.Info.ObjectOf(id); obj == nil || obj.Parent() == nil || !edit.Holds(later, obj.Parent().Pos()) {
					return true
				}
			}
		}
		return false
	})
}

func (r *Retry) results(call *ast.CallExpr) *types.Tuple {
	if fun := r.Info.Types[call.Fun]; fun.IsValue() {
		if sig, ok := fun.Type.Underlying().(*types.Signature); ok {
			return sig.Results()
		}
	}
	return nil
}

func lastIsError(results *types.Tuple) bool {
	return results.Len() > 0 && edit.IsError(results.At(results.Len()-1).Type())
}

// MakesError reports whether a call only builds an error, as fmt.Errorf does.
func MakesError(info *types.Info, call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(info, call)
	return fn != nil && fn.Pkg() != nil && (fn.Pkg().Name() == "errors" || fn.FullName() == "fmt.Errorf")
}

// StatusOf returns the selector, such as ".StatusCode", that reads the HTTP status of a response, or "".
func StatusOf(t types.Type) string {
	switch member, _, _ := types.LookupFieldOrMethod(t, true, nil, "StatusCode"); member := member.(type) {
	case *types.Var:
		if types.Identical(member.Type(), types.Typ[types.Int]) {
			return ".StatusCode"
		}
	case *types.Func:
		if sig := member.Signature(); sig.Params().Len() == 0 && sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Typ[types.Int] {
			return ".StatusCode()"
		}
	}
	return ""
}

// Status returns the expression for the status of the attempt's response.
func (a *Attempt) Status() string { return a.Resp.Name() + StatusOf(a.Resp.Type()) }

// ReadsStatus reports whether n looks at the status of the attempt's response.
func (a *Attempt) ReadsStatus(n ast.Node) bool {
	for sel := range edit.Within[*ast.SelectorExpr](n) {
		if a.Resp != nil && a.Var(sel.X) == a.Resp && slices.Contains([]string{"StatusCode", "IsError", "IsSuccess"}, sel.Sel.Name) {
			return true
		}
	}
	return false
}

// Outside reports whether a variable outlives the attempts.
func (r *Retry) Outside(v *types.Var) bool {
	return v != nil && v.Pos() < r.Site.Stmt.Pos() && (r.Op == nil || !edit.Holds(r.Op, v.Pos()))
}

// Operands returns the operands of a chain of one operator, such as the three of "a || b || c".
func Operands(e ast.Expr, op token.Token) []ast.Expr {
	if binary, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && binary.Op == op {
		return append(Operands(binary.X, op), Operands(binary.Y, op)...)
	}
	return []ast.Expr{e}
}
