package losterror

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A cause is the end of a message: a format with one verb, and its operand.
type cause struct{ format, operand string }

const wraps = "%w"

// wrap adds the last failure to the error that says that the attempts have run out.
func wrap(a *attempt.Attempt, ret *ast.ReturnStmt) {
	made := madeError(a.Retry, ret)
	if text := messageOf(a, made); text != "" && edit.HoldsText(a.Pass, text) {
		a.Doubt(fmt.Sprintf("the code that quotes %q accepts a longer message", text))
	}
	if a.Repeats(ret.Pos()) && a.HasAnswer(ret) {
		a.Replace(made, withCause(a, made, cause{"status %d", a.Status()}))
		return
	}
	last, certain := lastFailure(a, ret.Pos())
	// Such a wrapper gives nil for nil, which a count of zero would pass for a success.
	if certain && (wrapperOf(a, made) == nil || a.Site.Bound.Attempts > 0 || a.Repeats(ret.Pos())) {
		a.Replace(made, withCause(a, made, cause{wraps, last}))
		return
	}
	// With no failure to name, the error stays as it is.
	values := a.Between(ret.Pos(), made.Pos())
	a.Before(ret, edit.Block("if "+last+" != nil", values+withCause(a, made, cause{wraps, last})))
}

// messageOf returns the longest fixed part of the text of a new error, or of a sentinel of the package, or "".
func messageOf(a *attempt.Attempt, made ast.Expr) string {
	if sentinel := a.Var(made); sentinel != nil {
		if there := a.Set().At(sentinel.Pos()); there != nil {
			for _, store := range there.Stores(sentinel) {
				made = cmp.Or(store.Value, made)
			}
		}
	}
	for literal := range edit.Within[*ast.BasicLit](made) {
		if text, ok := a.StringOf(literal); ok {
			return slices.MaxFunc(verb.Split(text, -1), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		}
	}
	return ""
}

var verb = regexp.MustCompile(`%[^a-zA-Z]*[a-zA-Z]`)

// withCause returns an error that says what another does, and then why, on the same line.
func withCause(a *attempt.Attempt, made ast.Expr, why cause) string {
	if extended := extendMessage(a, made, why); extended != "" {
		return extended
	}
	same := func(e ast.Expr) bool { return a.Var(e) != nil && a.Var(e) == a.Var(made) }
	if !a.GoAtLeast("go1.20") || slices.ContainsFunc(a.Pass.Files, func(file *ast.File) bool { return a.Compares(file, same) }) {
		a.Abandon()
	}
	if call, ok := made.(*ast.CallExpr); ok && !attempt.MakesError(a.Info, call) {
		a.Doubt("callers use errors.As on the result, and no type assertion")
	} else if v, ok := a.Info.Uses[edit.NameOf(made)].(*types.Var); ok && v.Exported() {
		a.Doubt("callers use errors.Is on " + v.Name() + ", and not ==")
	}
	return a.Sprintf(`$fmt.Errorf("%%w: %s", %s, %s)`, why.format, a.Text(made), why.operand)
}

// wrapperOf returns the function of the same package that does with a cause what a call does without one,
// as Wrapf does for the Errorf of github.com/pkg/errors. It returns nil if there is none.
func wrapperOf(a *attempt.Attempt, made ast.Expr) *types.Func {
	call, ok := made.(*ast.CallExpr)
	if !ok || !attempt.MakesError(a.Info, call) || call.Ellipsis.IsValid() {
		return nil
	}
	plain := a.Callee(call)
	for _, name := range []string{"Wrap" + plain.Name(), "Wrap", "Wrapf"} {
		fn, _ := plain.Pkg().Scope().Lookup(name).(*types.Func)
		if fn == nil || fn.Signature().Variadic() != plain.Signature().Variadic() {
			continue
		}
		params, own := slices.Collect(fn.Signature().Params().Variables()), slices.Collect(plain.Signature().Params().Variables())
		same := func(a, b *types.Var) bool { return types.Identical(a.Type(), b.Type()) }
		if len(params) > 0 && edit.IsError(params[0].Type()) && slices.EqualFunc(params[1:], own, same) {
			return fn
		}
	}
	return nil
}

// extendMessage returns a call of errors.New or fmt.Errorf with the cause at the end of its message, or "".
func extendMessage(a *attempt.Attempt, made ast.Expr, why cause) string {
	call, ok := made.(*ast.CallExpr)
	if wrapper := wrapperOf(a, made); wrapper != nil {
		if why.format != wraps {
			why.operand = a.StatusError()
		}
		return a.Ref(wrapper) + "(" + why.operand + ", " + a.Between(call.Lparen+1, call.End())
	}
	if !ok || !a.Calls(call, "errors.New", "fmt.Errorf") || call.Ellipsis.IsValid() {
		return ""
	}
	message, ok := call.Args[0].(*ast.BasicLit)
	if !ok || strings.Contains(message.Value, "%[") || strings.Contains(message.Value, "%w") && !a.GoAtLeast("go1.20") {
		return ""
	}
	text, quote := strings.TrimSuffix(message.Value[:len(message.Value)-1], "."), message.Value[:1]
	if a.Calls(call, "errors.New") {
		text = strings.ReplaceAll(text, "%", "%%")
	}
	last := call.Args[len(call.Args)-1]
	extended := a.Sprintf("$fmt.Errorf") + a.Between(call.Lparen, message.Pos()) + text + ": " + why.format + quote +
		a.Between(message.End(), last.End()) + ", " + why.operand + a.Between(last.End(), call.End())
	return strings.ReplaceAll(extended, "\n"+a.Indent(call.Pos()), "\n")
}
