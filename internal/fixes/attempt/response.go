package attempt

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A Response is a variable that takes the HTTP response of a call.
type Response struct {
	Assign *ast.AssignStmt
	Var    *types.Var
	Err    *types.Var // takes the call's error; may be nil
	Field  string     // leads to the *http.Response, if Var is a wrapper of one
}

// Responses returns the responses that the statements receive from calls, in source order.
func Responses(f *edit.Fix, stmts []ast.Stmt) []Response {
	var found []Response
	for _, stmt := range stmts {
		for assign := range edit.Within[*ast.AssignStmt](stmt) {
			if _, call := assign.Rhs[0].(*ast.CallExpr); !call || len(assign.Rhs) > 1 {
				continue
			}
			for _, target := range assign.Lhs {
				if resp, ok := responseIn(f.Var(target)); ok {
					resp.Assign = assign
					if err := f.Var(assign.Lhs[len(assign.Lhs)-1]); err != nil && edit.IsError(err.Type()) {
						resp.Err = err
					}
					found = append(found, resp)
				}
			}
		}
	}
	return found
}

func responseIn(v *types.Var) (Response, bool) {
	if v == nil {
		return Response{}, false
	}
	if isResponse(v) {
		return Response{Var: v}, true
	}
	if pointer, ok := v.Type().(*types.Pointer); ok && !edit.IsNamed(pointer, "net/http", "Request") {
		if wrapper, ok := pointer.Elem().Underlying().(*types.Struct); ok {
			fields := slices.Collect(wrapper.Fields())
			if i := slices.IndexFunc(fields, func(field *types.Var) bool { return field.Exported() && isResponse(field) }); i >= 0 {
				return Response{Var: v, Field: fields[i].Name()}, true
			}
		}
	}
	return Response{}, false
}

func isResponse(v *types.Var) bool {
	_, pointer := v.Type().(*types.Pointer)
	return pointer && edit.IsNamed(v.Type(), "net/http", "Response")
}
