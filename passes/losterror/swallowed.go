package losterror

import (
	"go/ast"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// tell makes a loop that runs out of attempts say so, by an error or, if the function has none, in the log.
func tell(a *attempt.Attempt, ret *ast.ReturnStmt) {
	if !a.HasExit() {
		return
	}
	loop := a.Statement(a.Site.Stmt)
	_, after := a.Siblings(loop)
	if !a.Breaks() && len(after) > 0 && after[0] == ret && a.ReturnsError(ret.Pos()) && len(ret.Results) > 0 {
		// Only exhaustion comes here.
		if result := ret.Results[len(ret.Results)-1]; a.IsNil(result) {
			last, _ := lastFailure(a, ret.Pos())
			a.Replace(result, last)
			return
		}
	}
	last := outcome(a, loop)
	var report string
	if !a.ReturnsError(loop.Pos()) {
		report = a.Log(loop.End(), last)
	} else {
		if !reliesOnSuccess(a, after) {
			a.Doubt(a.Site.Func + " should fail there, and not go on without " + a.Site.Attempt.Name)
		}
		report = a.Fail(attempt.Point{Pos: loop.End()}, a.Sprintf(`$fmt.Errorf("giving up: %%w", %s)`, last))
	}
	a.After(loop, edit.Block("if "+last+" != nil", report))
}

// reliesOnSuccess reports whether the statements after a loop take its success for granted: they
// report success at once, or use what the attempt gives, or it is a write. Any others may be meant to run all the same.
func reliesOnSuccess(a *attempt.Attempt, after []ast.Stmt) bool {
	if len(after) == 0 {
		return false
	}
	ret, returns := after[0].(*ast.ReturnStmt)
	if returns && (len(ret.Results) == 0 || a.IsNil(ret.Results[len(ret.Results)-1])) || len(a.Site.Writes) > 0 {
		return true
	}
	for assign := range edit.Within[*ast.AssignStmt](a.Body) {
		for _, target := range assign.Lhs {
			v := a.Var(target)
			uses := func(stmt ast.Stmt) bool { return a.Uses(stmt, v) }
			if a.Outside(v) && !edit.IsError(v.Type()) && slices.ContainsFunc(after, uses) {
				return true
			}
		}
	}
	return false
}

// outcome returns the name of a variable that, after the loop, is nil if and only if the last attempt succeeded.
func outcome(a *attempt.Attempt, loop ast.Stmt) string {
	plain := a.Resp == nil && !slices.ContainsFunc(a.Rounds(), func(p attempt.Point) bool { return p.Answered })
	if plain && a.Outside(a.Err) {
		return a.Err.Name()
	}
	last := a.Declare(loop.Pos())
	if plain && a.Err != nil && a.Stands(a.Stmt) {
		a.After(a.Stmt, last+" = "+a.Err.Name())
		return last
	}
	if a.Breaks() {
		a.Prepend(a.Body, last+" = nil")
	}
	a.Record(last)
	return last
}

// checkResult reports the error of a library or a helper, which the function drops.
func checkResult(r *attempt.Retry) {
	stmt := r.Statement(r.Call)
	assign, discards := stmt.(*ast.AssignStmt)
	if expr, ok := stmt.(*ast.ExprStmt); (!ok || expr.X != r.Call) && (!discards || len(assign.Lhs) > 1 || r.Var(assign.Lhs[0]) != nil) {
		return
	}
	if !edit.IsError(r.TypeOf(r.Call)) || r.Site.Library != nil && r.Site.Library.Retry.Defaults[catalog.LosesCause] != "" {
		return
	}
	var report string
	if r.ReturnsError(stmt.Pos()) {
		report = r.Return(stmt.Pos(), "err")
	} else {
		report = r.Log(stmt.Pos(), "err")
	}
	r.Splice(stmt.Pos(), r.Call.Pos(), "if err := ")
	r.Insert(r.Call.End(), edit.Block("; err != nil", report))
}
