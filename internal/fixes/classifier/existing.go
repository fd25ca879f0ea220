package classifier

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// IsPredicate reports whether t is that of a func(error) bool.
func IsPredicate(t types.Type) bool {
	sig, ok := t.Underlying().(*types.Signature)
	return ok && sig.Params().Len() == 1 && edit.IsError(sig.Params().At(0).Type()) &&
		sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Typ[types.Bool]
}

// existing returns a classifier that the package has for these errors, or nil.
func (x *Index) existing(r *attempt.Retry, e *Errors) *Test {
	scope := x.pass.Pkg.Scope()
	for _, name := range scope.Names() {
		fn, _ := scope.Lookup(name).(*types.Func)
		if fn == nil || !IsPredicate(fn.Type()) {
			continue
		}
		transient := x.guess.PicksRetries(name).Fired()
		known := transient || x.guess.PicksStops(name).Fired()
		decl := edit.Declaration(x.pass, fn)
		if known && decl != nil && r.Visible(fn, r.Site.Stmt.Pos()) && edit.Reachable(x.pass, fn, r.Decl.Pos()) && x.sound(r, fn) && x.fits(r, decl, e, transient) {
			return Call(name, transient)
		}
	}
	return nil
}

// sound reports whether a predicate is not itself what lets a hopeless failure through, here or at another site.
func (x *Index) sound(r *attempt.Retry, fn *types.Func) bool {
	return !slices.ContainsFunc(x.pkg.Sites, func(s *site.Site) bool {
		badRequest := s.Decision("400")
		careless := s.Blind() || badRequest.Verdict == site.Retried && badRequest.StatusTested || s == r.Site
		// A flawed site that only mentions the predicate says nothing against it, if that can say no.
		return careless && r.Uses(s.Stmt, fn) && (!s.Blind() || alwaysHolds(edit.Declaration(x.pass, fn)))
	})
}

// alwaysHolds reports whether a predicate does nothing but return true, or whether its argument is an error at all.
func alwaysHolds(decl *ast.FuncDecl) bool {
	for ret := range edit.Within[*ast.ReturnStmt](decl.Body) {
		for _, result := range ret.Results {
			if text := types.ExprString(result); text != "true" && (len(decl.Type.Params.List[0].Names) == 0 || text != decl.Type.Params.List[0].Names[0].Name+" != nil") {
				return false
			}
		}
	}
	return true
}

// fits reports whether a predicate is about this operation's errors. One that
// lists what to retry must also know all of them that may be transient.
func (x *Index) fits(r *attempt.Retry, decl *ast.FuncDecl, e *Errors, transient bool) bool {
	knows := x.mentions(decl, map[types.Object]bool{})
	grpc, keepsStatus := false, false
	for obj := range knows {
		keepsStatus = keepsStatus || obj.Name() == statusErrorName
		grpc = grpc || obj.Pkg() != nil && obj.Pkg().Path() == "google.golang.org/grpc/codes"
	}
	flattened := e.flattens(r.Fix)
	if alwaysHolds(decl) || transient && !grpc && !x.seesTimeouts(decl, knows) || flattened && !keepsStatus || e.grpc && !grpc {
		return false
	}
	_, kinds := x.hopeless(e)
	return (e.grpc || flattened || slices.ContainsFunc(e.Own, func(obj types.Object) bool { return knows[obj] })) &&
		!slices.ContainsFunc(e.Own, func(obj types.Object) bool {
			if transient {
				return !knows[obj] && !x.final(obj) && (slices.Contains(kinds, obj) || x.named(obj).Class == catalog.Transient)
			}
			return !knows[obj] && x.final(obj)
		})
}

// mentions adds the objects that a function names, and those of the package's functions that it calls.
func (x *Index) mentions(decl *ast.FuncDecl, seen map[types.Object]bool) map[types.Object]bool {
	for n := range ast.Preorder(decl.Body) {
		if obj := x.objectOf(n); obj != nil && !seen[obj] {
			seen[obj] = true
			if fn, ok := obj.(*types.Func); ok && edit.Declaration(x.pass, fn) != nil {
				x.mentions(edit.Declaration(x.pass, fn), seen)
			}
		}
	}
	return seen
}

// seesTimeouts reports whether a predicate of what to retry asks about timeouts, or retries what it does not know.
func (x *Index) seesTimeouts(decl *ast.FuncDecl, knows map[types.Object]bool) bool {
	if ret, ok := decl.Body.List[len(decl.Body.List)-1].(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
		if text := types.ExprString(ret.Results[0]); text == "true" || strings.HasPrefix(text, "!") || strings.HasSuffix(text, "!= nil") {
			return true
		}
	}
	for obj := range knows {
		if x.guess.AboutTimeouts(obj.Name()).Fired() || obj.Pkg() != nil && obj.Pkg().Path() == "net" {
			return true
		}
	}
	return false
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
// Its body is not read here: the check of the fix shows whether it drops a transient failure.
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
