package attempt

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// Declare declares a variable for the last failure before the retry, where the given positions see it too, and returns its name.
func (r *Retry) Declare(seenFrom ...token.Pos) string {
	name := r.Name("lastErr", "cause")
	if setup := r.Setup(seenFrom...); setup == nil {
		r.Abandon()
	} else {
		r.Before(setup, "var "+name+" error")
	}
	return name
}

// Record keeps each retried failure in a variable. It reports whether every way to another attempt has one.
func (a *Attempt) Record(name string) (always bool) {
	points := a.Rounds()
	always = true
	recorded := false
	for _, p := range points {
		switch prepare, cause := a.cause(p); {
		case cause == "":
			always = false
			continue
		case prepare != "":
			a.Put(p, name+" = "+cause+"\n"+edit.Block("if "+cause+" == nil", name+" = "+a.StatusError()))
		default:
			always = always && (p.Failed || cause != a.ErrName())
			a.Put(p, name+" = "+cause)
		}
		recorded = true
	}
	if !recorded {
		a.Abandon()
	}
	return always
}

// AddCause joins the last failure to the error of a library that reports only that it gave up.
func (r *Retry) AddCause(last string) {
	join := func(err string) string {
		return edit.Block("if "+err+" != nil && "+last+" != nil", r.Sprintf(`%s = $fmt.Errorf("%%w; last failure: %%w", %[1]s, %s)`, err, last))
	}
	if !r.GoAtLeast("go1.20") || r.results(r.Call).Len() != 1 {
		r.Abandon()
	}
	switch stmt := r.Parent(r.Call).(type) {
	case *ast.ReturnStmt:
		err := "err"
		if !r.CanDeclare(err, stmt) {
			err = r.Name("retryErr")
		}
		head, tail := r.Between(stmt.Pos(), r.Call.Pos()), r.Between(r.Call.End(), stmt.End())
		r.Splice(stmt.Pos(), r.Call.Pos(), err+" := ")
		r.Splice(r.Call.End(), stmt.End(), "\n"+join(err)+"\n"+head+err+tail)
	case *ast.AssignStmt:
		err := r.Var(stmt.Lhs[0])
		branch, _ := r.Parent(stmt).(*ast.IfStmt)
		switch {
		case err == nil || len(stmt.Lhs) > 1 || r.Compares(r.Decl, func(e ast.Expr) bool { return r.Var(e) == err }):
			r.Abandon()
		case branch != nil && len(branch.Body.List) > 0:
			r.Before(branch.Body.List[0], join(err.Name()))
		default:
			r.After(stmt, join(err.Name()))
		}
	default:
		r.Abandon()
	}
}

// Compares reports whether code compares some error with another by identity, which wrapping it would defeat.
func (r *Retry) Compares(root ast.Node, is func(ast.Expr) bool) bool {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if is(n.X) && !r.IsNil(n.Y) || is(n.Y) && !r.IsNil(n.X) {
				return true
			}
		case *ast.SwitchStmt:
			if n.Tag != nil && is(n.Tag) {
				return true
			}
		case *ast.CaseClause:
			if slices.ContainsFunc(n.List, is) {
				return true
			}
		}
	}
	return false
}
