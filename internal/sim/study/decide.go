package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A table holds what a site does about each failure.
type table struct {
	rows           []*row
	ops            []*state.Operation // those that some failure is retried for
	main           *state.Operation
	staysOnSuccess bool
}

// A row is a decision, with the paths that show it.
type row struct {
	site.Decision
	op       *state.Operation
	repeats  []trial.Repeat // of op
	steps    []*row         // those of every operation that is come back to after this failure
	trace    *state.Trace
	changed  bool // op is sent again with new content
	fedBack  bool // that holds the failure
	optional bool // a flag or a name that a caller chooses can end the attempts
}

// decide tries the operations with each failure, those that their code asks about included.
// It returns no table, and the reason, if they are not retried after all.
func (m *simulation) decide(q *study, survey *trial.Trial, ops []*state.Operation) (*table, site.Reason) {
	var results [][]*row // by failure, then by operation
	for i := 0; i < len(q.Failures) && !m.Halted(); i++ {
		failure := q.Failures[i]
		able := slices.DeleteFunc(slices.Clone(ops), func(op *state.Operation) bool { return !m.canMeet(q, op, failure) })
		if len(able) == 0 || q.Untyped[failure.Name] && failure.Symbol != "" {
			continue
		}
		t := m.tryUnlessAlike(q, failure, idsOf(able))
		var rows []*row
		for _, op := range able {
			if r := m.judgeRow(t, op, failure, value.FromFailure|value.FromBody); r != nil && !m.ignoresStatus(q, t, r) {
				rows = append(rows, r)
			}
		}
		results = append(results, rows)
	}

	tab, all := &table{}, slices.Concat(results...)
	for _, op := range ops {
		if slices.ContainsFunc(all, func(r *row) bool {
			return r.op == op && (r.Verdict == site.Retried || r.Verdict != site.Stopped && !r.Failure.Context)
		}) {
			tab.ops = append(tab.ops, op)
		}
	}
	if len(tab.ops) == 0 {
		return nil, noneRetried
	}
	tab.main, tab.staysOnSuccess = tab.ops[0], q.repeatsAny(survey, tab.ops)
	for _, rows := range results {
		rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !slices.Contains(tab.ops, r.op) })
		if len(rows) > 0 {
			for _, r := range rows {
				if r.Verdict != site.Stopped {
					rows[0].steps = append(rows[0].steps, r)
				}
			}
			tab.rows = append(tab.rows, rows[0])
		}
	}
	if tab.staysOnSuccess && !q.Counted && len(tab.retried()) == 0 {
		return nil, noneRetried // it goes round in any case, and no failure is seen to be a reason
	}
	if !tab.settleChanges(q) {
		return nil, newRequest
	}
	tab.settleOptions()
	if r := tab.stoppedElsewhere(all); r != nil {
		tab.rows = append(tab.rows, r)
	}
	m.addOwnErrors(tab, survey)
	return tab, site.Reason{}
}

// stoppedElsewhere returns a row for a site that retries every error of its main
// operation, yet tells apart those of another step of the attempt. It is nil for any other.
func (tab *table) stoppedElsewhere(all []*row) *row {
	if slices.ContainsFunc(tab.rows, stops) {
		return nil
	}
	for _, r := range all {
		isResponse := r.op.HTTP && r.Failure.Status != 0
		deliberate := !isResponse || r.NamedBy != "" && !r.Forgiven
		if stops(r) && deliberate && slices.Contains(tab.ops, r.op) {
			failure := catalog.Failure{Name: "errors of " + calls.LastName(r.op.Names[len(r.op.Names)-1])}
			return &row{Decision: site.Decision{Failure: failure}, op: r.op, trace: r.trace}
		}
	}
	return nil
}

// canMeet is Produces, but for the errors that a helper offers its callers:
// only the user's code returns those, and here it can be seen not to.
func (m *simulation) canMeet(q *study, op *state.Operation, f catalog.Failure) bool {
	if f == trial.Refusal {
		return q.refused[op.ID]
	}
	pkg, _ := calls.SplitSymbol(f.Symbol)
	offered := q.Frame.Parent != nil && pkg == q.Frame.Func.Unit().Path && op.Callee.Library != nil && f.Name[0] != '"'
	return q.Produces(op, f) && !offered
}

