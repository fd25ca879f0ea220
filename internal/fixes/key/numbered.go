package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// dropAttemptNumber takes the counter out of a key that is built from it and from the operation's own data.
func (k *fixer) dropAttemptNumber() {
	top := k.top()
	value := k.valueAt(k.Fix, k.write.Key.Set)
	candidates := []ast.Expr{value}
	if value == nil && top.call != nil {
		candidates = slices.DeleteFunc(slices.Clone(top.call.Args), func(arg ast.Expr) bool { return !isString(k.TypeOf(arg)) || !k.counts(k.Origin(arg)) })
	}
	if len(candidates) != 1 || candidates[0] == nil {
		return
	}
	built := k.Origin(candidates[0])
	var kept []ast.Expr
	var text string
	if call, ok := built.(*ast.CallExpr); ok && k.Calls(call, "fmt.Sprintf") {
		kept, text = k.sprintfWithout(call)
	} else {
		kept, text = k.sumWithout(built)
	}
	if text == "" {
		return
	}
	if !slices.ContainsFunc(kept, func(e ast.Expr) bool { return !k.IsConst(k.Origin(e)) }) {
		// What is left would be one key for every operation.
		key := k.newKey(k.withTwins(top))
		if key == nil {
			return
		}
		text = key.variable()
	}
	k.Replace(built, text)
	k.Retire(text, built)
}

// counts reports whether e reads an integer that differs between attempts.
func (k *fixer) counts(e ast.Expr) bool {
	return slices.ContainsFunc(k.Free(e), func(id *ast.Ident) bool {
		v := k.Var(id)
		if basic, ok := k.TypeOf(id).Underlying().(*types.Basic); v == nil || !ok || basic.Info()&types.IsInteger == 0 {
			return false
		}
		if again, ok := k.Site.Stmt.(*ast.CallExpr); ok && k.Site.Form == site.Recursion {
			return slices.ContainsFunc(again.Args, func(arg ast.Expr) bool { return k.Uses(arg, v) && k.Var(arg) == nil })
		}
		if def, ok := k.Definition(id); ok && def.Value != nil {
			return k.counts(def.Value)
		}
		return k.Changes(v) || k.Op != nil && edit.Holds(k.Op.Type, v.Pos()) || k.Site.Form == site.Loop && edit.Holds(k.Site.Stmt, v.Pos())
	})
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)

// unlabeled returns the text before an attempt's number without its separator and its label: the "-try-" of "%s-try-%d".
func (k *fixer) unlabeled(text string) string {
	separates := func(r rune) bool { return r != '%' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	text = strings.TrimRightFunc(text, separates)
	if rest := strings.TrimRightFunc(text, unicode.IsLetter); k.guess.AttemptLabel(text[len(rest):]).Fired() {
		return strings.TrimRightFunc(rest, separates)
	}
	return text
}

func (k *fixer) sprintfWithout(call *ast.CallExpr) (kept []ast.Expr, text string) {
	format, _ := k.StringOf(call.Args[0])
	verbs := verb.FindAllStringIndex(format, -1)
	if len(verbs) != len(call.Args)-1 || strings.Contains(format, "%%") || strings.ContainsAny(format, "[*") {
		return nil, ""
	}
	var args []string
	rest, done := "", 0
	for i, arg := range call.Args[1:] {
		if k.counts(arg) {
			rest += k.unlabeled(format[done:verbs[i][0]])
		} else {
			rest, kept, args = rest+format[done:verbs[i][1]], append(kept, arg), append(args, k.Text(arg))
		}
		done = verbs[i][1]
	}
	switch rest += format[done:]; {
	case len(kept) == len(verbs):
		return nil, ""
	case rest == "%s" && isString(k.TypeOf(kept[0])):
		return kept, args[0]
	}
	return kept, k.Text(call.Fun) + "(" + strings.Join(slices.Insert(args, 0, strconv.Quote(rest)), ", ") + ")"
}

func (k *fixer) sumWithout(e ast.Expr) (kept []ast.Expr, text string) {
	terms := attempt.Operands(e, token.ADD)
	for _, term := range terms {
		if !k.counts(term) {
			kept = append(kept, term)
			continue
		}
		// A term that holds more than the counter tells operations apart, and must not go.
		if slices.ContainsFunc(k.Free(term), func(id *ast.Ident) bool { return !k.counts(id) }) {
			return nil, ""
		}
		if n := len(kept); n > 0 {
			if before, ok := k.StringOf(kept[n-1]); ok && k.unlabeled(before) == "" {
				kept = kept[:n-1]
			}
		}
	}
	if len(kept) == len(terms) || !isString(k.TypeOf(e)) {
		return nil, ""
	}
	texts := []string{`""`}
	for i, term := range kept {
		texts = append(texts[:i], k.Text(term))
	}
	return kept, strings.Join(texts, " + ")
}
