package edit

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A Sibling is a function that takes over the body of another, and has one more parameter.
type Sibling struct {
	Suffix string // of its name
	Param  string // with its type
	Value  string // what the old function passes for it
	Has    string // completes its comment: "xWithKey is x with ..."
}

// Split ends a function with a call of a new sibling, whose head it writes above the old body. It returns the sibling's name.
func (f *Fix) Split(decl *ast.FuncDecl, to Sibling) string {
	fn := f.Info.Defs[decl.Name].(*types.Func)
	var params, args []string
	for _, field := range decl.Type.Params.List {
		params = append(params, f.Text(field))
	}
	for v := range fn.Signature().Params().Variables() {
		args = append(args, v.Name())
	}
	name, receiver, head := f.siblingName(fn, to.Suffix), "", "func "
	if decl.Recv != nil {
		receiver, head = fn.Signature().Recv().Name()+".", head+f.Text(decl.Recv)+" "
	}
	if decl.Type.TypeParams != nil || slices.Contains(args, "") || slices.Contains(args, "_") || receiver == "." || receiver == "_." {
		f.Abandon()
	}
	args = slices.Insert(args, NextParam(fn), to.Value)
	if Variadic(decl) != nil {
		args[len(args)-1] += "..."
		params = slices.Insert(params, len(params)-1, to.Param)
	} else {
		params = append(params, to.Param)
	}
	call, results := fmt.Sprintf("%s%s(%s)", receiver, name, strings.Join(args, ", ")), ""
	if decl.Type.Results != nil {
		call, results = "return "+call, f.Text(decl.Type.Results)+" "
	}
	doc := fmt.Sprintf("// %s is %s with %s.", name, fn.Name(), to.Has)
	f.Insert(decl.Body.Lbrace+1, fmt.Sprintf("\n\t%s\n}\n\n%s\n%s%s(%s) %s{", call, doc, head, name, strings.Join(params, ", "), results))
	return name
}

func (f *Fix) siblingName(fn *types.Func, suffix string) string {
	word := catalog.Split(fn.Name())[0]
	name := fn.Name() + suffix
	if fn.Exported() {
		name = word + name[len(word):]
	}
	if recv := fn.Signature().Recv(); recv != nil {
		if taken, _, _ := types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), name); taken != nil {
			f.Abandon()
		}
	} else if f.Lookup(name, f.Decl.End()-1) != nil {
		f.Abandon()
	}
	if MentionedElsewhere(f.Pass, name) {
		f.Abandon()
	}
	return name
}

// NextParam returns the place for one more parameter: the last, or the one before a variadic.
func NextParam(fn *types.Func) int {
	if fn.Signature().Variadic() {
		return fn.Signature().Params().Len() - 1
	}
	return fn.Signature().Params().Len()
}

// Variadic returns a function's variadic parameter, or nil.
func Variadic(decl *ast.FuncDecl) *ast.Field {
	if list := decl.Type.Params.List; len(list) > 0 {
		if _, ok := list[len(list)-1].Type.(*ast.Ellipsis); ok {
			return list[len(list)-1]
		}
	}
	return nil
}
