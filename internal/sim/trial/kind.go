package trial

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/site"
)

// kindOf judges how much is asked of a site. It returns "" if what looked like a retry is none.
func (m *simulation) kindOf(q *study, s *site.Site, tab *table, polls bool) site.Kind {
	limited := s.Bound.Limit == site.Count || s.Bound.Limit == site.Deadline
	session := q.Session || !isDeclared(tab.main) && m.IsSession(calls.LastName(s.Attempt.Name))
	service := tab.staysOnSuccess && s.Bound.Limit != site.Caller
	waits := !tab.retriesOnly(isContention) && (m.waits(q, s, tab, polls) || q.Session || session && s.Bound.Limit == site.Deadline)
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
func keepsConnected(q *study, s *site.Site, tab *table) bool {
	fn := q.Frame.RootFrame().Func
	return (q.Reconnects || guess.Reconnections.In(calls.LastName(tab.main.Names[0]))) && len(fn.Results) == 0 && !q.Counted &&
		s.Pause.Growth != catalog.NoPause && s.Bound.Broken == "" && !tab.main.MayWrite() && !slices.ContainsFunc(tab.ops, sendsSomething)
}

// sendsSomething holds for an operation that a lost connection interrupts, rather than one that makes a connection.
func sendsSomething(op *state.Operation) bool {
	return op.HTTP || op.SQL || guess.Senders.Starts(calls.LastName(op.Attempt.Name)) && !guess.Openers.Starts(calls.LastName(op.Attempt.Name))
}

// The counts above which evenly spaced calls are polls: those of which nothing is known, and any others.
const (
	fewRetries  = 5
	mostRetries = 30
)

// waits reports whether failure is the expected state of a site, until something comes up.
func (m *simulation) waits(q *study, s *site.Site, tab *table, polls bool) bool {
	op := tab.main
	switch {
	case polls, ignoresErrors(tab), tab.retriesOnly(func(f catalog.Failure) bool { return isAbsence(f) || isContention(f) }):
		return true
	case op.Write != nil && !op.Write.Uncertain:
		return false
	}
	onlyProbes := slices.ContainsFunc(tab.ops, isProbe) && probes(op) && !slices.ContainsFunc(tab.ops, func(op *state.Operation) bool {
		return !probes(op) && op.Attempt.Reach != catalog.Pure && op.Attempt.Reach != catalog.Local
	})
	saysSo := q.awaits || slices.ContainsFunc(tab.retried(), func(r *row) bool { return r.Failure.Name == catalog.Opaque && (r.trace.Awaits || r.trace.Signalled) })
	return onlyProbes || m.keepsAtIt(q, s, tab) || saysSo || m.isNamedWait(q, tab)
}

func isProbe(op *state.Operation) bool { return op.Attempt.Effect == catalog.Probe }

// probes holds for a probe, and for the call that makes the client which is then probed.
func probes(op *state.Operation) bool {
	return isProbe(op) || op.Attempt.Effect == "" && guess.Openers.Starts(op.Callee.Short) && guess.Connections.In(op.Callee.Short)
}

// keepsAtIt reports whether a site has the schedule of a wait.
func (m *simulation) keepsAtIt(q *study, s *site.Site, tab *table) bool {
	op, steady := tab.main, s.Pause.Growth == catalog.Constant
	reads := op.Attempt.Effect == catalog.Read || op.Attempt.Effect == catalog.Idempotent && m.Words.Reads.Starts(calls.LastName(op.Attempt.Name))
	switch {
	case op.Callback || slices.ContainsFunc(tab.ops, changesSomething):
		return false
	case reads && tab.staysOnSuccess:
		// A read that is made again although it worked is looking for something.
		return steady || !q.Counted
	case tab.staysOnSuccess && steady && s.Bound.Attempts > fewRetries:
		return true
	case reads && steady && (s.Bound.Limit == site.Deadline || len(s.Pause.Delays) >= mostRetries || op.Attempt.Reach == catalog.Local):
		return true
	case steady && op.Attempt.Reach == catalog.Local && len(tab.ops) == 1 && strings.HasPrefix(op.Callee.Short, "Open") && s.Blind():
		return true
	case op.HTTP || q.cycle.library != nil || q.Frame.Parent != nil || !s.Blind():
		return false
	}
	// A loop that knows nothing of its operation's errors, and goes by the clock, expects them to pass.
	switch s.Bound.Limit {
	case site.Deadline:
		return true
	case site.Count:
		return steady && (s.Bound.Attempts > mostRetries || s.Bound.Attempts > fewRetries && op.Attempt.Reach == "" && !op.Attempt.HasContext)
	}
	return steady || s.Bound.Limit == site.Caller && (reads || !op.Attempt.HasContext)
}

// isNamedWait reports whether the site's function, its attempt or what runs it is named for waiting, probing, asking or connecting.
func (m *simulation) isNamedWait(q *study, tab *table) bool {
	op, waits := tab.main, m.Words.Waits
	function, attempt, helper := calls.LastName(op.Names[0]), calls.LastName(op.Attempt.Name), calls.LastName(calls.Declared(q.Frame.Func.Name))
	switch {
	case waits.In(function) && !guess.Insisting.In(function), waits.In(attempt), waits.In(q.cycle.names) && tab.staysOnSuccess:
		return true
	case guess.Connectors.Starts(function) && op.Attempt.Effect != catalog.Write && !op.HTTP && q.cycle.library == nil:
		return true
	case guess.Questions.Starts(attempt) && len(op.Attempt.Chain) > 1, guess.Questions.Starts(function) && guess.Availability.Ends(function):
		return true
	case guess.Openers.Starts(attempt) && guess.Connections.Ends(attempt) && !op.HTTP && q.cycle.library == nil:
		return true
	case m.Words.Probes.Starts(attempt) && (op.Attempt.Effect != catalog.Idempotent || !op.HTTP) && len(op.Attempt.Chain) > 1:
		return true
	}
	poller := waits.Starts(helper) && !guess.Insisting.In(helper) || waits.In(q.cycle.names) && q.cycle.library != nil
	return poller && !slices.ContainsFunc(tab.ops, changesSomething)
}

// changesSomething holds for an operation that is no probe, whatever runs it.
func changesSomething(op *state.Operation) bool {
	return op.Attempt.Remote() && (guess.Setters.Starts(op.Callee.Short) || guess.Creators.Starts(op.Callee.Short))
}

// onlyPolls holds where an answer that is no error means "not yet", and every error ends the loop.
func onlyPolls(s *site.Site) bool {
	return s.Decision(catalog.Unlisted).Verdict == site.Retried && s.Decision("503").Verdict == site.Stopped
}

// ignoresErrors holds for a site that is given each error and drops it, to go by the result alone.
func ignoresErrors(tab *table) bool {
	return tab.staysOnSuccess && !slices.ContainsFunc(tab.retried(), func(r *row) bool { return !r.trace.Surfaced || r.trace.Examined })
}

// watchesLocalState holds where a function such as fileExists keeps the errors of a local call to itself.
func watchesLocalState(s *site.Site, tab *table) bool {
	return s.Attempt.Reach == catalog.Local && tab.everyRetried(func(r *row) bool { return !r.trace.Surfaced })
}

// failsOver holds for a counted loop that is named for going straight on to the next candidate.
func failsOver(s *site.Site, tab *table) bool {
	return s.Bound.Limit == site.Count && s.Pause.Growth == catalog.NoPause && guess.Failovers.In(calls.LastName(tab.main.Names[0]))
}

// isSecondStep holds for one more call straight after a repair.
func isSecondStep(s *site.Site, tab *table) bool {
	return s.Bound.Attempts == 2 && !slices.ContainsFunc(tab.retried(), func(r *row) bool { return !r.trace.Repaired || r.trace.Pause != nil })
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
	return guess.Receivers.Starts(tab.main.Callee.Short) && !tab.main.Attempt.HasContext && s.Decision(catalog.Opaque).Verdict == site.Stopped
}

// spins holds where the site only lets other goroutines run, for one of them to finish what is in the way.
func spins(s *site.Site, tab *table) bool {
	return !s.Attempt.Remote() && tab.everyRetried(func(r *row) bool {
		return slices.Contains(r.trace.Calls.Symbols(), "runtime.Gosched")
	})
}

// isDeclared reports whether a directive or the configuration says what an operation does.
func isDeclared(op *state.Operation) bool {
	return op.Callee.Entry != nil && (op.Callee.Library == nil || op.Callee.Effect() == catalog.Write)
}
