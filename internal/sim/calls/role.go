package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// guessRole says what a callee is for, as far as its own name and its signature show. Neither overrules a directive or the catalog.
func (e *Program) guessRole(k *state.Callee, sig *ir.Type) {
	if k.Entry != nil && k.Library == nil {
		return
	}
	k.Logs, k.Pauses = e.isLogger(k, sig), e.isPause(k, sig)
	k.Exits = k.Exits || isExit(k, sig)
	k.Prompts = k.Prompts || k.Purpose == catalog.Prompt || e.Words.Prompts.In(k.Name)
	k.Takes = k.Effect() != catalog.Write && e.Words.Items.Starts(k.Short) && (!guess.Takers.Starts(k.Short) || saysOnly(k.Short, guess.Takers(), guess.ItemNouns()))
}

func canFail(sig *ir.Type) bool {
	return slices.ContainsFunc(sig.Returns, func(t ir.TypeID) bool { return IsErrorType(sig.Of(t)) })
}

// isLogger reports whether a call only records something.
func (e *Program) isLogger(k *state.Callee, sig *ir.Type) bool {
	switch {
	case !e.Words.Logs.Starts(k.Short), k.Body != nil && guess.Exiters.In(k.Short):
		return false
	case k.Purpose == catalog.Logger:
		return true
	case k.Entry != nil || k.Reach != "":
		return false
	case canFail(sig):
		// Only a logger that takes keys and values, as go-kit's does, returns an error.
		return guess.Recorders.In(k.Name) && sig.Variadic && len(sig.Vars) == 1 && len(sig.Returns) == 1
	}
	return guess.Recorders.In(k.Name) || len(sig.Returns) == 0 && guess.LogLevels.Starts(k.Short)
}

// isPause reports whether a call only lets time pass.
func (e *Program) isPause(k *state.Callee, sig *ir.Type) bool {
	isData := func(t *ir.Type) bool {
		return t.Kind != ir.Bool && t.Kind != ir.Chan && t.Pkg != "time" && !IsErrorType(t) && !IsContextType(t)
	}
	switch {
	case !e.Words.Pauses.In(k.Short):
		return false
	case k.Reach == catalog.Pure:
		return guess.Sleepers.Starts(k.Short)
	case !canFail(sig):
		return saysOnly(k.Short, e.Words.Pauses, guess.PauseDetails()) || guess.Sleepers.In(k.Short)
	case slices.ContainsFunc(sig.Returns, func(t ir.TypeID) bool { return isData(sig.Of(t)) }):
		return false
	}
	takesData := slices.ContainsFunc(sig.Vars, func(v ir.Var) bool { return isData(sig.Of(v.Type)) && sig.Of(v.Type).Kind != ir.Int })
	return saysOnly(k.Short, e.Words.Pauses, guess.PauseDetails()) && (!takesData || guess.Sleepers.In(k.Short)) || guess.Sleepers.Starts(k.Short) && !takesData
}

// saysOnly reports whether a name holds a phrase of the first list, and no word that is in neither.
func saysOnly(name string, main, details catalog.List) bool {
	return main.Is(name) || main.In(name) && !slices.ContainsFunc(catalog.Split(name), func(word string) bool { return !main.Is(word) && !details.Is(word) })
}

// isExit reports whether a call ends the program.
func isExit(k *state.Callee, sig *ir.Type) bool {
	if k.Purpose == catalog.Logger {
		return guess.Exiters.Starts(k.Short)
	}
	named := guess.Exiters.Is(k.Short) || guess.Exiters.Starts(k.Short) && (sig.Variadic || guess.Recorders.In(k.Name) || guess.Fatal.Starts(k.Short))
	return named && !canFail(sig) && (k.Body == nil || guess.Recorders.In(k.Name))
}

// IsSession reports whether an operation is named for lasting until shutdown, and not for doing something to a session.
func (e *Program) IsSession(name string) bool {
	handles := guess.Handlers.Starts(name) || guess.Setters.Starts(name) || guess.Creators.Starts(name) || e.Words.Reads.Starts(name)
	return e.Words.Sessions.In(name) && (!handles || slices.Contains(catalog.Split(name), "and") || guess.LoopNouns.Ends(name))
}

// ConsequenceOf returns what it costs to repeat the operation with that name, if the name plainly says.
func (e *Program) ConsequenceOf(name string) string {
	switch w := e.Words; {
	case guess.Lookups.Ends(name) && !w.Messages.Starts(name):
	case w.Payments.Starts(name) && guess.Charges.In(name):
		return "charge twice"
	case w.Payments.Starts(name):
		return "move the money twice"
	case w.Orders.Starts(name):
		return "place the order twice"
	case w.Messages.Starts(name) && !guess.Artifacts.In(name):
		return "send the message twice"
	}
	return ""
}

// ExpectsConflict holds for a function that asks whether what it creates exists already, so that the server refuses a second one.
func (e *Program) ExpectsConflict(fn *ir.Func) bool {
	expects, ok := e.upserters[fn]
	if !ok {
		expects = slices.ContainsFunc(fn.Blocks, func(block ir.Block) bool {
			return slices.ContainsFunc(block.Instrs, func(in ir.Instr) bool { return in.Op == ir.Call && guess.Conflicts.Ends(in.Name) })
		})
		e.upserters[fn] = expects
	}
	return expects
}
