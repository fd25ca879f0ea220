package guess

import (
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

// Guesses about what a loop or a variable counts.
var (
	countsAttempts = define("counter.attempts", site.ByName, "it counts attempts", "rename the counter, or extend words.counters")
	countsRetries  = define("counter.retries", site.ByName, "it is written to retry", "rename it")
	countsFailures = define("counter.failures", site.ByName, "it counts failures", "rename the counter")
)

// CountsAttempts judges a variable, or the identifiers in the clauses of a loop.
func (g *Guesser) CountsAttempts(names string) Hit {
	return g.fire(countsAttempts, strings.TrimSpace(names), g.words.Counters.In(names))
}

// NamesRetries judges a counter, a function or a func value.
func (g *Guesser) NamesRetries(name string) Hit {
	return g.fire(countsRetries, strings.TrimSpace(name), retryWords.In(name))
}

// CountsFailures judges a variable that a loop compares with a limit.
func (g *Guesser) CountsFailures(name string) Hit {
	return g.fire(countsFailures, name, failureCounters.In(name))
}

// IsAttemptNumber judges a parameter: it is named for attempts and for nothing else, such as their delay.
func (g *Guesser) IsAttemptNumber(name string) Hit {
	return g.fire(countsAttempts, name, g.words.Counters.Ends(name) || g.words.Counters.Starts(name) && failureCounters.Ends(name))
}
