package guess

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// What overrules the guesses of this file.
const (
	declaredWrite = "//retrylint:write on the operation"
	declaredRead  = "//retrylint:read on the operation"
)

// Guesses about what kind of loop a retry is.
var (
	reconnectLoop     = define("service.reconnect", site.ByName, "it keeps a connection up", declaredWrite)
	sendsData         = define("operation.sends", site.ByName, "it sends something, and makes no connection", declaredRead)
	listener          = define("service.listens", site.ByName, "it blocks until something arrives, so a timeout is no failure", declaredWrite)
	nextCandidate     = define("failover.name", site.ByName, "each attempt goes to another server", "rename the function")
	makesClient       = define("wait.client", site.ByName, "it makes the client that is then probed", declaredWrite)
	waitFunction      = define("wait.function", site.ByName, "its function is named for waiting", declaredWrite)
	waitName          = define("wait.name", site.ByName, "it is named for waiting", declaredWrite)
	waitAvailable     = define("wait.available", site.ByName, "its function asks whether something is up", declaredWrite)
	waitProbe         = define("wait.probe", site.ByName, "it is named for a probe", declaredWrite)
	sdkWaiter         = define("wait.waiter", site.ByName, "it paces itself", "rename the method")
	looksUp           = define("operation.lookup", site.ByName, "it only looks something up", declaredWrite)
	changes           = define("operation.changes", site.ByName, "it changes something, so it is no probe", declaredRead)
	insistent         = define("endless.helper", site.ByName, "the helper is meant never to give up", "-strict")
	aboutCredentials  = define("repair.credentials", site.ByName, "it is about credentials", "rename the function")
	renewsCredentials = define("repair.renewal", site.ByName, "it only renews credentials", "rename the function")
	runsSession       = define("session.name", site.ByName, "an attempt is a whole session", declaredWrite)
	manyCalls         = define("wait.many-calls", site.ByThreshold, "so many evenly spaced calls are a poll", declaredWrite)
	severalCalls      = define("wait.several-calls", site.ByThreshold, "so many evenly spaced calls of this kind are a poll", declaredWrite)
)

// The counts above which evenly spaced calls are polls.
const (
	fewRetries  = 5
	mostRetries = 30
)

var waitVerbs, storers = custom("waitVerbs"), custom("storers")

// ManyCalls judges a number of evenly spaced calls.
func (g *Guesser) ManyCalls(n int) Hit {
	return g.fire(manyCalls, strconv.Itoa(n)+" calls", n > mostRetries)
}

// SeveralCalls is ManyCalls for calls that go on after a success, or of which nothing is known.
func (g *Guesser) SeveralCalls(n int) Hit {
	return g.fire(severalCalls, strconv.Itoa(n)+" calls", n > fewRetries)
}

// Reconnects judges the function that holds a loop.
func (g *Guesser) Reconnects(function string) Hit {
	return g.fire(reconnectLoop, function, reconnections.In(function))
}

// Sends judges an attempt.
func (g *Guesser) Sends(name string) Hit {
	return g.fire(sendsData, name, senders.Starts(name) && !openers.Starts(name))
}

// Receives judges an operation.
func (g *Guesser) Receives(name string) Hit {
	return g.fire(listener, name, receivers.Starts(name))
}

// FailsOver judges the function that holds a loop.
func (g *Guesser) FailsOver(function string) Hit {
	return g.fire(nextCandidate, function, failovers.In(function))
}

// MakesClient judges an operation beside a probe.
func (g *Guesser) MakesClient(name string) Hit {
	return g.fire(makesClient, name, openers.Starts(name) && connections.In(name))
}

// FunctionWaits judges the function that holds a loop.
func (g *Guesser) FunctionWaits(name string) Hit {
	return g.fire(waitFunction, name, waitVerbs.Starts(name) && !insisting.In(name))
}

// Waits judges an attempt, a library's runner, or the clauses of a loop.
func (g *Guesser) Waits(name string) Hit {
	return g.fire(waitName, strings.TrimSpace(name), g.words.Waits.In(name))
}

// AsksAvailability judges the function that holds a loop.
func (g *Guesser) AsksAvailability(name string) Hit {
	return g.fire(waitAvailable, name, questions.Starts(name) && availability.Ends(name))
}

// AttemptProbes judges an attempt whose body is followed.
func (g *Guesser) AttemptProbes(name string) Hit {
	return g.fire(waitProbe, name, g.words.Probes.Starts(name))
}

// PacesItself judges an operation.
func (g *Guesser) PacesItself(name string) Hit {
	return g.fire(sdkWaiter, name, name == "Wait")
}

// LooksUp judges an attempt.
func (g *Guesser) LooksUp(name string) Hit {
	return g.fire(looksUp, name, g.words.Reads.Starts(name))
}

// Changes judges a remote operation.
func (g *Guesser) Changes(name string) Hit {
	return g.fire(changes, name, setters.Starts(name) || creators.Starts(name) || storers.Starts(name))
}

// NeverGivesUp judges a retry helper.
func (g *Guesser) NeverGivesUp(name string) Hit {
	return g.fire(insistent, name, forEver.In(name))
}

// AboutCredentials judges a function on the way to an operation.
func (g *Guesser) AboutCredentials(name string) Hit {
	return g.fire(aboutCredentials, name, renewals.In(name))
}

// RenewsCredentials judges a function on the way to an operation.
func (g *Guesser) RenewsCredentials(name string) Hit {
	return g.fire(renewsCredentials, name, renewers.Starts(name))
}

// RunsSession judges an attempt: it is named for lasting until shutdown, and not for doing something to a session.
func (g *Guesser) RunsSession(name string) Hit {
	handles := handlers.Starts(name) || setters.Starts(name) || creators.Starts(name) || g.words.Reads.Starts(name)
	goesOn := slices.Contains(catalog.Split(name), "and") || loopNouns.Ends(name)
	return g.fire(runsSession, name, g.words.Sessions.In(name) && (!handles || goesOn))
}
