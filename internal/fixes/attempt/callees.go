package attempt

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// Sleeps reports whether a call does nothing but wait. Besides the one that the simulation saw waiting,
// that is a call that is named for it, and whose signature leaves room for nothing else.
func (r *Retry) Sleeps(call *ast.CallExpr) bool {
	if r.Calls(call, "time.Sleep") || r.Site != nil && call.Lparen == r.Site.Pause.Pos {
		return true
	}
	name, sig := r.callee(call)
	if sig == nil || !r.Guess.OnlyWaits(name).Fired() {
		return false
	}
	params, results := slices.Collect(sig.Params().Variables()), slices.Collect(sig.Results().Variables())
	isDuration := func(v *types.Var) bool { return edit.IsNamed(v.Type(), "time", "Duration") }
	isData := func(v *types.Var) bool {
		_, channel := v.Type().Underlying().(*types.Chan)
		return !channel && !isDuration(v) && !edit.IsNamed(v.Type(), "context", "Context")
	}
	isValue := func(v *types.Var) bool { return !edit.IsError(v.Type()) && v.Type() != types.Typ[types.Bool] }
	return slices.ContainsFunc(params, isDuration) && !slices.ContainsFunc(params, isData) && !slices.ContainsFunc(results, isValue)
}

// SleepsWithin reports whether a call pauses, perhaps among other things: it is of the function in which the
// simulation saw the retry wait, or of one of the package that sleeps and is no part of the operation.
func (r *Retry) SleepsWithin(call *ast.CallExpr) bool {
	fn := r.Callee(call)
	if fn == nil || call == r.Site.Stmt || r.Site.Attempt.Call != nil && edit.Holds(call, r.Site.Attempt.Call.Lparen) {
		return false
	}
	if pos := r.Site.Pause.Pos; edit.Holds(r.Decl, pos) {
		if seen := edit.Enclosing[*ast.CallExpr](r.Fix, pos); seen != nil && seen.Lparen == pos && r.Callee(seen) == fn && !r.isStandardTime(fn) {
			return true
		}
	}
	decl := edit.Declaration(r.Pass, fn)
	if decl == nil || decl == r.Decl {
		return false
	}
	for inner := range edit.Within[*ast.CallExpr](decl.Body) {
		if r.Calls(inner, "time.Sleep") || r.Calls(inner, "time.After", "time.NewTimer") && r.Guess.PauseVariable(fn.Name()).Fired() {
			return true
		}
	}
	return false
}

func (r *Retry) isStandardTime(fn *types.Func) bool {
	return fn.Pkg() != nil && fn.Pkg().Path() == "time"
}

// Logs reports whether a call only writes to a log: it is named for that, takes any number of values, and returns none.
func (r *Retry) Logs(call *ast.CallExpr) bool {
	if r.Calls(call, "fmt.Print") || r.Calls(call, "fmt.Printf") || r.Calls(call, "fmt.Println") {
		return true
	}
	name, sig := r.callee(call)
	return sig != nil && r.Guess.OnlyLogs(name).Fired() && sig.Variadic() && sig.Results().Len() == 0
}

// callee returns the name and the signature of the function, method or variable that is called.
func (r *Retry) callee(call *ast.CallExpr) (string, *types.Signature) {
	obj := typeutil.Callee(r.Info, call)
	if obj == nil {
		return "", nil
	}
	sig, _ := obj.Type().Underlying().(*types.Signature)
	return obj.Name(), sig
}
