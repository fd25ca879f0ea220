package study

import (
	"cmp"
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// deadCause returns why a cycle that is written to retry never does, or "".
func (m *simulation) deadCause(q *study, survey, wild *trial.Trial) site.DeadCause {
	op := m.foremost(survey.Ops, 1)[0]
	leaves := slices.ContainsFunc(wild.Exits, func(exit machine.Flow) bool { return exit.Trace.Failure() == op.ID })
	neverAgain := leaves && !wild.WentRound && !survey.WentRound && !m.Halted()
	if r := q.Cycle.Library; r != nil {
		_, counted := r.Policy.Chosen.Choices[catalog.Attempts]
		switch {
		case r.Policy.Get(catalog.Attempts).Empty():
			return site.NeverRuns
		case r.Policy.CutShort && r.Policy.Get(catalog.Attempts).Num == 1:
			return site.CapEnds
		case !neverAgain || m.MayMark(op) || len(m.Costly) > 0:
		case r.Protocol == catalog.OptIn && !q.MarksAgain:
			return site.NothingMarked
		case r.Protocol == catalog.Condition && counted:
			return site.NeverAsks
		}
		return ""
	}
	if neverAgain && !op.UsersCode && len(m.Costly) == 0 && m.retriesByPoller(q) {
		return site.NeverAsks
	}
	if q.Cycle.Loop == 0 || !q.Counted || trial.IsLocal(op) {
		return ""
	}
	namesRetries := func() bool { return m.guessed(m.Guess.NamesRetries(q.Cycle.Names)) }
	// A loop that counts retries of a change is neither paced sampling nor a series of steps.
	insists := slices.ContainsFunc(survey.Ops, m.changesState) && len(wild.RepeatsOf(op)) > 0 && namesRetries()
	// Nor is one that counts retries, and that only a failure can end early.
	inverted := leaves && onlyCountsOut(survey) && namesRetries()
	after := m.successOf(survey, op)
	moves := slices.ContainsFunc(survey.Repeats, func(r trial.Repeat) bool {
		samples := r.Op.Inputs&value.FromRandom != 0 && r.Op.Attempt.Effect == catalog.Read
		return samples || r.Op.Inputs&value.FromItem != 0 || r.Op.Inputs&value.FromChange != 0 && !insists
	})
	if !after.stays || after.paused && !insists && !inverted || moves || q.Cycle.Variables().ResultDecidesExit(op.Call) ||
		!inverted && countsSuccesses(q, survey, wild) || slices.ContainsFunc(after.guards, func(g trial.Guard) bool {
		return g.Taint&(value.FromCounter|value.FromContext) == 0 || g.Taint&(value.FromResult|value.FromUnseen) != 0
	}) {
		return ""
	}
	if len(wild.RepeatsOf(op)) > 0 {
		return site.SuccessStays
	}
	if namesRetries() {
		return site.FailureLeaves
	}
	return ""
}

// onlyCountsOut reports whether no path leaves a cycle in the pass in which its operations have worked.
func onlyCountsOut(survey *trial.Trial) bool {
	return len(survey.Leaving(func(t *state.Trace) bool { return t.Failed == nil && t.Sent != nil })) == 0
}

// countsSuccesses reports whether a loop counts its successes, or can end on something else that only they advance.
func countsSuccesses(q *study, survey, wild *trial.Trial) bool {
	c := q.Cycle
	return slices.ContainsFunc(c.Carried, func(r ir.Reg) bool {
		t := c.Variables().TypeOf(r)
		isTally := t.Kind == ir.Int && c.Variables().IsAddedTo(r)
		return !calls.IsErrorType(t) && !wild.Moved(r) && survey.Moved(r) && (isTally || c.Variables().DecidesExit(r))
	})
}

func (m *simulation) deadObservation(q *study, survey *trial.Trial, cause site.DeadCause) *Observation {
	op := m.foremost(survey.Ops, 1)[0]
	s := &site.Site{Kind: site.Dead, Dead: cause, Form: q.Cycle.Form, Library: q.Cycle.LibraryEntry(), Attempt: m.attemptOf(q, op, survey)}
	s.Sources, s.Waits = q.Cycle.Errors.Sources(), q.Cycle.Waits
	return &Observation{Site: s, Call: op.Call}
}

// deadByCondition returns a dead site, if an attempt loop goes on while an error is not nil, and that is nil on entry.
// Otherwise it returns nil. It is for a loop in which no operation is reached.
func (m *simulation) deadByCondition(q *study, survey *trial.Trial) *Observation {
	if q.Loop == 0 || q.Frame.Parent != nil || !q.Counted || survey.WentRound || len(m.Costly) > 0 || m.Halted() {
		return nil
	}
	fn, carried := q.Frame.Func, q.Cycle.Variables()
	d := m.engine.defUses.Of(fn)
	for _, r := range q.Cycle.Carried {
		if !calls.IsErrorType(carried.TypeOf(r)) || !carried.DecidesExit(r) {
			continue
		}
		var call *ir.Instr
		startsNil := true
		for from, v := range d.Incoming(r) {
			if fn.Within(from.Block, q.Loop) {
				call = cmp.Or(call, callBehind(d, v))
			} else {
				// The simulation takes some calls to work. Only a constant, or the code's own test, shows that this one has.
				isTest := func(p ir.Point) bool { return d.Instr(p).Op == ir.Binary }
				startsNil = startsNil && (d.Const(v).Kind == ir.Zero || slices.ContainsFunc(d.Users(v), isTest))
			}
		}
		if startsNil && call != nil {
			return &Observation{Site: q.deadSite(&site.Futility{Cause: site.NeverEntered, Pos: call.Pos()}, site.Attempt{Name: call.Name})}
		}
	}
	return nil
}

// callBehind returns the call of which a register holds a result, or nil.
func callBehind(d *ir.DefUse, r ir.Reg) *ir.Instr {
	in := d.Def(r)
	if in != nil && in.Op == ir.Extract {
		in = d.Def(in.Args[0])
	}
	if in == nil || in.Op != ir.Call {
		return nil
	}
	return in
}

// missesItsStatuses is asked of a loop that none of the tried failures sends round. It reports whether that is
// written to retry a busy server, and there can be no other failure that would do.
func (m *simulation) missesItsStatuses(q *study, survey *trial.Trial, tried []*state.Operation) bool {
	if q.Loop == 0 || q.Frame.Parent != nil || !q.Bounded || survey.WentRound || len(m.Costly) > 0 || m.Halted() {
		return false
	}
	// Other code may return any error, and so may a transport of the user's.
	mayDoMore := func(op *state.Operation) bool {
		return op.Callee.Library == nil || op.Callee.Library.Module != "std" || !op.HTTP && !trial.IsLocal(op)
	}
	isTransport := func(fn *ir.Head) bool { return strings.HasSuffix(fn.Name, ".RoundTrip") }
	hasTransport := func(unit *ir.Unit) bool {
		return unit.Own && slices.ContainsFunc(slices.Collect(unit.Heads()), isTransport)
	}
	if len(tried) > maxTried || slices.ContainsFunc(survey.Ops, mayDoMore) || slices.ContainsFunc(m.Code.Near(), hasTransport) {
		return false
	}
	busy := false
	for _, n := range m.numbersNear(q.Frame.Func, searchedForStatuses, map[*ir.Func]int{}) {
		switch {
		case n == http.StatusTooManyRequests || n >= http.StatusInternalServerError && n <= http.StatusGatewayTimeout:
			busy = true
		case n > http.StatusCreated && n < 599 && n != http.StatusNoContent && n%100 != 0 && n%100 != 99 && n/100 != 4:
			return false // a status that is not tried may be the one that it is for
		}
	}
	return busy
}

// searchedForStatuses is how many calls below a loop its predicates are looked for.
const searchedForStatuses = 3

// numbersNear returns the integers that a function, and those that it calls, compare something with.
// It leaves out a function that has been searched to that depth.
func (m *simulation) numbersNear(fn *ir.Func, depth int, searched map[*ir.Func]int) (numbers []int64) {
	if before, done := searched[fn]; done && before >= depth {
		return nil
	}
	searched[fn] = depth
	for _, in := range fn.Instrs() {
		if callee := fn.Callee(in.Callee); callee != nil && depth > 0 {
			if body := m.KnowCallee(callee).Body; body != nil {
				numbers = append(numbers, m.numbersNear(body, depth-1, searched)...)
			}
		}
		if in.Op != ir.Binary || token.Token(in.N).Precedence() != token.EQL.Precedence() {
			continue
		}
		for _, arg := range in.Args {
			if c := fn.Const(arg); c.Kind == ir.Number {
				numbers = append(numbers, c.Int)
			}
		}
	}
	return numbers
}
