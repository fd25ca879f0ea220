package guess

import "github.com/retrylint/retrylint/internal/site"

// Guesses about what a retry of a conflict sends.
var (
	replacesObject = define("leftover.replaces", site.ByName,
		"it stores a whole object, with its version", "//retrylint:ignore dirtyretry")
	versionConflict = define("leftover.conflict", site.ByName,
		"the error says that an object is out of date", "//retrylint:ignore dirtyretry")

	replacers        = custom("replacers")
	versionConflicts = custom("versionConflicts")
)

// ReplacesObject judges the name of an operation.
func (g *Guesser) ReplacesObject(name string) Hit {
	return g.fire(replacesObject, name, replacers.Starts(name))
}

// IsVersionConflict judges the name of a failure that means "not done, go again".
func (g *Guesser) IsVersionConflict(name string) Hit {
	return g.fire(versionConflict, name, versionConflicts.In(name))
}
