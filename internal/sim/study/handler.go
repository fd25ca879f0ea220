package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/delivery"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A handler is tried as any retry is. Its cycle runs it from the start, with the message as it was
// and nothing that an earlier run has made, for as long as its runs ask the queue for another.

var (
	noFailureAsks = byFlow("handler.no-rerun", "no failure that was tried asks the queue for another run")
	neverDone     = byFlow("handler.never-done",
		"it asks for another run even when all goes well, so it only passes on a failure")
	delegates = byFlow("handler.delegates", "its work is done by another handler, which is judged by itself")
	runsOnce  = byFlow("handler.once", "its queue is set to run it once")
)

// Handlers returns what may be handlers in a function.
func (e *Engine) Handlers(fn *ir.Func) []queues.Handler { return e.queues.In(fn) }

// StudyHandler tries a handler. The handlers that it calls must have been studied.
func (e *Engine) StudyHandler(h queues.Handler) *Observation {
	m, setup := e.newSimulation(), e.queues.SetupOf(h)
	q := m.newStudy(m.HandlerCycle(h))
	m.Delivery = &scenario.Delivery{Library: h.Library, MarksNearby: setup.Marks}
	found := m.describeHandler(q, m.Queue.RunsOf(&q.Start.Path, h.Library, setup))
	if m.noteGivingUp(h.Func); m.OutOfFuel() {
		found = rejected(outOfFuel)
	}
	if found.Notes = m.Log.Reasons(); found.Site != nil && h.From == nil {
		e.handlers[h.Func] = true
	}
	return found
}

// describeAny describes a cycle, which may be one that a queue runs elsewhere.
func (m *simulation) describeAny(q *study) *Observation {
	if library := q.Cycle.LibraryEntry(); library != nil && library.Queue != nil {
		return m.describeActivity(q, q.Cycle.Library)
	}
	return m.describe(q)
}

// describeActivity describes the call by which a workflow has an activity run.
func (m *simulation) describeActivity(q *study, r *models.Runner) *Observation {
	m.Delivery, q.Form, q.Cycle.Form = &scenario.Delivery{Library: r.Library}, site.Redelivery, site.Redelivery
	pass := q.Cycle.Pass
	q.Cycle.Pass = func(t *trial.Trial) ([]*state.State, []machine.Flow) {
		again, exits := pass(t)
		for _, s := range again {
			s.Heap, s.Note().Spent = q.Start.Heap, nil
		}
		return again, exits
	}
	q.Cycle.Follow = func([]machine.Flow) []machine.Outcome { return nil }
	limit := delivery.Runs{Policy: r.Policy, Source: site.InCode}
	if r.Policy.Get(catalog.Attempts).Kind != value.Number {
		limit.Source, limit.Doubted = "", true
	}
	return m.describeHandler(q, limit)
}

// describeHandler returns what the trials of a handler show.
func (m *simulation) describeHandler(q *study, limit delivery.Runs) *Observation {
	if attempts, known := limit.Get(catalog.Attempts).Integer(); known && attempts == 1 {
		return rejected(runsOnce)
	}
	survey := m.survey(q)
	if len(survey.Ops) == 0 {
		return rejected(noOperation)
	}
	if !slices.ContainsFunc(survey.Exits, func(exit machine.Flow) bool { return exit.Trace.Failed == nil }) {
		return rejected(neverDone)
	}
	survey.Ops = slices.DeleteFunc(survey.Ops, func(op *state.Operation) bool { return m.isDelegated(q, op) })
	if len(survey.Ops) == 0 {
		return rejected(delegates)
	}
	// A run that is asked for although all went well is another matter than the retry of a failure.
	survey.Repeats = slices.DeleteFunc(survey.Repeats, func(r trial.Repeat) bool { return !r.Op.Soft })
	wild := m.tryAnyFailure(q, survey)
	ops := slices.DeleteFunc(slices.Clone(survey.Ops), func(op *state.Operation) bool { return len(wild.RepeatsOf(op)) == 0 })
	if len(ops) == 0 {
		return rejected(noFailureAsks)
	}
	found := m.describeRetry(q, survey, wild, m.worthTrying(wild, ops))
	s := found.Site
	if s == nil {
		return found
	}
	queue := m.Delivery.Library.Queue
	s.Kind, s.Library = site.Retry, m.Delivery.Library
	s.Handler = &site.Handler{Queue: queue, Doubted: limit.Doubted, Poison: m.poisonOf(q, survey.Ops)}
	if queue.Reconciles {
		s.Kind, s.Because = site.Reconcile, byFlow("handler.reconciles", "a controller runs it again after a success too")
	}
	for i, w := range s.Writes {
		at := slices.IndexFunc(survey.Ops, func(op *state.Operation) bool { return slices.Equal(op.Attempt.Chain, w.Chain) })
		s.Writes[i].Checked = at >= 0 && w.Key.State == site.NoKey && m.checksFirst(q, survey.Ops[:at], survey.Ops[at])
	}
	s.Exhaustion, s.SpentBody, s.OpenBody = site.Exhaustion{}, nil, nil
	if q.Cycle.Library != nil {
		s.Handler.Limit = limit.Source
	} else {
		main := m.foremost(ops, 1)[0]
		limit.Describe(s, trial.PathsOf(wild.RepeatsOf(main)), m.Delivery.Counter, s.Bound.Limit == site.None && !m.mayGiveUp(q, main))
	}
	return found
}

