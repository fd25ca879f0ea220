package classifier

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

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
func (x *Index) statusOf(name *types.TypeName) (response, status string) {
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
			if member.Type() == types.Typ[types.Int] && len(index) == 1 && x.isHTTP(name, field) {
				return "", "." + field
			}
		case *types.Func:
			if sig := member.Signature(); sig.Params().Len() == 0 && sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Typ[types.Int] && x.isHTTP(name, field) {
				return "", "." + field + "()"
			}
		}
	}
	return "", ""
}

// CarryStatus reports whether one of the errors is of a type that holds an HTTP status.
func (x *Index) CarryStatus(e *Errors) bool {
	return slices.ContainsFunc(e.Own, func(obj types.Object) bool {
		name, ok := obj.(*types.TypeName)
		if !ok {
			return false
		}
		_, status := x.statusOf(name)
		return status != ""
	})
}

// isHTTP reports whether the number in an error type is an HTTP status, and not an exit code or that of another protocol.
// A library's plain Code or Status is one only if the catalog says so.
func (x *Index) isHTTP(name *types.TypeName, member string) bool {
	if entry := x.entryOf(name); entry != nil && entry.Status != "" {
		return entry.Status == member
	}
	return x.guess.HoldsHTTPStatus(name.Name(), member, x.own(name.Pkg())).Fired()
}

// entryOf returns what the catalog or the configuration says of an error, or nil.
func (x *Index) entryOf(obj types.Object) *catalog.Error {
	for _, lib := range x.pkg.Catalog.Package(obj.Pkg().Path(), "") {
		if i := slices.IndexFunc(lib.Errors, func(e catalog.Error) bool { return catalog.Match(e.Names, obj.Name()) }); i >= 0 {
			return &lib.Errors[i]
		}
	}
	return nil
}

// refusals are the statuses with which the same request would be refused again, with their names in net/http.
var refusals = []struct {
	code int
	name string
}{
	{400, "BadRequest"}, {401, "Unauthorized"}, {402, "PaymentRequired"}, {403, "Forbidden"}, {404, "NotFound"},
	{405, "MethodNotAllowed"}, {410, "Gone"}, {413, "RequestEntityTooLarge"}, {415, "UnsupportedMediaType"}, {422, "UnprocessableEntity"},
}

// Refused returns the condition under which an HTTP status is not worth another attempt. It leaves out those that the fix may not stop on.
func Refused(r *attempt.Retry, status string) string {
	var cases string
	listed := 0
	for _, refusal := range refusals {
		if r.Aim.Stops == nil || r.Aim.Stops(catalog.StatusFailure(refusal.code)) {
			cases += "${net/http}.Status" + refusal.name + [...]string{", ", ", ", ",\n"}[listed%3]
			listed++
		}
	}
	name, doc := "isPermanentStatus", ""
	if listed < len(refusals) {
		name, doc = "isFinalStatus", "\n// It leaves out the statuses that the retry may get past."
	}
	return r.Helper(name, `
// `+name+` reports whether the same request would be refused again.`+doc+`
func `+name+`(code int) bool {
	switch code {
	case `+strings.TrimRight(cases, ", \n")+`:
		return true
	}
	return false
}`) + "(" + status + ")"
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
