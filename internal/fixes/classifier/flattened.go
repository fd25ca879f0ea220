package classifier

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A flattened is a returned error that is made of a response, and keeps its status as text at most.
type flattened struct {
	*edit.Fix
	results []ast.Expr
	err     ast.Expr // the last of them
	status  string   // the expression that reads it
}

// flattenedAt returns those of some return statements that a fix can reach, and at which a response is at hand.
func flattenedAt(set *edit.Set, returns []token.Pos) (found []flattened) {
	for _, pos := range slices.Sorted(slices.Values(returns)) {
		f := set.At(pos)
		if f == nil {
			continue
		}
		locals := f.Locals(pos)
		i := slices.IndexFunc(locals, func(v *types.Var) bool { return attempt.StatusOf(v.Type()) != "" && !isErrorVar(v) })
		if i < 0 {
			continue
		}
		for ret := range edit.Within[*ast.ReturnStmt](failedBranch(f, pos, locals[i])) {
			if len(ret.Results) == 0 {
				continue
			}
			call, ok := ret.Results[len(ret.Results)-1].(*ast.CallExpr)
			known := slices.ContainsFunc(found, func(other flattened) bool { return other.err == call })
			if ok && !known && edit.IsError(f.TypeOf(call)) && (ret.Pos() == pos || attempt.MakesError(f.Info, call)) {
				found = append(found, flattened{f, ret.Results, call, locals[i].Name() + attempt.StatusOf(locals[i].Type())})
			}
		}
	}
	return found
}

// failedBranch returns the block around pos that a test of a response has chosen, or else the statement at pos.
// The simulation takes one way through it, on which the body is read and decoded without a failure.
func failedBranch(f *edit.Fix, pos token.Pos, response *types.Var) ast.Node {
	for n := range f.Around(pos) {
		branch, ok := n.(*ast.IfStmt)
		if !ok || !edit.Holds(branch.Body, pos) || !f.Uses(branch.Cond, response) {
			continue
		}
		// After "err != nil ||" there may be no response.
		if first := attempt.Operands(branch.Cond, token.LOR)[0]; f.Uses(first, response) && !slices.ContainsFunc(slices.Collect(edit.Within[ast.Expr](first)), f.IsNil) {
			return branch.Body
		}
		break
	}
	return edit.Enclosing[ast.Stmt](f, pos)
}

// Unflag makes the flag false for a refusal, where an operation says of each failure whether to try again.
// It reports whether there is such a flag. The check of the fix shows whether that is what it means.
func (x *Index) Unflag(r *attempt.Retry, e *Errors) (found bool) {
	for _, made := range flattenedAt(r.Set(), e.statuses) {
		if i := slices.IndexFunc(made.results, func(result ast.Expr) bool { return made.Text(result) == "true" }); i >= 0 && !x.fresh {
			there := attempt.Of(made.Fix, nil)
			there.Aim = r.Aim
			made.Replace(made.results[i], "!"+Refused(there, made.status))
			found = true
		}
	}
	return found
}

// flattens reports whether a fix can reach some error that keeps its status as text only.
func (e *Errors) flattens(f *edit.Fix) bool { return len(flattenedAt(f.Set(), e.statuses)) > 0 }

// keepStatuses makes errors that name a status carry it too. Their text stays as it is.
func (e *Errors) keepStatuses(f *edit.Fix) {
	for _, made := range flattenedAt(f.Set(), e.statuses) {
		made.Insert(made.err.Pos(), "&"+statusError(made.Fix)+"{"+made.status+", ")
		made.Insert(made.err.End(), "}")
	}
}

const statusErrorName = "statusError"

func statusError(f *edit.Fix) string {
	return f.Helper(statusErrorName, `
// statusError is an error that carries the HTTP status that caused it.
type statusError struct {
	code int
	error
}

func (e *statusError) Unwrap() error { return e.error }`)
}

// StatusResult returns the variable in which an attempt gets the status beside its error, or "".
func (x *Index) StatusResult(a *attempt.Attempt, e *Errors) string {
	assign, ok := a.Stmt.(*ast.AssignStmt)
	for _, made := range flattenedAt(a.Set(), e.statuses) {
		i := slices.IndexFunc(made.results, func(result ast.Expr) bool { return made.Text(result) == made.status })
		if ok && i >= 0 && !x.fresh && len(made.results) == len(assign.Lhs) && a.Var(assign.Lhs[i]) != nil {
			return a.Text(assign.Lhs[i])
		}
	}
	return ""
}
