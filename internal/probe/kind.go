package probe

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// kindOf judges how much is asked of a site. It returns "" if what looked like a retry is none.
func (m *machine) kindOf(q *inquiry, s *site.Site, tab *table, polls bool) site.Kind {
	limited := s.Bound.Limit == site.Count || s.Bound.Limit == site.Deadline
	session := q.session || !isDeclared(tab.main) && m.isSession(lastName(s.Attempt.Name))
	service := tab.staysOnSuccess && s.Bound.Limit != site.Caller
	waits := !tab.retriesOnly(isContention) && (m.waits(q, s, tab, polls) || q.session || session && s.Bound.Limit == site.Deadline)
	switch {
	case !limited && (session || service || keepsConnected(q, s, tab)), session && tab.staysOnSuccess,
		listens(s, tab) && s.Bound.Limit != site.Count, waits && onlyPolls(s), isSecondStep(s, tab), watchesLocalState(s, tab), failsOver(s, tab):
		return ""
	case waits, tab.staysOnSuccess && s.Bound.Limit != site.Count:
		return site.Wait
	case tab.retriesOnly(isContention), spins(s, tab):
		return site.Contention
	}
	return site.Retry
}

// keepsConnected holds for a paced loop that restores a connection, in a function that has nobody to report to.
func keepsConnected(q *inquiry, s *site.Site, tab *table) bool {
	fn := q.frame.rootFrame().fn
	return (q.reconnects || reconnections.In(lastName(tab.main.names[0]))) && len(fn.Results) == 0 && !q.counted &&
		s.Pause.Growth != catalog.NoPause && s.Bound.Broken == "" && !tab.main.mayWrite() && !slices.ContainsFunc(tab.ops, sendsSomething)
}

// sendsSomething holds for an operation that a lost connection interrupts, rather than one that makes a connection.
func sendsSomething(op *operation) bool {
	return op.http || op.sql || senders.Starts(lastName(op.attempt.Name)) && !openers.Starts(lastName(op.attempt.Name))
}

// The counts above which evenly spaced calls are polls: those of which nothing is known, and any others.
const (
	fewRetries  = 5
	mostRetries = 30
)

// waits reports whether failure is the expected state of a site, until something comes up.
func (m *machine) waits(q *inquiry, s *site.Site, tab *table, polls bool) bool {
	op := tab.main
	switch {
	case polls, ignoresErrors(tab), tab.retriesOnly(func(f catalog.Failure) bool { return isAbsence(f) || isContention(f) }):
		return true
	case op.write != nil && !op.write.uncertain:
		return false
	}
	onlyProbes := slices.ContainsFunc(tab.ops, isProbe) && probes(op) && !slices.ContainsFunc(tab.ops, func(op *operation) bool {
		return !probes(op) && op.attempt.Reach != catalog.Pure && op.attempt.Reach != catalog.Local
	})
	saysSo := q.awaits || slices.ContainsFunc(tab.retried(), func(r *row) bool { return r.Failure.Name == catalog.Opaque && (r.trace.awaits || r.trace.signalled) })
	return onlyProbes || m.keepsAtIt(q, s, tab) || saysSo || m.isNamedWait(q, tab)
}

func isProbe(op *operation) bool { return op.attempt.Effect == catalog.Probe }

// probes holds for a probe, and for the call that makes the client which is then probed.
func probes(op *operation) bool {
	return isProbe(op) || op.attempt.Effect == "" && openers.Starts(op.known.short) && connections.In(op.known.short)
}

// keepsAtIt reports whether a site has the schedule of a wait.
func (m *machine) keepsAtIt(q *inquiry, s *site.Site, tab *table) bool {
	op, steady := tab.main, s.Pause.Growth == catalog.Constant
	reads := op.attempt.Effect == catalog.Read || op.attempt.Effect == catalog.Idempotent && m.words.Reads.Starts(lastName(op.attempt.Name))
	switch {
	case op.callback || slices.ContainsFunc(tab.ops, changesSomething):
		return false
	case reads && tab.staysOnSuccess:
		// A read that is made again although it worked is looking for something.
		return steady || !q.counted
	case tab.staysOnSuccess && steady && s.Bound.Attempts > fewRetries:
		return true
	case reads && steady && (s.Bound.Limit == site.Deadline || len(s.Pause.Delays) >= mostRetries || op.attempt.Reach == catalog.Local):
		return true
	case steady && op.attempt.Reach == catalog.Local && len(tab.ops) == 1 && strings.HasPrefix(op.known.short, "Open") && s.Blind():
		return true
	case op.http || q.cycle.library != nil || q.frame.parent != nil || !s.Blind():
		return false
	}
	// A loop that knows nothing of its operation's errors, and goes by the clock, expects them to pass.
	switch s.Bound.Limit {
	case site.Deadline:
		return true
	case site.Count:
		return steady && (s.Bound.Attempts > mostRetries || s.Bound.Attempts > fewRetries && op.attempt.Reach == "" && !op.attempt.HasContext)
	}
	return steady || s.Bound.Limit == site.Caller && (reads || !op.attempt.HasContext)
}

