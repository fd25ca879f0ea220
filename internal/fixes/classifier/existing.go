package classifier

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// IsPredicate reports whether t is that of a func(error) bool.
func IsPredicate(t types.Type) bool {
	sig, ok := t.Underlying().(*types.Signature)
	return ok && sig.Params().Len() == 1 && edit.IsError(sig.Params().At(0).Type()) &&
		sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Typ[types.Bool]
}

// existing returns a classifier that the package has for these errors, or nil.
// The check of the fix shows whether it drops a transient failure, or lets a hopeless one through.
func (x *Index) existing(r *attempt.Retry, e *Errors) *Test {
	scope := x.pass.Pkg.Scope()
	for _, name := range scope.Names() {
		fn, _ := scope.Lookup(name).(*types.Func)
		if fn == nil || !IsPredicate(fn.Type()) || !r.Visible(fn, r.Site.Stmt.Pos()) || !edit.Reachable(x.pass, fn, r.Decl.Pos()) {
			continue
		}
		transient := x.guess.PicksRetries(name).Fired()
		if (transient || x.guess.PicksStops(name).Fired()) && !r.Uses(r.Site.Stmt, fn) && x.isAbout(r, fn, e) {
			return Call(name, transient)
		}
	}
	return nil
}

// isAbout reports whether a predicate looks at the form in which an operation's failures arrive.
func (x *Index) isAbout(r *attempt.Retry, fn *types.Func, e *Errors) bool {
	flattened := e.flattens(r.Fix)
	for obj := range x.mentions(fn, map[types.Object]bool{}) {
		switch {
		case e.grpc && obj.Pkg() != nil && obj.Pkg().Path() == "google.golang.org/grpc/codes",
			flattened && obj.Name() == statusErrorName,
			!e.grpc && !flattened && slices.Contains(e.Own, obj):
			return true
		}
	}
	return false
}

// mentions adds the objects that a function of the package names, and those of the functions that it calls.
func (x *Index) mentions(fn *types.Func, seen map[types.Object]bool) map[types.Object]bool {
	if decl := edit.Declaration(x.pass, fn); decl != nil {
		for n := range ast.Preorder(decl.Body) {
			if obj := x.pass.TypesInfo.Uses[edit.NameOf(n)]; obj != nil && !seen[obj] {
				seen[obj] = true
				callee, _ := obj.(*types.Func)
				x.mentions(callee, seen)
			}
		}
	}
	return seen
}

// exported returns the classifiers that other packages of the module export beside the types of an operation's errors.
func (x *Index) exported(e *Errors) (found []*types.Func) {
	_, kinds := x.hopeless(e)
	for _, kind := range kinds {
		if !x.own(kind.Pkg()) || kind.Pkg() == x.pass.Pkg {
			continue
		}
		for _, name := range kind.Pkg().Scope().Names() {
			fn, _ := kind.Pkg().Scope().Lookup(name).(*types.Func)
			if fn == nil || !fn.Exported() || !x.guess.PicksRetries(name).Fired() && !x.guess.PicksStops(name).Fired() {
				continue
			}
			params, results := slices.Collect(fn.Signature().Params().Variables()), fn.Signature().Results()
			if results.Len() == 1 && results.At(0).Type() == types.Typ[types.Bool] && slices.ContainsFunc(params, isErrorVar) {
				found = append(found, fn)
			}
		}
	}
	return found
}

// imported returns the one predicate that another package of the module has for these errors, or nil.
func (x *Index) imported(r *attempt.Retry, e *Errors) *Test {
	found := x.exported(e)
	if len(found) != 1 || !IsPredicate(found[0].Type()) || r.Uses(r.Decl, found[0]) {
		return nil
	}
	return Call(r.Ref(found[0]), x.guess.PicksRetries(found[0].Name()).Fired())
}

// Rival returns the name of a classifier of an operation's errors that a fix cannot call, as it takes more than the error, or "".
func (x *Index) Rival(e *Errors) string {
	for _, fn := range x.exported(e) {
		if !IsPredicate(fn.Type()) {
			return fn.Pkg().Name() + "." + fn.Name()
		}
	}
	return ""
}
