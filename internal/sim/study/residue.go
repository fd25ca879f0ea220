package study

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/residue"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// watched runs some passes of a trial under a watcher.
func (m *simulation) watched(t *trial.Trial, passes int) *residue.Watcher {
	w, plain := residue.Watch(m.Interpreter, t, m.engine.defUses), *t.Cycle
	t.Cycle = new(plain)
	t.Cycle.Pass = func(t *trial.Trial) ([]*state.State, []machine.Flow) {
		m.SetMode(w)
		return plain.Pass(t)
	}
	for range passes {
		m.Advance(t)
	}
	return w
}

// watchFailures is try, for any failure and under a watcher.
func (m *simulation) watchFailures(q *study, ops []*state.Operation) (*trial.Trial, *residue.Watcher) {
	t := m.Begin(q.Setup, scenario.AnyFailure, idsOf(ops)...)
	t.Brief = true
	return t, m.watched(t, 2)
}

// describeResidue records what one attempt leaves to the next. Retried holds the operations that are run again.
func (m *simulation) describeResidue(q *study, found *Observation, tab *table, retried []*state.Operation) {
	s := found.Site
	if s.Form == site.Client || m.Halted() {
		return
	}
	paging := slices.ContainsFunc(retried, func(op *state.Operation) bool { return op.Pages })
	// Where the attempts are counted, a reply that leads to another one is a failure by its content.
	s.SuccessRepeats = paging || tab.staysOnSuccess && s.Bound.Limit != site.Count
	if s.Form != site.Recursion && !tab.staysOnSuccess && !paging {
		t := m.Begin(q.Setup, catalog.Failure{})
		t.Surveying = true
		w := m.watched(t, 1)
		if s.Leftover = w.Leftover(retried, tab.retriesOnly(catalog.Failure.IsContention)); s.Leftover == nil && (m.onlyConflicts(tab) || m.repeatsConflicts(tab)) {
			s.Leftover = w.StaleObject()
		}
	}
	m.describeFutility(q, found, tab)
}

// onlyConflicts reports whether a site repeats version conflicts and nothing else, with no call in between.
func (m *simulation) onlyConflicts(tab *table) bool {
	isConflict := func(f catalog.Failure) bool {
		return f.Status == http.StatusConflict || f.IsContention() && m.Guess.IsVersionConflict(f.Name).Fired()
	}
	return tab.retriesOnly(isConflict) && !slices.ContainsFunc(tab.rows, func(r *row) bool { return r.trace.Reacted || r.changed })
}

// repeatsConflicts reports whether a site repeats, among other failures, a version conflict that its library is known to have.
func (m *simulation) repeatsConflicts(tab *table) bool {
	library := tab.main.Callee.Library
	return library != nil && library.Versioned && slices.ContainsFunc(tab.retried(), func(r *row) bool {
		return r.Failure.Status == http.StatusConflict && !r.trace.Reacted && !r.changed
	})
}

// describeFutility looks for a reason why the attempts that a site makes are in vain.
func (m *simulation) describeFutility(q *study, found *Observation, tab *table) {
	s := found.Site
	t, w := m.watchFailures(q, tab.ops[:1])
	if len(t.Repeats) == 0 && w.Mismatch() != nil && len(tab.ops) == 1 && len(m.Costly) == 0 {
		// The test has been taken for one that cannot be followed.
		if dead := m.deadByTest(q, m.survey(q)); dead != nil {
			*found = *dead
		}
		return
	}
	s.Leftover = cmp.Or(s.Leftover, w.Erased())
	if s.Futile = w.Cancelled(); s.Futile == nil && s.Bound.Shared {
		s.Futile = w.SharedCount(m.engine.carriers.Stores)
	}
	if r := q.Cycle.Library; s.Futile == nil && r != nil && r.Policy.Stateful && s.Bound.Limit != site.None && s.Bound.Limit != site.Caller {
		for _, arg := range r.Call.Args {
			if name := w.GlobalHolding(arg); name != "" && m.SettingsIn(&q.Start.Path, arg) != nil {
				s.Futile = &site.Futility{Cause: site.SharedCount, Name: name}
			}
		}
	}
	heeds := slices.ContainsFunc(t.Forks, func(name value.ID) bool { return m.Atoms[name].Taint&(value.FromContext|value.FromClock) != 0 })
	ctx := tab.main.Context
	// An HTTP client may have a timeout of its own.
	if s.Futile != nil || heeds || ctx == nil || ctx.Obj != 0 || tab.main.HTTP || s.Decision(catalog.Expired).Verdict != site.Retried {
		return
	}
	if w.SharesDeadline() {
		s.Futile = &site.Futility{Cause: site.SharedDeadline}
	}
	found.OpenSettings = found.OpenSettings || ctx.DependsOn(value.FromParam)
}

