package trial

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// fuelPerEnding is the fuel for following paths from a site to the end of its function.
const fuelPerEnding = 60_000

// followExits runs some of a trial's exits on to the end of the function. It returns nil if that takes too long.
func (m *simulation) followExits(t *trial, wanted func(machine.Flow) bool) []machine.Outcome {
	return m.followFlows(t, slices.DeleteFunc(slices.Clone(t.exits), func(exit machine.Flow) bool { return !wanted(exit) }))
}

func (m *simulation) followFlows(t *trial, exits []machine.Flow) []machine.Outcome {
	after := *t
	after.Phase, after.died, after.forks, after.forked = scenario.Aftermath, nil, nil, nil
	if t.cycle.form != site.Recursion {
		exits = slices.Clone(exits)
		for i := range exits {
			exits[i].State = exits[i].Fork()
			exits[i].Note().Calls = nil
		}
	}
	m.SetMode(&after)
	m.Top, t.Frame.Context = t.Frame, t.study.base.With(22)
	fuel := m.Fuel
	m.Fuel = fuelPerEnding
	outcomes := t.cycle.follow(exits)
	finished := m.Fuel > 0
	if m.Fuel = fuel; !finished {
		return nil
	}
	for _, w := range after.died {
		w.Note().Reported = true
		outcomes = append(outcomes, machine.Outcome{Path: w})
	}
	return outcomes
}

