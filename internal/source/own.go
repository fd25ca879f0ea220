package source

import "golang.org/x/tools/go/analysis"

// IsOwn reports whether a package belongs to the user's modules. Standard is as in Options.
func IsOwn(pass *analysis.Pass, standard bool) bool {
	if isStandard(pass) {
		return standard
	}
	return pass.Module == nil || pass.Module.Version == ""
}
