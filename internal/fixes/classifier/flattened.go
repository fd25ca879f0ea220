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
	err    ast.Expr
	status string // the expression that reads it
}

// flattenedAt returns those of some return statements that a fix can reach, and at which a response is at hand.
func flattenedAt(set *edit.Set, returns []token.Pos) (found []flattened) {
	for _, pos := range slices.Compact(slices.Sorted(slices.Values(returns))) {
		f := set.At(pos)
		if f == nil {
			continue
		}
		ret, locals := edit.Enclosing[*ast.ReturnStmt](f, pos), f.Locals(pos)
		i := slices.IndexFunc(locals, func(v *types.Var) bool { return attempt.StatusOf(v.Type()) != "" && !isErrorVar(v) })
		if i < 0 || ret == nil || len(ret.Results) == 0 {
			continue
		}
		if call, ok := ret.Results[len(ret.Results)-1].(*ast.CallExpr); ok && edit.IsError(f.TypeOf(call)) {
			found = append(found, flattened{f, call, locals[i].Name() + attempt.StatusOf(locals[i].Type())})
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
