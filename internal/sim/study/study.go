package study

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// Study tries a candidate.
func (e *Engine) Study(fn *ir.Func, at ir.Retry) *Observation {
	m := e.newSimulation()
	g := &goal{m: m, retry: at, found: rejected(notReached), calls: map[*machine.Frame]trial.Caller{}}
	m.SetMode(g)
	m.Start(fn, value.FromParam)
	m.noteGivingUp(fn)
	found := g.found
	if m.OutOfFuel() {
		found = rejected(outOfFuel)
	}
	found.Helper, found.Via, found.Notes = g.helper, g.via, m.Log.Reasons()
	found.spent, e.Spent = m.Spent, e.Spent+m.Spent
	if found.Helper != nil && found.Site != nil {
		found.Site.Form = site.Helper
	}
	return found
}

// describe returns what the trials of a cycle show.
func (m *simulation) describe(q *study) *Observation {
	if r := q.Cycle.Library; r != nil {
		if attempts, known := r.Policy.Get(catalog.Attempts).Integer(); known && attempts == 1 && !r.Policy.CutShort {
			return rejected(singleAttempt)
		}
	}
	survey := m.survey(q)
	failsByItself := slices.ContainsFunc(survey.Repeats, func(r trial.Repeat) bool { return r.Op.Soft })
	if len(survey.Ops) == 0 && failsByItself && len(m.Costly) == 0 && !survey.IsClient() {
		q.Opaque, q.awaits = true, slices.ContainsFunc(survey.Repeats, saysItWaits)
		survey = m.survey(q)
	}
	var wild *trial.Trial
	if len(survey.Ops) > 0 {
		survey, wild = m.tryWithinFuel(q, survey)
	}
	if len(survey.Ops) == 0 {
		return cmp.Or(m.deadByOperation(q), m.deadByCondition(q, survey), rejected(noOperation))
	}
	if dead := m.deadCause(q, survey, wild); dead != "" {
		return m.deadObservation(q, survey, dead)
	}
	ops, rejection := m.retriedOperations(q, survey, wild)
	switch {
	case len(ops) > 0:
		q.awaits = q.awaits || slices.ContainsFunc(survey.Repeats, saysItWaits)
		return m.describeRetry(q, survey, wild, ops)
	case m.isPoller(survey):
		return &Observation{Rejection: onlyPolls, Polls: true, OpenOperation: true}
	}
	if wild.WentRound {
		return rejected(rejection)
	}
	return cmp.Or(m.deadByOperation(q), m.deadByTest(q, survey), rejected(rejection))
}

// describeRetry describes a cycle that comes back to some operations after they have failed.
func (m *simulation) describeRetry(q *study, survey, wild *trial.Trial, retried []*state.Operation) *Observation {
	ops := m.worthTrying(wild, retried)
	var found *Observation
	var tab *table
	key := m.cacheKey(q, wild, ops)
	earlier := m.engine.helperCache[key]
	if earlier != nil {
		found, tab = m.describeCached(q, earlier, survey, ops)
	} else {
		var rejection site.Reason
		noted := len(m.Log.Reasons())
		q.shared = key != 0
		if tab, rejection = m.decide(q, survey, ops); tab == nil {
			if rejection == noneRetried && m.missesItsStatuses(q, survey, ops) {
				return m.deadObservation(q, survey, site.FailureLeaves)
			}
			return rejected(about(rejection, ops[0]))
		}
		if found = m.describeTable(q, tab, survey); key != 0 && !m.Halted() {
			m.engine.helperCache[key] = newHelperResult(q, found, tab, ops, m.Log.Reasons()[noted:])
		}
	}
	found.Site.Attempt, found.Call, found.Conduct = m.attemptOf(q, tab.main, survey), tab.main.Call, q.conduct(tab)
	found.Conduct.WritesLater = slices.ContainsFunc(retried, m.changesState)
	for _, op := range tab.ops {
		found.OpenOperation = found.OpenOperation || op.Open
		if m.Costly[op.Callee.Body] && m.leavesWriteOpen(op) {
			found.Costly = op.Attempt.Name
		}
	}
	if earlier == nil {
		m.describeResidue(q, found, tab, retried)
	}
	return found
}

// leavesWriteOpen reports whether a body that was not followed may hold a write that was not seen, or the key of one that was.
func (m *simulation) leavesWriteOpen(op *state.Operation) bool {
	if op.MayWrite() {
		return op.Write.Hidden && len(op.Write.Keys) == 0
	}
	return m.SummaryOf(op.Callee.Body).Writes
}

// describeTable describes all of a site that follows from its decisions.
func (m *simulation) describeTable(q *study, tab *table, survey *trial.Trial) *Observation {
	s := &site.Site{Form: q.Cycle.Form, Library: q.Cycle.LibraryEntry(), Attempt: m.attemptOf(q, tab.main, survey)}
	if r := q.Cycle.Library; r != nil && s.Form == site.Client {
		test, caller := r.Policy.Get(catalog.RetryIf).Callee, q.Frame.RootFrame().Func
		if test != nil && calls.Declared(test.Name) != calls.Declared(caller.Name) {
			s.Policy = test.Symbol()
		}
	}
	m.describeRepeats(s, tab)
	open := m.describeSchedule(q, s, tab, survey)
	for _, row := range tab.rows {
		s.Decisions = append(s.Decisions, row.Decision)
	}
	return &Observation{Site: s, OpenSettings: open}
}

// attemptOf describes the attempt whose main operation is op.
func (m *simulation) attemptOf(q *study, op *state.Operation, survey *trial.Trial) site.Attempt {
	a := op.Attempt
	a.GRPC, a.Method = a.GRPC || q.GRPC, op.Method
	if q.Opaque {
		a.Reach = catalog.Pure
	}
	if a.Reach == catalog.Remote {
		return a
	}
	if slices.ContainsFunc(survey.Ops, func(other *state.Operation) bool { return other.Attempt.Blunt && other.Top == op.Top }) {
		a.Blunt = a.Blunt || a.Reach == catalog.Local || !a.HasContext || len(a.Chain) > 2
	}
	a.Blunt = a.Blunt || slices.ContainsFunc(op.Names, func(name string) bool { return m.IsCommand(calls.LastName(name)) })
	return a
}
