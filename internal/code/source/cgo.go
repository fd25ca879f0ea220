package source

import (
	"go/ast"
	"slices"
)

// ImportsC reports whether a file uses cgo, and has not been translated by it.
func ImportsC(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
