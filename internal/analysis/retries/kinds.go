package retries

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// A kindTest gives a cycle its kind, if it holds.
type kindTest struct {
	kind site.Kind
	test func(*cycle) site.Reason
}

// kinds is tried in order. A cycle that passes no test is a plain retry.
var kinds = []kindTest{
	{"", (*cycle).restartsSession},
	{"", (*cycle).servesForEver},
	{"", (*cycle).onlyPolls},
	{site.Failover, (*cycle).isCarelessSecondStep},
	{"", (*cycle).isSecondStep},
	{"", (*cycle).watchesLocalState},
	{site.Failover, (*cycle).failsOver},
	{site.Contention, (*cycle).listens},
	{site.Wait, (*cycle).waits},
	{site.Wait, (*cycle).outlastsSuccess},
	{site.Wait, (*cycle).keepsUp},
	{site.Contention, (*cycle).contends},
	{site.Contention, (*cycle).spins},
}

// A cycle is an observation that is being judged.
type cycle struct {
	*study.Conduct
	site   *site.Site
	main   study.Operation
	fn     *ir.Func // under study
	notes  []site.Reason
	guess  *guess.Guesser
	strict bool // no guess gives it a kind
}

// kind returns the cycle's kind, which is empty if it is no site, and the reason.
func (c *cycle) kind() (site.Kind, site.Reason) {
	for _, k := range kinds {
		if reason := k.test(c); reason.Holds() {
			return k.kind, reason
		}
	}
	return site.Retry, site.Reason{}
}

// when returns a reason that rests on the simulation, if a test holds.
func when(holds bool, id, claim string) site.Reason {
	if !holds {
		return site.Reason{}
	}
	return site.Reason{ID: id, Basis: site.ByFlow, Claim: claim}
}

// guessed returns the reason of a guess, if it has fired and applies.
func guessed(applies bool, hit guess.Hit) site.Reason {
	if !applies || !hit.Fired() {
		return site.Reason{}
	}
	return hit.Reason(token.NoPos)
}

// guessed is the function of that name, for a guess that the strict profile lifts.
func (c *cycle) guessed(applies bool, hit guess.Hit) site.Reason {
	return guessed(applies && !c.strict, hit)
}

// told returns the first note that rests on a message, if a test holds that only such a note can have made true.
func (c *cycle) told(holds bool, id, claim string) site.Reason {
	topic, _, _ := strings.Cut(id, ".")
	i := slices.IndexFunc(c.notes, func(r site.Reason) bool { return r.Basis == site.ByMessage && strings.HasPrefix(r.ID, topic+".") })
	switch {
	case !holds || i >= 0 && c.strict:
		return site.Reason{}
	case i >= 0:
		return c.notes[i]
	}
	return when(true, id, claim)
}

func (c *cycle) limited() bool {
	return c.site.Bound.Limit == site.Count || c.site.Bound.Limit == site.Deadline
}

func (c *cycle) attemptName() string { return calls.LastName(c.main.Name) }

func (c *cycle) session() site.Reason {
	return when(c.Session, "session.loop", "an attempt is a whole session, with a loop of its own")
}

func (c *cycle) restartsSession() site.Reason {
	if c.limited() && !c.StaysOnSuccess {
		return site.Reason{}
	}
	return c.session()
}

func (c *cycle) servesForEver() site.Reason {
	return when(c.StaysOnSuccess && !c.limited() && c.site.Bound.Limit != site.Caller,
		"service.loop", "it goes round after a success too, with no limit")
}

// keepsUp holds for a paced loop with no limit that restores a session or a connection, until it is stopped or with nobody to report to.
func (c *cycle) keepsUp() site.Reason {
	sends := func(op study.Operation) bool {
		return op.HTTP || op.SQL || c.guess.Sends(calls.LastName(op.Name)).Fired()
	}
	switch {
	case c.limited(), c.site.Bound.Broken != "", c.site.Pause.Growth == catalog.NoPause, c.main.MayWrite, c.main.Declared:
		return site.Reason{}
	case c.site.Bound.Limit != site.Caller && len(c.fn.Results) > 0:
		return site.Reason{}
	}
	reconnects := len(c.fn.Results) == 0 && !c.Counted && !slices.ContainsFunc(c.Operations, sends)
	return cmp.Or(
		c.guessed(true, c.guess.RunsSession(c.attemptName())),
		c.guessed(reconnects, c.guess.Reconnects(c.Function)),
	)
}

