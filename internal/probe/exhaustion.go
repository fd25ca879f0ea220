package probe

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// fuelPerEnding is the fuel for following paths from a site to the end of its function.
const fuelPerEnding = 60_000

// followExits runs some of a trial's exits on to the end of the function. It returns nil if that takes too long.
func (m *machine) followExits(t *trial, wanted func(flow) bool) []outcome {
	return m.followFlows(t, slices.DeleteFunc(slices.Clone(t.exits), func(exit flow) bool { return !wanted(exit) }))
}

func (m *machine) followFlows(t *trial, exits []flow) []outcome {
	after := *t
	after.following, after.died, after.forks, after.forked = true, nil, nil, nil
	if t.cycle.form != site.Recursion {
		exits = slices.Clone(exits)
		for i := range exits {
			exits[i].state = exits[i].fork()
			exits[i].note().calls = nil
		}
	}
	m.trial, m.top, t.frame.ctx = &after, t.frame, t.base.with(22)
	fuel := m.fuel
	m.fuel = fuelPerEnding
	outcomes := t.cycle.follow(exits)
	finished := m.fuel > 0
	if m.fuel = fuel; !finished {
		return nil
	}
	for _, w := range after.died {
		w.note().told = true
		outcomes = append(outcomes, outcome{world: w})
	}
	return outcomes
}

func (m *machine) describeExhaustion(q *inquiry, s *site.Site, tab *table, p *persistence, survey *trial) {
	r := q.cycle.library
	if len(p.lastOnes) == 0 || r != nil && (r.protocol == catalog.Request || r.neverRunsOut()) {
		return
	}
	endings := m.followFlows(p.trial, p.lastOnes)
	if len(endings) == 0 {
		return
	}
	fn := q.frame.fn
	index := slices.IndexFunc(fn.Results, func(t ir.TypeID) bool { return isErrorType(fn.Type(t)) })
	out := site.Exhaustion{Followed: true, Returned: index >= 0}
	for _, exit := range p.lastOnes {
		out.Calls = append(out.Calls, exit.trace.calls.symbols()...)
	}
	var usual []string // the calls that follow a success too
	successes := m.followExits(survey, func(exit flow) bool { return exit.trace.failed == nil && exit.trace.sent != nil })
	for _, o := range successes {
		usual = append(usual, o.trace.calls.symbols()...)
	}

	kept := false
	for _, o := range endings {
		neverCame := index >= 0 && o.result != nil && m.isLookup(tab.main) && m.saysAbsent(&o.world, o.result.parts(len(fn.Results))[index])
		q.awaits = q.awaits || o.trace.awaits || neverCame
		calls := o.trace.calls.symbols()
		out.Calls = append(out.Calls, calls...)
		loss, cancelled := m.lossOf(fn, index, o, tab)
		if loss == site.Swallowed && slices.ContainsFunc(calls, func(symbol string) bool { return !slices.Contains(usual, symbol) && m.isAction(symbol) }) {
			loss = ""
		}
		if loss == site.Swallowed && !asIfSucceeded(fn, index, o, successes, tab.staysOnSuccess) {
			loss = ""
		}
		if loss == site.NoCause && (!o.trace.examined || o.trace.misses || neverCame) || loss == site.Swallowed && o.trace.admits {
			loss = ""
		}
		switch {
		case cancelled:
		case loss == "":
			kept = true
		case out.Loss == "" || loss != site.NoCause:
			if out.Loss = loss; o.ret != nil && m.owns(q.frame) {
				out.Pos = o.ret.Pos()
			}
		}
	}
	if kept || isSelfEvident(s, tab, p, out) {
		out.Loss, out.Pos = "", 0
	}
	out.Calls = slices.DeleteFunc(out.Calls, func(symbol string) bool { return symbol[0] == '.' })
	slices.Sort(out.Calls)
	out.Calls = slices.Compact(out.Calls)
	s.Exhaustion = out
}

func (m *machine) isLookup(op *operation) bool {
	return op.attempt.Effect == catalog.Read || m.words.Reads.Starts(lastName(op.attempt.Name))
}

// saysAbsent reports whether an error is, or wraps, a sentinel such as ErrNotFound in place of the cause.
func (m *machine) saysAbsent(w *world, err *value) bool {
	return !m.holdsCause(w, err) && slices.ContainsFunc(m.tree(w, err), func(link *value) bool {
		return link.aspect == sentinel && isAbsence(m.failureOf(link.pkg, link.str))
	})
}

// isSelfEvident reports whether the cause that a site loses would tell nobody anything.
func isSelfEvident(s *site.Site, tab *table, p *persistence, out site.Exhaustion) bool {
	retried, reach, probing := tab.retried(), s.Attempt.Reach, s.Attempt.Effect == catalog.Probe
	if tab.staysOnSuccess && !slices.ContainsFunc(retried, func(r *row) bool { return !isAbsence(r.Failure) }) {
		// A poll that retries only "not there yet" has told the whole story by running out.
		return true
	}
	few := !slices.ContainsFunc(retried, func(r *row) bool {
		named := r.Test != "" || r.NamedBy != "" && r.Failure.Class != catalog.Transient
		return !isParticular(r.Failure) && !named || r.Failure.Name == catalog.Timeout
	})
	switch out.Loss {
	case site.NoCause:
		// Whoever waits for a file knows why it cannot be found. Of a few errors, a timeout or a logged line says which,
		// and a local call that is made again at once has only asked for more room.
		return (probing || s.Bound.Limit == site.Deadline) && reach == catalog.Local ||
			few && (s.Bound.Limit == site.Deadline || s.Trivial() || slices.ContainsFunc(p.trial.repeats, func(r repeat) bool { return r.trace.logged }))
	case site.Swallowed:
		// A poll that is all its function does leaves its answer in the state that it was watching.
		// An attempt that is too costly to follow, and that logs, may well have logged the cause.
		return tab.main.mayLog || (!out.Returned || probing) && (reach == catalog.Local || reach == catalog.Pure) || !out.Returned && (few || ignoresErrors(tab))
	}
	return false
}

