// Package classifier writes the test that tells the errors of an operation that time
// cannot cure from the rest. The simulation says where those errors come from.
//
// The tests that it writes are stop lists: an error that it knows nothing of is
// still retried. Only a classifier that the package already has may be stricter.
package classifier

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// An Index answers for the operations of one package.
type Index struct {
	*survey
	fresh bool // the package's own classifiers and flags are not used
}

// A survey is what has been worked out of a package so far.
type survey struct {
	pass  *analysis.Pass
	pkg   *site.Package
	guess *guess.Guesser
	union *Errors

	packages   map[string]*types.Package // by path, those that the code can name something of
	declaredIn map[*types.Package][]types.Object
}

// New returns an index of the package. It reads nothing until it is asked.
func New(pass *analysis.Pass, pkg *site.Package) *Index {
	return &Index{survey: &survey{
		pass: pass, pkg: pkg, guess: guess.New(pkg.Catalog.Words()), declaredIn: map[*types.Package][]types.Object{},
	}}
}

// WithoutClassifiers returns an index that writes its own tests, whatever the package has.
func (x *Index) WithoutClassifiers() *Index { return &Index{x.survey, true} }

// named returns the failure that an error's name stands for.
func (x *Index) named(obj types.Object) catalog.Failure {
	f, _ := x.guess.Class(obj.Name())
	return f
}

// Errors is what is known of the errors of an operation.
type Errors struct {
	Own   []types.Object // sentinels and error types, of whatever class
	Lossy bool           // some error may arrive as text only

	statuses []token.Pos // as in [site.Source]
	grpc     bool
	noRows   bool // it scans a single row
	sqlState bool
	files    bool // it opens local files
	smtp     bool
	certain  bool // one of Own is seen to be returned, or is how the module's own package reports a status or a refusal
}

// Certain reports whether some of the errors follow from the operation's protocol, or from the package that declares it.
func (e *Errors) Certain() bool {
	return e.certain || len(e.statuses) > 0 || e.grpc || e.noRows || e.sqlState || e.smtp || e.files
}

func (x *Index) own(pkg *types.Package) bool {
	module := x.pass.Module
	return pkg == x.pass.Pkg || module != nil && module.Path != "" && strings.HasPrefix(pkg.Path()+"/", module.Path+"/")
}

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func isErrorVar(v *types.Var) bool { return types.Implements(v.Type(), errorInterface) }
