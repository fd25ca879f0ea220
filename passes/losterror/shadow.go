package losterror

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// assign gets the attempt's error into the variable that is returned.
func assign(a *attempt.Attempt, ret *ast.ReturnStmt) {
	returned := returnedVariable(a, ret)
	switch {
	case returned == nil:
	case a.Repeats(returned.Pos()):
		declareOutside(a, returned)
	case a.Err == nil || a.Err.Name() != returned.Name():
		a.Record(returned.Name())
	case a.Resp == nil || !a.ReadsStatus(a.Body):
		for stmt := range edit.Within[*ast.AssignStmt](a.Body) {
			if stmt.Tok == token.DEFINE && (a.Parent(stmt) == a.Body || declaresAttemptError(a, stmt)) {
				unshadow(a, stmt, returned, ret)
			}
		}
	default:
		// A status is a failure too, which the shadowing variable does not hold.
		last := a.Declare(ret.Pos())
		a.Record(last)
		a.Before(ret, returned.Name()+" = "+last)
	}
}

// declaresAttemptError reports whether a statement declares the variable that takes the error of some attempt.
func declaresAttemptError(a *attempt.Attempt, stmt *ast.AssignStmt) bool {
	return slices.ContainsFunc(a.Attempts(), func(other *attempt.Attempt) bool {
		return other.Stmt == stmt || other.Err != nil && edit.Holds(stmt, other.Err.Pos())
	})
}

func returnedVariable(a *attempt.Attempt, ret *ast.ReturnStmt) *types.Var {
	if results := a.Func(ret.Pos()).Sig.Results(); len(ret.Results) == 0 && results.Len() > 0 {
		return results.At(results.Len() - 1)
	}
	for id := range edit.Within[*ast.Ident](ret) {
		if v := a.Var(id); v != nil && v.Kind() != types.PackageVar && edit.IsError(v.Type()) {
			return v
		}
	}
	return nil
}

// declareOutside moves "var err error" out of the loop, so that it keeps its value.
func declareOutside(a *attempt.Attempt, v *types.Var) {
	decl, setup := edit.Enclosing[*ast.DeclStmt](a.Fix, v.Pos()), a.Setup()
	spec := edit.Enclosing[*ast.ValueSpec](a.Fix, v.Pos())
	if decl != nil && setup != nil && spec.End() == decl.End() && len(spec.Names) == 1 && spec.Values == nil && a.CanDeclare(v.Name(), setup) {
		a.Before(setup, a.Cut(decl))
	}
}

// unshadow turns a declaration that hides the outer variable into an assignment to it.
func unshadow(a *attempt.Attempt, stmt *ast.AssignStmt, outer *types.Var, ret *ast.ReturnStmt) {
	if !slices.ContainsFunc(stmt.Lhs, func(lhs ast.Expr) bool { return a.Var(lhs) != nil && a.Var(lhs).Name() == outer.Name() }) {
		return
	}
	for _, lhs := range stmt.Lhs {
		v := a.Var(lhs)
		if v == nil || v.Name() == outer.Name() || v.Pos() != lhs.Pos() {
			continue
		}
		if twin, _ := a.Lookup(v.Name(), a.Site.Stmt.Pos()).(*types.Var); twin != nil && types.Identical(twin.Type(), v.Type()) && isUnset(a, twin, ret) {
			continue // it hides a result too
		}
		if !a.Stands(stmt) && !a.CanDeclare(v.Name(), a.Statement(stmt)) || a.Lookup(v.Name(), stmt.Pos()) != nil && edit.Names(a.Between(stmt.TokPos, stmt.End()), v.Name()) {
			a.Abandon()
		}
		a.Before(stmt, "var "+v.Name()+" "+a.Type(v.Type()))
	}
	a.Splice(stmt.TokPos, stmt.TokPos+token.Pos(len(":=")), "=")
}

// isUnset reports whether a variable is there for the attempt to set: it is returned, or declared and never given a value.
func isUnset(a *attempt.Attempt, v *types.Var, ret *ast.ReturnStmt) bool {
	if slices.ContainsFunc(ret.Results, func(result ast.Expr) bool { return a.Var(result) == v }) {
		return true
	}
	stores := a.Stores(v)
	_, declared := edit.Enclosing[ast.Stmt](a.Fix, v.Pos()).(*ast.DeclStmt)
	return v.Kind() == types.ResultVar && len(stores) == 0 || declared && len(stores) == 1 && stores[0].Value == nil
}
