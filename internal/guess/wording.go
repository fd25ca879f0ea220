package guess

import (
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

const rewordIt = "another wording of the message"

var (
	saysNotYet       = define("says.not-yet", site.ByMessage, "something is not there yet", rewordIt)
	saysTimedOut     = define("says.timed-out", site.ByMessage, "the time to wait for something has run out", rewordIt)
	saysMissing      = define("says.missing", site.ByMessage, "something that was waited for never came", rewordIt)
	saysReconnecting = define("says.reconnecting", site.ByMessage, "a lost connection is made again", rewordIt)
	saysFailed       = define("says.failed", site.ByMessage, "the failure is owned up to", rewordIt)
	saysCause        = define("says.cause", site.ByMessage, "the line tells the cause of the failure", rewordIt)
)

// SaysNotYet fires for a message that says that something is waited for, other than the next attempt.
func (g *Guesser) SaysNotYet(said string) Hit {
	return g.fire(saysNotYet, said, notYet.In(said) || awaiting.In(said) && !nextAttempt.In(said))
}

// SaysTimedOut fires for a final message that says that time has run out.
func (g *Guesser) SaysTimedOut(said string) Hit { return g.fire(saysTimedOut, said, timedOut.In(said)) }

// SaysMissing fires for a final message that says what never came.
func (g *Guesser) SaysMissing(said string) Hit { return g.fire(saysMissing, said, missing.In(said)) }

// SaysReconnecting fires for a message about a connection that is made again.
func (g *Guesser) SaysReconnecting(said string) Hit {
	return g.fire(saysReconnecting, said, reconnections.In(said))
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
