package directive

import (
	"go/ast"
	"go/types"
	"iter"

	"github.com/retrylint/retrylint/internal/catalog"
)

var effectOfVerb = map[string]catalog.Effect{"write": catalog.Write, "idempotent": catalog.Idempotent}

// Effects returns the functions and interface methods that are marked
// //retrylint:write or //retrylint:idempotent. Of two marks, the first counts.
func Effects(files []*ast.File, info *types.Info) map[*types.Func]catalog.Effect {
	effects := map[*types.Func]catalog.Effect{}
	for _, file := range files {
		if len(scan(file)) == 0 {
			continue
		}
		for name, d := range marks(file) {
			if fn, ok := info.Defs[name].(*types.Func); ok && effects[fn] == "" && d.verb != redelivered {
				effects[fn] = effectOfVerb[d.verb]
			}
		}
	}
	return effects
}

const redelivered = "redelivered"

func isMark(verb string) bool { return effectOfVerb[verb] != "" || verb == redelivered }

// Handlers returns the functions and interface methods that are marked //retrylint:redelivered, in source order.
func Handlers(files []*ast.File, info *types.Info) (handlers []*types.Func) {
	for _, file := range files {
		if len(scan(file)) == 0 {
			continue
		}
		for name, d := range marks(file) {
			if fn, ok := info.Defs[name].(*types.Func); ok && d.verb == redelivered {
				handlers = append(handlers, fn)
			}
		}
	}
	return handlers
}

// marks yields each directive that stands on a function or an interface method, with that one's name.
func marks(file *ast.File) iter.Seq2[*ast.Ident, directive] {
	return func(yield func(*ast.Ident, directive) bool) {
		each := func(name *ast.Ident, groups ...*ast.CommentGroup) bool {
			for _, d := range parseAll(groups) {
				if isMark(d.verb) && !yield(name, d) {
					return false
				}
			}
			return true
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if !each(node.Name, node.Doc) {
					return
				}
			case *ast.InterfaceType:
				for _, method := range node.Methods.List {
					if len(method.Names) == 1 && !each(method.Names[0], method.Doc, method.Comment) {
						return
					}
				}
			}
		}
	}
}
