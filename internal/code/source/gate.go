package source

import (
	"embed"
	"go/ast"
	"go/token"
	"strings"
)

// GateSource is the code that decides what is read of a dependency. A cache of types has it in its keys.
//
//go:embed gate.go outline.go
var GateSource embed.FS

// ReadsDependency reports whether a function of a dependency may be a retry
// helper, or part of one. It needs the signature's syntax only, so that a loader
// can drop every other body before type-checking.
func ReadsDependency(packageName string, decl *ast.FuncDecl) bool {
	if decl.Body == nil {
		return false
	}
	return aboutRetries(packageName) || aboutRetries(decl.Name.Name) && takesFunc(decl)
}

// MayRead returns a test of a function's header in a dependency. It holds for all that [ReadsDependency] holds for.
func MayRead(packageName string) func(header []byte) bool {
	all := aboutRetries(packageName)
	return func(header []byte) bool { return all || aboutRetries(string(header)) }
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

// Tables returns the composite literals that initialize a file's package variables, and whose elements add nothing to
// their types. No initializer of a dependency is read, so a loader can empty them.
func Tables(file *ast.File) (tables []*ast.CompositeLit) {
	for _, decl := range file.Decls {
		gen, ok := decl.(*ast.GenDecl)
		if !ok || gen.Tok != token.VAR {
			continue
		}
		for _, spec := range gen.Specs {
			for _, value := range spec.(*ast.ValueSpec).Values {
				if address, ok := value.(*ast.UnaryExpr); ok {
					value = address.X
				}
				if table, ok := value.(*ast.CompositeLit); ok && !countsItsElements(table) {
					tables = append(tables, table)
				}
			}
		}
	}
	return tables
}

// countsItsElements holds for a literal of the form [...]T{}.
func countsItsElements(table *ast.CompositeLit) bool {
	array, ok := table.Type.(*ast.ArrayType)
	if !ok {
		return false
	}
	_, counts := array.Len.(*ast.Ellipsis)
	return counts
}
