package classifier

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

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

// ExportStatuses returns the fix by which some return statements keep the statuses that they
// turn into text, in a type that other packages can test for. The texts stay as they are.
func ExportStatuses(pass *analysis.Pass, returns []token.Pos) []edit.Proposal {
	f := edit.New(pass, returns[0])
	if f == nil || !edit.InEveryBuild(pass, f.File) {
		return nil
	}
	for _, made := range flattenedAt(f.Set(), returns) {
		made.Insert(made.err.Pos(), "&"+made.Helper("StatusError", exportedStatusSource)+"{StatusCode: "+made.status+", Err: ")
		made.Insert(made.err.End(), "}")
	}
	return f.Done("Keep the HTTP status in the errors of package " + pass.Pkg.Name())
}
