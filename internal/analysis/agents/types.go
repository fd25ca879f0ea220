package agents

import (
	"go/types"
)

func deref(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// element returns what is left of a type without its pointers, slices and channels.
func element(t types.Type) types.Type {
	for range 4 { // a slice type may be its own element
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			t = container.Elem()
		}
	}
	return types.Unalias(t)
}

func typeName(t types.Type) string {
	if named, ok := deref(t).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isString(t types.Type) bool { return isBasic(t, types.IsString) }

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isContext(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Context" && named.Obj().Pkg().Path() == "context"
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// anyVar reports whether the type of some parameter or result passes the test.
func anyVar(vars *types.Tuple, test func(types.Type) bool) bool {
	for v := range vars.Variables() {
		if test(v.Type()) {
			return true
		}
	}
	return false
}
