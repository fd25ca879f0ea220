package guess

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// declare overrules any guess about what a function is for.
const declare = "//retrylint:write or //retrylint:idempotent on the function"

var (
	roleLogger       = define("role.logger", site.ByName, "the call only records something", declare)
	roleLoggerMethod = define("role.logger-method", site.ByName, "the call of a logging library writes a line", declare)
	rolePause        = define("role.pause", site.ByName, "the call only lets time pass", declare)
	roleSleeper      = define("role.sleeper", site.ByName, "the call may pause", declare)
	roleLimiter      = define("role.limiter", site.ByName, "the call waits for a turn", declare)
	roleExit         = define("role.exit", site.ByName, "the call ends the program", declare)
	rolePrompt       = define("role.prompt", site.ByName, "the call asks a person", declare)
	roleQuestion     = define("role.question", site.ByMessage, "the call puts a question to a person", declare)
	roleNextItem     = define("role.next-item", site.ByName, "the call takes the next item", declare)
	roleCommand      = define("role.command", site.ByName, "the call runs a subprocess", declare)
	roleRemover      = define("role.remover", site.ByName, "the call removes something", declare)
)

// A Callee is the name of a function and the outline of its signature.
type Callee struct {
	Name  string // with its receiver's type: "Logger.Infof"
	Short string // without

	Params, Results int
	Variadic        bool
	HasBody         bool
	CanFail         bool
	TakesData       bool // a parameter is more than a count, a duration, a channel or a context
	ReturnsData     bool // a result is more than a flag, a duration, a channel or an error
}

func (g *Guesser) soundsLikeLogging(c Callee) bool {
	return g.words.Logs.Starts(c.Short) && (!c.HasBody || !exiters.In(c.Short))
}

// LoggerMethod fires for a function of a logging library that records something.
func (g *Guesser) LoggerMethod(c Callee) Hit {
	return g.fire(roleLoggerMethod, c.Name, g.soundsLikeLogging(c))
}

// Logger fires for a function of unknown purpose that only records something.
func (g *Guesser) Logger(c Callee) Hit {
	var logs bool
	switch {
	case !g.soundsLikeLogging(c):
	case c.CanFail:
		// Only a logger that takes keys and values, as go-kit's does, returns an error.
		logs = recorders.In(c.Name) && c.Variadic && c.Params == 1 && c.Results == 1
	default:
		logs = recorders.In(c.Name) || c.Results == 0 && logLevels.Starts(c.Short)
	}
	return g.fire(roleLogger, c.Name, logs)
}

// Pause fires for a function that only lets time pass. A pure one is known to do no I/O.
func (g *Guesser) Pause(c Callee, pure bool) Hit {
	if !g.words.Pauses.In(c.Short) {
		return Hit{}
	}
	var pauses bool
	switch plain := saysOnly(c.Short, g.words.Pauses, pauseDetails()); {
	case pure:
		pauses = sleepers.Starts(c.Short)
	case !c.CanFail:
		pauses = plain || sleepers.In(c.Short)
	case c.ReturnsData:
	case c.TakesData:
		pauses = plain && sleepers.In(c.Short)
	default:
		pauses = plain || sleepers.Starts(c.Short)
	}
	return g.fire(rolePause, c.Name, pauses)
}

// saysOnly reports whether a name holds a phrase of the first list, and no word that is in neither.
func saysOnly(name string, main, details catalog.List) bool {
	isOther := func(word string) bool { return !main.Is(word) && !details.Is(word) }
	return main.Is(name) || main.In(name) && !slices.ContainsFunc(catalog.Split(name), isOther)
}

// Sleeper fires for a function that may pause, whatever else it does.
func (g *Guesser) Sleeper(short string) Hit {
	return g.fire(roleSleeper, short, sleepers.Starts(short))
}

// Limiter fires for a call, given as it is written and by its last name, that asks a limiter for a turn.
func (g *Guesser) Limiter(text, short string) Hit {
	return g.fire(roleLimiter, text, limiters.In(text) && admitters.Starts(short))
}

// Exit fires for a function that ends the program.
func (g *Guesser) Exit(c Callee, ofLogger bool) Hit {
	var exits bool
	switch {
	case !exiters.Starts(c.Short):
	case ofLogger:
		exits = true
	case c.CanFail:
	case recorders.In(c.Name):
		exits = true
	case !c.HasBody:
		exits = exiters.Is(c.Short) || c.Variadic || fatal.Starts(c.Short)
	}
	return g.fire(roleExit, c.Name, exits)
}

// Prompt fires for a function that asks a person.
func (g *Guesser) Prompt(name string) Hit { return g.fire(rolePrompt, name, g.words.Prompts.In(name)) }

// FixedQuestion fires for a call such as Confirm("Try again?").
func (g *Guesser) FixedQuestion(short, said string) Hit {
	isSentence := strings.ContainsAny(said, " ?")
	return g.fire(roleQuestion, said, isSentence && askers.Starts(short))
}

// NextItem fires for a function such as Next or Receive.
func (g *Guesser) NextItem(short string) Hit {
	takes := g.words.Items.Starts(short) && (!takers.Starts(short) || saysOnly(short, takers(), itemNouns()))
	return g.fire(roleNextItem, short, takes)
}

// CommandName fires for a function that is named for running a subprocess.
func (g *Guesser) CommandName(short string) Hit {
	return g.fire(roleCommand, short, g.words.Commands.Starts(short) || executors.Starts(short) && commandNouns.Ends(short))
}

// CommandMethod fires for a method of a type that stands in for exec.Cmd.
func (g *Guesser) CommandMethod(name string) Hit {
	return g.fire(roleCommand, name, receiverOf(name) == "Cmd")
}

// Remover fires for a function that removes something.
func (g *Guesser) Remover(short string) Hit {
	return g.fire(roleRemover, short, removers.Starts(short) || removers.Ends(short))
}
