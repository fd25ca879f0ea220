package source

import (
	_ "embed" // for GateSource
	"go/ast"
	"strings"
)

// GateSource is this file, which alone decides what is read of a dependency. A cache of types has it in its keys.
//
//go:embed gate.go
var GateSource string

// ReadsDependency reports whether a function of a dependency may be a retry
// helper, or part of one. It needs the signature's syntax only, so that a loader
// can drop every other body before type-checking.
func ReadsDependency(packageName string, decl *ast.FuncDecl) bool {
	if decl.Body == nil {
		return false
	}
	return aboutRetries(packageName) || aboutRetries(decl.Name.Name) && takesFunc(decl)
}

func aboutRetries(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "retry") || strings.Contains(name, "retrie") || strings.Contains(name, "backoff")
}

func takesFunc(decl *ast.FuncDecl) bool {
	for _, param := range decl.Type.Params.List {
		if _, ok := param.Type.(*ast.FuncType); ok {
			return true
		}
	}
	return false
}
