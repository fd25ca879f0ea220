package ssautil

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// FuncName returns a function's name within its package: "Name", or "Type.Name" for a method.
// It is the form that the catalog, the configuration and baselines use.
func FuncName(fn *types.Func) string {
	recv := fn.Origin().Signature().Recv()
	if recv == nil {
		return fn.Name()
	}
	if owner := Named(recv.Type()); owner != nil {
		return owner.Obj().Name() + "." + fn.Name()
	}
	return "interface." + fn.Name()
}

// HolderName is [FuncName] for the top-level function that is or holds fn.
func HolderName(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if obj, ok := fn.Object().(*types.Func); ok {
		return FuncName(obj)
	}
	return fn.Name()
}

// Named returns the named type that t is or points to, or nil.
func Named(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}
