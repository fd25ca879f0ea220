package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Iterate turns a function that returns a call of itself into a loop, with the given head and the statements
// that come before it. It takes in the edits that have been made to the body, and so must be the last of them.
func (f *Fix) Iterate(call *ast.CallExpr, before, head string) {
	fn := f.Func(call.Pos())
	ret, ok := f.Parent(call).(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 || !f.canIterate(fn, call) {
		f.Abandon()
		return
	}
	var params, args, again []string
	for i, arg := range call.Args {
		if param := fn.Sig.Params().At(i); f.Var(arg) != param {
			if !f.Visible(param, ret.Pos()) {
				f.Abandon()
			}
			params, args = append(params, param.Name()), append(args, f.Text(arg))
		}
	}
	if params != nil {
		again = append(again, strings.Join(params, ", ")+" = "+strings.Join(args, ", "))
	}
	if ret != fn.Body.List[len(fn.Body.List)-1] {
		again = append(again, "continue")
	}
	if again == nil {
		f.Delete(ret)
	} else {
		f.Replace(ret, strings.Join(again, "\n"))
	}
	pass := strings.TrimSpace(f.takeEdited(fn.Body.Lbrace+1, fn.Body.Rbrace))
	pass = strings.ReplaceAll(pass, "\n"+f.Indent(fn.Body.List[0].Pos()), "\n")
	f.Text(fn.Body) // abandons the fix if the body cannot be indented
	f.Replace(fn.Body, strings.TrimSpace(Block("", before, Block(head, pass))))
}

// canIterate reports whether going round again would do what a call of the function by itself does.
func (f *Fix) canIterate(fn *Func, call *ast.CallExpr) bool {
	decl, ok := fn.Node.(*ast.FuncDecl)
	if !ok || f.Callee(call) != f.Info.Defs[decl.Name] || fn.Sig.Variadic() != call.Ellipsis.IsValid() {
		return false
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && f.Var(method.X) != fn.Sig.Recv() {
		return false
	}
	for n := range f.Around(call.Pos()) {
		if LoopBody(n) != nil {
			return false
		}
	}
	// In the body of a loop, := would hide a parameter or a result that it now assigns to.
	for _, stmt := range fn.Body.List {
		assign, ok := stmt.(*ast.AssignStmt)
		if ok && assign.Tok == token.DEFINE && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
			return f.Var(e) != nil && f.Var(e).Kind() != types.LocalVar
		}) {
			return false
		}
	}
	return len(call.Args) == fn.Sig.Params().Len()
}

// takeEdited returns the source between two positions with the edits there made, and drops those from the fix.
func (f *Fix) takeEdited(pos, end token.Pos) string {
	inside := func(e analysis.TextEdit) bool { return pos <= e.Pos && e.End <= end }
	f.sortEdits()
	var text strings.Builder
	done := pos
	for _, e := range f.edits {
		if inside(e) {
			text.WriteString(f.Between(done, e.Pos))
			text.Write(e.NewText)
			done = e.End
		}
	}
	f.edits = slices.DeleteFunc(f.edits, inside)
	return text.String() + f.Between(done, end)
}
