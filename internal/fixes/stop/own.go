package stop

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// ownClassifier returns the one call, such as isTransient(err), by which a hand-written retry
// decides on another attempt, or nil. It also tells whether that holds for the errors to retry.
func ownClassifier(r *attempt.Retry) (found *ast.CallExpr, again bool) {
	if !r.HandWritten() {
		return nil, false
	}
	for call := range edit.Within[*ast.CallExpr](r.Body) {
		fn, branch := r.Callee(call), edit.Enclosing[*ast.IfStmt](r.Fix, call.Pos())
		if fn == nil || !classifier.IsPredicate(fn.Type()) || branch == nil || !edit.Holds(branch.Cond, call.Pos()) || !r.Repeats(call.Pos()) {
			continue
		}
		retries := r.Guess.PicksRetries(fn.Name()).Fired()
		if !retries && !r.Guess.PicksStops(fn.Name()).Fired() {
			continue
		}
		if found != nil {
			return nil, false
		}
		found, again = call, retries
	}
	return found, again
}

// byClassifier adds a test to the retry's own classifier, or beside its call if other code relies on it too.
// The errors then leave as those do that the code stops on already.
func byClassifier(a *attempt.Attempt, test *classifier.Test) bool {
	call, again := ownClassifier(a.Retry)
	if call == nil || a.Err == nil || a.Var(call.Args[0]) != a.Err || test.Transient || test.Func == a.Callee(call).Name() {
		return false
	}
	if decl := edit.Declaration(a.Pass, a.Callee(call)); decl != nil && isPrivate(a.Retry, decl) {
		if names := decl.Type.Params.List[0].Names; len(names) == 1 && names[0].Name != "_" {
			a.Prepend(decl.Body, edit.Block("if "+test.Stop(names[0].Name, false), "return "+strconv.FormatBool(!again)))
			return true
		}
	}
	operand, stops := ast.Expr(call), !again
	if not, ok := a.Parent(call).(*ast.UnaryExpr); ok {
		operand, stops = not, again
	}
	joiner, more := token.LAND, test.Again(a.Err.Name(), true)
	if stops {
		joiner, more = token.LOR, test.Stop(a.Err.Name(), true)
	}
	text := a.Text(operand) + " " + joiner.String() + " " + more
	if outer, ok := a.Parent(operand).(*ast.BinaryExpr); ok && outer.Op.Precedence() > joiner.Precedence() {
		text = "(" + text + ")"
	}
	a.Replace(operand, text)
	return true
}

// isPrivate reports whether a function lies in the retry's file, and has no other use in any build.
func isPrivate(r *attempt.Retry, decl *ast.FuncDecl) bool {
	fn := r.Info.Defs[decl.Name]
	return !fn.Exported() && edit.Holds(r.File, decl.Pos()) && len(r.UsesOf(fn)) == 1 && !edit.MentionedElsewhere(r.Pass, fn.Name())
}
