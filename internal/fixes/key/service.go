package key

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A service identifies a server: by its host, by the variable or field that holds
// its address, or, for want of either, by the type whose method calls it.
type service struct {
	host string
	obj  types.Object
}

// headerOfService returns the header in which the package's other requests to the write's service carry a key, or "".
func (k *fixer) headerOfService() string {
	var ours []service
	for _, link := range k.write.Chain {
		if f := k.set.At(link.Pos); f != nil {
			ours = append(ours, k.servicesOf(f, 0)...)
		}
	}
	if f := k.set.At(k.write.Request); f != nil {
		ours = append(ours, k.servicesOf(f, 0)...)
	}
	for _, file := range k.Pass.Files {
		for _, decl := range file.Decls {
			header := k.keyHeaderIn(decl)
			if header == "" || source.IsTest(k.Pass.Fset, file) || k.set.At(decl.Pos()) == nil {
				continue
			}
			if theirs := k.servicesOf(k.set.At(decl.Pos()), maxDepth); overlap(ours, theirs) {
				return header
			}
		}
	}
	return ""
}

// overlap reports whether two pieces of code call the same service. A type says so only if neither shows an address.
func overlap(ours, theirs []service) bool {
	isType := func(s service) bool {
		_, ok := s.obj.(*types.TypeName)
		return ok
	}
	addressed := slices.ContainsFunc(slices.Concat(ours, theirs), func(s service) bool { return !isType(s) })
	return slices.ContainsFunc(ours, func(s service) bool { return isType(s) != addressed && slices.Contains(theirs, s) })
}

// keyHeaderIn returns the header of a key that a declaration sets on a request, or "".
func (k *fixer) keyHeaderIn(decl ast.Decl) string {
	for n := range ast.Preorder(decl) {
		var name ast.Expr
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			name = n.Key
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && len(n.Args) == 2 && !k.isResponseHeader(method.X) {
				name = n.Args[0]
			}
		}
		if header, _ := k.StringOf(name); isHeaderName(header) && k.namesKey(name) {
			return header
		}
	}
	return ""
}

func isHeaderName(text string) bool {
	return strings.Contains(text, "-") && !strings.Contains(text, " ")
}

func (k *fixer) isResponseHeader(e ast.Expr) bool {
	return k.Calls(e, "(net/http.ResponseWriter).Header")
}

// servicesOf returns the services that a declaration sends requests to, itself or through that many calls.
func (k *fixer) servicesOf(f *edit.Fix, depth int) (found []service) {
	if decl, ok := f.Decl.(*ast.FuncDecl); ok && decl.Recv != nil {
		found = append(found, service{obj: ssautil.Named(f.TypeOf(decl.Recv.List[0].Type)).Obj()})
	}
	for n := range ast.Preorder(f.Decl) {
		call, ok := n.(*ast.CallExpr)
		if !ok || f.Callee(call) == nil {
			continue
		}
		params := f.Callee(call).Signature().Params()
		for i, arg := range call.Args[:min(len(call.Args), params.Len())] {
			if s := serviceAt(f, arg); s != (service{}) && k.guess.Address(params.At(i).Name()).Fired() {
				found = append(found, s)
			}
		}
		if depth > 0 {
			if below, _ := k.set.Declaration(f.Callee(call)); below != nil {
				found = append(found, k.servicesOf(below, depth-1)...)
			}
		}
	}
	return found
}

// serviceAt returns the service that an address starts with, if the code shows it.
func serviceAt(f *edit.Fix, address ast.Expr) service {
	address = f.Origin(address)
	if text, ok := f.StringOf(address); ok {
		_, rest, _ := strings.Cut(text, "://")
		host, _, _ := strings.Cut(rest, "/")
		return service{host: host}
	}
	switch e := address.(type) {
	case *ast.BinaryExpr:
		return serviceAt(f, e.X)
	case *ast.CallExpr:
		if !f.Calls(e, "fmt.Sprintf", "fmt.Sprint", "net/url.JoinPath") || len(e.Args) == 0 {
			return service{}
		}
		if format, _ := f.StringOf(e.Args[0]); strings.HasPrefix(format, "%") && len(e.Args) > 1 {
			return serviceAt(f, e.Args[1])
		}
		return serviceAt(f, e.Args[0])
	}
	if v, ok := f.Info.Uses[edit.NameOf(address)].(*types.Var); ok && (v.IsField() || v.Kind() == types.PackageVar) {
		return service{obj: v}
	}
	return service{}
}
