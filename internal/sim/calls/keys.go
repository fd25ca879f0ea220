package calls

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// KeyName is [guess.Guesser.KeyName], remembered: it is asked of every field that a request has.
func (e *Program) KeyName(name string) guess.Hit {
	hit, ok := e.keyNames[name]
	if !ok {
		hit = e.Guess.KeyName(name)
		e.keyNames[name] = hit
	}
	return hit
}

// A search looks through a function and its callees, down to some depth.
type search struct {
	fn    *ir.Func
	depth int
}

// UsesKeys reports whether a function, or one that it calls, has to do with idempotency keys.
func (e *Program) UsesKeys(fn *ir.Func, depth int) bool {
	if uses, ok := e.keyUsers[search{fn, depth}]; ok {
		return uses
	}
	uses := slices.ContainsFunc(fn.Consts, func(c ir.Const) bool {
		isLiteral := c.Kind == ir.Function && strings.HasPrefix(fn.Callee(c.Callee).Name, fn.Name+"$")
		return c.Kind == ir.Text && e.KeyName(c.Str).Fired() || isLiteral && e.takesKey(fn.Callee(c.Callee), depth)
	})
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			uses = uses || in.Op == ir.FieldAddr && e.KeyName(in.Name).Fired() || e.takesKey(fn.Callee(in.Callee), depth)
		}
	}
	e.keyUsers[search{fn, depth}] = uses
	return uses
}

// takesKey reports whether a callee has a slot for a key, or uses keys itself.
func (e *Program) takesKey(callee *ir.Callee, depth int) bool {
	if callee == nil || callee.Builtin {
		return false
	}
	switch k := e.KnowCallee(callee); {
	case k.Entry != nil && (k.Entry.KeyFrom > 0 || k.Entry.Key.Arg > 0 || k.Entry.Key.Field != ""):
		return true
	case slices.ContainsFunc(callee.Signature().Vars, func(v ir.Var) bool { return e.KeyName(v.Name).Fired() }):
		return true
	default:
		return k.Body != nil && depth > 0 && e.UsesKeys(k.Body, depth-1)
	}
}

// SetsKey reports whether a value is a function of the user's that deals in keys.
func (e *Program) SetsKey(v *value.Value) bool {
	if v.Kind != value.Closure || v.Callee == nil {
		return false
	}
	body := e.KnowCallee(v.Callee).Body
	return body != nil && e.UsesKeys(body, 1)
}
