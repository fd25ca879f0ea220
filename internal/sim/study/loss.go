package study

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

func (m *simulation) describeExhaustion(q *study, s *site.Site, tab *table, p *exhaustionRun, survey *trial.Trial) {
	r := q.Cycle.Library
	if len(p.lastOnes) == 0 || r != nil && (r.Protocol == catalog.Request || r.NeverRunsOut()) {
		return
	}
	endings := m.FollowFlows(p.trial, p.lastOnes)
	if len(endings) == 0 {
		return
	}
	fn := q.ending.Func
	index := slices.IndexFunc(fn.Results, func(t ir.TypeID) bool { return calls.IsErrorType(fn.Type(t)) })
	out := site.Exhaustion{Followed: true, Returned: index >= 0}
	for _, exit := range p.lastOnes {
		out.Calls = append(out.Calls, exit.Trace.Calls.Symbols()...)
	}
	var usual []string // the calls that follow a success too
	successes := m.FollowExits(survey, func(exit machine.Flow) bool { return exit.Trace.Failed == nil && exit.Trace.Sent != nil })
	for _, o := range successes {
		usual = append(usual, o.Trace.Calls.Symbols()...)
	}

	kept, owesCause := false, q.returnsCause
	for _, o := range endings {
		// Nor does it tell a caller that gets neither a result nor an error.
		if owesCause || returnsNothing(fn, index, o, successes) { // where other failures are returned, a line in the log does not tell the caller
			t := o.Note()
			t.Reported, t.Admits = false, false
		}
		returnsError := index >= 0 && o.Result != nil
		neverCame := returnsError && m.isLookup(tab.main) && m.saysAbsent(&o.Path, o.Result.Parts(len(fn.Results))[index])
		q.awaits = q.awaits || o.Trace.Awaits || neverCame
		q.returnsCause = q.returnsCause || m.ReturnsCause(o)
		called := o.Trace.Calls.Symbols()
		out.Calls, out.GoesOn = append(out.Calls, called...), out.GoesOn || slices.ContainsFunc(called, m.isWork)
		loss, cancelled := m.lossOf(fn, index, o, tab)
		isFallback := func(symbol string) bool { return !slices.Contains(usual, symbol) && m.isAction(symbol) }
		switch loss {
		case site.Swallowed:
			logs := func(symbol string) bool { return m.isAction(symbol) && !m.isWork(symbol) }
			// A function with no results that logs on a way out of its own has told what it can.
			saysSo := len(fn.Results) == 0 && slices.ContainsFunc(called, logs) &&
				!slices.ContainsFunc(successes, func(s machine.Outcome) bool { return s.Ret == o.Ret && !tab.staysOnSuccess })
			if slices.ContainsFunc(called, isFallback) || o.Trace.Admits || saysSo || !asIfSucceeded(fn, index, o, successes, tab.staysOnSuccess) {
				loss = ""
			}
		case site.NoCause:
			if !o.Trace.Examined || neverCame {
				loss = ""
			}
		}
		switch {
		case cancelled:
		case loss == "":
			kept = true
		case out.Loss == "" || loss != site.NoCause:
			if out.Loss = loss; o.Ret != nil && m.Owns(q.ending) {
				out.Pos = o.Ret.Pos()
			}
		}
	}
	if kept || causeIsRedundant(q, s, tab, p, out) {
		out.Loss, out.Pos = "", 0
	}
	out.Calls = slices.DeleteFunc(out.Calls, func(symbol string) bool { return symbol[0] == '.' })
	slices.Sort(out.Calls)
	out.Calls = slices.Compact(out.Calls)
	s.Exhaustion = out
}

func (m *simulation) isLookup(op *state.Operation) bool {
	return op.Attempt.Effect == catalog.Read || m.guessed(m.Guess.LooksUp(calls.LastName(op.Attempt.Name)))
}

// saysAbsent reports whether an error is, or wraps, a sentinel such as ErrNotFound in place of the cause.
func (m *simulation) saysAbsent(w *state.Path, err *value.Value) bool {
	return !m.HoldsCause(w, err) && slices.ContainsFunc(m.ErrorTree(w, err), func(link *value.Value) bool {
		return link.Aspect == value.Sentinel && m.FailureOf(link.Pkg, link.Str).IsAbsence()
	})
}

