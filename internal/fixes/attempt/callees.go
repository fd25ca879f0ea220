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
