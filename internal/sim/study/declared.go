package study

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// unseenErrors tries the permanent and business errors of the operations that are not followed.
func (m *simulation) unseenErrors(q *study, tab *table) (seen []site.Error) {
	for _, op := range tab.ops {
		for _, e := range m.candidateErrors(q, op) {
			tried := func(other site.Error) bool { return other.Failure.Symbol == e.Failure.Symbol }
			if len(seen) == maxOwnErrors || slices.ContainsFunc(seen, tried) {
				continue
			}
			r := m.judgeRow(m.try(q, e.Failure, op.ID), op, e.Failure, value.FromFailure|value.FromBody)
			if r == nil || m.Halted() {
				continue
			}
			e.Decision, e.Witness = r.Decision, m.witnessOf(r, "")
			if e.Origin == site.Declared {
				e.Witness[0].Text = fmt.Sprintf("%s is not seen, and its package declares %s", calleeName(op), e.Failure.Name)
			} else {
				e.Witness = slices.Insert(e.Witness, 0, site.Event{Pos: e.Pos, Text: e.Failure.Name + " is returned here"})
			}
			seen = append(seen, e)
		}
	}
	return seen
}

// candidateErrors returns the permanent and business errors of a body that is not run,
// or those that the package of an operation without a body declares.
func (m *simulation) candidateErrors(q *study, op *state.Operation) (errs []site.Error) {
	by := q.Cycle.Errors.Declarers[op.ID]
	add := func(e site.Error, f catalog.Failure) {
		if e.Failure = f; f.IsHopeless() && !m.guessed(m.Guess.Garbled(f.Name)) {
			errs = append(errs, e)
		}
	}
	body := op.Callee.Body
	if unit := m.Code.Unit(by.Pkg); body == nil && unit != nil && unit.Own {
		body = unit.Func(op.Callee.Name) // a directive or the configuration stands in for it
	}
	switch {
	case body != nil:
		for _, e := range q.Cycle.Errors.Flow.Of(body).Errors {
			if !e.Tested {
				add(site.Error{Origin: site.Returned, Pos: m.PosOf(e.Func, e.Return)}, m.FailureOf(e.Pkg, e.Name))
			}
		}
	case op.Callee.Library == nil && !op.HTTP && !op.SQL && by.Pkg != "":
		for _, f := range m.declaredFor(q, op, by) {
			add(site.Error{Origin: site.Declared}, f)
		}
	}
	slices.SortStableFunc(errs, func(a, b site.Error) int { return bySeverity(a.Failure, b.Failure) })
	return errs
}

// declaredFor returns the errors that a package declares for one of its unseen operations.
func (m *simulation) declaredFor(q *study, op *state.Operation, by trial.Declarer) []catalog.Failure {
	var failures []catalog.Failure
	unit := m.Code.Unit(by.Pkg)
	for _, name := range m.Code.ErrorsOf(by.Pkg, by.Caller) {
		// What other functions of the package return is theirs.
		if unit != nil && unit.Own {
			if makers := q.Cycle.Errors.Flow.MakersOf(unit, name); len(makers) > 0 && !slices.Contains(makers, op.Callee.Short) {
				continue
			}
		}
		if f := m.FailureOf(by.Pkg, name); f.IsHopeless() {
			failures = append(failures, f)
		}
	}
	reads := op.Attempt.Effect == catalog.Read || op.Attempt.Effect == catalog.Probe
	return slices.DeleteFunc(failures, func(f catalog.Failure) bool {
		return !m.guessed(m.Guess.ErrorOf(op.Callee.Short, reads, f))
	})
}
