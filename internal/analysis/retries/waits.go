package retries

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// waits returns why failure is the expected state of a cycle, until something comes up, if so.
func (c *cycle) waits() site.Reason {
	if c.retriesOnly(catalog.Failure.IsContention) {
		return site.Reason{}
	}
	notThere := c.retriesOnly(func(f catalog.Failure) bool { return f.IsAbsence() || f.IsContention() })
	if c.main.Changes {
		return when(notThere, "wait.absence", "it repeats only errors that say that something is not there, or is taken")
	}
	reason := cmp.Or(
		when(c.PollsState, "wait.state", "it also goes round until a result has the right state"),
		when(c.IgnoresErrors(), "wait.result", "it drops each error, and goes by the result alone"),
		when(notThere, "wait.absence", "it repeats only errors that say that something is not there, or is taken"),
	)
	if reason.Holds() {
		return reason
	}
	if c.sortsStatuses() {
		return site.Reason{}
	}
	lasts := c.site.Bound.Limit == site.Deadline && !c.main.Declared
	if c.waitsWithin() || c.WritesLater {
		return cmp.Or(c.keepsAtIt(), c.endlessSession()) // no name or message makes a wait of it
	}
	return cmp.Or(c.onlyProbes(), c.keepsAtIt(), c.saysItWaits(), c.isNamedWait(), c.endlessSession(),
		c.guessed(lasts, c.guess.RunsSession(c.attemptName())))
}

// endlessSession holds for a session, unless the attempt gathers what it receives into a result, and so is meant to end.
func (c *cycle) endlessSession() site.Reason {
	if c.site.Leftover != nil {
		return site.Reason{}
	}
	return c.session()
}

// waitsWithin reports whether an attempt retries a probe by itself, and then goes on to send something.
func (c *cycle) waitsWithin() bool {
	probes := slices.ContainsFunc(c.Operations, func(op study.Operation) bool { return op.Effect == catalog.Probe })
	return probes && len(c.site.Inner) > 0 && c.main.Reach == catalog.Remote && c.main.Effect == ""
}

// sortsStatuses reports whether a cycle retries a busy server, and gives up on a missing resource and on a bad request.
// That is how a retry treats its failures, whatever it calls itself.
func (c *cycle) sortsStatuses() bool {
	verdict := func(failure string) site.Verdict { return c.site.Decision(failure).Verdict }
	return !c.StaysOnSuccess && verdict("503") == site.Retried && verdict("404") == site.Stopped && verdict(catalog.Unlisted) == site.Stopped
}

// onlyProbes holds where each remote call is a probe, or makes the client that is then probed.
func (c *cycle) onlyProbes() site.Reason {
	isProbe := func(op study.Operation) bool { return op.Effect == catalog.Probe }
	probes := func(op study.Operation) bool {
		return isProbe(op) || op.Effect == "" && c.guess.MakesClient(op.Callee).Fired()
	}
	doesMore := func(op study.Operation) bool {
		return !probes(op) && op.Reach != catalog.Pure && op.Reach != catalog.Local
	}
	holds := probes(c.main) && slices.ContainsFunc(c.Operations, isProbe) && !slices.ContainsFunc(c.Operations, doesMore)
	reason := when(holds, "wait.probes", "it only probes whether something is up")
	if holds {
		reason.Evidence = c.main.Callee
	}
	return reason
}

func (c *cycle) saysItWaits() site.Reason {
	after := func(test func(study.Reaction) bool) bool {
		return slices.ContainsFunc(c.Retried(), func(r study.Reaction) bool { return r.Failure.Name == catalog.Opaque && test(r) })
	}
	return cmp.Or(
		when(after(func(r study.Reaction) bool { return r.Signalled }), "wait.signal", "it tries again when a channel tells it to"),
		c.told(c.Awaits || after(func(r study.Reaction) bool { return r.Awaits }), "wait.not-there", "it treats a failure as something that is not there yet"),
	)
}

// changesSomething reports whether some operation is no probe, whatever runs it.
func (c *cycle) changesSomething() bool {
	return slices.ContainsFunc(c.Operations, func(op study.Operation) bool { return op.Changes })
}

// keepsAtIt holds for the schedule of a wait.
func (c *cycle) keepsAtIt() site.Reason {
	op, s := c.main, c.site
	steady, local := s.Pause.Growth == catalog.Constant, op.Reach == catalog.Local
	reads := op.Effect == catalog.Read || op.Effect == catalog.Idempotent && c.guess.LooksUp(c.attemptName()).Fired()
	switch {
	case op.Callback || c.changesSomething():
		return site.Reason{}
	case reads && c.StaysOnSuccess:
		return when(steady || !c.Counted, "wait.looks", "it reads again although the read has worked, so it is looking for something")
	}
	// What waits for a server to come up has to outlast a refused connection or a missing resource.
	outlasts := s.Decision(catalog.Refused).Verdict != site.Stopped || s.Decision("404").Verdict != site.Stopped
	reason := cmp.Or(
		c.guessed(c.StaysOnSuccess && steady, c.guess.SeveralCalls(s.Bound.Attempts)),
		when(reads && steady && (s.Bound.Limit == site.Deadline || local), "wait.steady-read", "it reads at an even pace, locally or until a deadline"),
		c.guessed(reads && steady && outlasts, c.guess.ManyCalls(len(s.Pause.Delays)+1)),
	)
	if handWritten := !c.ByLibrary && !c.InHelper; reason.Holds() || op.HTTP || !handWritten || !s.Blind() {
		return reason
	}
	// A loop that knows nothing of its operation's errors, and goes by the clock, expects them to pass.
	switch s.Bound.Limit {
	case site.Deadline:
		return when(true, "wait.deadline", "it repeats whatever fails until a deadline")
	case site.Count:
		unknown := op.Reach == "" && !op.HasContext
		return cmp.Or(c.guessed(steady, c.guess.ManyCalls(s.Bound.Attempts)), c.guessed(steady && unknown, c.guess.SeveralCalls(s.Bound.Attempts)))
	}
	untilTold := s.Bound.Limit == site.Caller && (reads || !op.HasContext)
	return when(steady || untilTold, "wait.uncounted", "it repeats whatever fails, with no count, at an even pace or until it is stopped")
}

// isNamedWait holds where the function, the attempt or what runs it is named for waiting or probing.
func (c *cycle) isNamedWait() site.Reason {
	op, g, attempt := c.main, c.guess, c.attemptName()
	followed, harmless := len(op.Chain) > 1, !c.changesSomething()
	return cmp.Or(
		c.guessed(harmless, g.FunctionWaits(c.Function)),
		c.guessed(true, g.Waits(attempt)),
		c.guessed(c.StaysOnSuccess || c.ByLibrary && harmless, g.Waits(c.Clauses)),
		c.guessed(true, g.AsksAvailability(c.Function)),
		c.guessed(followed && (op.Effect != catalog.Idempotent || !op.HTTP), g.AttemptProbes(attempt)),
	)
}
