package study

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/sim/witness"
	"github.com/retrylint/retrylint/internal/site"
)

// A table says what a site does about the failures of an operation. Between the two lies the attempt's own code,
// which makes errors of its own, often by what a response says. Merging blurs which of those led where. So each
// error that a trial has seen being made gets one more trial, which keeps only the paths that return it.

const (
	maxOwnErrors  = 12      // that get a trial of their own
	fuelPerErrors = 120_000 // for all those trials, apart from the study's
)

// describeEvidence gives each decision its witness, and the site the errors of its attempt.
func (m *simulation) describeEvidence(q *study, s *site.Site, tab *table) {
	for _, r := range tab.rows {
		r.Witness = m.witnessOf(r, "")
	}
	s.Errors = m.describeErrors(q, tab)
	s.Sources, s.Waits = q.Cycle.Errors.Sources(), q.Cycle.Waits
}

// describeErrors returns the errors that an attempt is seen to return, with what the site does about each.
func (m *simulation) describeErrors(q *study, tab *table) site.Errors {
	if m.Halted() {
		return site.Errors{}
	}
	fuel, spent := m.Fuel, m.Spent
	m.Fuel, m.Spent = fuelPerErrors, 0
	defer func() { m.Fuel, m.Spent = fuel, spent }()

	errs := site.Errors{Seen: slices.Concat(m.madeErrors(q, tab), m.unseenErrors(q, tab), m.statusErrors(tab))}
	if m.Halted() {
		m.NoteLimit("limit.errors", "not all of the attempt's own errors are tried")
	}
	m.closeErrors(q, tab, &errs)
	slices.SortStableFunc(errs.Seen, func(a, b site.Error) int { return bySeverity(a.Failure, b.Failure) })
	return errs
}

func bySeverity(a, b catalog.Failure) int {
	order := []catalog.Class{catalog.Permanent, catalog.Business}
	return cmp.Compare(slices.Index(order, b.Class), slices.Index(order, a.Class))
}

// madeErrors tries the errors that the attempt's own code returns.
func (m *simulation) madeErrors(q *study, tab *table) (seen []site.Error) {
	failures := map[string]catalog.Failure{}
	var made []trial.MadeError
	for _, e := range q.Cycle.Errors.Made {
		f := m.FailureOf(calls.SplitSymbol(e.Symbol))
		if f.Class == catalog.Permanent && (e.General || m.guessed(m.Guess.Garbled(f.Name))) {
			f.Class = ""
		}
		if !f.Context && (e.Op == nil || slices.Contains(idsOf(tab.ops), e.Op.ID)) {
			failures[e.Symbol], made = f, append(made, e)
		}
	}
	slices.SortStableFunc(made, func(a, b trial.MadeError) int { return bySeverity(failures[a.Symbol], failures[b.Symbol]) })
	for _, e := range made[:min(len(made), maxOwnErrors)] {
		focus := &trial.Focus{Symbol: e.Symbol, Carriers: map[*machine.Frame]bool{}}
		if r := m.tryMade(q, tab, e, focus); r != nil && !m.Halted() {
			making := r.trace.Events.Making(e.Symbol)
			r.Witness = m.witnessOf(r, e.Symbol)
			r.Failure, r.Attempts = failures[e.Symbol], tab.attemptsAfter(e.After)
			seen = append(seen, site.Error{
				Decision: r.Decision, Origin: site.Returned, Pos: m.PosOf(making.Func, making.Instr), Flattened: focus.Flattened,
			})
		}
	}
	return seen
}

// tryMade runs the trial of one error. It returns nil if that error never reaches the site.
func (m *simulation) tryMade(q *study, tab *table, e trial.MadeError, focus *trial.Focus) *row {
	t := m.Begin(q.Setup, e.After)
	if t.Focus, t.Surveying = focus, e.Op == nil; e.Op != nil {
		t.Brief, t.Failing = true, []value.ID{e.Op.ID}
	}
	m.Advance(t)
	m.Advance(t)
	other := func(w state.Path) bool { return w.Trace.Failed == nil || w.Trace.Events.Making(e.Symbol) == nil }
	t.Repeats = slices.DeleteFunc(t.Repeats, func(r trial.Repeat) bool { return other(r.Path) })
	t.Exits = slices.DeleteFunc(t.Exits, func(exit machine.Flow) bool { return other(exit.Path) })
	t.Died = slices.DeleteFunc(t.Died, other)
	if e.Op != nil {
		return m.judgeRow(t, e.Op, e.After, value.FromFailure|value.FromBody)
	}
	for _, w := range slices.Concat(trial.PathsOf(t.Repeats), t.Leaving(func(*state.Trace) bool { return true })) {
		if op := w.Trace.Failed; op.Top == tab.main.Top {
			return m.judgeRow(t, op, op.Error, value.FromResult|value.FromUnseen|value.FromBody)
		}
	}
	return nil
}

