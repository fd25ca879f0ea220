package attempt

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Limit declares the most attempts that are made, before the statement that holds n, and returns the constant's name.
func (r *Retry) Limit(n ast.Node, count catalog.Setting) string {
	name, declaration := r.LimitName(count)
	if declaration != "" {
		r.Before(n, declaration)
	}
	return name
}

// LimitName returns the name of the most attempts that are made, and its declaration unless the package has one.
func (r *Retry) LimitName(count catalog.Setting) (name, declaration string) {
	choices := []string{"maxAttempts", "attemptLimit"}
	if count == catalog.Retries {
		choices = []string{"maxRetries", "retryLimit"}
	}
	if own := r.ownLimit(); own != "" && r.HandWritten() {
		return own, ""
	}
	name = r.Name(choices...)
	return name, r.constant(name, count)
}

// ownLimit returns the name of the package's constant for the number of attempts, if it has just one and no policy overrules it.
func (r *Retry) ownLimit() string {
	var found []string
	for _, name := range r.Pass.Pkg.Scope().Names() {
		limit, ok := r.Pass.Pkg.Scope().Lookup(name).(*types.Const)
		if !ok || !r.Guess.LimitConstant(name).Fired() || types.Default(limit.Type()) != types.Typ[types.Int] {
			continue
		}
		if n, _ := constant.Int64Val(limit.Val()); n > 1 && r.Visible(limit, r.Site.Stmt.Pos()) && edit.Reachable(r.Pass, limit, r.Decl.Pos()) {
			found = append(found, name)
		}
	}
	if len(found) != 1 || r.Package.Pace != site.DefaultPace || r.Site.Kind == site.Wait {
		return ""
	}
	return found[0]
}

// constant returns the declaration of a limit.
func (r *Retry) constant(name string, count catalog.Setting) string {
	attempts := r.Package.Pace.Attempts
	// What a wait waits for takes time to come up, however short the pause is.
	if pause := r.Site.Pause; r.Site.Kind == site.Wait && r.Package.Pace == site.DefaultPace && pause.Growth == catalog.Constant && pause.First > 0 {
		attempts = max(attempts, int(time.Minute/pause.First))
	}
	if count == catalog.Retries {
		attempts--
	}
	return "const " + name + " = " + strconv.Itoa(attempts)
}

// SetCount gives a library or a helper a positive count of attempts, in the place of none or one that is not positive.
func (r *Retry) SetCount() {
	lib, own := r.Site.Library, r.Site.Form == site.Helper
	choices := slices.DeleteFunc(r.Choices(r.Call, lib), func(c Choice) bool { return r.CountOf(c, own) == "" || c.Value == nil && len(c.Sets) == 0 })
	option, index, count := r.CountOption(lib)
	switch {
	case len(choices) == 0:
		if !r.addCountField(own) && (option == nil || !r.addCountOption(option, index, count)) {
			r.Abandon()
		}
	case len(choices) > 1:
		r.Abandon()
	case choices[0].Value == nil && option != nil && option.Signature().Params().Len() == 1 && r.member(lib, choices[0].Call) == choices[0].Name:
		r.Replace(choices[0].Call, r.Ref(option)+"("+r.Limit(choices[0].Call, count)+")")
	case choices[0].Value != nil && r.notPositive(choices[0].Value):
		r.Replace(choices[0].Value, r.Limit(choices[0].Value, r.CountOf(choices[0], own)))
	default:
		r.Abandon()
	}
}

func (r *Retry) notPositive(e ast.Expr) bool {
	n, ok := r.IntOf(e)
	return ok && n <= 0
}

func (r *Retry) addCountField(own bool) bool {
	for _, n := range r.Origins(r.Call) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok {
			continue
		}
		for _, field := range r.Fields(literal) {
			choice := Choice{Name: field.Name(), Sets: FieldSets(r.Site.Library, r.TypeOf(literal), field.Name())}
			if count := r.CountOf(choice, own); count != "" && isCount(field.Type()) {
				r.AddElement(literal, field.Name()+": "+r.Limit(literal, count))
				return true
			}
		}
	}
	return false
}

// addCountOption passes the option to a call that takes options, or wraps the backoff in it.
func (r *Retry) addCountOption(option *types.Func, index int, count catalog.Setting) bool {
	params := option.Signature().Params()
	for _, n := range r.Origins(r.Call) {
		if call, ok := n.(*ast.CallExpr); ok && params.Len() == 1 && r.Accepts(call, option) {
			r.AddArg(call, r.Ref(option)+"("+r.Limit(call, count)+")")
			return true
		}
	}
	sig, ok := r.TypeOf(r.Call.Fun).(*types.Signature)
	for i, arg := range r.Call.Args {
		if !ok || params.Len() != 2 || i >= sig.Params().Len() || !types.Identical(sig.Params().At(i).Type(), params.At(1-index).Type()) {
			continue
		}
		if limit := r.Limit(r.Call, count); index == 0 {
			r.Insert(arg.Pos(), r.Ref(option)+"("+limit+", ")
			r.Insert(arg.End(), ")")
		} else {
			r.Insert(arg.Pos(), r.Ref(option)+"(")
			r.Insert(arg.End(), ", "+limit+")")
		}
		return true
	}
	return false
}
