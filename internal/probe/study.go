package probe

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finding is a retry that a study has found.
type Finding struct {
	Site *site.Site // without its syntax; nil for a poller, which only its callers can make a retry
	Call token.Pos  // of the attempt's call

	Helper *ir.Func // the function that the site calls to do the retrying, if any
	Via    ir.Retry // its retry

	Costly string // a retried call that may write, and that took too much fuel to follow

	OpenOperation bool // the function's callers choose what is retried
	OpenSettings  bool // they may choose how
}

// Study tries a candidate, and returns nil if it is no retry site.
func (e *Engine) Study(fn *ir.Func, candidate ir.Retry) *Finding {
	m := e.newMachine()
	g := &goal{Retry: candidate}
	m.goal = g
	m.start(fn, fromParam)
	m.noteGivingUp(fn)
	if g.found != nil && g.helper != nil {
		if g.found.Helper, g.found.Via = g.helper, g.via; g.found.Site != nil {
			g.found.Site.Form = site.Helper
		}
	}
	return g.found
}

func (m *machine) study(c *cycle) {
	g := m.goal
	m.goal, c.frame.seeking = nil, false
	found := m.describe(m.inquire(c))
	if !m.halted() {
		g.found = found
	}
	m.goal, m.trial, g.reached = g, nil, true
}

// describe returns what the trials of a cycle show, or nil if it is no retry site.
func (m *machine) describe(q *inquiry) *Finding {
	if r := q.cycle.library; r != nil {
		if attempts, known := r.policy.get(catalog.Attempts).integer(); known && attempts == 1 {
			return nil
		}
	}
	survey := m.survey(q)
	if len(survey.ops) == 0 && len(m.costly) == 0 && !survey.isClient() && slices.ContainsFunc(survey.repeats, func(r repeat) bool { return r.op.soft }) {
		q.opaque, q.awaits = true, slices.ContainsFunc(survey.repeats, saysItWaits)
		survey = m.survey(q)
	}
	if len(survey.ops) == 0 {
		return nil
	}
	wild := m.try(q, anyFailure, idsOf(foremost(survey.ops, maxSurveyed))...)
	if dead := m.deadCause(q, survey, wild); dead != "" {
		op := foremost(survey.ops, 1)[0]
		return &Finding{Site: &site.Site{Kind: site.Dead, Dead: dead, Form: q.cycle.form, Library: q.cycle.libraryEntry(), Attempt: m.attemptOf(q, op, survey)}, Call: op.call}
	}
	ops, polls := m.retriedOperations(q, survey, wild)
	if len(ops) == 0 && m.isPoller(survey) {
		return &Finding{OpenOperation: true}
	} else if len(ops) == 0 {
		return nil
	}
	ops, q.awaits = m.worthTrying(wild, ops), q.awaits || slices.ContainsFunc(survey.repeats, saysItWaits)

	likeness := m.likeness(q, wild, ops)
	var found *Finding
	var tab *table
	if earlier := m.studied[likeness]; earlier != nil {
		found, tab = m.describeLike(q, earlier, survey, ops)
	} else if tab = m.decide(q, survey, ops); tab == nil {
		return nil
	} else if found = m.describeTable(q, tab, survey); likeness != 0 && !m.halted() {
		m.studied[likeness] = newPrecedent(q, found, tab, ops)
	}

	found.Site.Attempt, found.Call = m.attemptOf(q, tab.main, survey), tab.main.call
	found.OpenOperation = slices.ContainsFunc(tab.ops, func(op *operation) bool { return op.open })
	if found.Site.Kind = m.kindOf(q, found.Site, tab, polls); found.Site.Kind == "" {
		return nil
	}
	for _, op := range tab.ops {
		if body := op.known.body; m.costly[body] && m.spanOf(body).writes && !op.mayWrite() {
			found.Costly = op.attempt.Name
		}
	}
	found.Site.Bound.Meant = isMeantToLast(q, found.Site, tab)
	return found
}

// describeTable describes all of a site that follows from its decisions.
func (m *machine) describeTable(q *inquiry, tab *table, survey *trial) *Finding {
	s := &site.Site{Form: q.cycle.form, Library: q.cycle.libraryEntry(), Attempt: m.attemptOf(q, tab.main, survey)}
	if r := q.cycle.library; r != nil && s.Form == site.Client {
		if test := r.policy.get(catalog.RetryIf); test.callee != nil && declared(test.callee.Name) != declared(q.frame.rootFrame().fn.Name) {
			s.Policy = test.callee.Symbol()
		}
	}
	m.describeRepeats(s, tab)
	open := m.describeSchedule(q, s, tab, survey)
	for _, row := range tab.rows {
		s.Decisions = append(s.Decisions, row.Decision)
	}
	return &Finding{Site: s, OpenSettings: open}
}

// attemptOf describes the attempt whose main operation is op.
func (m *machine) attemptOf(q *inquiry, op *operation, survey *trial) site.Attempt {
	a := op.attempt
	a.GRPC = a.GRPC || q.grpc
	if q.opaque {
		a.Reach = catalog.Pure
	}
	if a.Reach != catalog.Remote && slices.ContainsFunc(survey.ops, func(other *operation) bool { return other.attempt.Blunt && other.top == op.top }) {
		a.Blunt = a.Blunt || a.Reach == catalog.Local || !a.HasContext || len(a.Chain) > 2
	}
	a.Blunt = a.Blunt || a.Reach != catalog.Remote && slices.ContainsFunc(op.names, func(name string) bool { return m.isCommand(lastName(name)) })
	return a
}
