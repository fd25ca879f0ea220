package source

import (
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An Origin says where a package comes from. Module and Version are empty if it has none.
type Origin struct{ ImportPath, Module, Version string }

func originOf(pass *analysis.Pass) Origin {
	if pass.Module == nil {
		return Origin{ImportPath: pass.Pkg.Path()}
	}
	return Origin{pass.Pkg.Path(), pass.Module.Path, pass.Module.Version}
}

// Standard reports whether the package is part of the Go distribution.
func (o Origin) Standard() bool {
	if o.Module != "" {
		return o.Module == "std" || o.Module == "cmd"
	}
	first, _, _ := strings.Cut(o.ImportPath, "/")
	return !strings.Contains(first, ".") && first != "command-line-arguments"
}

// Own reports whether the package belongs to the user's modules. Standard is as in Options.
func (o Origin) Own(standard bool) bool {
	if o.Standard() {
		return standard
	}
	return o.Version == ""
}

// IsOwn is [Origin.Own] for the package of a pass.
func IsOwn(pass *analysis.Pass, standard bool) bool { return originOf(pass).Own(standard) }