// causeIsRedundant reports whether the cause that a site loses would tell nobody anything.
func causeIsRedundant(q *study, s *site.Site, tab *table, p *exhaustionRun, out site.Exhaustion) bool {
	retried, reach, probing := tab.retried(), s.Attempt.Reach, s.Attempt.Effect == catalog.Probe
	if tab.staysOnSuccess && !slices.ContainsFunc(retried, func(r *row) bool { return !r.Failure.IsAbsence() }) {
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
		timed, logged := s.Bound.Limit == site.Deadline, slices.ContainsFunc(p.trial.Repeats, func(r trial.Repeat) bool { return r.Trace.Logged })
		waitsForFile := (probing || timed) && reach == catalog.Local
		return waitsForFile || few && (timed || logged || s.Trivial())
	case site.Swallowed:
		// A poll that is all its function does leaves its answer in the state that it was watching.
		// An attempt that is too costly to follow, and that logs, may well have logged the cause.
		conduct, local := q.conduct(tab), reach == catalog.Local || reach == catalog.Pure
		if out.Returned {
			return tab.main.MayLog || probing && local
		}
		return tab.main.MayLog || local || few || conduct.IgnoresErrors()
	}
	return false
}

// isWork is isAction for anything but a line in the log.
func (m *simulation) isWork(symbol string) bool {
	return m.isAction(symbol) && !m.BySymbol[symbol].Logs
}

// isAction reports whether a call does something, so that making it only after a failure is a deliberate fallback.
func (m *simulation) isAction(symbol string) bool {
	k := m.BySymbol[symbol]
	onlyFormats := symbol == "fmt.Errorf" || strings.HasPrefix(symbol, "fmt.Sprint")
	return k != nil && (k.Reach != catalog.Pure || k.Logs) && k.Stepper == nil && !onlyFormats
}

// lossOf returns how the cause goes missing on one path, if it does, and whether the path ends with the caller's context instead.
func (m *simulation) lossOf(fn *ir.Func, index int, o machine.Outcome, tab *table) (loss site.Loss, cancelled bool) {
	if o.Result == nil || len(fn.Results) == 0 {
		return unlessReported(o, site.Swallowed), false
	}
	if m.ReturnsCause(o) {
		return "", false
	}
	if index < 0 {
		return unlessReported(o, site.Swallowed), false
	}
	err := o.Result.Parts(len(fn.Results))[index]
	if m.isKnownNil(&o.Path, err) {
		err = value.Nil
	}
	switch cause := m.ProvenanceOf(&o.Path, err).Taint; {
	case cause&value.FromContext != 0:
		return "", true
	case err.Kind == value.Null && o.Ret.Flag && !o.Trace.ReportedLate && !o.Trace.Forgiven && m.attemptSetsError(tab):
		return site.AlwaysNil, false
	case err.Kind == value.Null, cause&value.FromResult != 0 && err.Kind == value.Unknown:
		return unlessReported(o, site.Swallowed), false
	case cause&(value.FromShared|value.FromUnseen) != 0 && err.Kind == value.Unknown:
		return "", false
	case m.HoldsCause(&o.Path, err), m.namesTheError(&o.Path, err, tab):
		return "", false
	case slices.ContainsFunc(m.ErrorTree(&o.Path, err), isPassedError):
		return "", false // it wraps the error of a first attempt, which the caller made
	}
	return unlessReported(o, site.NoCause), false
}

// isKnownNil reports whether a path has tested a value, and found it nil.
func (m *simulation) isKnownNil(w *state.Path, v *value.Value) bool {
	test, holds := m.Compare(w, token.EQL, v, value.Nil), state.WentTrue
	if test.Num != 0 { // the test is kept as its negation
		holds = state.WentFalse
	}
	return v.Kind == value.Unknown && test.Kind != value.Truth && w.Condition.Get(test.ID) == holds
}

func (m *simulation) attemptSetsError(tab *table) bool {
	return slices.ContainsFunc(tab.rows, func(r *row) bool { return r.Verdict != site.Stopped && (r.Failure.Status == 0 || !r.op.HTTP) })
}

