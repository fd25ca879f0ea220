package source

import (
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An Origin says where a package comes from. Module and Version are empty if it has none.
type Origin struct {
	ImportPath, Module, Version string
	Local                       bool // its module is replaced by a directory
}

func originOf(pass *analysis.Pass) Origin {
	if pass.Module == nil {
		return Origin{ImportPath: pass.Pkg.Path()}
	}
	return OriginIn(pass.Module, pass.Pkg.Path())
}

// OriginIn returns the origin of a package of a module.
func OriginIn(module *analysis.Module, importPath string) Origin {
	return Origin{importPath, module.Path, module.Version, module.Replace != nil && module.Replace.Version == ""}
}

// Standard reports whether the package is part of the Go distribution.
func (o Origin) Standard() bool {
	if o.Module != "" {
		return o.Module == "std" || o.Module == "cmd"
	}
	return IsStandard(o.ImportPath, "command-line-arguments") // the one path of the user's that has no module
}

// IsStandard reports whether an import is of the standard library, where only paths are known. The first element
// of such a path has no dot. A module's may have none either, but then its own packages begin with the same.
func IsStandard(importPath, importer string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	home, _, _ := strings.Cut(importer, "/")
	return !strings.Contains(first, ".") && first != home
}

// Own reports whether the package belongs to the user's modules: the main ones, and those that
// a replace directive finds in a directory. Standard is as in Options.
func (o Origin) Own(standard bool) bool {
	if o.Standard() {
		return standard
	}
	return o.Version == "" || o.Local
}

// IsOwn is [Origin.Own] for the package of a pass.
func IsOwn(pass *analysis.Pass, standard bool) bool { return originOf(pass).Own(standard) }

// IsVendored reports whether a package's directory is a copy that go mod vendor has made.
// The copy of an own module is read whole, but its findings belong to the original.
func IsVendored(dir, importPath string) bool {
	return strings.HasSuffix(filepath.ToSlash(dir), "/vendor/"+importPath)
}
