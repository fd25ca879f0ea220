package guess

import (
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

const rewordIt = "another wording of the message"

var (
	saysNotYet = define("says.not-yet", site.ByMessage, "something is not there yet", rewordIt)
	saysFailed = define("says.failed", site.ByMessage, "the failure is owned up to", rewordIt)
	saysCause  = define("says.cause", site.ByMessage, "the line tells the cause of the failure", rewordIt)
)

// SaysNotYet fires for a message that says that something is waited for, other than the next attempt.
func (g *Guesser) SaysNotYet(said string) Hit {
	return g.fire(saysNotYet, said, notYet.In(said) || awaiting.In(said) && !nextAttempt.In(said))
}

// SaysFailed fires for a message that owns up to a failure. Unless it is final, it must say what is done instead.
func (g *Guesser) SaysFailed(said string, final bool) Hit {
	return g.fire(saysFailed, said, admissions.In(said) && (final || givingUp.In(said)))
}

// SaysCause fires for a line that names the test that a failure has passed, or the failure's class.
func (g *Guesser) SaysCause(said, test string, f catalog.Failure) Hit {
	if test != "" && strings.Contains(said, test) {
		return g.fire(saysCause, said, true)
	}
	named := g.words.Classify(said)
	return g.fire(saysCause, said, f.Class != "" && named.Class == f.Class && named.Ambiguous == f.Ambiguous)
}
