package keyfix

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// dropRenewal removes a draw that replaces the key which the first attempt has sent.
func (k *fixer) dropRenewal(top step, draw *ast.CallExpr) bool {
	if again, ok := k.Site.Stmt.(*ast.CallExpr); ok && k.Site.Form == site.Recursion && edit.Holds(again, draw.Pos()) {
		i := slices.IndexFunc(again.Args, func(arg ast.Expr) bool { return edit.Holds(arg, draw.Pos()) })
		if params := k.Func(again.Pos()).Sig.Params(); i >= 0 && i < params.Len() && isString(params.At(i).Type()) {
			k.Replace(again.Args[i], params.At(i).Name())
		} else {
			k.Abandon()
		}
		return true
	}
	stmt := k.Statement(draw)
	later, conditional := stmt.Pos() > top.call.End(), !edit.Holds(k.Parent(stmt), top.call.Pos())
	if edit.Holds(stmt, top.call.Pos()) || !later && !conditional && k.Primed() == nil {
		return false
	}
	if !k.setBefore(stmt) {
		// Made once, such a key would still differ from the first attempt's.
		if later {
			k.Abandon()
		}
		return later
	}
	if guard, ok := k.Parent(k.Parent(stmt)).(*ast.IfStmt); ok && len(guard.Body.List) == 1 && guard.Init == nil && guard.Else == nil && k.Stands(guard) {
		stmt = guard
	}
	k.Cut(stmt)
	k.Retire("", stmt)
	return true
}

// setBefore reports whether what a statement stores to already holds a key when the attempts start.
func (k *fixer) setBefore(stmt ast.Stmt) bool {
	var target ast.Expr
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if stmt.Tok != token.ASSIGN || len(stmt.Lhs) != 1 {
			return false
		}
		target = stmt.Lhs[0]
	case *ast.ExprStmt:
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok || passes(k.write, call) {
			return false
		}
		target = call
	default:
		return false
	}
	if v := k.Var(target); v != nil {
		stores := k.Stores(v)
		if edit.IsError(v.Type()) {
			return false
		}
		return v.Kind() == types.ParamVar || len(stores) > 0 && !k.Repeats(stores[0].Node.Pos()) && stores[0].Value != nil && k.Pass.TypesInfo.Types[stores[0].Value].Value == nil
	}
	for _, id := range k.Free(target) {
		if v := k.Var(id); v != nil && k.Site.Form == site.Recursion && v.Kind() == types.ParamVar {
			return true
		}
	}
	for e := range edit.Within[ast.Expr](k.Decl) {
		id, _ := e.(*ast.Ident)
		member := id != nil && k.Pass.TypesInfo.Uses[id] != nil && k.Pass.TypesInfo.Uses[id].Parent() == nil && k.keyWords.In(id.Name)
		if e.Pos() < k.Site.Stmt.Pos() && !k.Repeats(e.Pos()) && (member || k.namesKey(e)) {
			return true
		}
	}
	return false
}

// dropAttemptNumber takes the counter out of a key that is built from it and from the operation's own data.
func (k *fixer) dropAttemptNumber() {
	top := k.top()
	value := k.valueAt(k.Fix, k.write.Key.Set)
	candidates := []ast.Expr{value}
	if value == nil && top.call != nil {
		candidates = slices.DeleteFunc(slices.Clone(top.call.Args), func(arg ast.Expr) bool { return !isString(k.typeOf(arg)) || !k.counts(k.Origin(arg)) })
	}
	if len(candidates) != 1 || candidates[0] == nil {
		return
	}
	built := k.Origin(candidates[0])
	var kept []ast.Expr
	var text string
	if call, ok := built.(*ast.CallExpr); ok && k.callee(call) != nil && k.callee(call).FullName() == "fmt.Sprintf" {
		kept, text = k.sprintfWithout(call)
	} else {
		kept, text = k.sumWithout(built)
	}
	if text == "" {
		return
	}
	if !slices.ContainsFunc(kept, func(e ast.Expr) bool { return k.Pass.TypesInfo.Types[k.Origin(e)].Value == nil }) {
		// What is left would be one key for every operation.
		key := k.operationKey(k.withTwins(top), k.maker(k.Fix), types.Typ[types.String], "")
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
		if basic, ok := k.typeOf(id).Underlying().(*types.Basic); v == nil || !ok || basic.Info()&types.IsInteger == 0 {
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

// A verb, with the separator and the label before it: the "-try-%d" of "%s-try-%d".
var (
	verb  = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)
	label = regexp.MustCompile(`(?i)[^a-z0-9%]*((attempt|retry|try)[^a-z0-9%]*)?$`)
)

func (k *fixer) sprintfWithout(call *ast.CallExpr) (kept []ast.Expr, text string) {
	format, _ := k.text(call.Args[0])
	verbs := verb.FindAllStringIndex(format, -1)
	if len(verbs) != len(call.Args)-1 || strings.Contains(format, "%%") || strings.ContainsAny(format, "[*") {
		return nil, ""
	}
	var args []string
	rest, done := "", 0
	for i, arg := range call.Args[1:] {
		if k.counts(arg) {
			rest += label.ReplaceAllString(format[done:verbs[i][0]], "")
		} else {
			rest, kept, args = rest+format[done:verbs[i][1]], append(kept, arg), append(args, k.Text(arg))
		}
		done = verbs[i][1]
	}
	switch rest += format[done:]; {
	case len(kept) == len(verbs):
		return nil, ""
	case rest == "%s" && isString(k.typeOf(kept[0])):
		return kept, args[0]
	}
	return kept, k.Text(call.Fun) + "(" + strings.Join(slices.Insert(args, 0, strconv.Quote(rest)), ", ") + ")"
}

func (k *fixer) sumWithout(e ast.Expr) (kept []ast.Expr, text string) {
	terms := addends(e)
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
			if before, ok := k.text(kept[n-1]); ok && label.ReplaceAllString(before, "") == "" {
				kept = kept[:n-1]
			}
		}
	}
	if len(kept) == len(terms) || !isString(k.typeOf(e)) {
		return nil, ""
	}
	texts := []string{`""`}
	for i, term := range kept {
		texts = append(texts[:i], k.Text(term))
	}
	return kept, strings.Join(texts, " + ")
}

func addends(e ast.Expr) []ast.Expr {
	if sum, ok := e.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return append(addends(sum.X), sum.Y)
	}
	return []ast.Expr{e}
}