// isDelegated reports whether an operation lies within another handler.
func (m *simulation) isDelegated(q *study, op *state.Operation) bool {
	return q.Cycle.Library == nil && slices.ContainsFunc(op.Attempt.Chain, func(step site.Step) bool {
		k := m.BySymbol[step.Symbol]
		return k != nil && k.Body != nil &&
			(m.engine.handlers[k.Body] || k.Body.Unit() != m.Code.Own && m.engine.queues.IsHandler(k.Body))
	})
}

// poisonOf returns the call that decodes the message, if a message that does not decode is asked for again.
func (m *simulation) poisonOf(q *study, ops []*state.Operation) *site.Poison {
	i := slices.IndexFunc(ops, func(op *state.Operation) bool { return op.Callee.Effect() == catalog.Decode || !trial.IsLocal(op) })
	if i < 0 || ops[i].Callee.Effect() != catalog.Decode || q.Cycle.Library != nil {
		return nil
	}
	malformed := q.Failures[slices.IndexFunc(q.Failures, func(f catalog.Failure) bool { return f.Name == catalog.Malformed })]
	r := m.judgeRow(m.try(q, malformed, ops[i].ID), ops[i], malformed, value.FromFailure|value.FromBody)
	if r == nil || r.Verdict != site.Retried {
		return nil
	}
	return &site.Poison{Name: ops[i].Attempt.Name, Chain: ops[i].Attempt.Chain}
}

// checksFirst reports whether a handler can find that its work is done, and end without making a write.
// It finds that in what an earlier operation returns, or in that one's refusal to do something twice.
func (m *simulation) checksFirst(q *study, earlier []*state.Operation, write *state.Operation) bool {
	isDone := func(t *state.Trace) bool { return t.Reply != catalog.Reject && t.Sent.Find(write.ID) == nil }
	earlier = slices.DeleteFunc(slices.Clone(earlier), trial.IsLocal)
	t := m.try(q, q.Failures[0], write.ID)
	skipping := t.Leaving(func(t *state.Trace) bool { return t.Failed == nil && isDone(t) })
	for _, g := range m.Guards(t.Forks, trial.PathsOf(t.RepeatsOf(write)), skipping) {
		asked := slices.ContainsFunc(skipping, func(w state.Path) bool {
			sent := func(op *state.Operation) bool { return w.Trace.Sent.Find(op.ID) != nil }
			return w.Condition.Get(g.Name)&g.Out != 0 && slices.ContainsFunc(earlier, sent)
		})
		if g.Taint&value.FromResult != 0 && asked || g.Taint&value.FromUnseen != 0 {
			return true
		}
	}
	for _, f := range q.Failures {
		if len(earlier) > 0 && f.IsContention() && scenario.SubjectOf(f) != "" {
			refused := m.try(q, f, idsOf(earlier)...).Leaving(func(t *state.Trace) bool { return t.Failed != nil && t.Sent.Find(write.ID) == nil })
			if slices.ContainsFunc(refused, func(w state.Path) bool { return w.Trace.Test != "" }) {
				return true
			}
		}
	}
	return false
}

// mayGiveUp reports whether a failure that is retried can also end the runs, by something that the message
// says or that is out of sight. A queue may keep its count of the runs there.
func (m *simulation) mayGiveUp(q *study, op *state.Operation) bool {
	t := m.try(q, q.Failures[0], op.ID)
	return len(t.RepeatsOf(op)) > 0 && slices.ContainsFunc(t.LeavingAfter(op), func(w state.Path) bool {
		return w.Trace.Sent.Find(op.ID) != nil && !trial.ContextEnded(w)
	})
}
