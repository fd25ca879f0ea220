package symbol

import (
	"go/token"
	"go/types"
	"strings"
)

// Declared reports whether a package has a "Name" or a "Type.Member". Unless its types come
// from its source they lack most unexported names, and it may have any of those.
func Declared(pkg *types.Package, name string, fromSource bool) bool {
	name, member, isMember := strings.Cut(name, ".")
	object := pkg.Scope().Lookup(name)
	if object == nil {
		return !fromSource && !token.IsExported(name)
	}
	if isMember {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, member)
	}
	return object != nil
}
