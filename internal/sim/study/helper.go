package study

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A helperResult is the study of one call of a client's helper. A client has hundreds
// of such calls that differ only in what they send, so the others reuse its decisions.
type helperResult struct {
	site         site.Site
	openSettings bool
	grpc, awaits bool
	changes      bool
	notes        []site.Reason
	rows         []*row // without their paths
	retried      []int  // the places of the table's operations among those that were tried
}

func newHelperResult(q *study, found *Observation, tab *table, ops []*state.Operation, notes []site.Reason) *helperResult {
	p := &helperResult{site: *found.Site, openSettings: found.OpenSettings, grpc: q.GRPC, awaits: q.awaits, notes: notes,
		changes: q.changesAlways}
	for _, r := range tab.rows {
		p.rows = append(p.rows, &row{Decision: r.Decision, op: r.op, trace: r.trace})
	}
	for _, op := range tab.ops {
		p.retried = append(p.retried, slices.Index(ops, op))
	}
	return p
}

// cacheKey returns a hash of all that can change how a helper treats failures, or 0 if the site is no such call.
func (m *simulation) cacheKey(q *study, wild *trial.Trial, ops []*state.Operation) value.ID {
	if q.Frame.Parent == nil {
		return 0
	}
	hash := value.ID(q.Cycle.Loop).Named(q.Frame.Func.Unit().Path).Named(q.Frame.Func.Name)
	hash = hash.With(value.ID(len(q.refused))).With(q.Frame.Spot()).With(wild.Decided)
	for _, r := range wild.Repeats {
		hash = hash.With(cmp.Or(r.Trace.Pause, value.Nil).Fingerprint())
	}
	for _, op := range ops {
		if op.Retried || op.Within != nil {
			return 0
		}
		for _, name := range op.Names[q.Frame.Depth:] {
			hash = hash.Named(name)
		}
		if hash = hash.Named(op.Method); op.Write != nil {
			hash = hash.With(value.ID(len(op.Write.Keys) + 1))
		}
	}
	callback := false
	for i, v := range q.Cycle.Start.Regs[:len(q.Frame.Func.Params)] {
		if isCompared(q.Frame.Func, ir.Reg(i)) {
			hash = hash.With(v.Fingerprint())
		}
		m.Walk(&q.Cycle.Start.Path, []*value.Value{v}, func(v *value.Value) bool {
			switch {
			case v.Kind == value.Closure && v.Callee != nil:
				callback, hash = callback || m.isCallers(q, v), hash.Named(v.Callee.Symbol())
			case v.Kind == value.Number, v.Kind == value.Truth, v.Kind == value.Float, v.Aspect == value.Sentinel:
				hash = hash.With(v.ID)
			case calls.IsContext(v):
				hash = hash.With(value.ID(v.Aspect)).With(value.ID(v.Taint & value.FromClock))
			}
			// A payload is what the calls differ in.
			return !v.Boxed
		})
		hash = hash.With(1)
	}
	if callback {
		return 0
	}
	return hash
}

// isCallers reports whether a closure is a literal of the function under study. Any other, such as the
// operation that a client's method hands to a retry library, is the same code at every call that has it.
func (m *simulation) isCallers(q *study, closure *value.Value) bool {
	body := m.KnowCallee(closure.Callee).Body
	return body == nil || calls.SameDeclaration(body, q.Frame.RootFrame().Func)
}

// describeCached describes a site by the cached result of its helper, and by one trial that shows what this call sends again.
func (m *simulation) describeCached(q *study, earlier *helperResult, survey *trial.Trial, ops []*state.Operation) (*Observation, *table) {
	for _, note := range earlier.notes {
		m.Log.Note(note)
	}
	tab := &table{}
	for _, i := range earlier.retried {
		tab.ops = append(tab.ops, ops[i])
	}
	tab.main, tab.staysOnSuccess, q.GRPC = tab.ops[0], q.repeatsAny(survey, tab.ops), earlier.grpc
	q.awaits, q.changesAlways = q.awaits || earlier.awaits, earlier.changes

	s := earlier.site
	s.Writes, s.SpentBody = nil, nil
	failure, ambiguous := s.Ambiguous()
	if going := append(s.Retried(), s.MayRetry()...); !ambiguous && len(going) > 0 {
		failure = going[0].Failure
	}
	sends := func(op *state.Operation) bool { return op.Write != nil || op.Readers != nil }
	if failure.Name != "" && slices.ContainsFunc(ops, sends) {
		if r := m.judgeRow(m.try(q, failure, tab.main.ID), tab.main, failure, value.FromFailure|value.FromBody); r != nil {
			r.steps, tab.rows = []*row{r}, []*row{r}
			m.describeRepeats(&s, tab)
		}
	}
	tab.rows = earlier.rows
	return &Observation{Site: &s, OpenSettings: earlier.openSettings}, tab
}

// isCompared reports whether a function compares a string parameter, as it may after its attempts.
func isCompared(fn *ir.Func, reg ir.Reg) bool {
	return slices.ContainsFunc(fn.Blocks, func(block ir.Block) bool {
		return slices.ContainsFunc(block.Instrs, func(in ir.Instr) bool {
			compares := in.Op == ir.Binary && token.Token(in.N).Precedence() == token.EQL.Precedence()
			return compares && fn.Type(fn.Params[reg].Type).Kind == ir.String && slices.Contains(in.Args, reg)
		})
	})
}
