package classifier

import (
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A Test tells the errors that are worth another attempt from those that are not. It never holds for nil.
type Test struct {
	// Of returns the condition, given the error's name.
	Of func(err string) string
	// Transient is set if the condition holds for the errors to retry, and not for those to stop on.
	Transient bool
	// Func is the function that the condition calls, if it does nothing else.
	Func string
}

// Call returns the test that a function of the error makes.
func Call(name string, transient bool) *Test {
	return &Test{func(err string) string { return name + "(" + err + ")" }, transient, name}
}

// Is returns the test that stops on some sentinels.
func Is(f *edit.Fix, sentinels []types.Object) *Test {
	return &Test{Of: func(err string) string { return strings.Join(matches(f, sentinels, err), " || ") }}
}

func matches(f *edit.Fix, sentinels []types.Object, err string) []string {
	var terms []string
	for _, sentinel := range sentinels {
		terms = append(terms, f.Sprintf("$errors.Is(%s, %s)", err, f.Ref(sentinel)))
	}
	return terms
}

// Stop returns the condition under which to stop. Unless failed is set, the error may be nil.
func (t *Test) Stop(err string, failed bool) string { return t.holds(err, failed, !t.Transient) }

// Again returns the condition under which to try again. Unless failed is set, the error may be nil.
func (t *Test) Again(err string, failed bool) string { return t.holds(err, failed, t.Transient) }

func (t *Test) holds(err string, failed, want bool) string {
	cond := t.Of(err)
	if want {
		return cond
	}
	cond = "!" + strings.ReplaceAll(cond, " || ", " && !")
	if failed {
		return cond
	}
	return err + " != nil && " + cond
}

// Test returns the test for an operation's errors, adding to the fix what that needs.
// It returns nil, and adds nothing, if no error is known that time cannot cure.
func (x *Index) Test(r *attempt.Retry, e *Errors) *Test {
	flattened := e.flattens(r.Fix)
	if existing := x.existing(r, e); existing != nil && !x.fresh {
		e.keepStatuses(r.Fix)
		return existing
	}
	if !x.fresh && !flattened {
		if imported := x.imported(r, e); imported != nil {
			return imported
		}
	}
	sentinels, kinds := x.hopeless(e)
	sql := r.Dependency("database/sql")
	if e.noRows && sql != nil {
		sentinels = append(sentinels, sql.Scope().Lookup("ErrNoRows"))
	}
	switch rest := len(kinds) > 0 || flattened || e.grpc || e.files || e.smtp || x.postgres(e); {
	case !rest && len(sentinels) == 0:
		return nil
	case !rest && len(sentinels) > 0 && len(sentinels) <= 2:
		return Is(r.Fix, sentinels)
	}
	e.keepStatuses(r.Fix)
	name := "isPermanent"
	if r.Lookup(name, r.Site.Stmt.Pos()) != nil {
		// The package has one for other errors, so this one is named after its operation.
		operation := r.Site.Attempt.Name[strings.LastIndex(r.Site.Attempt.Name, ".")+1:]
		name += camel(append([]string{""}, append(catalog.Split(operation), "error")...))
	} else {
		e = x.shared(r, e)
	}
	return Call(x.writePermanent(r, name, e), false)
}

// shared adds the errors of the package's other blind retries, so that they all use one classifier.
func (x *Index) shared(r *attempt.Retry, e *Errors) *Errors {
	if x.union == nil {
		x.union = &Errors{}
		for _, s := range x.pkg.Sites {
			if s.Kind != site.Retry || s.Attempt.Call == nil || s.Attempt.Blunt || s.Trivial() || !s.Owns((*site.Site).Blind) {
				continue
			}
			other := x.Of(s, s.Attempt.Call)
			if them := attempt.New(x.pass, x.pkg, s); them != nil && !s.Attempt.HTTP && x.existing(them, other) == nil {
				x.union.merge(other)
			}
		}
	}
	all := &Errors{}
	all.merge(x.union)
	// One test of the errors of several SDKs would be right, and unreadable.
	all.Own = slices.DeleteFunc(all.Own, func(obj types.Object) bool {
		return !x.own(obj.Pkg()) && !slices.ContainsFunc(e.Own, func(ours types.Object) bool { return ours.Pkg() == obj.Pkg() })
	})
	all.merge(e)
	all.statuses = e.statuses
	all.Own = slices.DeleteFunc(all.Own, func(obj types.Object) bool { return !edit.Reachable(x.pass, obj, r.Decl.Pos()) })
	return all
}

func (e *Errors) merge(other *Errors) {
	for _, obj := range other.Own {
		if !slices.Contains(e.Own, obj) {
			e.Own = append(e.Own, obj)
		}
	}
	e.grpc, e.files, e.smtp = e.grpc || other.grpc, e.files || other.files, e.smtp || other.smtp
	e.noRows, e.sqlState = e.noRows || other.noRows, e.sqlState || other.sqlState
}

// Alike reports whether the test for the errors of one operation holds for some of another's.
func (x *Index) Alike(e, other *Errors) bool {
	sentinels, kinds := x.hopeless(e)
	return e.grpc || slices.ContainsFunc(slices.Concat(sentinels, kinds), func(obj types.Object) bool { return slices.Contains(other.Own, obj) })
}

// postgres reports whether the operation's errors may carry an SQLSTATE.
func (x *Index) postgres(e *Errors) bool {
	return e.sqlState && slices.ContainsFunc(x.pass.Pkg.Imports(), func(pkg *types.Package) bool {
		return strings.HasPrefix(pkg.Path(), "github.com/jackc/") || pkg.Path() == "github.com/lib/pq"
	})
}

// hopeless returns the sentinels to stop on, and the types to stop on or to read a status from.
func (x *Index) hopeless(e *Errors) (sentinels, kinds []types.Object) {
	for _, obj := range e.Own {
		name, isType := obj.(*types.TypeName)
		if isType {
			// A type may say that its failure passes whatever its status: GitHub's rate limit is a 403.
			if _, status := x.statusOf(name); status != "" && !x.guess.PassingError(obj.Name()).Fired() || x.final(obj) {
				kinds = append(kinds, obj)
			}
		} else if x.final(obj) {
			sentinels = append(sentinels, obj)
		}
	}
	return sentinels, kinds
}

// declared returns the class that the configuration or the catalog gives an error, or "".
func (x *Index) declared(obj types.Object) catalog.Class {
	if entry := x.entryOf(obj); entry != nil {
		return entry.Class
	}
	return ""
}

// final reports whether another attempt is of no use after an error.
func (x *Index) final(obj types.Object) bool {
	if class := x.declared(obj); class != "" && x.own(obj.Pkg()) || class == catalog.Business {
		return class == catalog.Business || class == catalog.Permanent
	}
	return x.guess.FinalError(obj.Name()).Fired()
}
