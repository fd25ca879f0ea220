package ssautil

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A Resolver finds the methods of one package that a call through an interface may run.
// It is not safe for concurrent use.
type Resolver struct {
	byName   map[string][]*types.Func
	resolved map[dispatch][]*types.Func
}

type dispatch struct {
	iface  *types.Interface
	method string
}

// NewResolver returns a resolver for the methods that a package declares.
func NewResolver(pkg *types.Package) *Resolver {
	r := &Resolver{byName: map[string][]*types.Func{}, resolved: map[dispatch][]*types.Func{}}
	for _, name := range pkg.Scope().Names() {
		declared, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || declared.IsAlias() {
			continue
		}
		if named, ok := declared.Type().(*types.Named); ok {
			for method := range named.Methods() {
				r.byName[method.Name()] = append(r.byName[method.Name()], method)
			}
		}
	}
	return r
}

// Methods returns the methods with a name whose types implement an interface, sorted by the names of those types.
func (r *Resolver) Methods(iface *types.Interface, name string) []*types.Func {
	key := dispatch{iface, name}
	methods, ok := r.resolved[key]
	if !ok {
		for _, method := range r.byName[name] {
			if Implements(method, iface) {
				methods = append(methods, method)
			}
		}
		r.resolved[key] = methods
	}
	return methods
}

// Bodies returns those of the methods that a call may run whose code is built. A call that is not through an
// interface has none.
func (r *Resolver) Bodies(prog *ssa.Program, call *ssa.CallCommon) []*ssa.Function {
	iface, ok := call.Value.Type().Underlying().(*types.Interface)
	if !ok || !call.IsInvoke() {
		return nil
	}
	var bodies []*ssa.Function
	for _, method := range r.Methods(iface, call.Method.Name()) {
		if fn := prog.FuncValue(method); fn != nil && len(fn.Blocks) > 0 {
			bodies = append(bodies, fn)
		}
	}
	return bodies
}

// Implements reports whether the type that declares a method, or a pointer to it, implements an interface.
func Implements(method *types.Func, iface *types.Interface) bool {
	recv := method.Signature().Recv()
	return recv != nil && Named(recv.Type()) != nil && types.Implements(types.NewPointer(Named(recv.Type())), iface)
}
