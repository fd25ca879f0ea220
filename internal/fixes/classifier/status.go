package classifier

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// errorType returns the type under which a named type travels as an error, or nil.
func errorType(name *types.TypeName) types.Type {
	named, ok := name.Type().(*types.Named)
	if !ok || named.TypeParams().Len() > 0 || types.IsInterface(named) || !types.Implements(types.NewPointer(named), errorInterface) {
		return nil
	}
	if types.Implements(named, errorInterface) {
		return named
	}
	return types.NewPointer(named)
}

// statusOf returns the selector that reads an error type's HTTP status, or "",
// and the selector of the response that must not be nil for that, if any.
func statusOf(name *types.TypeName) (response, status string) {
	for _, field := range []string{"StatusCode", "HTTPStatusCode", "HTTPStatus", "Status", "Code", "statusCode", "status", "code", "Response"} {
		var pkg *types.Package
		if !name.Exported() {
			pkg = name.Pkg()
		}
		switch member, index, _ := types.LookupFieldOrMethod(name.Type(), true, pkg, field); member := member.(type) {
		case *types.Var:
			if edit.IsNamed(member.Type(), "net/http", "Response") {
				return "." + field, "." + field + ".StatusCode"
			}
			if member.Type() == types.Typ[types.Int] && len(index) == 1 && isHTTP(name, field) {
				return "", "." + field
			}
		case *types.Func:
			if sig := member.Signature(); sig.Params().Len() == 0 && sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Typ[types.Int] && isHTTP(name, field) {
				return "", "." + field + "()"
			}
		}
	}
	return "", ""
}

// CarryStatus reports whether one of the errors is of a type that holds an HTTP status.
func (e *Errors) CarryStatus() bool {
	return slices.ContainsFunc(e.Own, func(obj types.Object) bool {
		name, ok := obj.(*types.TypeName)
		if !ok {
			return false
		}
		_, status := statusOf(name)
		return status != ""
	})
}

// isHTTP reports whether the names of a type and of its number show that to be an HTTP status, and not an exit code or the like.
func isHTTP(name *types.TypeName, member string) bool {
	if local.In(name.Name()) {
		return false
	}
	return len(member) > len("status") || name.Name() == "Error" || remote.In(name.Name())
}

var (
	local  = catalog.List{"exit", "process", "command", "cmd", "signal"}
	remote = catalog.List{"status", "http", "api", "response", "request", "server", "service", "client", "upstream", "gateway"}
)

// flattens reports whether a call makes a new error of the text of another.
func flattens(info *types.Info, call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(info, call)
	if len(call.Args) == 0 || fn.Name() != "Errorf" && fn.Name() != "New" {
		return false
	}
	if format := info.Types[call.Args[0]].Value; format != nil && format.Kind() == constant.String && strings.Contains(constant.StringVal(format), "%w") {
		return false
	}
	return holdsError(info, call)
}

func holdsError(info *types.Info, call *ast.CallExpr) bool {
	for id := range edit.Within[*ast.Ident](call) {
		if v, ok := info.Uses[id].(*types.Var); ok && isErrorVar(v) {
			return true
		}
	}
	return false
}

// losesAll reports whether a function turns every error that it returns into text.
func losesAll(info *types.Info, body *ast.BlockStmt) bool {
	loses := false
	for ret := range edit.Within[*ast.ReturnStmt](body) {
		if len(ret.Results) == 0 {
			return false
		}
		last := ret.Results[len(ret.Results)-1]
		if call, ok := last.(*ast.CallExpr); ok && attempt.MakesError(info, call) && flattens(info, call) {
			loses = true
		} else if !info.Types[last].IsNil() {
			return false
		}
	}
	return loses
}

// flattenedStatuses returns the returned errors that hold a response's status as text only.
func flattenedStatuses(info *types.Info, body *ast.BlockStmt) []*ast.CallExpr {
	var calls []*ast.CallExpr
	for ret := range edit.Within[*ast.ReturnStmt](body) {
		for _, result := range ret.Results {
			if call, ok := result.(*ast.CallExpr); ok && attempt.MakesError(info, call) && !holdsError(info, call) && responseIn(info, call) != nil {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// responseIn returns the response whose status an error's text names, or nil.
func responseIn(info *types.Info, call *ast.CallExpr) *ast.Ident {
	for sel := range edit.Within[*ast.SelectorExpr](call) {
		if id, ok := sel.X.(*ast.Ident); ok && strings.HasPrefix(sel.Sel.Name, "Status") && edit.IsNamed(info.TypeOf(id), "net/http", "Response") {
			return id
		}
	}
	return nil
}

// inFile returns the flattened statuses that a fix can reach.
func (e *Errors) inFile(f *edit.Fix) []*ast.CallExpr {
	return slices.DeleteFunc(slices.Clone(e.flattened), func(call *ast.CallExpr) bool { return !edit.Holds(f.File, call.Pos()) })
}

// keepStatuses makes errors that name a status carry it too. Their text stays as it is.
func (e *Errors) keepStatuses(f *edit.Fix) {
	for _, call := range e.inFile(f) {
		f.Insert(call.Pos(), "&"+statusError(f)+"{"+responseIn(f.Info, call).Name+".StatusCode, ")
		f.Insert(call.End(), "}")
	}
}

const statusErrorName = "statusError"

func statusError(f *edit.Fix) string {
	return f.Helper(statusErrorName, `
// statusError is an error that carries the HTTP status that caused it.
type statusError struct {
	code int
	error
}`)
}

// PermanentStatus returns the name of a function that tells whether an HTTP status is not worth another attempt.
func PermanentStatus(f *edit.Fix) string {
	return f.Helper("isPermanentStatus", `
// isPermanentStatus reports whether the same request would be refused again.
func isPermanentStatus(code int) bool {
	switch code {
	case ${net/http}.StatusBadRequest, ${net/http}.StatusUnauthorized, ${net/http}.StatusPaymentRequired,
		${net/http}.StatusForbidden, ${net/http}.StatusNotFound, ${net/http}.StatusMethodNotAllowed, ${net/http}.StatusGone,
		${net/http}.StatusRequestEntityTooLarge, ${net/http}.StatusUnsupportedMediaType, ${net/http}.StatusUnprocessableEntity:
		return true
	}
	return false
}`)
}

// forms returns the types under which an error type is returned. With a value
// receiver that can be itself or a pointer to it, and errors.As tells the two apart.
func (x *Index) forms(name *types.TypeName) []types.Type {
	t := errorType(name)
	if _, pointer := t.(*types.Pointer); pointer {
		return []types.Type{t}
	}
	var asValue, asPointer bool
	for _, file := range x.pass.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if _, literal := ast.Unparen(e).(*ast.CompositeLit); ok && literal {
				asValue = asValue || types.Identical(x.pass.TypesInfo.TypeOf(e), t)
			} else if _, address := e.(*ast.UnaryExpr); address && types.Identical(x.pass.TypesInfo.TypeOf(e), types.NewPointer(t)) {
				asPointer = true
				return false
			}
			return true
		})
	}
	switch {
	case asValue == asPointer:
		return []types.Type{t, types.NewPointer(t)}
	case asPointer:
		return []types.Type{types.NewPointer(t)}
	}
	return []types.Type{t}
}
