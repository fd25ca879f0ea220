package trial

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/errflow"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A table says what a site does about the failures of an operation. Between the two lies the attempt's own code,
// which makes errors of its own, often by what a response says. Merging blurs which of those led where. So each
// error that a trial has seen being made gets one more trial, which keeps only the paths that return it.

const (
	maxOwnErrors  = 12      // that get a trial of their own
	fuelPerErrors = 120_000 // for all those trials, apart from the study's
)

// An errorLog holds what the trials of a study have shown of the attempt's errors.
type errorLog struct {
	made      []madeError
	entered   map[value.ID]*ir.Func // the functions that the calls in the site run
	declarers map[value.ID]declarer // by operation
	flow      *errflow.Index
}

func (m *simulation) newErrorLog() *errorLog {
	return &errorLog{entered: map[value.ID]*ir.Func{}, declarers: map[value.ID]declarer{}, flow: errflow.New(m.Program)}
}

// A madeError is a sentinel or an error type that a function of the attempt has returned.
type madeError struct {
	symbol  string
	after   catalog.Failure  // the failure that shows it best
	op      *state.Operation // which fails in that way; nil if every operation works
	general bool             // it is returned for a transport error too, so it tells nothing of the failure
}

// preference ranks the failures after which an error is made. A body is read whatever the status, but a refusal
// really comes with a 4xx.
func preference(f catalog.Failure) int {
	switch {
	case f.Status == http.StatusUnprocessableEntity:
		return 4
	case f.Status != 0 && f.IsHopeless():
		return 3
	case f.Name == "":
		return 2
	case f.Status != 0:
		return 1
	}
	return 0
}

func (l *errorLog) noteMade(symbol string, after catalog.Failure, op *state.Operation) {
	i := slices.IndexFunc(l.made, func(e madeError) bool { return e.symbol == symbol })
	if i < 0 {
		i, l.made = len(l.made), append(l.made, madeError{symbol: symbol, after: after, op: op})
	}
	e := &l.made[i]
	if preference(after) > preference(e.after) {
		e.after, e.op = after, op
	}
	e.general = e.general || after.Name == catalog.Refused && op != nil && op.HTTP && !op.Retried
}

// A focus makes a trial follow one error.
type focus struct {
	symbol    string
	carriers  map[*machine.Frame]bool // the frames that a callee has returned it to
	flattened bool
}

// narrow keeps those of a function's returns that pass the error on, if it has made the error or has been given it.
func (t *trial) narrow(f *machine.Frame) {
	symbol := t.focus.symbol
	makes := func(o machine.Outcome) bool {
		e := o.Trace.Events.Making(symbol)
		return e != nil && e.Instr == o.Ret
	}
	if !t.focus.carriers[f] && !slices.ContainsFunc(f.Returns, makes) {
		return
	}
	t.focus.carriers[f.Parent] = true
	f.Returns = slices.DeleteFunc(f.Returns, func(o machine.Outcome) bool {
		// The site's own function may answer the error with a flag or with an error of another kind.
		decides := t.IsOwn(f) && !t.Surveying
		return o.Trace.Events.Making(symbol) == nil || !decides && !t.passesOn(f.Func, o)
	})
}

// passesOn reports whether a function returns the error in focus, wrapped or as text.
func (t *trial) passesOn(fn *ir.Func, o machine.Outcome) bool {
	err := errorResult(fn, o)
	if err == nil {
		return false
	}
	if slices.ContainsFunc(t.m.ErrorTree(&o.Path, err), func(link *value.Value) bool { return symbolOf(link) == t.focus.symbol }) {
		return true
	}
	text := t.m.FailureOf(calls.SplitSymbol(t.focus.symbol)).Text
	quoted := text != "" && strings.Contains(err.Template(), text)
	t.focus.flattened = t.focus.flattened || quoted
	return quoted
}

// describeEvidence gives each decision its witness, and the site the errors of its attempt.
func (m *simulation) describeEvidence(q *study, s *site.Site, tab *table) {
	for _, r := range tab.rows {
		r.Witness = m.witnessOf(r, "")
	}
	s.Errors = m.describeErrors(q, tab)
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
		m.noteLimit("limit.errors", "not all of the attempt's own errors are tried")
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
	var made []madeError
	for _, e := range q.cycle.errors.made {
		f := m.FailureOf(calls.SplitSymbol(e.symbol))
		if f.Class == catalog.Permanent && (e.general || m.guessed(m.Guess.Garbled(f.Name))) {
			f.Class = ""
		}
		if !f.Context && (e.op == nil || slices.Contains(idsOf(tab.ops), e.op.ID)) {
			failures[e.symbol], made = f, append(made, e)
		}
	}
	slices.SortStableFunc(made, func(a, b madeError) int { return bySeverity(failures[a.symbol], failures[b.symbol]) })
	for _, e := range made[:min(len(made), maxOwnErrors)] {
		focus := &focus{symbol: e.symbol, carriers: map[*machine.Frame]bool{}}
		if r := m.tryMade(q, tab, e, focus); r != nil && !m.Halted() {
			making := r.trace.Events.Making(e.symbol)
			r.Witness = m.witnessOf(r, e.symbol)
			r.Failure, r.Attempts = failures[e.symbol], tab.attemptsAfter(e.after)
			seen = append(seen, site.Error{
				Decision: r.Decision, Origin: site.Returned, Pos: m.PosOf(making.Func, making.Instr), Flattened: focus.flattened,
			})
		}
	}
	return seen
}

// tryMade runs the trial of one error. It returns nil if that error never reaches the site.
func (m *simulation) tryMade(q *study, tab *table, e madeError, focus *focus) *row {
	t := m.begin(q, e.after)
	if t.focus, t.Surveying = focus, e.op == nil; e.op != nil {
		t.brief, t.failing = true, []value.ID{e.op.ID}
	}
	m.advance(t)
	m.advance(t)
	other := func(w state.Path) bool { return w.Trace.Failed == nil || w.Trace.Events.Making(e.symbol) == nil }
	t.repeats = slices.DeleteFunc(t.repeats, func(r repeat) bool { return other(r.Path) })
	t.exits = slices.DeleteFunc(t.exits, func(exit machine.Flow) bool { return other(exit.Path) })
	t.died = slices.DeleteFunc(t.died, other)
	if e.op != nil {
		return m.judgeRow(t, e.op, e.after, value.FromFailure|value.FromBody)
	}
	for _, w := range slices.Concat(pathsOf(t.repeats), t.leaving(func(*state.Trace) bool { return true })) {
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
		body := q.cycle.errors.entered[op.Top]
		if body == nil || q.cycle.errors.flow.Of(body).Open {
			return
		}
		for _, e := range q.cycle.errors.flow.Of(body).Errors {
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

// noteEntry notes the function that a call in the site runs.
func (t *trial) noteEntry(c *calls.Call) {
	if t.Surveying && t.Phase == scenario.Attempting && c.Body != nil && t.IsTop(c) && c.ErrorIndex() >= 0 {
		t.cycle.errors.entered[t.TopID()] = c.Body
	}
}