// attemptsAfter returns how often a failure is tried, if that is a known count.
func (tab *table) attemptsAfter(f catalog.Failure) int {
	if i := slices.IndexFunc(tab.rows, func(r *row) bool { return r.Failure == f }); i >= 0 {
		return tab.rows[i].Attempts
	}
	return 0
}

// statusErrors returns the statuses that the attempt's code takes for failures, or that its library makes errors of.
func (m *simulation) statusErrors(tab *table) (seen []site.Error) {
	for _, r := range tab.rows {
		if r.Failure.Status == 0 || r.Failure.Name == catalog.Unlisted || r.Forgiven || m.isRenamed(r) {
			continue
		}
		switch library := r.op.Callee.Library; {
		case r.op.HTTP && r.StatusTested:
			seen = append(seen, site.Error{Decision: r.Decision, Origin: site.Answered})
		case !r.op.HTTP && library != nil && slices.ContainsFunc(library.Errors, holdsStatus):
			seen = append(seen, site.Error{Decision: r.Decision, Origin: site.Catalogued})
		}
	}
	return seen
}

func holdsStatus(e catalog.Error) bool { return e.Status != "" }

// isRenamed reports whether the attempt singles out a status and returns an error that has a class of its own for it.
func (m *simulation) isRenamed(r *row) bool {
	return r.NamedBy != "" && slices.ContainsFunc(r.trace.Events.All(), func(e *state.Event) bool {
		return e.Makes() && e.Symbol != "" && m.FailureOf(calls.SplitSymbol(e.Symbol)).Class != ""
	})
}

// closeErrors says that there are no other errors, if data flow shows all that each retried call can return.
func (m *simulation) closeErrors(q *study, tab *table, errs *site.Errors) {
	if slices.ContainsFunc(tab.retried(), func(r *row) bool { return r.trace.Forgiven }) {
		return // something other than an error asks for the next attempt
	}
	var all []site.Error
	for _, op := range tab.ops {
		body := q.Cycle.Errors.Entered[op.Top]
		if body == nil || q.Cycle.Errors.Flow.Of(body).Open {
			return
		}
		for _, e := range q.Cycle.Errors.Flow.Of(body).Errors {
			known := site.Error{Origin: site.Returned, Pos: m.PosOf(e.Func, e.Return)}
			known.Failure = m.FailureOf(e.Pkg, e.Name)
			all = append(all, known)
		}
	}
	// The statuses have all become one of those errors.
	errs.Closed, errs.Seen = true, slices.DeleteFunc(errs.Seen, func(e site.Error) bool { return e.Failure.Symbol == "" && allPass(all) })
	for _, e := range all {
		if !slices.ContainsFunc(errs.Seen, func(seen site.Error) bool { return seen.Failure.Symbol == e.Failure.Symbol }) {
			errs.Seen = append(errs.Seen, e)
		}
	}
}

func allPass(errs []site.Error) bool { return site.Errors{Seen: errs, Closed: true}.AllPass() }

// witnessOf returns the course of a row's failure, from the operation to the site's decision.
// If symbol is set, it follows that error.
func (m *simulation) witnessOf(r *row, symbol string) site.Witness {
	var w site.Witness
	if chain := r.op.Attempt.Chain; len(chain) > 0 {
		w = append(w, site.Event{Pos: chain[len(chain)-1].At, Text: fails(r.op, r.Failure)})
	}
	return append(w, witness.Of(r.trace.Events, symbol, m.PosOf)...)
}

func fails(op *state.Operation, f catalog.Failure) string {
	switch call := calleeName(op); {
	case op.HTTP && f.Status != 0:
		return call + " gets " + f.String()
	case op.Attempt.GRPC && f.Code != "":
		return call + " fails with " + f.Code
	default:
		return call + " fails with " + f.String()
	}
}

// calleeName returns the call that makes an operation, as it is written.
func calleeName(op *state.Operation) string {
	if op.Callback {
		return "the function that is passed in"
	}
	return op.Attempt.Chain[len(op.Attempt.Chain)-1].Name
}
