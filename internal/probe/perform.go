package probe

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
)

// perform lets an operation succeed or fail.
func (t *trial) perform(m *machine, c *call, op *operation) []outcome {
	tr := c.note()
	tr.sent = &sending{op, tr.sent}
	switch {
	case t.surveying:
		if !slices.ContainsFunc(t.ops, func(seen *operation) bool { return seen.id == op.id }) && tr.failed == nil {
			t.ops = append(t.ops, op)
		}
		if tr.failed == nil && tr.sentBefore.find(op.id) != nil {
			t.repeats = append(t.repeats, repeat{c.world, op, t.pass})
		}
	case tr.failure() == op.id:
		if tr.failedPass < t.pass {
			if t.repeats = append(t.repeats, repeat{c.world, op, t.pass}); t.brief {
				return nil
			}
		}
		return t.failures(m, c, op)
	case tr.failed == nil && (t.failing == nil || slices.Contains(t.failing, op.id)) && op.produces(t.failure):
		outcomes := t.failures(m, c, op)
		if len(t.failing) == 1 {
			return outcomes
		}
		return append(outcomes, m.succeed(c, op, nilVal)...)
	case tr.failed != nil && !t.usual[op.id] && op.attempt.Reach != catalog.Local && op.attempt.Reach != catalog.Pure:
		// A call that only a failure leads to may repair the request, pause, or end the attempts.
		tr.repaired = true
		if c.callee != nil && m.mayPause(c) {
			m.pause(&c.world, someValue(c.name, noType, fromUnseen))
		}
		if op.attempt.Reach == "" && !slices.ContainsFunc(op.names[1:], renewals.In) {
			return m.succeed(c, op, nil)
		}
	}
	return m.succeed(c, op, nilVal)
}

func (t *trial) failures(m *machine, c *call, op *operation) []outcome {
	if t.failure == anyFailure && slices.ContainsFunc(c.resultTypes(), isAnswerType) {
		return []outcome{m.fail(c, op, false), m.fail(c, op, true)}
	}
	return []outcome{m.fail(c, op, t.failure.Status != 0)}
}

// entersAgain ends a path that comes back to a call that returned an error of its own.
func (t *trial) entersAgain(c *call) bool {
	failed := c.trace.failed
	if failed == nil || !failed.soft || t.following || !t.isTop(c) || failed.top != t.topID() || c.trace.failedPass == t.pass {
		return false
	}
	t.repeats = append(t.repeats, repeat{c.world, failed, t.pass})
	return true
}

// observeReturn looks at what a call has returned within a pass.
func (t *trial) observeReturn(m *machine, c *call, outcomes []outcome) []outcome {
	index, n := c.errorIndex(), len(c.sig.Returns)
	var kept []outcome
	for _, o := range outcomes {
		switch {
		case t.hasFailed(o.trace) && !t.hasFailed(c.trace):
			results := slices.Clone(o.result.parts(n))
			c.frame.hasAnswer = c.frame.hasAnswer || m.holdsAnswer(&o.world, results)
			if index >= 0 && results[index].kind == null && t.isTop(c) {
				o.note().forgiven = true
			}
			if index >= 0 && results[index].from(fromContext) && o.ways.get(doneMark) == wentTrue && !t.failure.Context && c.body != nil && len(c.body.Retries) > 0 && len(outcomes) > 1 {
				continue // the context has ended an inner retry, which says nothing of this failure
			}
			if index >= 0 && results[index].notNil() && !results[index].from(fromFailure) {
				results[index] = results[index].tainted(fromCause)
				o.result = tupleOf(results...)
			}
			if t.isOwn(c.frame) && m.deep(&o.world, results...).taint&(fromFailure|fromCause) != 0 {
				o.note().surfaced = true
			}
		case t.surveying && o.trace.failed == nil && index >= 0 && c.body != nil && t.isTop(c):
			err := o.result.parts(n)[index]
			failing, fine := m.branch(o.world, m.compare(&o.world, token.NEQ, err, nilVal))
			if failing != nil {
				t.failSoftly(m, failing, err)
				kept = append(kept, outcome{world: *failing, result: o.result})
			}
			if fine == nil {
				continue
			}
			o.world = *fine
		}
		kept = append(kept, o)
	}
	return kept
}

func (m *machine) holdsAnswer(w *world, results []*value) (holds bool) {
	m.walk(w, results, func(v *value) bool {
		holds = holds || v.aspect == failedAnswer && isAnswerType(v.typ)
		return !v.typ.Error && v.kind != fault
	})
	return holds
}

// failSoftly records that visible code has returned an error although every operation worked.
func (t *trial) failSoftly(m *machine, w *world, err *value) {
	failure := catalog.Failure{Name: "its own error", Context: m.deep(w, err).taint&fromContext != 0}
	for _, link := range m.tree(w, err) {
		if link.aspect == sentinel {
			failure = m.failureOf(link.pkg, link.str)
		} else if base := link.typ.Base(); link.boxed && base.Name != "" && !m.hasStatus(link.typ) {
			failure = m.failureOf(base.Pkg, base.Name)
		}
	}
	tr := w.note()
	tr.failed = &operation{id: t.topID().named(failure.Name).named(strconv.FormatBool(failure.Context)), top: t.topID(), soft: true, error: failure}
	tr.failedPass, tr.since = t.pass, since{broke: tr.broke, awaits: tr.awaits}
}
