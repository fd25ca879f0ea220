package guess

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

var (
	errorDeclared = define("fault.declared", site.ByName, "the unseen call can return this error of its package", classifyIt)
	errorGarbled  = define("fault.garbled", site.ByName, "the error says that an answer could not be read", classifyIt)
	signsIn       = define("attempt.credentials", site.ByName, "the attempt presents credentials", declare)
)

var (
	garbledAnswers = custom("garbledAnswers")
	signIns        = custom("signIns")
	generalErrors  = custom("generalErrors")
)

// ErrorOf judges a permanent or business error that the package of an unseen operation declares. It is the
// operation's if it is named after it, or if any call can meet it. A read or a notice meets no business refusal.
func (g *Guesser) ErrorOf(operation string, reads bool, f catalog.Failure) Hit {
	verbs, words := catalog.Split(operation), catalog.Split(f.Name)
	named := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, word) })
	general := !slices.ContainsFunc(words, func(word string) bool { return !generalErrors.Is(word) })
	if f.Class == catalog.Business {
		general = !reads && (!g.words.Messages.Starts(operation) || g.words.Payments.Starts(operation))
	}
	return g.fire(errorDeclared, f.Name, named || general)
}

// Garbled fires for an error about an answer that could not be read, which the next attempt may get whole.
func (g *Guesser) Garbled(name string) Hit {
	return g.fire(errorGarbled, name, garbledAnswers.In(name))
}

// SignsIn judges the name of an attempt.
func (g *Guesser) SignsIn(name string) Hit { return g.fire(signsIn, name, signIns.Starts(name)) }