// judgeRow returns what a trial shows of one operation, or nil if it never failed.
func (m *simulation) judgeRow(t *trial.Trial, op *state.Operation, failure catalog.Failure, doubt value.Taint) *row {
	r := &row{Decision: site.Decision{Failure: failure, Verdict: site.Stopped}, op: op, repeats: t.RepeatsOf(op)}
	if op.Pages {
		r.repeats = slices.DeleteFunc(r.repeats, func(r trial.Repeat) bool { return !r.Stands() })
	}
	leaving := t.LeavingAfter(op)
	paths := leaving
	if len(r.repeats) > 0 {
		r.Verdict, paths = site.Retried, trial.PathsOf(r.repeats)
		if op.HTTP && failure.Status != 0 && !m.TurnsOn(value.FromFailure, t.Forks, paths, leaving) {
			// Code that never looks at the status may take the body for a success. That is no way to stop.
			leaving = slices.DeleteFunc(slices.Clone(leaving), func(w state.Path) bool { return w.Trace.Forgiven && !w.Trace.StatusTested })
		}
		if m.TurnsOn(doubt|value.FromCause, t.Forks, slices.Concat(paths, t.CirclingAfter(op)), leaving) {
			r.Verdict = ""
		}
		r.optional = len(t.Options) > 0 && len(m.Guards(t.Options, paths, leaving)) > 0
	}
	if len(paths) == 0 {
		return nil
	}
	r.trace = paths[0].Trace
	for _, w := range paths[1:] {
		r.trace = r.trace.Merge(w.Trace)
	}
	r.Test, r.NamedBy, r.StatusTested = r.trace.Test, r.trace.NamedBy, r.trace.StatusTested
	r.Forgiven = r.Verdict == site.Stopped && r.trace.Forgiven
	if r.Verdict == site.Stopped && m.Owns(t.Frame) {
		r.Exit = t.ExitAfter(op)
	}
	r.changed = slices.ContainsFunc(r.repeats, isChanged)
	r.fedBack = slices.ContainsFunc(r.repeats, func(r trial.Repeat) bool { return r.Op.Work&trial.OfFailure != 0 })
	if failure == trial.Refusal && allCarryRest(r.repeats) {
		r.changed, r.fedBack = false, false // the items that have failed are the same work
	}
	if r.Verdict != site.Stopped {
		r.Response, r.PausedAt = r.trace.HoldsResponse, r.trace.PausedAt
		r.Repaired = r.changed || r.mends()
	}
	return r
}

// ignoresStatus reports whether a failed response passes for a success, because nothing ever looks at it.
func (m *simulation) ignoresStatus(q *study, t *trial.Trial, r *row) bool {
	passesUntested := r.op.HTTP && r.Failure.Status != 0 && r.Verdict == site.Stopped && !r.trace.StatusTested
	if callerTests := t.Frame.Parent != nil || t.Cycle.Form == site.Client; !passesUntested || callerTests {
		return false
	}
	if q.statusIgnored == nil {
		outcomes := m.FollowExits(t, func(exit machine.Flow) bool { return exit.Trace.Failure() == r.op.ID })
		ignored := len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o machine.Outcome) bool {
			return o.Trace.StatusTested || o.Trace.Reported || m.ReturnsCause(o)
		})
		q.statusIgnored = &ignored
	}
	return *q.statusIgnored
}

// addOwnErrors adds the errors that the attempt's visible code returns by itself.
func (m *simulation) addOwnErrors(tab *table, survey *trial.Trial) {
	var own []*state.Operation
	for _, w := range slices.Concat(trial.PathsOf(survey.Repeats), survey.Leaving(func(*state.Trace) bool { return true })) {
		op := w.Trace.Failed
		if op != nil && !op.Error.Context && op.Top == tab.main.Top && !slices.Contains(idsOf(own), op.ID) {
			own = append(own, op)
		}
	}
	for _, op := range own {
		r := m.judgeRow(survey, op, op.Error, value.FromResult|value.FromUnseen|value.FromBody)
		known := slices.IndexFunc(tab.rows, func(known *row) bool { return known.Failure.Name == op.Error.Name })
		if r != nil && known < 0 && (r.Verdict != site.Retried || r.Test != "") {
			tab.rows = append(tab.rows, r)
		}
	}
}

func (tab *table) retried() []*row {
	return slices.DeleteFunc(slices.Clone(tab.rows), func(r *row) bool { return r.Verdict != site.Retried || r.op.Soft })
}

// retriesOnly reports whether every failure that may be retried passes a test.
func (tab *table) retriesOnly(test func(catalog.Failure) bool) bool {
	going := slices.DeleteFunc(slices.Clone(tab.rows), func(r *row) bool { return r.Verdict == site.Stopped || r.Failure.Context })
	return len(going) > 0 && !slices.ContainsFunc(going, func(r *row) bool { return !test(r.Failure) })
}
