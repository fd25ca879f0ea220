package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

const exhaustedDoubt = "what the code reports when its attempts have run out also suits an early stop"

// report returns the statements after the loop that tell of its failure: those up to the first test or return.
func (a *Attempt) report() []ast.Stmt {
	_, after := a.Siblings(a.Site.Stmt)
	end := slices.IndexFunc(after, func(stmt ast.Stmt) bool {
		_, tests := stmt.(*ast.IfStmt)
		return tests || isReturn(stmt)
	})
	if end < 0 {
		return after
	}
	return after[:end+1]
}

// claimsExhaustion reports whether statements say that every attempt was made, which is false after an early stop.
// Those that give the number which the retry has counted stay true.
func (a *Attempt) claimsExhaustion(stmts []ast.Stmt) (claims bool) {
	for _, stmt := range stmts {
		for n := range ast.Preorder(stmt) {
			switch n := n.(type) {
			case *ast.BasicLit:
				text, _ := a.StringOf(n)
				claims = claims || a.Guess.SaysExhausted(text).Fired()
			case *ast.Ident:
				obj := a.Info.Uses[n]
				v, _ := obj.(*types.Var)
				switch {
				case obj == nil:
				case v != nil && isCount(v.Type()) && a.Changes(v):
					return false
				case isCount(obj.Type()):
					claims = claims || a.Guess.CountsAttempts(n.Name).Fired()
				case v != nil && v.Kind() == types.PackageVar && edit.IsError(v.Type()):
					claims = claims || a.Guess.SaysExhausted(n.Name).Fired()
				}
			}
		}
	}
	return claims
}

// plainFailure returns the error of statements that do nothing but return a sentinel or a new message, or nil.
func (a *Attempt) plainFailure(stmts []ast.Stmt) ast.Expr {
	if len(stmts) != 1 {
		return nil
	}
	switch stmt := stmts[0].(type) {
	case *ast.IfStmt:
		if test, ok := stmt.Cond.(*ast.BinaryExpr); ok && stmt.Init == nil && test.Op == token.NEQ && edit.IsError(a.TypeOf(test.X)) {
			return a.plainFailure(stmt.Body.List)
		}
	case *ast.ReturnStmt:
		if len(stmt.Results) == 0 {
			return nil
		}
		last := stmt.Results[len(stmt.Results)-1]
		if slices.ContainsFunc(stmt.Results[:len(stmt.Results)-1], a.isWork) {
			return nil
		}
		call, made := last.(*ast.CallExpr)
		if made && MakesError(a.Info, call) || a.isSentinel(last) {
			return last
		}
	}
	return nil
}

// isWork reports whether a result is more than a constant, nil or an empty literal.
func (a *Attempt) isWork(result ast.Expr) bool {
	literal, ok := result.(*ast.CompositeLit)
	return !a.IsNil(result) && !a.IsConst(result) && (!ok || len(literal.Elts) > 0)
}

// afterAttempts matches a format whose last two verbs are the number of attempts and the cause.
var afterAttempts = regexp.MustCompile(`^(.*\w),? (?:after|in) (%d|%v|\d+) (?:attempts|retries|tries|times)(\W*%[wvs])$`)

// withoutCount returns the code's own final error for a cause, less its words about the number of attempts.
// If it cannot be worded so, the cause stands alone.
func (a *Attempt) withoutCount(p Point, final ast.Expr, cause string) string {
	call, _ := final.(*ast.CallExpr)
	if !a.Calls(final, "fmt.Errorf") {
		return cause
	}
	format, _ := a.StringOf(call.Args[0])
	parts := afterAttempts.FindStringSubmatch(format)
	if parts == nil || !strings.Contains(parts[1], " ") { // one word, such as "failed", adds nothing
		return cause
	}
	kept := len(call.Args) - 1 - strings.Count(parts[2], "%")
	if kept < 1 || !edit.IsError(a.TypeOf(call.Args[len(call.Args)-1])) {
		return cause
	}
	args := []string{strconv.Quote(parts[1] + parts[3])}
	for _, arg := range call.Args[1:kept] {
		if !a.Fits(arg, p.Pos) {
			return cause
		}
		args = append(args, a.Text(arg))
	}
	return a.Text(call.Fun) + "(" + strings.Join(append(args, cause), ", ") + ")"
}

// failEarly returns the statement that stands in for a break whose way out would say that the attempts have run out.
// It returns "" if that way is true of an early stop too, or does more than a return could.
func (a *Attempt) failEarly(p Point, cause string) string {
	report := a.report()
	if !a.claimsExhaustion(report) {
		return ""
	}
	final := a.plainFailure(report)
	if final == nil || !a.ReturnsError(p.Pos) || a.unlocksLater(p) {
		a.Doubt(exhaustedDoubt)
		return ""
	}
	if last := a.lastError(p); last != nil && a.isSet(last, p) {
		cause = last.Name() // it has what the code has added to the failure
	} else if !isReturn(report[0]) && p.Answered {
		return a.Fail(p, cause) // the words are for another kind of failure
	}
	return a.Fail(p, a.withoutCount(p, final, cause))
}