// isAction reports whether a call does something, so that making it only after a failure is a deliberate fallback.
func (m *machine) isAction(symbol string) bool {
	k := m.knowledge[symbol]
	return k != nil && (k.reach != catalog.Pure || k.logs) && k.stepper == nil
}

// lossOf returns how the cause goes missing on one path, if it does, and whether the path ends with the caller's context instead.
func (m *machine) lossOf(fn *ir.Func, index int, o outcome, tab *table) (loss site.Loss, cancelled bool) {
	if o.result == nil || len(fn.Results) == 0 {
		return unlessTold(o, site.Swallowed), false
	}
	if m.deep(&o.world, o.result).taint&(fromFailure|fromCause) != 0 {
		return "", false
	}
	if index < 0 {
		return unlessTold(o, site.Swallowed), false
	}
	err := o.result.parts(len(fn.Results))[index]
	switch cause := m.deep(&o.world, err).taint; {
	case cause&fromContext != 0:
		return "", true
	case err.kind == null && o.ret.Flag && !o.trace.toldLate && !o.trace.forgiven && m.attemptSetsError(tab):
		return site.AlwaysNil, false
	case err.kind == null, cause&fromResult != 0 && err.kind == unknown:
		return unlessTold(o, site.Swallowed), false
	case cause&(fromShared|fromUnseen) != 0 && err.kind == unknown, m.holdsCause(&o.world, err), m.namesTheError(&o.world, err, tab):
		return "", false
	case slices.ContainsFunc(m.tree(&o.world, err), func(link *value) bool { return link.typ.Error && link.from(fromParam) }):
		return "", false // it wraps the error of a first attempt, which the caller made
	}
	return unlessTold(o, site.NoCause), false
}

func (m *machine) attemptSetsError(tab *table) bool {
	return slices.ContainsFunc(tab.rows, func(r *row) bool { return r.Verdict != site.Stopped && (r.Failure.Status == 0 || !r.op.http) })
}

func unlessTold(o outcome, loss site.Loss) site.Loss {
	if o.trace.told {
		return ""
	}
	return loss
}

// asIfSucceeded reports whether a caller cannot tell a path from a success by its results.
func asIfSucceeded(fn *ir.Func, index int, o outcome, successes []outcome, polls bool) bool {
	if o.result == nil || len(fn.Results) == 0 {
		return true
	}
	sameReturn := slices.ContainsFunc(successes, func(s outcome) bool { return s.ret == o.ret })
	if polls {
		// A poll can run out with every operation working.
		sameReturn = !slices.ContainsFunc(successes, func(s outcome) bool { return s.ret != o.ret })
	}
	for i, v := range o.result.parts(len(fn.Results)) {
		// A flag or a lone nil says that there is no result, and another value is a deliberate default.
		if i != index && (v.kind == truth || index < 0 || !sameReturn && !v.empty() && v.kind != record) {
			return false
		}
	}
	return true
}

// namesTheError reports whether only one kind of error is retried, and the final error names it.
func (m *machine) namesTheError(w *world, err *value, tab *table) bool {
	said, declared := "", false
	for _, link := range m.tree(w, err) {
		said += " " + m.printed(w, link).template() + " " + link.typ.Base().Name
		if link.aspect == sentinel {
			said += " " + link.str
		}
		declared = declared || link.aspect == sentinel
	}
	retried, class, words := tab.retried(), m.words.Classify(said), catalog.Split(said)
	return len(retried) > 0 && !slices.ContainsFunc(retried, func(r *row) bool {
		f := r.Failure
		named := class.Class != "" && class.Class == f.Class && class.Ambiguous == f.Ambiguous && (!f.Ambiguous || len(retried) <= 3) ||
			f.Status != 0 && strings.Contains(said, f.Name) || isAbsence(f) && class.Class == catalog.Absent ||
			(class.Class == catalog.Contended || f.Class == catalog.Contended && locks.In(said)) && len(retried) == 1 || (isAbsence(f) || f.Class == catalog.Contended) && m.words.Waits.In(said)
		// A sentinel that stands for one particular error is its name.
		named = named || declared && isParticular(f)
		// A server turns its clients away with either status.
		named = named || rateLimits.In(said) && (isRateLimit(f) || f.Status == http.StatusServiceUnavailable)
		for _, word := range catalog.Split(r.Test) {
			named = named || (f.Class == "" || f.Symbol != "") && len(word) > 3 && word != "error" && slices.Contains(words, word)
		}
		return !named
	})
}

// isParticular holds for a failure that only the site's own tests know of, or for "not there yet".
func isParticular(f catalog.Failure) bool {
	return isAbsence(f) || f.Symbol != "" || strings.HasPrefix(f.Name, `"`)
}
