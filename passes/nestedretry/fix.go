package nestedretry

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// fixes turns the inner retry off, if it is set up for this caller alone and the outer
// retry sees to the same failures. Shared code is left alone, as its other callers rely on it.
func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, inner *site.Inner) []edit.Proposal {
	advice := edit.Advise("Remove the retry in %s, or make it stop on the error with which the inner one gives up", s.Func)
	return append(turnOff(pass, pkg, s, inner), advice...)
}

func turnOff(pass *analysis.Pass, pkg *site.Package, s *site.Site, inner *site.Inner) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil || len(inner.Chain) == 0 || len(s.Inner) > 1 || !takesOver(s) {
		return nil
	}
	for _, step := range inner.Chain {
		if r.Fix = edit.New(pass, step.Pos); r.Fix == nil || !edit.Holds(r.File, s.Stmt.Pos()) {
			return nil
		}
		call := edit.Enclosing[*ast.CallExpr](r.Fix, step.Pos)
		if call == nil || servesOthers(r, call) {
			return nil
		}
		if !lowerCount(r, call, inner) && !addOption(r, call, inner) {
			setField(r, call, inner)
		}
		if fixes := r.Done("Turn the inner retry off"); fixes != nil || !hasOneCaller(pass, call) {
			return fixes
		}
	}
	return nil
}

// hasOneCaller reports whether a call is the only use of an unexported function, or of an interface's method of that name.
func hasOneCaller(pass *analysis.Pass, call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(pass.TypesInfo, call)
	if fn == nil || fn.Exported() {
		return false
	}
	uses := 0
	for id, obj := range pass.TypesInfo.Uses {
		if _, isFunc := obj.(*types.Func); isFunc && id.Name == fn.Name() && obj.Pkg() == fn.Pkg() {
			uses++
		}
	}
	return uses == 1
}

// takesOver reports whether the outer retry rides out an outage by itself.
func takesOver(s *site.Site) bool {
	return s.Decision("503").Verdict == site.Retried && s.Decision(catalog.Timeout).Verdict == site.Retried
}

// servesOthers reports whether the client of a call is used outside the retry too, once it is set up.
func servesOthers(r *attempt.Retry, call *ast.CallExpr) bool {
	origins := r.Origins(call)
	client := receiver(r, call)
	return client != nil && slices.ContainsFunc(r.References(client), func(id *ast.Ident) bool {
		return !r.Repeats(id.Pos()) && !edit.Holds(call, id.Pos()) && !slices.ContainsFunc(origins, func(n ast.Node) bool { return edit.Holds(n, id.Pos()) })
	})
}

// receiver returns the local variable at the start of a chain of calls, or nil.
func receiver(r *attempt.Retry, e ast.Expr) *types.Var {
	switch e := e.(type) {
	case *ast.CallExpr:
		return receiver(r, e.Fun)
	case *ast.SelectorExpr:
		return receiver(r, e.X)
	}
	if v := r.Var(e); v != nil && v.Kind() == types.LocalVar {
		return v
	}
	return nil
}

func once(count catalog.Setting) string {
	if count == catalog.Retries {
		return "0"
	}
	return "1"
}

func lowerCount(r *attempt.Retry, call *ast.CallExpr, inner *site.Inner) bool {
	for _, c := range r.Choices(call, inner.Library) {
		count := r.CountOf(c, inner.Library == nil)
		value, fixed := r.IntOf(c.Value)
		if count == "" || !fixed {
			continue
		}
		// The user's own helper shows by the number itself whether it counts the first attempt.
		if inner.Library == nil && int(value) == inner.Attempts {
			count = catalog.Attempts
		} else if inner.Library == nil && int(value) != inner.Attempts-1 {
			continue
		}
		r.Replace(c.Value, once(count))
		return true
	}
	return false
}

func addOption(r *attempt.Retry, call *ast.CallExpr, inner *site.Inner) bool {
	option, _, count := r.CountOption(inner.Library)
	if option == nil || option.Signature().Params().Len() != 1 || !r.Accepts(call, option) {
		return false
	}
	r.AddArg(call, r.Ref(option)+"("+once(count)+")")
	return true
}

func setField(r *attempt.Retry, call *ast.CallExpr, inner *site.Inner) {
	client := receiver(r, call)
	if client == nil || ssautil.Named(client.Type()) == nil {
		return
	}
	fields, ok := ssautil.Named(client.Type()).Underlying().(*types.Struct)
	made, isCall := r.Origin(r.References(client)[0]).(*ast.CallExpr)
	// Only the library's constructor is sure to return a client that nobody else has.
	if !ok || !isCall || len(made.Args) > 0 || !r.Constructs(inner.Library, made) {
		return
	}
	for field := range fields.Fields() {
		if count := r.CountOf(attempt.Choice{Sets: attempt.FieldSets(inner.Library, client.Type(), field.Name())}, false); count != "" {
			r.After(made, client.Name()+"."+field.Name()+" = "+once(count))
			return
		}
	}
}