// listens holds where the attempt blocks until something arrives, and a timeout only means that nothing has yet.
func (c *cycle) listens() site.Reason {
	onlyTimeouts := !c.main.HasContext && c.site.Decision(catalog.Opaque).Verdict == site.Stopped
	return c.guessed(onlyTimeouts && c.site.Bound.Limit != site.Count, c.guess.Receives(c.main.Callee))
}

func (c *cycle) onlyPolls() site.Reason {
	answersOnly := c.site.Decision(catalog.Unlisted).Verdict == site.Retried && c.site.Decision("503").Verdict == site.Stopped
	return when(answersOnly && c.waits().Holds(), "poll.answers", `an answer means "not yet", and every error ends it`)
}

func (c *cycle) isSecondStep() site.Reason {
	onlyRepairs := !slices.ContainsFunc(c.Retried(), func(r study.Reaction) bool { return !r.Mends || r.Pauses })
	return when(c.site.Bound.Attempts == 2 && onlyRepairs, "repair.second-step", "it makes one more call, straight after a repair")
}

// isCarelessSecondStep holds for a second step that finds the body spent, or leaves the first response open.
func (c *cycle) isCarelessSecondStep() site.Reason {
	if c.site.SpentBody == nil && c.site.OpenBody == nil {
		return site.Reason{}
	}
	return c.isSecondStep()
}

func (c *cycle) watchesLocalState() site.Reason {
	hidden := c.everyRetried(func(r study.Reaction) bool { return !r.Surfaced })
	return when(c.site.Attempt.Reach == catalog.Local && hidden, "poll.local", "it watches local state, through a function that keeps its errors to itself")
}

func (c *cycle) failsOver() site.Reason {
	unpaused := c.site.Bound.Limit == site.Count && c.site.Pause.Growth == catalog.NoPause
	return cmp.Or(
		when(c.FailsOver, "failover.item", "each attempt goes to the next of several candidates"),
		when(c.Changes, "failover.change", "each failure is followed at once by a changed request"),
		c.guessed(unpaused, c.guess.FailsOver(c.Function)),
	)
}

func (c *cycle) outlastsSuccess() site.Reason {
	uncounted := c.site.Bound.Limit != site.Count || c.SuccessIsFree && !c.Counted
	return when(c.StaysOnSuccess && uncounted && !c.main.Changes, "wait.success-stays", "it goes round after a success too, until something ends it")
}

func (c *cycle) contends() site.Reason {
	return when(c.retriesOnly(catalog.Failure.IsContention), "contention.errors", `it repeats only errors that mean "not done, go again"`)
}

func (c *cycle) spins() site.Reason {
	yields := c.everyRetried(func(r study.Reaction) bool { return r.Yields })
	return when(yields && !c.site.Attempt.Remote(), "contention.spin", "it only lets other goroutines run")
}

// everyRetried reports whether some failure is retried, and each that is passes a test.
func (c *cycle) everyRetried(test func(study.Reaction) bool) bool {
	retried := c.Retried()
	return len(retried) > 0 && !slices.ContainsFunc(retried, func(r study.Reaction) bool { return !test(r) })
}

// retriesOnly reports whether every failure that may be retried passes a test.
func (c *cycle) retriesOnly(test func(catalog.Failure) bool) bool {
	some := false
	for _, r := range c.Reactions {
		if r.Verdict == site.Stopped || r.Failure.Context {
			continue
		}
		if some = true; !test(r.Failure) {
			return false
		}
	}
	return some
}

// meantToLast returns how a paced site with no limit shows that it is to go on until it works, if it does.
func (c *cycle) meantToLast() site.Reason {
	if s := c.site; s.Bound.Limit != site.None || s.Bound.Broken != "" || s.Pause.Growth == catalog.NoPause {
		return site.Reason{}
	}
	return cmp.Or(guessed(c.main.Callback || c.InHelper, c.guess.NeverGivesUp(c.Holder)), c.keepsUp())
}
