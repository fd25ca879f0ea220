package classifier

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

const exportedStatusSource = `
// StatusError is an error that carries the HTTP status that caused it.
type StatusError struct {
	StatusCode int
	Err        error
}

func (e *StatusError) Error() string { return e.Err.Error() }

func (e *StatusError) Unwrap() error { return e.Err }`

// ExportStatuses returns the fix by which a package keeps the statuses that it turns into text for
// a site of another, in a type that can be tested for. The texts stay as they are.
func ExportStatuses(pass *analysis.Pass, sources []site.Source) []edit.Proposal {
	var returns []token.Pos
	for _, source := range sources {
		for _, pos := range source.Statuses {
			returns = append(returns, inSyntax(pass, pos)...)
		}
		for _, callee := range source.Unseen {
			returns = append(returns, statusReturns(pass, callee)...)
		}
	}
	returns = slices.DeleteFunc(returns, func(pos token.Pos) bool { return strings.HasSuffix(pass.Fset.File(pos).Name(), "_test.go") })
	if len(returns) == 0 {
		return nil
	}
	f := edit.New(pass, slices.Min(returns))
	if f == nil || !edit.InEveryBuild(pass, f.File) {
		return nil
	}
	for _, made := range flattenedAt(f.Set(), returns) {
		made.Insert(made.err.Pos(), "&"+made.Helper("StatusError", exportedStatusSource)+"{StatusCode: "+made.status+", Err: ")
		made.Insert(made.err.End(), "}")
	}
	return f.Done("Keep the HTTP status in the errors of package " + pass.Pkg.Name())
}

// inSyntax returns the position, if any, that the package's own files have for one that a fact has given.
func inSyntax(pass *analysis.Pass, pos token.Pos) []token.Pos {
	place := pass.Fset.Position(pos)
	for _, file := range pass.Files {
		if lines := pass.Fset.File(file.FileStart); lines.Name() == place.Filename && place.Line <= lines.LineCount() {
			return []token.Pos{lines.LineStart(place.Line) + token.Pos(place.Column-1)}
		}
	}
	return nil
}

// statusReturns returns where the methods behind one of the package's interfaces make an error that quotes a status.
// The simulation has not run those, as nothing shows which of them is called.
func statusReturns(pass *analysis.Pass, method site.Member) (returns []token.Pos) {
	if method.Pkg != pass.Pkg.Path() {
		return nil
	}
	_, name, _ := strings.Cut(method.Name, ".")
	for _, obj := range pass.TypesInfo.Defs {
		fn, _ := obj.(*types.Func)
		if fn == nil || fn.Name() != name || edit.Declaration(pass, fn) == nil {
			continue
		}
		for ret := range edit.Within[*ast.ReturnStmt](edit.Declaration(pass, fn)) {
			for sel := range edit.Within[*ast.SelectorExpr](ret) {
				if x := pass.TypesInfo.Types[sel.X]; x.IsValue() && attempt.StatusOf(x.Type) != "" && strings.HasPrefix(sel.Sel.Name, "Status") {
					returns = append(returns, ret.Pos())
				}
			}
		}
	}
	return returns
}
