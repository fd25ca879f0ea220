package classifier

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// flows is what the package's own code shows of calls whose target is not static.
type flows struct {
	values   map[types.Object][]ast.Expr // the functions given to a parameter, a field or a variable
	methods  *ssautil.Resolver
	returned map[types.Object]bool // the errors that some function of the package makes or returns
}

func (x *Index) packageFlows() *flows {
	if x.flows != nil {
		return x.flows
	}
	x.flows = &flows{map[types.Object][]ast.Expr{}, ssautil.NewResolver(x.pass.Pkg), map[types.Object]bool{}}
	for _, file := range x.pass.Files {
		if !x.inTest(file.Pos()) {
			for n := range ast.Preorder(file) {
				x.noteFlow(n)
			}
		}
	}
	return x.flows
}

func (x *Index) noteFlow(n ast.Node) {
	info := x.pass.TypesInfo
	give := func(to types.Object, value ast.Expr) {
		if _, isFunc := types.Unalias(info.TypeOf(value)).(*types.Signature); isFunc && to != nil {
			x.flows.values[to] = append(x.flows.values[to], value)
		}
	}
	switch n := n.(type) {
	case *ast.KeyValueExpr:
		give(x.objectOf(n.Key), n.Value)
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			give(x.objectOf(n.Lhs[i]), value)
		}
	case *ast.CallExpr:
		if fn := typeutil.StaticCallee(info, n); fn != nil && fn.Pkg() == x.pass.Pkg {
			params := fn.Origin().Signature().Params()
			for i, arg := range n.Args[:min(len(n.Args), params.Len())] {
				give(params.At(i), arg)
			}
		}
	case *ast.ReturnStmt:
		for inner := range ast.Preorder(n) {
			if call, ok := inner.(*ast.CallExpr); ok && info.TypeOf(call) == types.Typ[types.Bool] {
				break
			}
			x.flows.returned[x.objectOf(inner)] = true
		}
	}
}

// implementations returns the methods of the package, outside its tests, that an interface's method may be.
func (x *Index) implementations(obj types.Object) []*types.Func {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return nil
	}
	contract, ok := fn.Signature().Recv().Type().Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	methods := slices.Clone(x.packageFlows().methods.Methods(contract, fn.Name()))
	return slices.DeleteFunc(methods, func(method *types.Func) bool { return x.inTest(method.Pos()) })
}

func (x *Index) inTest(pos token.Pos) bool {
	return strings.HasSuffix(x.pass.Fset.File(pos).Name(), "_test.go")
}

// unseen works out what a function value, an interface's method or another package's function may return.
func (w *walk) unseen(obj types.Object) {
	w.Lossy = true
	flows := w.packageFlows()
	targets := w.implementations(obj)
	for _, method := range targets {
		w.callee(method)
	}
	for _, value := range flows.values[obj] {
		w.callee(w.objectOf(value))
		w.node(value)
	}
	switch {
	case obj.Pkg() != w.pass.Pkg:
		w.scanOther(obj.Pkg(), obj.Name())
		w.native = w.native || w.own(obj.Pkg()) && slices.ContainsFunc(w.Own, func(e types.Object) bool {
			return e.Pkg() == obj.Pkg() && (w.carries(e) || w.named(e).Class == catalog.Business || w.final(e) && isOnlyMethod(obj))
		})
	case len(targets)+len(flows.values[obj]) == 0:
		// What the package declares and never returns is there for others to return.
		w.scan(obj.Pkg(), func(declared types.Object) bool { return !flows.returned[declared] })
	}
	// The configuration declares an error because operations return it.
	for _, pkg := range append([]*types.Package{w.pass.Pkg}, w.pass.Pkg.Imports()...) {
		if w.own(pkg) || pkg == obj.Pkg() {
			w.scan(pkg, func(other types.Object) bool { return w.declared(other) == catalog.Business })
		}
	}
	if !w.own(obj.Pkg()) {
		return
	}
	for _, pkg := range w.neighbours(obj) {
		w.scan(pkg, func(other types.Object) bool {
			return w.carries(other) || w.named(other).Class == catalog.Business
		})
	}
}

// neighbours returns the packages, among those imported here, that a function's signature names. For one that
// the simulation follows they are all of the module's: the check of the fix shows whether it returns their errors.
func (w *walk) neighbours(obj types.Object) []*types.Package {
	var named []*types.Package
	if sig, ok := obj.Type().Underlying().(*types.Signature); ok {
		for _, v := range slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables()) {
			if t := ssautil.Named(v.Type()); t != nil {
				named = append(named, t.Obj().Pkg())
			}
		}
	}
	fn, ok := obj.(*types.Func)
	followed := ok && obj.Pkg() != w.pass.Pkg && (fn.Signature().Recv() == nil || !types.IsInterface(fn.Signature().Recv().Type()))
	return slices.DeleteFunc(slices.Clone(w.pass.Pkg.Imports()), func(pkg *types.Package) bool {
		return !slices.Contains(named, pkg) && (!followed || !w.own(pkg))
	})
}

// scanOther notes the errors of another package. If one type carries its statuses, or if it has many
// errors or types, they are about single operations: they count if they are refusals, or are named after this one.
func (w *walk) scanOther(pkg *types.Package, operation string) {
	if w.isStandard(pkg) {
		return
	}
	w.sqlState = w.sqlState || strings.HasPrefix(pkg.Path(), "github.com/jackc/pgx")
	general, hopeless, subjects := false, 0, 0
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		general = general || w.carries(obj)
		if v, ok := obj.(*types.Var); ok && v.Exported() && isErrorVar(v) && w.final(v) {
			hopeless++
		} else if _, ok := obj.(*types.TypeName); ok && obj.Exported() {
			subjects++
		}
	}
	all := !general && w.guess.FewErrors(pkg.Name(), hopeless, subjects).Fired()
	w.scan(pkg, func(obj types.Object) bool {
		if class := w.named(obj).Class; class == catalog.Business || class == catalog.Transient {
			return true
		}
		return all || w.carries(obj) || w.guess.NamedAfter(obj.Name(), operation).Fired()
	})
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

func (w *walk) scan(pkg *types.Package, relevant func(types.Object) bool) {
	for _, obj := range w.errorsOf(pkg) {
		if !relevant(obj) {
			continue
		}
		switch obj := obj.(type) {
		case *types.Var:
			w.add(obj)
		case *types.TypeName:
			w.addType(obj)
		}
	}
}

// isOnlyMethod reports whether no other interface method of a package could be the one that returns its errors.
func isOnlyMethod(method types.Object) bool {
	scope := method.Pkg().Scope()
	for _, name := range scope.Names() {
		declared, isType := scope.Lookup(name).(*types.TypeName)
		if !isType || !types.IsInterface(declared.Type()) {
			continue
		}
		for other := range declared.Type().Underlying().(*types.Interface).Methods() {
			if other != method {
				return false
			}
		}
	}
	return true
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
