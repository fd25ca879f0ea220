package calls

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// Roles are the guesses behind the flags of a [state.Callee]. A flag that the catalog sets has none.
type Roles struct{ Logs, Pauses, Exits, Prompts, Takes guess.Hit }

// RolesOf returns what a callee's name has suggested, for the run that goes by it to record.
func (e *Program) RolesOf(k *state.Callee) Roles { return e.roles[k] }

// guessRole says what a callee is for, as far as its own name and its signature show.
// Neither overrules a directive or the catalog.
func (e *Program) guessRole(k *state.Callee, sig *ir.Type) {
	isLiteral := strings.Contains(k.Name, "$") // it has only the name of its holder
	if k.Entry != nil && k.Library == nil || isLiteral {
		return
	}
	g, c, ofLogger := e.Guess, outline(k, sig), k.Purpose == catalog.Logger
	r := Roles{Pauses: g.Pause(c, k.Reach == catalog.Pure), Exits: g.Exit(c, ofLogger), Prompts: g.Prompt(k.Name)}
	if ofLogger {
		r.Logs = g.LoggerMethod(c)
	} else if k.Entry == nil && k.Reach == "" {
		r.Logs = g.Logger(c)
	}
	if k.Effect() != catalog.Write {
		r.Takes = g.NextItem(k.Short)
	}
	k.Logs, k.Pauses, k.Takes = r.Logs.Fired(), r.Pauses.Fired(), r.Takes.Fired()
	k.Exits = k.Exits || r.Exits.Fired()
	k.Prompts = k.Prompts || k.Purpose == catalog.Prompt || r.Prompts.Fired()
	if r != (Roles{}) {
		e.roles[k] = r
	}
}

func outline(k *state.Callee, sig *ir.Type) guess.Callee {
	c := guess.Callee{
		Name: k.Name, Short: k.Short, HasBody: k.Body != nil,
		Params: len(sig.Vars), Results: len(sig.Returns), Variadic: sig.Variadic,
	}
	for _, result := range sig.Returns {
		c.CanFail = c.CanFail || IsErrorType(sig.Of(result))
		c.ReturnsData = c.ReturnsData || isData(sig.Of(result))
	}
	c.TakesData = slices.ContainsFunc(sig.Vars, func(v ir.Var) bool {
		return isData(sig.Of(v.Type)) && sig.Of(v.Type).Kind != ir.Int
	})
	return c
}

// isData holds for a type that a pause has no use for.
func isData(t *ir.Type) bool {
	switch {
	case t.Kind == ir.Bool, t.Kind == ir.Chan, t.Pkg == "time":
		return false
	}
	return !IsErrorType(t) && !IsContextType(t)
}

// ExpectsConflict fires for a function that asks whether what it creates exists already.
func (e *Program) ExpectsConflict(fn *ir.Func) guess.Hit {
	hit, ok := e.upserters[fn]
	if ok {
		return hit
	}
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if in.Op == ir.Call && !hit.Fired() {
				hit = e.Guess.ConflictTest(in.Name)
			}
		}
	}
	e.upserters[fn] = hit
	return hit
}
