package classifier

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Of returns the errors that can come out of a call at a site, or out of an operation that is passed by name.
func (x *Index) Of(s *site.Site, operation ast.Node) *Errors {
	e := &Errors{grpc: s.Attempt.GRPC}
	x.gather(e, s, operation)
	e.files = e.files && s.Attempt.Reach == catalog.Local
	// What a test file or one platform declares cannot be named in every build.
	e.Own = slices.DeleteFunc(e.Own, func(obj types.Object) bool { return !edit.Reachable(x.pass, obj, s.Stmt.Pos()) })
	return e
}

func (x *Index) gather(e *Errors, s *site.Site, operation ast.Node) {
	_, called := operation.(*ast.CallExpr)
	for _, source := range s.Sources {
		if called && operation != s.Stmt && !edit.Holds(operation, source.Call) {
			continue
		}
		for _, made := range source.Made {
			x.note(e, x.Lookup(made))
		}
		for _, callee := range source.Unseen {
			x.gatherUnseen(e, s, callee)
		}
		e.statuses, e.Lossy = append(e.statuses, source.Statuses...), e.Lossy || source.Lossy
	}
	e.Lossy = e.Lossy || slices.ContainsFunc(s.Errors.Seen, func(seen site.Error) bool { return seen.Flattened })
	if s.Attempt.Passed {
		for _, caller := range s.Callers {
			x.gather(e, caller, nil)
		}
	}
}

// gatherUnseen adds the errors of a function that is not followed: by its protocol, or by what is declared beside it.
func (x *Index) gatherUnseen(e *Errors, s *site.Site, callee site.Member) {
	e.noRows = e.noRows || callee == site.Member{Pkg: "database/sql", Name: "Row.Scan"}
	e.sqlState = e.sqlState || callee.Pkg == "database/sql" || strings.HasPrefix(callee.Pkg, "github.com/jackc/pgx")
	e.files, e.smtp = e.files || callee.Pkg == "os", e.smtp || callee.Pkg == "net/smtp"
	if callee.Pkg != "" && source.IsStandard(callee.Pkg, x.pass.Pkg.Path()) {
		return
	}
	e.Lossy = true
	home := x.packageAt(callee.Pkg)
	if home == nil {
		return
	}
	for _, pkg := range append([]*types.Package{home, x.pass.Pkg}, x.pass.Pkg.Imports()...) {
		if pkg != home && !x.own(pkg) {
			continue
		}
		for _, obj := range x.errorsOf(pkg) {
			tried := func(seen site.Error) bool { return seen.Failure.Symbol == pkg.Path()+"."+obj.Name() }
			refuses := pkg == home && (x.carries(obj) || x.named(obj).Class == catalog.Business)
			possible := pkg == home && undone(x.named(obj)) || x.carries(obj) && namesPackage(home, callee.Name, pkg)
			// The configuration declares an error because operations return it.
			if refuses || possible || x.declared(obj) == catalog.Business || slices.ContainsFunc(s.Errors.Seen, tried) {
				x.note(e, obj)
			}
			e.certain = e.certain || refuses && x.own(pkg) && pkg != x.pass.Pkg
		}
	}
}

// namesPackage reports whether a method, given as "Type.Method", takes or returns a type of some package.
func namesPackage(home *types.Package, method string, pkg *types.Package) bool {
	owner, name, _ := strings.Cut(method, ".")
	if home.Scope().Lookup(owner) == nil {
		return false
	}
	obj, _, _ := types.LookupFieldOrMethod(home.Scope().Lookup(owner).Type(), true, home, name)
	fn, ok := obj.(*types.Func)
	if !ok {
		return false
	}
	vars := slices.AppendSeq(slices.Collect(fn.Signature().Params().Variables()), fn.Signature().Results().Variables())
	return slices.ContainsFunc(vars, func(v *types.Var) bool {
		return ssautil.Named(v.Type()) != nil && ssautil.Named(v.Type()).Obj().Pkg() == pkg
	})
}

// note adds an error that the package can name. A library's are many and their names say too little, so
// only one with a status or a declared refusal counts.
func (x *Index) note(e *Errors, obj types.Object) {
	if obj == nil || !slices.Contains(x.errorsOf(obj.Pkg()), obj) || !obj.Exported() && obj.Pkg() != x.pass.Pkg || slices.Contains(e.Own, obj) {
		return
	}
	if x.own(obj.Pkg()) || x.declared(obj) == catalog.Business || x.carries(obj) {
		e.Own = append(e.Own, obj)
	}
}

// Lookup returns a member of a package, or nil if the code can name nothing of that.
func (x *Index) Lookup(member site.Member) types.Object {
	if pkg := x.packageAt(member.Pkg); pkg != nil {
		return pkg.Scope().Lookup(member.Name)
	}
	return nil
}

// packageAt returns a package of which the code names something, or nil. Drivers differ in what they know of any other.
func (s *survey) packageAt(path string) *types.Package {
	if s.packages == nil {
		s.packages = map[string]*types.Package{s.pass.Pkg.Path(): s.pass.Pkg}
		for _, obj := range s.pass.TypesInfo.Uses {
			if obj.Pkg() != nil {
				s.packages[obj.Pkg().Path()] = obj.Pkg()
			}
		}
	}
	return s.packages[path]
}

// carries reports whether an object is an exported error type that holds a status.
func (x *Index) carries(obj types.Object) bool {
	name, ok := obj.(*types.TypeName)
	if !ok || !name.Exported() || errorType(name) == nil {
		return false
	}
	_, status := x.statusOf(name)
	return status != "" && (x.own(name.Pkg()) || x.guess.GeneralError(name.Name()).Fired())
}

// errorsOf returns the sentinels and the error types that a package declares.
func (s *survey) errorsOf(pkg *types.Package) []types.Object {
	declared, known := s.declaredIn[pkg]
	if known {
		return declared
	}
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		v, isVar := obj.(*types.Var)
		t, isType := obj.(*types.TypeName)
		if isVar && isErrorVar(v) || isType && errorType(t) != nil {
			declared = append(declared, obj)
		}
	}
	s.declaredIn[pkg] = declared
	return declared
}
