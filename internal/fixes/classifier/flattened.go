package classifier

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A flattened is a returned error that is made of a response, and keeps its status as text at most.
type flattened struct {
	call     *ast.CallExpr
	response string // the name of the variable
}

// flattenedIn returns the errors that some code makes of a failed response, and returns.
func flattenedIn(info *types.Info, root ast.Node) (found []flattened) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		ret, ok := n.(*ast.ReturnStmt)
		if !ok || len(ret.Results) == 0 {
			return true
		}
		call, ok := ret.Results[len(ret.Results)-1].(*ast.CallExpr)
		if !ok || !attempt.MakesError(info, call) || holdsLocalError(info, call) {
			return true
		}
		if response := cmp.Or(responseIn(info, call), testedResponse(info, stack)); response != nil {
			found = append(found, flattened{call, response.Name})
		}
		return true
	})
	return found
}

func holdsLocalError(info *types.Info, call *ast.CallExpr) bool {
	for id := range edit.Within[*ast.Ident](call) {
		if v, ok := info.Uses[id].(*types.Var); ok && isErrorVar(v) && v.Kind() != types.PackageVar {
			return true
		}
	}
	return false
}

// responseIn returns the response whose status some code names, or nil.
func responseIn(info *types.Info, n ast.Node) *ast.Ident {
	for sel := range edit.Within[*ast.SelectorExpr](n) {
		id, ok := sel.X.(*ast.Ident)
		if ok && strings.HasPrefix(sel.Sel.Name, "Status") && info.Types[id].IsValue() && attempt.StatusOf(info.TypeOf(id)) == ".StatusCode" {
			return id
		}
	}
	return nil
}

// testedResponse returns the response whose status the innermost if statement of a stack has found to be no success, or nil.
func testedResponse(info *types.Info, stack []ast.Node) *ast.Ident {
	if len(stack) < 2 {
		return nil
	}
	branch, ok := stack[len(stack)-2].(*ast.IfStmt)
	if !ok || branch.Body != stack[len(stack)-1] {
		return nil
	}
	var response *ast.Ident
	for _, either := range attempt.Operands(branch.Cond, token.LOR) {
		test, ok := attempt.Operands(either, token.LAND)[0].(*ast.BinaryExpr)
		if !ok || test.Op == token.EQL || responseIn(info, test.X) == nil {
			return nil
		}
		response = responseIn(info, test.X)
	}
	return response
}

// editable returns the flattened statuses that a fix can reach.
func (e *Errors) editable(f *edit.Fix) []flattened {
	return slices.DeleteFunc(slices.Clone(e.flattened), func(made flattened) bool { return f.Set().At(made.call.Pos()) == nil })
}

// keepStatuses makes errors that name a status carry it too. Their text stays as it is.
func (e *Errors) keepStatuses(f *edit.Fix) {
	for _, made := range e.editable(f) {
		there := f.Set().At(made.call.Pos())
		there.Insert(made.call.Pos(), "&"+statusError(there)+"{"+made.response+".StatusCode, ")
		there.Insert(made.call.End(), "}")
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
