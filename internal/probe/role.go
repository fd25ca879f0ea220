package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// guessRole says what a callee is for, as far as its own name and its signature show. Neither overrules a directive or the catalog.
func (e *Engine) guessRole(k *knowledge, sig *ir.Type) {
	if k.entry != nil && k.library == nil {
		return
	}
	k.logs, k.pauses = e.isLogger(k, sig), e.isPause(k, sig)
	k.exits = k.exits || isExit(k, sig)
	k.prompts = k.prompts || k.purpose == catalog.Prompt || e.words.Prompts.In(k.name)
	k.takes = k.effect() != catalog.Write && e.words.Items.Starts(k.short) && (!takers.Starts(k.short) || saysOnly(k.short, takers, itemNouns))
}

func canFail(sig *ir.Type) bool {
	return slices.ContainsFunc(sig.Returns, func(t ir.TypeID) bool { return isErrorType(sig.Of(t)) })
}

// isLogger reports whether a call only records something.
func (e *Engine) isLogger(k *knowledge, sig *ir.Type) bool {
	switch {
	case !e.words.Logs.Starts(k.short), k.body != nil && exiters.In(k.short):
		return false
	case k.purpose == catalog.Logger:
		return true
	case k.entry != nil || k.reach != "":
		return false
	case canFail(sig):
		// Only a logger that takes keys and values, as go-kit's does, returns an error.
		return recorders.In(k.name) && sig.Variadic && len(sig.Vars) == 1 && len(sig.Returns) == 1
	}
	return recorders.In(k.name) || len(sig.Returns) == 0 && logLevels.Starts(k.short)
}

// isPause reports whether a call only lets time pass.
func (e *Engine) isPause(k *knowledge, sig *ir.Type) bool {
	isData := func(t *ir.Type) bool {
		return t.Kind != ir.Bool && t.Kind != ir.Chan && t.Pkg != "time" && !isErrorType(t) && !isContextType(t)
	}
	switch {
	case !e.words.Pauses.In(k.short):
		return false
	case k.reach == catalog.Pure:
		return sleepers.Starts(k.short)
	case !canFail(sig):
		return saysOnly(k.short, e.words.Pauses, pauseDetails) || sleepers.In(k.short)
	case slices.ContainsFunc(sig.Returns, func(t ir.TypeID) bool { return isData(sig.Of(t)) }):
		return false
	}
	takesData := slices.ContainsFunc(sig.Vars, func(v ir.Var) bool { return isData(sig.Of(v.Type)) && sig.Of(v.Type).Kind != ir.Int })
	return saysOnly(k.short, e.words.Pauses, pauseDetails) && (!takesData || sleepers.In(k.short)) || sleepers.Starts(k.short) && !takesData
}

// saysOnly reports whether a name holds a phrase of the first list, and no word that is in neither.
func saysOnly(name string, main, details catalog.List) bool {
	return main.Is(name) || main.In(name) && !slices.ContainsFunc(catalog.Split(name), func(word string) bool { return !main.Is(word) && !details.Is(word) })
}

// isExit reports whether a call ends the program.
func isExit(k *knowledge, sig *ir.Type) bool {
	if k.purpose == catalog.Logger {
		return exiters.Starts(k.short)
	}
	named := exiters.Is(k.short) || exiters.Starts(k.short) && (sig.Variadic || recorders.In(k.name) || fatal.Starts(k.short))
	return named && !canFail(sig) && (k.body == nil || recorders.In(k.name))
}

// isSession reports whether an operation is named for lasting until shutdown, and not for doing something to a session.
func (e *Engine) isSession(name string) bool {
	handles := handlers.Starts(name) || setters.Starts(name) || creators.Starts(name) || e.words.Reads.Starts(name)
	return e.words.Sessions.In(name) && (!handles || slices.Contains(catalog.Split(name), "and") || loopNouns.Ends(name))
}
