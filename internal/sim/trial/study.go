package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A Observation is a retry that a study has found.
type Observation struct {
	Site *site.Site // without its syntax; nil for a poller, which only its callers can make a retry
	Call token.Pos  // of the attempt's call

	Helper *ir.Func // the function that the site calls to do the retrying, if any
	Via    ir.Retry // its retry

	Costly string // a retried call that may write, and that took too much fuel to follow

	OpenOperation bool // the function's callers choose what is retried
	OpenSettings  bool // they may choose how
}

// Study tries a candidate, and returns nil if it is no retry site.
func (e *Engine) Study(fn *ir.Func, candidate ir.Retry) *Observation {
	m := e.newSimulation()
	g := &goal{m: m, retry: candidate}
	m.SetMode(g)
	m.Start(fn, value.FromParam)
	m.noteGivingUp(fn)
	if g.found != nil && g.helper != nil {
		if g.found.Helper, g.found.Via = g.helper, g.via; g.found.Site != nil {
			g.found.Site.Form = site.Helper
		}
	}
	return g.found
}

// describe returns what the trials of a cycle show, or nil if it is no retry site.
func (m *simulation) describe(q *study) *Observation {
	if r := q.cycle.library; r != nil {
		if attempts, known := r.Policy.Get(catalog.Attempts).Integer(); known && attempts == 1 {
			return nil
		}
	}
	survey := m.survey(q)
	if len(survey.ops) == 0 && len(m.Costly) == 0 && !survey.IsClient() && slices.ContainsFunc(survey.repeats, func(r repeat) bool { return r.op.Soft }) {
		q.Opaque, q.awaits = true, slices.ContainsFunc(survey.repeats, saysItWaits)
		survey = m.survey(q)
	}
	if len(survey.ops) == 0 {
		return nil
	}
	wild := m.try(q, scenario.AnyFailure, idsOf(foremost(survey.ops, maxSurveyed))...)
	if dead := m.deadCause(q, survey, wild); dead != "" {
		op := foremost(survey.ops, 1)[0]
		return &Observation{Site: &site.Site{Kind: site.Dead, Dead: dead, Form: q.cycle.form, Library: q.cycle.libraryEntry(), Attempt: m.attemptOf(q, op, survey)}, Call: op.Call}
	}
	ops, polls := m.retriedOperations(q, survey, wild)
	if len(ops) == 0 && m.isPoller(survey) {
		return &Observation{OpenOperation: true}
	} else if len(ops) == 0 {
		return nil
	}
	ops, q.awaits = m.worthTrying(wild, ops), q.awaits || slices.ContainsFunc(survey.repeats, saysItWaits)

	likeness := m.cacheKey(q, wild, ops)
	var found *Observation
	var tab *table
	if earlier := m.engine.helperCache[likeness]; earlier != nil {
		found, tab = m.describeCached(q, earlier, survey, ops)
	} else if tab = m.decide(q, survey, ops); tab == nil {
		return nil
	} else if found = m.describeTable(q, tab, survey); likeness != 0 && !m.Halted() {
		m.engine.helperCache[likeness] = newHelperResult(q, found, tab, ops)
	}

	found.Site.Attempt, found.Call = m.attemptOf(q, tab.main, survey), tab.main.Call
	found.OpenOperation = slices.ContainsFunc(tab.ops, func(op *state.Operation) bool { return op.Open })
	if found.Site.Kind = m.kindOf(q, found.Site, tab, polls); found.Site.Kind == "" {
		return nil
	}
	for _, op := range tab.ops {
		if body := op.Callee.Body; m.Costly[body] && m.SummaryOf(body).Writes && !op.MayWrite() {
			found.Costly = op.Attempt.Name
		}
	}
	found.Site.Bound.Meant = isMeantToLast(q, found.Site, tab)
	return found
}

// describeTable describes all of a site that follows from its decisions.
func (m *simulation) describeTable(q *study, tab *table, survey *trial) *Observation {
	s := &site.Site{Form: q.cycle.form, Library: q.cycle.libraryEntry(), Attempt: m.attemptOf(q, tab.main, survey)}
	if r := q.cycle.library; r != nil && s.Form == site.Client {
		if test := r.Policy.Get(catalog.RetryIf); test.Callee != nil && calls.Declared(test.Callee.Name) != calls.Declared(q.Frame.RootFrame().Func.Name) {
			s.Policy = test.Callee.Symbol()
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
func (m *simulation) attemptOf(q *study, op *state.Operation, survey *trial) site.Attempt {
	a := op.Attempt
	a.GRPC = a.GRPC || q.GRPC
	if q.Opaque {
		a.Reach = catalog.Pure
	}
	if a.Reach != catalog.Remote && slices.ContainsFunc(survey.ops, func(other *state.Operation) bool { return other.Attempt.Blunt && other.Top == op.Top }) {
		a.Blunt = a.Blunt || a.Reach == catalog.Local || !a.HasContext || len(a.Chain) > 2
	}
	a.Blunt = a.Blunt || a.Reach != catalog.Remote && slices.ContainsFunc(op.Names, func(name string) bool { return m.IsCommand(calls.LastName(name)) })
	return a
}