// isNamedWait reports whether the site's function, its attempt or what runs it is named for waiting, probing, asking or connecting.
func (m *machine) isNamedWait(q *inquiry, tab *table) bool {
	op, waits := tab.main, m.words.Waits
	function, attempt, helper := lastName(op.names[0]), lastName(op.attempt.Name), lastName(declared(q.frame.fn.Name))
	switch {
	case waits.In(function) && !insisting.In(function), waits.In(attempt), waits.In(q.cycle.names) && tab.staysOnSuccess:
		return true
	case connectors.Starts(function) && op.attempt.Effect != catalog.Write && !op.http && q.cycle.library == nil:
		return true
	case questions.Starts(attempt) && len(op.attempt.Chain) > 1, questions.Starts(function) && availability.Ends(function):
		return true
	case openers.Starts(attempt) && connections.Ends(attempt) && !op.http && q.cycle.library == nil:
		return true
	case m.words.Probes.Starts(attempt) && (op.attempt.Effect != catalog.Idempotent || !op.http) && len(op.attempt.Chain) > 1:
		return true
	}
	poller := waits.Starts(helper) && !insisting.In(helper) || waits.In(q.cycle.names) && q.cycle.library != nil
	return poller && !slices.ContainsFunc(tab.ops, changesSomething)
}

// changesSomething holds for an operation that is no probe, whatever runs it.
func changesSomething(op *operation) bool {
	return op.attempt.Remote() && (setters.Starts(op.known.short) || creators.Starts(op.known.short))
}

// onlyPolls holds where an answer that is no error means "not yet", and every error ends the loop.
func onlyPolls(s *site.Site) bool {
	return s.Decision(catalog.Unlisted).Verdict == site.Retried && s.Decision("503").Verdict == site.Stopped
}

// ignoresErrors holds for a site that is given each error and drops it, to go by the result alone.
func ignoresErrors(tab *table) bool {
	return tab.staysOnSuccess && !slices.ContainsFunc(tab.retried(), func(r *row) bool { return !r.trace.surfaced || r.trace.examined })
}

// watchesLocalState holds where a function such as fileExists keeps the errors of a local call to itself.
func watchesLocalState(s *site.Site, tab *table) bool {
	return s.Attempt.Reach == catalog.Local && tab.everyRetried(func(r *row) bool { return !r.trace.surfaced })
}

// failsOver holds for a counted loop that is named for going straight on to the next candidate.
func failsOver(s *site.Site, tab *table) bool {
	return s.Bound.Limit == site.Count && s.Pause.Growth == catalog.NoPause && failovers.In(lastName(tab.main.names[0]))
}

// isSecondStep holds for one more call straight after a repair.
func isSecondStep(s *site.Site, tab *table) bool {
	return s.Bound.Attempts == 2 && !slices.ContainsFunc(tab.retried(), func(r *row) bool { return !r.trace.repaired || r.trace.pause != nil })
}

// retriesOnly reports whether every failure that may be retried passes a test.
func (tab *table) retriesOnly(test func(catalog.Failure) bool) bool {
	going := slices.DeleteFunc(slices.Clone(tab.rows), func(r *row) bool { return r.Verdict == site.Stopped || r.Failure.Context })
	return len(going) > 0 && !slices.ContainsFunc(going, func(r *row) bool { return !test(r.Failure) })
}

func isAbsence(f catalog.Failure) bool {
	return f.Class == catalog.Absent || f.Status == http.StatusNotFound
}

func isContention(f catalog.Failure) bool { return f.Class == catalog.Contended }

// listens holds where the attempt blocks until something arrives, and a timeout only means that nothing has yet.
func listens(s *site.Site, tab *table) bool {
	return receivers.Starts(tab.main.known.short) && !tab.main.attempt.HasContext && s.Decision(catalog.Opaque).Verdict == site.Stopped
}

// spins holds where the site only lets other goroutines run, for one of them to finish what is in the way.
func spins(s *site.Site, tab *table) bool {
	return !s.Attempt.Remote() && tab.everyRetried(func(r *row) bool {
		return slices.Contains(r.trace.calls.symbols(), "runtime.Gosched")
	})
}

// isDeclared reports whether a directive or the configuration says what an operation does.
func isDeclared(op *operation) bool {
	return op.known.entry != nil && (op.known.library == nil || op.known.effect() == catalog.Write)
}
