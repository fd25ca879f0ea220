package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// Log returns a statement for pos that logs the error on which the retry gives
// up: with the logger that the declaration uses, or else with the standard library's.
func (r *Retry) Log(pos token.Pos, err string) string {
	message := "giving up on " + r.Site.Attempt.Name
	structured := "(" + strconv.Quote(message) + `, "err", ` + err + ")"
	for n := range ast.Preorder(r.Decl) {
		logger := r.loggerOf(n)
		if logger == nil || !r.Fits(logger, pos) {
			continue
		}
		if r.method(logger, "Warn") != nil && r.method(logger, "Warn").Pkg().Path() == "log/slog" {
			return r.Text(logger) + ".Warn" + structured
		}
		for _, name := range []string{"Warnf", "Warningf", "Errorf", "Printf"} {
			if fn := r.method(logger, name); fn != nil && isPrintf(fn.Signature()) {
				return r.Text(logger) + "." + name + "(" + strconv.Quote(strings.ReplaceAll(message, "%", "%%")+": %v") + ", " + err + ")"
			}
		}
	}
	if !slices.ContainsFunc(r.File.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"log"` || spec.Path.Value == `"log/slog"` }) {
		r.Doubt("the standard logger suits this file, which does not use it")
	}
	if r.Dependency("log/slog") != nil {
		return r.Import("log/slog") + "Warn" + structured
	}
	return r.Import("log") + "Println(" + strconv.Quote(message+":") + ", " + err + ")"
}

// loggerOf returns the package or the variable through which a statement logs, or nil.
func (r *Retry) loggerOf(n ast.Node) ast.Expr {
	stmt, ok := n.(*ast.ExprStmt)
	if !ok {
		return nil
	}
	call, ok := stmt.X.(*ast.CallExpr)
	if !ok {
		return nil
	}
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !r.Logs(call) {
		return nil
	}
	return rootOf(sel.X)
}

// rootOf returns the log of log.WithError(err), or nil if it takes any other call to get there.
func rootOf(logger ast.Expr) ast.Expr {
	for call := range edit.Within[*ast.CallExpr](logger) {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && call == logger && strings.HasPrefix(method.Sel.Name, "With") {
			return rootOf(method.X)
		}
		return nil
	}
	return logger
}

func (r *Retry) method(logger ast.Expr, name string) *types.Func {
	var obj types.Object
	id, _ := logger.(*ast.Ident)
	if pkg, ok := r.Info.Uses[id].(*types.PkgName); ok {
		obj = pkg.Imported().Scope().Lookup(name)
	} else {
		obj, _, _ = types.LookupFieldOrMethod(r.TypeOf(logger), true, r.Pass.Pkg, name)
	}
	fn, _ := obj.(*types.Func)
	return fn
}

func isPrintf(sig *types.Signature) bool {
	return sig.Variadic() && sig.Params().Len() == 2 && sig.Params().At(0).Type() == types.Typ[types.String] && sig.Results().Len() == 0
}

// Logs reports whether a call only writes to a log: it is named for that, takes any number of values, and returns none.
func (r *Retry) Logs(call *ast.CallExpr) bool {
	if r.Calls(call, "fmt.Print") || r.Calls(call, "fmt.Printf") || r.Calls(call, "fmt.Println") {
		return true
	}
	callee := typeutil.Callee(r.Info, call)
	sig, ok := r.TypeOf(call.Fun).Underlying().(*types.Signature)
	return callee != nil && ok && r.Guess.OnlyLogs(callee.Name()).Fired() && sig.Variadic() && sig.Results().Len() == 0
}
