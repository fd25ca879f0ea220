// Package classifier works out which errors an operation can return, and writes
// the test that tells those that time cannot cure from the rest.
//
// The tests that it writes are stop lists: an error that it knows nothing of is
// still retried. Only a classifier that the package already has may be stricter.
package classifier

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// An Index answers for the operations of one package.
type Index struct {
	*survey
	fresh bool // the package's own classifiers are not used
}

// A survey is what has been worked out of a package so far.
type survey struct {
	pass  *analysis.Pass
	pkg   *site.Package
	guess *guess.Guesser
	union *Errors
	flows *flows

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

// Declaration returns the syntax of a function of the package, or nil.
func (x *Index) Declaration(fn *types.Func) *ast.FuncDecl { return edit.Declaration(x.pass, fn) }

// Errors is what is known of the errors of an operation.
type Errors struct {
	Own   []types.Object // sentinels and error types, of whatever class
	Lossy bool           // some error may arrive as text only

	flattened []flattened
	native    bool // one is of the package of the module that declares the operation
	grpc      bool
	noRows    bool // it scans a single row
	sqlState  bool
	files     bool // it opens local files
	smtp      bool
}

// Certain reports whether some of the errors follow from the operation's protocol, or from the package that declares it.
func (e *Errors) Certain() bool {
	return e.native || len(e.flattened) > 0 || e.grpc || e.noRows || e.sqlState || e.smtp || e.files
}

// Of returns the errors that can come out of a call or a function value, at a site.
func (x *Index) Of(s *site.Site, operation ast.Node) *Errors {
	w := &walk{Index: x, Errors: &Errors{grpc: s.Attempt.GRPC}, seen: map[types.Object]bool{}, at: s.Stmt.Pos()}
	if call, ok := operation.(*ast.CallExpr); !ok {
		w.callee(x.objectOf(operation))
	} else {
		w.node(call)
	}
	w.files = w.files && s.Attempt.Reach == catalog.Local
	return w.Errors
}

func (x *Index) objectOf(n ast.Node) types.Object { return x.pass.TypesInfo.ObjectOf(edit.NameOf(n)) }

type walk struct {
	*Index
	*Errors
	at   token.Pos // where the errors are to be named
	seen map[types.Object]bool
}

func (w *walk) node(root ast.Node) {
	info := w.pass.TypesInfo
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			return !edit.IsError(info.TypeOf(n.X)) // an error that is compared is not returned
		case *ast.Ident:
			w.add(info.Uses[n])
		case *ast.CompositeLit:
			if named := ssautil.Named(info.TypeOf(n)); named != nil {
				w.addType(named.Obj())
			}
		case *ast.CallExpr:
			return w.call(n)
		}
		return true
	})
}

func (w *walk) call(call *ast.CallExpr) bool {
	info := w.pass.TypesInfo
	if attempt.MakesError(info, call) {
		w.Lossy = w.Lossy || flattens(info, call)
		return edit.IsError(info.TypeOf(call))
	}
	if sig, ok := info.TypeOf(call.Fun).(*types.Signature); ok && slices.ContainsFunc(slices.Collect(sig.Results().Variables()), isErrorVar) {
		w.callee(typeutil.Callee(info, call))
	}
	return true
}

func (w *walk) callee(obj types.Object) {
	if obj == nil || w.seen[obj] {
		return
	}
	w.seen[obj] = true
	fn, _ := obj.(*types.Func)
	switch decl := w.Declaration(fn); {
	case decl != nil && losesAll(w.pass.TypesInfo, decl.Body):
		w.Lossy = true
	case decl != nil:
		w.node(decl.Body)
		w.flattened = append(w.flattened, flattenedIn(w.pass.TypesInfo, decl.Body)...)
	case obj.Pkg() == nil:
	case fn != nil && w.isStandard(fn.Pkg()):
		w.standard(fn)
	default:
		w.unseen(obj)
	}
}

func (w *walk) standard(fn *types.Func) {
	switch fn.Pkg().Path() {
	case "database/sql":
		w.noRows = w.noRows || fn.FullName() == "(*database/sql.Row).Scan"
		w.sqlState = true
	case "os":
		w.files = true
	case "net/smtp":
		w.smtp = true
	}
}

// add notes a sentinel of the user's own. A library's are many, and their names say too little.
func (w *walk) add(obj types.Object) {
	if v, ok := obj.(*types.Var); ok && v.Kind() == types.PackageVar && isErrorVar(v) && (w.own(v.Pkg()) || w.declared(v) == catalog.Business) {
		w.note(v)
	}
}

func (w *walk) addType(name *types.TypeName) {
	if name.Pkg() == nil || errorType(name) == nil || name.Parent() != name.Pkg().Scope() {
		return
	}
	if w.own(name.Pkg()) || w.declared(name) == catalog.Business || w.carries(name) && !w.isStandard(name.Pkg()) {
		w.note(name)
	}
}

func (w *walk) note(obj types.Object) {
	// What a test file or one platform declares cannot be named in every build.
	if (obj.Exported() || obj.Pkg() == w.pass.Pkg) && !slices.Contains(w.Own, obj) && edit.Reachable(w.pass, obj, w.at) {
		w.Own = append(w.Own, obj)
	}
}

func (x *Index) own(pkg *types.Package) bool {
	module := x.pass.Module
	return pkg == x.pass.Pkg || module != nil && module.Path != "" && strings.HasPrefix(pkg.Path()+"/", module.Path+"/")
}

func (x *Index) isStandard(pkg *types.Package) bool {
	return source.IsStandard(pkg.Path(), x.pass.Pkg.Path())
}

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func isErrorVar(v *types.Var) bool { return types.Implements(v.Type(), errorInterface) }
