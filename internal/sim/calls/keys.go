package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// IsKeyName reports whether a header, a field or a parameter holds an idempotency key.
func (e *Program) IsKeyName(name string) bool {
	if len(name) < 5 || len(name) > 48 {
		return false
	}
	is, ok := e.keyNames[name]
	if !ok {
		is = e.Words.Keys.Ends(name) || e.Words.Keys.In(name) && guess.KeyNouns.Ends(name)
		e.keyNames[name] = is
	}
	return is
}

// IsIdentity reports whether a field of a payload identifies the thing that the payload creates.
func (e *Program) IsIdentity(name string, payload *ir.Type) bool {
	if e.Words.Identities.Is(name) {
		return true
	}
	words := catalog.Split(name)
	return len(words) == 2 && words[1] == "id" && slices.Contains(catalog.Split(payload.Name), words[0])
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
	uses := slices.ContainsFunc(fn.Consts, func(c ir.Const) bool { return c.Kind == ir.Text && e.IsKeyName(c.Str) })
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			callee := fn.Callee(in.Callee)
			if uses = uses || in.Op == ir.FieldAddr && e.IsKeyName(in.Name); uses || callee == nil || callee.Builtin {
				continue
			}
			k := e.KnowCallee(callee)
			uses = k.Entry != nil && (k.Entry.KeyFrom > 0 || k.Entry.Key.Arg > 0 || k.Entry.Key.Field != "") ||
				slices.ContainsFunc(callee.Signature().Vars, func(v ir.Var) bool { return e.IsKeyName(v.Name) }) ||
				k.Body != nil && depth > 0 && e.UsesKeys(k.Body, depth-1)
		}
	}
	e.keyUsers[search{fn, depth}] = uses
	return uses
}

// SetsKey reports whether a value is a function of the user's that deals in keys.
func (e *Program) SetsKey(v *value.Value) bool {
	if v.Kind != value.Closure || v.Callee == nil {
		return false
	}
	body := e.KnowCallee(v.Callee).Body
	return body != nil && e.UsesKeys(body, 1)
}
