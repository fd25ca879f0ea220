package probe

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finding is a retry that a study has found.
type Finding struct {
	Site *site.Site // without its syntax
	Call token.Pos  // of the attempt's call

	Helper *ir.Func // the function that the site calls to do the retrying, if any
	Via    ir.Retry // its retry

	OpenOperation bool // the function's callers choose what is retried
	OpenSettings  bool // they may choose how
}

// Study tries a candidate, and returns nil if it is no retry site.
func (e *Engine) Study(fn *ir.Func, candidate ir.Retry) *Finding {
	m := e.newMachine()
	g := &goal{Retry: candidate}
	m.goal = g
	m.start(fn, fromParam)
	if g.found != nil && g.helper != nil {
		g.found.Helper, g.found.Via, g.found.Site.Form = g.helper, g.via, site.Helper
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

// An inquiry is all the trials of one cycle.
type inquiry struct {
	cycle      *cycle
	frame      *frame
	base       id
	failures   []catalog.Failure
	discovered int         // how many of them the site's code added
	usual      map[id]bool // the operations of a pass in which all goes well

	allowance int  // the fuel beyond which a callee is not followed
	shallow   bool // calls that can fail are not followed
	opaque    bool // neither are those in the site, as there is no operation within them

	session, grpc, marksAgain, readsRetryAfter bool
	statusIgnored                              *bool
}

func (m *machine) inquire(c *cycle) *inquiry {
	c.start.trace = &trace{}
	return &inquiry{cycle: c, frame: c.frame, base: c.frame.ctx.with(21), failures: slices.Clone(m.failures), usual: map[id]bool{}, allowance: fuelPerCall}
}

// survey runs two passes in which every operation works.
func (m *machine) survey(q *inquiry) *trial {
	for {
		t, before := m.begin(q, catalog.Failure{}), m.spent
		t.surveying, t.weighing = true, !q.shallow
		m.advance(t)
		if heavy := m.spent-before > fuelPerPass && q.allowance > fuelPerCall/16; heavy && !t.stale && t.weighing {
			q.allowance, t.stale = q.allowance/4, true
		}
		if t.stale && !m.halted() {
			continue
		}
		t.weighing = false
		for _, op := range t.ops {
			q.usual[op.id] = true
		}
		m.advance(t)
		return t
	}
}

// try makes operations fail once, and sees which of them are come back to.
func (m *machine) try(q *inquiry, failure catalog.Failure, failing ...id) *trial {
	t := m.begin(q, failure, failing...)
	t.brief = true
	m.advance(t)
	m.advance(t)
	return t
}

// Limits on the operations of one attempt that are made to fail.
const (
	maxSurveyed = 24
	maxTried    = 4
)

func (m *machine) describe(q *inquiry) *Finding {
	if r := q.cycle.library; r != nil {
		if attempts, known := r.policy.get(catalog.Attempts).integer(); known && attempts == 1 {
			return nil
		}
	}
	survey := m.survey(q)
	if len(survey.ops) == 0 && slices.ContainsFunc(survey.repeats, func(r repeat) bool { return r.op.soft }) {
		q.opaque = true
		survey = m.survey(q)
	}
	if len(survey.ops) == 0 {
		return nil
	}
	wild := m.try(q, anyFailure, idsOf(foremost(survey.ops, maxSurveyed))...)
	if dead := m.deadCause(q, survey, wild); dead != "" {
		op := foremost(survey.ops, 1)[0]
		return &Finding{Site: m.newSite(q, op, site.Dead, dead), Call: op.call}
	}
	ops, polls := m.retriedOperations(q, survey, wild)
	if len(ops) == 0 {
		return nil
	}
	ops = m.worthTrying(wild, ops)
	likeness := m.likeness(q, ops)
	if earlier := m.studied[likeness]; earlier != nil {
		return m.describeLike(q, earlier, ops, polls)
	}
	table := m.decide(q, survey, ops)
	if table == nil {
		return nil
	}
	s := m.newSite(q, table.main, "", "")
	found := &Finding{Site: s, Call: table.main.call}
	if s.Attempt.Reach != catalog.Remote && slices.ContainsFunc(survey.ops, func(op *operation) bool { return op.attempt.Blunt && op.top == table.main.top }) {
		s.Attempt.Blunt = s.Attempt.Blunt || s.Attempt.Reach == catalog.Local || !s.Attempt.HasContext || len(s.Attempt.Chain) > 2
	}
	s.Kind = m.kindOf(q, table, polls)
	m.describeRepeats(s, table)
	found.OpenSettings = m.describeSchedule(q, s, table, survey)
	for _, row := range table.rows {
		s.Decisions = append(s.Decisions, row.Decision)
	}
	if s.Kind == site.Wait && s.Decision(catalog.Unlisted).Verdict == site.Retried && s.Decision("503").Verdict == site.Stopped {
		// An answer that is no error means "not yet", and every error ends it: this is polling.
		return nil
	}
	if s.Bound.Attempts == 2 && !slices.ContainsFunc(table.retried(), func(r *row) bool { return !r.trace.repaired || r.trace.pause != nil }) {
		// One more call straight after a repair is a second step, not a retry.
		return nil
	}
	limited := s.Bound.Limit == site.Count || s.Bound.Limit == site.Deadline
	if !limited && (q.session || m.words.Sessions.In(lastName(s.Attempt.Name))) || table.staysOnSuccess && !limited && s.Bound.Limit != site.Caller {
		return nil
	}
	if table.staysOnSuccess && s.Bound.Limit != site.Count {
		s.Kind = site.Wait
	}
	found.OpenOperation = slices.ContainsFunc(table.ops, func(op *operation) bool { return op.open })
	if likeness != 0 {
		m.studied[likeness] = newPrecedent(found, table, ops)
	}
	return found
}

func (m *machine) newSite(q *inquiry, op *operation, kind site.Kind, dead site.DeadCause) *site.Site {
	s := &site.Site{Kind: kind, Dead: dead, Form: q.cycle.form, Attempt: op.attempt}
	s.Attempt.GRPC = s.Attempt.GRPC || q.grpc
	if q.opaque {
		s.Attempt.Reach = catalog.Pure
	}
	if r := q.cycle.library; r != nil {
		s.Library = r.library
	}
	return s
}

func idsOf(ops []*operation) []id {
	ids := make([]id, len(ops))
	for i, op := range ops {
		ids[i] = op.id
	}
	return ids
}

// foremost returns up to n operations: writes, then other remote ones, then unseen ones, then local ones.
func foremost(ops []*operation, n int) []*operation {
	rank := func(op *operation) int {
		switch {
		case op.write != nil && !op.write.uncertain:
			return 0
		case op.attempt.Reach == catalog.Remote && op.attempt.Effect != catalog.Probe:
			return 1
		case op.attempt.Reach == "" && op.attempt.HasContext:
			return 2
		case op.attempt.Reach == catalog.Remote:
			return 3
		case op.attempt.Reach == "":
			return 4
		case op.attempt.Reach == catalog.Local:
			return 5
		}
		return 6
	}
	ops = slices.Clone(ops)
	slices.SortStableFunc(ops, func(a, b *operation) int { return rank(a) - rank(b) })
	return ops[:min(n, len(ops))]
}

// worthTrying returns the foremost operations, one that an inner retry repeats, and one whose errors are told apart.
func (m *machine) worthTrying(wild *trial, ops []*operation) []*operation {
	ops = foremost(ops, len(ops))
	n := min(len(ops), maxTried)
	chosen := slices.Clone(ops[:n])
	classified := func(op *operation) bool {
		return m.turnsOn(fromFailure, wild.forks, worldsOf(wild.repeatsOf(op)), wild.leaving(func(t *trace) bool { return t.failure() == op.id }))
	}
	for _, special := range []func(*operation) bool{func(op *operation) bool { return op.retried }, classified} {
		if i := slices.IndexFunc(ops, special); i >= n && !slices.Contains(chosen, ops[i]) {
			chosen = append(chosen, ops[i])
		}
	}
	return chosen
}

// repeatsOf returns the paths that have come back to an operation.
func (t *trial) repeatsOf(op *operation) []repeat {
	return slices.DeleteFunc(slices.Clone(t.repeats), func(r repeat) bool { return r.op.id != op.id })
}

// leaving returns the paths that have left the cycle and that pass a test.
func (t *trial) leaving(test func(*trace) bool) (worlds []world) {
	for _, exit := range t.exits {
		worlds = append(worlds, exit.world)
	}
	return slices.DeleteFunc(append(worlds, t.died...), func(w world) bool { return !test(w.trace) })
}

func worldsOf(repeats []repeat) []world {
	worlds := make([]world, len(repeats))
	for i, r := range repeats {
		worlds[i] = r.world
	}
	return worlds
}

// A guard is an unknown condition that, taken one way, always leads out of a cycle.
type guard struct {
	condition
	name id
	out  ways
}

func (m *machine) guards(forks []id, staying, leaving []world) (guards []guard) {
	if len(leaving) == 0 {
		return nil
	}
	for _, name := range forks {
		stays := waysOf(staying, name)
		if stays != wentTrue && stays != wentFalse {
			continue
		}
		if out := waysOf(leaving, name) &^ stays; out != 0 && (out == wentTrue || !m.conditions[name].event) {
			guards = append(guards, guard{m.conditions[name], name, out})
		}
	}
	m.burn(len(forks) * (1 + len(staying)) / 8)
	return guards
}

func waysOf(worlds []world, condition id) (all ways) {
	for _, w := range worlds {
		all |= w.ways.get(condition)
	}
	return all &^ wentPast
}

func anyGuard(guards []guard, t taint) bool {
	return slices.ContainsFunc(guards, func(g guard) bool { return g.taint&t != 0 })
}

// A success is what follows when an operation works.
type success struct {
	leaves, stays bool
	guards        []guard // when it can do both
	byState       bool    // the state of its result, not its mere presence, decides
	movesOn       bool    // staying leads to the next page
	paused        bool    // staying includes a pause
}

func (m *machine) successOf(survey *trial, op *operation) success {
	repeats := survey.repeatsOf(op)
	leaving := survey.leaving(func(t *trace) bool {
		return t.failed == nil && (t.sent.find(op.id) != nil || t.sentBefore.find(op.id) != nil)
	})
	return success{
		byState: len(repeats) > 0 && slices.ContainsFunc(survey.forks, func(name id) bool {
			if m.conditions[name].taint&(fromResult|fromCheck) != fromResult {
				return false
			}
			left, stayed := waysOf(leaving, name), waysOf(worldsOf(repeats), name)
			return left != 0 && stayed != 0 && left != stayed
		}),
		leaves: len(leaving) > 0, stays: len(repeats) > 0,
		guards: m.guards(survey.forks, worldsOf(repeats), leaving),
		paused: slices.ContainsFunc(repeats, func(r repeat) bool { return !isTiny(r.trace.pause) }),
		movesOn: slices.ContainsFunc(repeats, func(r repeat) bool {
			return r.op.inputs&(fromChange|fromItem) != 0 || r.op.inputs&(fromCounter|fromResult) == fromCounter|fromResult
		}),
	}
}

// retriedOperations returns the operations that are run again because they failed,
// and whether the site also goes round to wait for a state.
func (m *machine) retriedOperations(q *inquiry, survey, wild *trial) (ops []*operation, polls bool) {
	counted := m.words.Counters.In(q.cycle.names)
	for _, op := range survey.ops {
		repeats := wild.repeatsOf(op)
		if len(repeats) == 0 {
			continue
		}
		if !slices.ContainsFunc(repeats, func(r repeat) bool { return !worksOnSomethingElse(r, survey.ops, counted) }) {
			return nil, false
		}
		after := m.successOf(survey, op)
		if after.stays {
			failing := wild.leaving(func(t *trace) bool { return t.failure() == op.id })
			ignored := slices.ContainsFunc(m.guards(wild.forks, worldsOf(repeats), failing), func(g guard) bool {
				return g.taint&(fromResult|fromUnseen) != 0 && g.taint&fromContext == 0
			})
			if ignored || after.movesOn || !anyGuard(after.guards, fromResult) || !after.paused && !counted {
				continue
			}
			polls = polls || after.byState && !counted ||
				slices.ContainsFunc(after.guards, func(g guard) bool { return g.taint&(fromResult|fromCheck) == fromResult })
		}
		if after.leaves {
			ops = append(ops, op)
		}
	}
	// A loop that can go round without making the attempt is waiting for something else.
	return ops, polls || !counted && len(ops) > 0 && slices.ContainsFunc(survey.idle, func(sent *sending) bool {
		return !slices.ContainsFunc(ops, func(op *operation) bool { return sent.find(op.id) != nil })
	})
}

// worksOnSomethingElse reports whether the next pass has the next item, number or random draw.
func worksOnSomethingElse(r repeat, usual []*operation, counted bool) bool {
	hurried := r.trace.pause == nil && !counted
	// A random value in a request is a key, a nonce or a trace. Elsewhere it is what is tried.
	drawn := r.op.inputs&(fromRandom|fromClock) == fromRandom &&
		!slices.ContainsFunc(usual, func(op *operation) bool { return op.attempt.Remote() || op.mayWrite() })
	for sent := r.trace.sent; sent != nil; sent = sent.next {
		if sent.op.inputs&fromItem != 0 {
			return true
		}
	}
	return hurried && r.op.inputs&fromResult != 0 && r.op.attempt.Reach == "" && !r.op.attempt.HasContext || hurried && r.op.inputs&fromCounter != 0 && r.op.write == nil ||
		drawn
}

// deadCause returns why a cycle that is written to retry never does, or "".
func (m *machine) deadCause(q *inquiry, survey, wild *trial) site.DeadCause {
	op := foremost(survey.ops, 1)[0]
	neverAgain := len(wild.repeats) == 0 && len(survey.repeats) == 0 && !m.halted()
	if r := q.cycle.library; r != nil {
		_, counted := r.policy.chosen.choices[catalog.Attempts]
		switch {
		case r.policy.get(catalog.Attempts).empty():
			return site.NeverRuns
		case !neverAgain || op.mayMark || len(m.costly) > 0:
		case r.protocol == catalog.OptIn && !q.marksAgain:
			return site.NothingMarked
		case r.protocol == catalog.Condition && counted:
			return site.NeverAsks
		}
		return ""
	}
	if q.cycle.loop == 0 || !m.words.Counters.In(q.cycle.names) || op.attempt.Reach == catalog.Local || op.attempt.Reach == catalog.Pure {
		return ""
	}
	after := m.successOf(survey, op)
	moves := slices.ContainsFunc(survey.repeats, func(r repeat) bool { return r.op.inputs&(fromItem|fromChange) != 0 })
	if !after.stays || after.paused || moves || slices.ContainsFunc(after.guards, func(g guard) bool {
		return g.taint&(fromCounter|fromContext) == 0 || g.taint&(fromResult|fromUnseen) != 0
	}) {
		return ""
	}
	if len(wild.repeatsOf(op)) > 0 {
		return site.SuccessStays
	}
	if (catalog.List{"retry", "retries"}).In(q.cycle.names) {
		return site.FailureLeaves
	}
	return ""
}