// deadByTest returns a dead site, if the only way to another attempt is a test that can never hold. Otherwise nil.
func (m *simulation) deadByTest(q *study, survey *trial.Trial) *Observation {
	written := q.Bounded || q.ByLibrary || q.Frame.Parent != nil
	if !written || survey.WentRound || len(survey.Ops) > maxSurveyed || len(m.Costly) > 0 {
		return nil
	}
	t, w := m.watchFailures(q, survey.Ops)
	if t.WentRound || w.Mismatch() == nil || m.Halted() {
		return nil
	}
	op := m.foremost(survey.Ops, 1)[0]
	return &Observation{Site: q.deadSite(w.Mismatch(), m.attemptOf(q, op, survey)), Call: op.Call}
}

func (q *study) deadSite(why *site.Futility, a site.Attempt) *site.Site {
	return &site.Site{Kind: site.Dead, Dead: why.Cause, Futile: why, Form: q.Cycle.Form, Library: q.Cycle.LibraryEntry(), Attempt: a}
}

// deadByOperation returns a dead site, if a library or a helper is given an operation that returns no error but nil.
// Otherwise it returns nil. It is for a cycle that is not seen to go round.
func (m *simulation) deadByOperation(q *study) *Observation {
	operations := q.Frame.Args
	if r := q.Cycle.Library; r != nil {
		if r.Call.Runner == nil || r.Call.Entry != nil || r.Protocol != catalog.AnyError && r.Protocol != catalog.OptIn {
			return nil
		}
		operations = []*value.Value{r.Call.Arg(r.Call.Runner.Op)}
	} else if q.Frame.Parent == nil || recovers(q.Frame.Func) {
		return nil
	}
	var bodies []*ir.Func
	for _, v := range operations {
		if v.Kind == value.Closure && v.Callee != nil && len(v.Type.Returns) == 1 && calls.IsErrorType(v.Type.Of(v.Type.Returns[0])) {
			bodies = append(bodies, m.KnowCallee(v.Callee).Body)
		}
	}
	if len(bodies) != 1 || bodies[0] == nil || !calls.SameDeclaration(bodies[0], q.Frame.RootFrame().Func) || recovers(bodies[0]) {
		return nil
	}
	returns := bodies[0].Returns()
	if len(returns) == 0 || slices.ContainsFunc(returns, func(ret ir.Use) bool { return !m.returnsNil(ret) }) {
		return nil
	}
	why := &site.Futility{Cause: site.NeverFails, Pos: returns[len(returns)-1].Instr().Pos()}
	return &Observation{Site: q.deadSite(why, site.Attempt{Name: "the operation"})}
}

// returnsNil reports whether a return instruction gives nil. With deferred calls, its result passes through a variable.
func (m *simulation) returnsNil(ret ir.Use) bool {
	d, r := m.engine.defUses.Of(ret.Func), ret.Instr().Args[0]
	load := d.Def(r)
	if load == nil || load.Op != ir.Load || d.Def(load.Args[0]) == nil {
		return d.Const(r).Kind == ir.Zero
	}
	return !slices.ContainsFunc(d.Users(load.Args[0]), func(p ir.Point) bool {
		in := d.Instr(p)
		return in.Op != ir.Load && (in.Op != ir.Store || d.Const(in.Args[1]).Kind != ir.Zero)
	})
}

// recovers reports whether a function, or one near it that it mentions, may turn a panic into an error.
func recovers(fn *ir.Func) bool {
	return callsRecover(fn) || fn.Mentions(func(near *ir.Func) bool { return callsRecover(near) || near.Mentions(callsRecover) })
}

func callsRecover(fn *ir.Func) bool {
	for _, in := range fn.Instrs() {
		if callee := fn.Callee(in.Callee); callee != nil && callee.Builtin && callee.Name == "recover" {
			return true
		}
	}
	return false
}
