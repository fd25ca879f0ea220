package finding

import (
	"go/ast"
	"iter"
)

// Declarations yields the top-level functions, variables, constants and types of a file, each under the name
// that a finding in it has for its Func.
func Declarations(file *ast.File) iter.Seq2[string, ast.Node] {
	return func(yield func(string, ast.Node) bool) {
		more := true
		ast.Inspect(file, func(node ast.Node) bool {
			name := declaredName(node)
			if name != "" {
				more = more && yield(name, node)
			}
			return more && name == ""
		})
	}
}

func declaredName(node ast.Node) string {
	switch node := node.(type) {
	case *ast.ValueSpec:
		return node.Names[0].Name
	case *ast.TypeSpec:
		return node.Name.Name
	case *ast.FuncDecl:
		if node.Recv != nil && len(node.Recv.List) > 0 {
			for part := range ast.Preorder(node.Recv.List[0].Type) {
				if receiver, ok := part.(*ast.Ident); ok {
					return receiver.Name + "." + node.Name.Name
				}
			}
		}
		return node.Name.Name
	}
	return ""
}
