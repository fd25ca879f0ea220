package symbol

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// Member returns a function's name within its package: "Name" or "Type.Name".
func Member(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if owner := Named(recv.Type()); owner != nil {
			return owner.Obj().Name() + "." + fn.Name()
		}
	}
	return fn.Name()
}

// Holder names the top-level function that is or holds fn, as Member does.
func Holder(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if obj, ok := fn.Object().(*types.Func); ok {
		return Member(obj)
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
