package guess

import "github.com/retrylint/retrylint/internal/site"

var (
	settingsType = define("library.settings-type", site.ByName,
		"an argument of this type can choose how the library retries, so that its defaults are not taken for granted",
		"build the argument where the library is called")
	attemptType = define("work.attempt-type", site.ByName,
		"the iterator yields attempts or pauses, and not items of work",
		"an entry under retries: in the configuration")
)

// HoldsSettings fires for the name of a library's type that holds its settings.
func (g *Guesser) HoldsSettings(typeName string) Hit {
	return g.fire(settingsType, typeName, settingTypes.In(typeName))
}

// YieldsAttempts fires for the name of a type whose values an iterator yields once for each attempt.
func (g *Guesser) YieldsAttempts(typeName string) Hit {
	return g.fire(attemptType, typeName, attemptTypes.In(typeName))
}
