package vet

import (
	"go/ast"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// unusedImports returns the imports of a file that none of the qualifiers names.
// It reports false unless each qualifier can be the name of just one import.
func unusedImports(file *ast.File, qualifiers map[string]bool) (unused []*ast.ImportSpec, ok bool) {
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." }) {
		return nil, false
	}
	unused = slices.Clone(file.Imports)
	for name := range qualifiers {
		before := len(unused)
		if unused = slices.DeleteFunc(unused, func(spec *ast.ImportSpec) bool { return mayBeNamed(spec, name) }); before-len(unused) != 1 {
			return nil, false
		}
	}
	return unused, true
}

// lastElement matches the end of an import path, and in it the name that the package has by convention.
var lastElement = regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*?(?:/v\d+)?$`)

func mayBeNamed(spec *ast.ImportSpec, name string) bool {
	if spec.Name != nil {
		return spec.Name.Name == name
	}
	importPath := pathOf(spec)
	if !strings.Contains(importPath, name) {
		return false
	}
	match := lastElement.FindStringSubmatch(importPath)
	return path.Base(importPath) == name || match != nil && match[1] == name
}

func pathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return importPath
}
