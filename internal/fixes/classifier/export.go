package classifier

import (
	"go/ast"
	"go/types"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

const exportedStatusSource = `
// StatusError is an error that carries the HTTP status that caused it.
type StatusError struct {
	StatusCode int
	Err        error
}

func (e *StatusError) Error() string { return e.Err.Error() }

func (e *StatusError) Unwrap() error { return e.Err }`

// ExportStatuses returns the fix by which the functions and methods of a name keep the
// statuses that they turn into text, in a type that other packages can test for. The texts stay as they are.
func (x *Index) ExportStatuses(name string) []edit.Proposal {
	w := &walk{Index: x, Errors: &Errors{}, seen: map[types.Object]bool{}}
	for _, file := range x.pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name == name && !source.IsTest(x.pass.Fset, file) {
				w.at = fn.Pos()
				w.callee(x.pass.TypesInfo.Defs[fn.Name])
			}
		}
	}
	if len(w.flattened) == 0 {
		return nil
	}
	f := edit.New(x.pass, w.flattened[0].call.Pos())
	if f == nil || !edit.InEveryBuild(x.pass, f.File) {
		return nil
	}
	for _, made := range w.editable(f) {
		there := f.Set().At(made.call.Pos())
		there.Insert(made.call.Pos(), "&"+there.Helper("StatusError", exportedStatusSource)+"{StatusCode: "+made.response+".StatusCode, Err: ")
		there.Insert(made.call.End(), "}")
	}
	return f.Done("Keep the HTTP status in the errors of " + name)
}
