package toolerror

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/guess"
)

// An explaining is the fix of one handler.
type explaining struct {
	*edit.Fix
	handler *agents.Handler
	helper  string
	done    map[ast.Node]bool
}

// explain passes a handler's failures through a helper that adds a code and a word on retrying.
func explain(pass *analysis.Pass, known *catalog.Catalog, handler *agents.Handler, lightest agents.Flaw) []edit.Proposal {
	e := &explaining{Fix: edit.New(pass, handler.Failures[0].Pos), handler: handler, done: map[ast.Node]bool{}}
	if e.Fix == nil {
		return nil
	}
	e.helper = e.Helper("toolFailure", helperSource(e.Fix, guess.New(known.Words())))
	for _, failure := range handler.Failures {
		mended := true
		switch {
		case failure.Raised:
			mended = e.returnResult(failure)
		case failure.Flaw >= lightest:
			mended = e.reword(failure)
		}
		if !mended && failure.Flaw >= lightest {
			return nil
		}
	}
	return e.Done("Tell the model the code, the cause and whether a retry can help")
}

func (e *explaining) describe(failure agents.Failure, cause string) string {
	code := "tool_failed"
	if failure.Argument {
		code = "invalid_argument"
	}
	return fmt.Sprintf("%s(%q, %s)", e.helper, code, cause)
}

// returnResult turns the return of a Go error into that of a failed result.
func (e *explaining) returnResult(failure agents.Failure) bool {
	ret := edit.Enclosing[*ast.ReturnStmt](e.Fix, failure.Pos)
	if ret == nil || len(ret.Results) != 2 {
		return false
	}
	if e.done[ret] {
		return true
	}
	e.done[ret] = true
	// The error's expression stays where it is, with its comments and its line breaks.
	before, after, _ := strings.Cut(e.failedResult(e.describe(failure, "\x00"))+", nil", "\x00")
	switch err := ret.Results[1]; {
	case failure.Check.IsValid() || e.IsNil(ret.Results[0]):
		e.Splice(ret.Results[0].Pos(), err.Pos(), before)
		e.Insert(err.End(), after)
	case e.Var(err) != nil:
		e.Before(ret, edit.Block("if "+e.Text(err)+" != nil", "return "+before+e.Text(err)+after))
		e.Replace(err, "nil")
	default:
		return false
	}
	return true
}

// failedResult returns an expression for the SDK's failed result with a text.
func (e *explaining) failedResult(text string) string {
	if e.handler.NewError != nil {
		return fmt.Sprintf("%s(%s)", e.Ref(e.handler.NewError), text)
	}
	return fmt.Sprintf("&%sCallToolResult{IsError: true, Content: []%[1]sContent{&%[1]sTextContent{Text: %s}}}", e.Qualifier(e.handler.Result.Obj().Pkg()), text)
}

// reword replaces the text of a failure.
func (e *explaining) reword(failure agents.Failure) bool {
	text, err := e.findText(failure)
	if text == nil {
		return false
	}
	if e.done[text] {
		return true
	}
	e.done[text] = true
	format, args := strings.ReplaceAll(failure.Text, "%", "%%"), []ast.Expr(nil)
	call, _ := e.Parent(text).(*ast.CallExpr)
	formats := call != nil && e.isFormat(call, text)
	if formats {
		format, args = failure.Text, call.Args[e.TypeOf(call.Fun).(*types.Signature).Params().Len()-1:]
	} else if sum, joined := e.Parent(text).(*ast.BinaryExpr); joined {
		if _, longer := e.Parent(sum).(*ast.BinaryExpr); longer || sum.X != text {
			return false
		}
		text, format, args = sum, format+"%s", []ast.Expr{sum.Y}
	}
	cause, ok := e.cause(failure, format, args, err)
	switch described := e.describe(failure, cause); {
	case !ok:
		return false
	case !formats:
		e.Replace(text, described)
	case e.Calls(call, "fmt.Sprintf"):
		e.Replace(call, described)
	case e.Calls(call, "fmt.Errorf"):
		e.Replace(call, e.Sprintf("$errors.New(%s)", described))
	case e.handler.NewError != nil && e.Calls(call, e.handler.NewError.FullName()+"f"):
		e.Replace(call, e.failedResult(described))
	default:
		e.Splice(text.Pos(), call.Args[len(call.Args)-1].End(), `"%s", `+described)
	}
	return true
}

// cause returns an error expression that holds what the text said, and the error at hand if there is one.
func (e *explaining) cause(failure agents.Failure, format string, args []ast.Expr, err *types.Var) (string, bool) {
	// An error's text starts in lower case, unless it starts with an acronym.
	if first, size := utf8.DecodeRuneInString(format); len(format) > size && unicode.IsLower(rune(format[size])) {
		format = string(unicode.ToLower(first)) + format[size:]
	}
	list := ""
	for _, arg := range args {
		list += ", " + e.Text(arg)
	}
	switch last := len(args) - 1; {
	case err == nil && failure.Flaw != agents.Unguided:
		return "", false // there is no cause to give
	case err == nil && last < 0:
		return e.Sprintf("$errors.New(%q)", strings.ReplaceAll(format, "%%", "%")), true
	case failure.Flaw == agents.Vague:
		return err.Name(), true
	case err != nil && last >= 0 && e.Var(args[last]) == err && (strings.HasSuffix(format, "%v") || strings.HasSuffix(format, "%s") || strings.HasSuffix(format, "%w")):
		format = format[:len(format)-1] + "w"
	case err != nil:
		format, list = strings.TrimRight(format, ".:!\n ")+": %w", list+", "+err.Name()
	}
	return e.Sprintf("$fmt.Errorf(%s%s)", strconv.Quote(format), list), true
}

// findText returns the constant that holds all of a failure's text, and the error that is at hand there.
func (e *explaining) findText(failure agents.Failure) (ast.Expr, *types.Var) {
	var err *types.Var
	scopes := []ast.Node{edit.Enclosing[ast.Stmt](e.Fix, failure.Pos)}
	if check := edit.Enclosing[*ast.BinaryExpr](e.Fix, failure.Check); check != nil {
		err = e.Var(check.X)
		scopes = append(scopes, edit.Enclosing[ast.Stmt](e.Fix, failure.Check))
	}
	for _, scope := range scopes {
		for expr := range edit.Within[ast.Expr](scope) {
			if text, ok := e.StringOf(expr); !ok || text != failure.Text || !types.Identical(types.Default(e.TypeOf(expr)), types.Typ[types.String]) {
				continue
			}
			if pair, ok := e.Parent(expr).(*ast.KeyValueExpr); ok && pair.Key == expr {
				continue
			}
			if err != nil && !e.Visible(err, expr.Pos()) {
				return nil, nil
			}
			return expr, err
		}
	}
	return nil, nil
}

// isFormat reports whether an argument is the format of a call in the manner of Printf.
func (e *explaining) isFormat(call *ast.CallExpr, arg ast.Expr) bool {
	sig, ok := e.TypeOf(call.Fun).(*types.Signature)
	return ok && sig.Variadic() && sig.Params().Len() >= 2 && call.Ellipsis == token.NoPos &&
		call.Args[sig.Params().Len()-2] == arg && strings.HasSuffix(e.Text(call.Fun), "f")
}