func (m *simulation) describeExhaustion(q *study, s *site.Site, tab *table, p *exhaustionRun, survey *trial) {
	r := q.cycle.library
	if len(p.lastOnes) == 0 || r != nil && (r.Protocol == catalog.Request || r.NeverRunsOut()) {
		return
	}
	endings := m.followFlows(p.trial, p.lastOnes)
	if len(endings) == 0 {
		return
	}
	fn := q.Frame.Func
	index := slices.IndexFunc(fn.Results, func(t ir.TypeID) bool { return calls.IsErrorType(fn.Type(t)) })
	out := site.Exhaustion{Followed: true, Returned: index >= 0}
	for _, exit := range p.lastOnes {
		out.Calls = append(out.Calls, exit.Trace.Calls.Symbols()...)
	}
	var usual []string // the calls that follow a success too
	successes := m.followExits(survey, func(exit machine.Flow) bool { return exit.Trace.Failed == nil && exit.Trace.Sent != nil })
	for _, o := range successes {
		usual = append(usual, o.Trace.Calls.Symbols()...)
	}

	kept := false
	for _, o := range endings {
		neverCame := index >= 0 && o.Result != nil && m.isLookup(tab.main) && m.saysAbsent(&o.Path, o.Result.Parts(len(fn.Results))[index])
		q.awaits = q.awaits || o.Trace.Awaits || neverCame
		called := o.Trace.Calls.Symbols()
		out.Calls = append(out.Calls, called...)
		loss, cancelled := m.lossOf(fn, index, o, tab)
		if loss == site.Swallowed && slices.ContainsFunc(called, func(symbol string) bool { return !slices.Contains(usual, symbol) && m.isAction(symbol) }) {
			loss = ""
		}
		if loss == site.Swallowed && !asIfSucceeded(fn, index, o, successes, tab.staysOnSuccess) {
			loss = ""
		}
		if loss == site.NoCause && (!o.Trace.Examined || o.Trace.Misses || neverCame) || loss == site.Swallowed && o.Trace.Admits {
			loss = ""
		}
		switch {
		case cancelled:
		case loss == "":
			kept = true
		case out.Loss == "" || loss != site.NoCause:
			if out.Loss = loss; o.Ret != nil && m.Owns(q.Frame) {
				out.Pos = o.Ret.Pos()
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

func (m *simulation) isLookup(op *state.Operation) bool {
	return op.Attempt.Effect == catalog.Read || m.Words.Reads.Starts(calls.LastName(op.Attempt.Name))
}

// saysAbsent reports whether an error is, or wraps, a sentinel such as ErrNotFound in place of the cause.
func (m *simulation) saysAbsent(w *state.Path, err *value.Value) bool {
	return !m.HoldsCause(w, err) && slices.ContainsFunc(m.ErrorTree(w, err), func(link *value.Value) bool {
		return link.Aspect == value.Sentinel && isAbsence(m.FailureOf(link.Pkg, link.Str))
	})
}

// isSelfEvident reports whether the cause that a site loses would tell nobody anything.
func isSelfEvident(s *site.Site, tab *table, p *exhaustionRun, out site.Exhaustion) bool {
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
			few && (s.Bound.Limit == site.Deadline || s.Trivial() || slices.ContainsFunc(p.trial.repeats, func(r repeat) bool { return r.Trace.Logged }))
	case site.Swallowed:
		// A poll that is all its function does leaves its answer in the state that it was watching.
		// An attempt that is too costly to follow, and that logs, may well have logged the cause.
		return tab.main.MayLog || (!out.Returned || probing) && (reach == catalog.Local || reach == catalog.Pure) || !out.Returned && (few || ignoresErrors(tab))
	}
	return false
}

// isAction reports whether a call does something, so that making it only after a failure is a deliberate fallback.
func (m *simulation) isAction(symbol string) bool {
	k := m.BySymbol[symbol]
	return k != nil && (k.Reach != catalog.Pure || k.Logs) && k.Stepper == nil
}

// lossOf returns how the cause goes missing on one path, if it does, and whether the path ends with the caller's context instead.
func (m *simulation) lossOf(fn *ir.Func, index int, o machine.Outcome, tab *table) (loss site.Loss, cancelled bool) {
	if o.Result == nil || len(fn.Results) == 0 {
		return unlessTold(o, site.Swallowed), false
	}
	if m.ProvenanceOf(&o.Path, o.Result).Taint&(value.FromFailure|value.FromCause) != 0 {
		return "", false
	}
	if index < 0 {
		return unlessTold(o, site.Swallowed), false
	}
	err := o.Result.Parts(len(fn.Results))[index]
	switch cause := m.ProvenanceOf(&o.Path, err).Taint; {
	case cause&value.FromContext != 0:
		return "", true
	case err.Kind == value.Null && o.Ret.Flag && !o.Trace.ReportedLate && !o.Trace.Forgiven && m.attemptSetsError(tab):
		return site.AlwaysNil, false
	case err.Kind == value.Null, cause&value.FromResult != 0 && err.Kind == value.Unknown:
		return unlessTold(o, site.Swallowed), false
	case cause&(value.FromShared|value.FromUnseen) != 0 && err.Kind == value.Unknown, m.HoldsCause(&o.Path, err), m.namesTheError(&o.Path, err, tab):
		return "", false
	case slices.ContainsFunc(m.ErrorTree(&o.Path, err), func(link *value.Value) bool { return link.Type.Error && link.DependsOn(value.FromParam) }):
		return "", false // it wraps the error of a first attempt, which the caller made
	}
	return unlessTold(o, site.NoCause), false
}

func (m *simulation) attemptSetsError(tab *table) bool {
	return slices.ContainsFunc(tab.rows, func(r *row) bool { return r.Verdict != site.Stopped && (r.Failure.Status == 0 || !r.op.HTTP) })
}

func unlessTold(o machine.Outcome, loss site.Loss) site.Loss {
	if o.Trace.Reported {
		return ""
	}
	return loss
}

// asIfSucceeded reports whether a caller cannot tell a path from a success by its results.
func asIfSucceeded(fn *ir.Func, index int, o machine.Outcome, successes []machine.Outcome, polls bool) bool {
	if o.Result == nil || len(fn.Results) == 0 {
		return true
	}
	sameReturn := slices.ContainsFunc(successes, func(s machine.Outcome) bool { return s.Ret == o.Ret })
	if polls {
		// A poll can run out with every operation working.
		sameReturn = !slices.ContainsFunc(successes, func(s machine.Outcome) bool { return s.Ret != o.Ret })
	}
	for i, v := range o.Result.Parts(len(fn.Results)) {
		// A flag or a lone nil says that there is no result, and another value is a deliberate default.
		if i != index && (v.Kind == value.Truth || index < 0 || !sameReturn && !v.Empty() && v.Kind != value.Record) {
			return false
		}
	}
	return true
}

// namesTheError reports whether only one kind of error is retried, and the final error names it.
func (m *simulation) namesTheError(w *state.Path, err *value.Value, tab *table) bool {
	said, declared := "", false
	for _, link := range m.ErrorTree(w, err) {
		said += " " + m.Printed(w, link).Template() + " " + link.Type.Base().Name
		if link.Aspect == value.Sentinel {
			said += " " + link.Str
		}
		declared = declared || link.Aspect == value.Sentinel
	}
	retried, class, words := tab.retried(), m.Words.Classify(said), catalog.Split(said)
	return len(retried) > 0 && !slices.ContainsFunc(retried, func(r *row) bool {
		f := r.Failure
		named := class.Class != "" && class.Class == f.Class && class.Ambiguous == f.Ambiguous && (!f.Ambiguous || len(retried) <= 3) ||
			f.Status != 0 && strings.Contains(said, f.Name) || isAbsence(f) && class.Class == catalog.Absent ||
			(class.Class == catalog.Contended || f.Class == catalog.Contended && guess.Locks.In(said)) && len(retried) == 1 || (isAbsence(f) || f.Class == catalog.Contended) && m.Words.Waits.In(said)
		// A sentinel that stands for one particular error is its name.
		named = named || declared && isParticular(f)
		// A server turns its clients away with either status.
		named = named || guess.RateLimits.In(said) && (isRateLimit(f) || f.Status == http.StatusServiceUnavailable)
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