func unlessReported(o machine.Outcome, loss site.Loss) site.Loss {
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
		isDefault := !sameReturn && !v.Empty() && v.Kind != value.Record
		if i != index && (v.Kind == value.Truth || index < 0 || isDefault) {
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
	retried := tab.retried()
	var hit guess.Hit
	for _, r := range retried {
		// A sentinel that stands for one particular error is its name.
		if declared && isParticular(r.Failure) {
			continue
		}
		if hit = m.Guess.NamesFailure(said, r.Failure, r.Test, len(retried)); !hit.Fired() {
			return false
		}
	}
	m.guessed(hit)
	return len(retried) > 0
}

func isPassedError(v *value.Value) bool { return v.Type.Error && v.DependsOn(value.FromParam) }

// isParticular holds for a failure that only the site's own tests know of, or for "not there yet".
func isParticular(f catalog.Failure) bool {
	return f.IsAbsence() || f.Symbol != "" || strings.HasPrefix(f.Name, `"`)
}

// isErrorless holds for a failure that reaches the site as a response or a reply, with a nil error.
func isErrorless(f catalog.Failure, op *state.Operation, t *state.Trace) bool {
	return f == trial.Refusal || op.HTTP && f.Status != 0 && (t.Forgiven || len(op.Attempt.Chain) == 1)
}

// describeErrorlessExhaustion looks at a site that keeps the error of its last attempt, for what it does if that attempt had none.
func (m *simulation) describeErrorlessExhaustion(q *study, s *site.Site, tab *table, seen *exhaustionRun, survey *trial.Trial) {
	if !s.Exhaustion.Followed || s.Exhaustion.Loss != "" || s.Bound.Limit != site.Count || q.ByLibrary && q.Form == site.Client {
		return
	}
	i := slices.IndexFunc(tab.rows, func(r *row) bool {
		comesBack := r.Verdict == site.Retried || r.Failure == trial.Refusal
		return comesBack && !r.Repaired && !r.op.Soft && isErrorless(r.Failure, r.op, r.trace)
	})
	if i < 0 || tab.rows[i].Failure == seen.trial.Failure {
		return
	}
	kept := s.Exhaustion
	m.describeExhaustion(q, s, tab, m.exhaust(q, tab.rows[i], []*exhaustionRun{{trial: seen.trial}}), survey)
	if s.Exhaustion.Loss == "" || s.Exhaustion.Loss == site.NoCause || !s.Exhaustion.Returned {
		s.Exhaustion = kept
	} else {
		s.Exhaustion.Loss = site.Swallowed // the variable is nil after this failure only
		s.Exhaustion.Supposed = tab.rows[i].op.Callback
	}
}

// describeCallersEnding looks at a helper that returns its cause, for what the caller that gave it the operation does then.
func (m *simulation) describeCallersEnding(q *study, s *site.Site, tab *table, p *exhaustionRun, survey *trial.Trial) {
	c, kept := q.Cycle, s.Exhaustion
	if len(c.Callers) == 0 || q.shared || survey.IsClient() || tab.main.Open || !kept.Returned || kept.Loss != "" {
		return
	}
	follow, awaits, returnsCause := c.Follow, q.awaits, q.returnsCause
	c.Follow = func(exits []machine.Flow) []machine.Outcome { return m.ReturnTo(c.Callers, follow(exits)) }
	q.ending, q.returnsCause = q.Frame.RootFrame(), false
	m.describeExhaustion(q, s, tab, p, survey)
	c.Follow, q.ending, q.awaits, q.returnsCause = follow, q.Frame, awaits, returnsCause
	if s.Exhaustion.Loss == "" {
		s.Exhaustion = kept
	}
}

// returnsNothing reports whether a path gives a nil pointer and a nil error, which no success does.
func returnsNothing(fn *ir.Func, index int, o machine.Outcome, successes []machine.Outcome) bool {
	if len(fn.Results) != 2 || index != 1 || len(successes) == 0 {
		return false
	}
	isEmpty := func(o machine.Outcome) bool {
		return o.Result != nil && !slices.ContainsFunc(o.Result.Parts(2), func(v *value.Value) bool { return v.Kind != value.Null })
	}
	kind := fn.Type(fn.Results[0]).Kind
	return (kind == ir.Pointer || kind == ir.Interface) && isEmpty(o) && !slices.ContainsFunc(successes, isEmpty)
}
