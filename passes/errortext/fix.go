package errortext

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// standard gives the sentinel of the standard library that a text stands for.
var standard = map[string]string{
	"connection refused":        "$syscall.ECONNREFUSED",
	"connection reset":          "$syscall.ECONNRESET",
	"connection reset by peer":  "$syscall.ECONNRESET",
	"broken pipe":               "$syscall.EPIPE",
	"unexpected EOF":            "$io.ErrUnexpectedEOF",
	"context canceled":          "$context.Canceled",
	"context deadline exceeded": "$context.DeadlineExceeded",
}

// fixes replaces every test of the text by errors.Is, if each has a sentinel
// and the operation keeps the identity of its errors. Otherwise the text may be all that there is.
func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classifier.Index) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil || s.Attempt.Call == nil || !edit.Holds(r.Decl, s.TextTest) {
		return nil
	}
	errs := index.Of(s, s.Attempt.Call)
	if errs.Lossy {
		return nil
	}
	for n := range ast.Preorder(r.Decl) {
		read, ok := n.(*ast.CallExpr)
		if ok && errorOf(r, read) != nil && (edit.Holds(s.Stmt, read.Pos()) || r.Repeats(read.Pos())) {
			replace(r, read, errs)
		}
	}
	// A failure whose text matches by accident is now treated like the others.
	other := func(f catalog.Failure) bool { return f.Symbol == "" }
	r.Aim = edit.Aim{Stops: other, Retries: other}
	return r.Done("Test the error with errors.Is")
}

// errorOf returns the err of err.Error(), or nil for any other call.
func errorOf(r *attempt.Retry, call *ast.CallExpr) ast.Expr {
	if sel, ok := call.Fun.(*ast.SelectorExpr); ok && sel.Sel.Name == "Error" && edit.IsError(r.TypeOf(sel.X)) {
		return sel.X
	}
	return nil
}

// replace rewrites the test that reads an error's text.
func replace(r *attempt.Retry, read *ast.CallExpr, errs *classifier.Errors) {
	var text ast.Expr
	not := ""
	test := r.Parent(read)
	switch test := test.(type) {
	case *ast.BinaryExpr:
		if test.Op == token.NEQ {
			not = "!"
		} else if test.Op != token.EQL {
			return
		}
		text = test.Y
	case *ast.CallExpr:
		fn := r.Callee(test)
		if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() != "strings" {
			return // it is logged
		}
		if fn.Name() == "Contains" {
			text = test.Args[1]
		}
	}
	sentinel := ""
	if value, ok := r.StringOf(text); ok {
		sentinel = sentinelFor(r, value, errs)
	}
	if sentinel == "" {
		r.Abandon()
	}
	r.Replace(test, not+r.Sprintf("$errors.Is(%s, %s)", r.Text(errorOf(r, read)), sentinel))
}

// sentinelFor returns the one sentinel whose message holds the text, or "".
func sentinelFor(r *attempt.Retry, text string, errs *classifier.Errors) string {
	var found []string
	if code, ok := standard[text]; ok {
		found = append(found, r.Sprintf(code))
	}
	for _, init := range r.Info.InitOrder {
		call, ok := init.Rhs.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 || !slices.Contains(errs.Own, types.Object(init.Lhs[0])) {
			continue
		}
		if message, ok := r.StringOf(call.Args[0]); ok && strings.Contains(message, text) {
			found = append(found, r.Ref(init.Lhs[0]))
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
