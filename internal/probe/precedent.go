package probe

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A precedent is the study of one call of a client's helper. A client has hundreds
// of such calls that differ only in what they send, so the others reuse its decisions.
type precedent struct {
	site         site.Site
	openSettings bool
	grpc, awaits bool
	rows         []*row // without their paths
	retried      []int  // the places of the table's operations among those that were tried
}

func newPrecedent(q *inquiry, found *Finding, tab *table, ops []*operation) *precedent {
	p := &precedent{site: *found.Site, openSettings: found.OpenSettings, grpc: q.grpc, awaits: q.awaits}
	for _, r := range tab.rows {
		p.rows = append(p.rows, &row{Decision: r.Decision, op: r.op, trace: r.trace})
	}
	for _, op := range tab.ops {
		p.retried = append(p.retried, slices.Index(ops, op))
	}
	return p
}

// likeness returns a hash of all that can change how a helper treats failures, or 0 if the site is no such call.
func (m *machine) likeness(q *inquiry, wild *trial, ops []*operation) id {
	if q.frame.parent == nil || !slices.ContainsFunc(ops, func(op *operation) bool { return op.http }) {
		return 0
	}
	hash := id(q.cycle.loop).named(q.frame.fn.Unit().Path).named(q.frame.fn.Name).with(q.frame.spot()).with(wild.decided)
	for _, r := range wild.repeats {
		hash = hash.with(cmp.Or(r.trace.pause, nilVal).gist())
	}
	for _, op := range ops {
		if op.retried || op.builtIn != nil {
			return 0
		}
		for _, name := range op.names[q.frame.depth:] {
			hash = hash.named(name)
		}
		if hash = hash.named(op.method); op.write != nil {
			hash = hash.with(id(len(op.write.marks) + 1))
		}
	}
	callback := false
	for i, v := range q.cycle.start.regs[:len(q.frame.fn.Params)] {
		if isCompared(q.frame.fn, ir.Reg(i)) {
			hash = hash.with(v.gist())
		}
		m.walk(&q.cycle.start.world, []*value{v}, func(v *value) bool {
			switch {
			case v.kind == closure:
				callback = true
			case v.kind == number, v.kind == truth, v.kind == float:
				hash = hash.with(v.id)
			case isContext(v):
				hash = hash.with(id(v.aspect)).with(id(v.taint & fromClock))
			}
			// A payload is what the calls differ in.
			return !v.boxed
		})
		hash = hash.with(1)
	}
	if callback {
		return 0
	}
	return hash
}

// describeLike describes a site by its precedent, and by one trial that shows what this call sends again.
func (m *machine) describeLike(q *inquiry, earlier *precedent, survey *trial, ops []*operation) (*Finding, *table) {
	tab := &table{}
	for _, i := range earlier.retried {
		tab.ops = append(tab.ops, ops[i])
	}
	tab.main, tab.staysOnSuccess, q.grpc = tab.ops[0], survey.repeatsAny(tab.ops), earlier.grpc
	q.awaits = q.awaits || earlier.awaits

	s := earlier.site
	s.Writes, s.SpentBody = nil, nil
	failure, ambiguous := s.Ambiguous()
	if retried := s.Retried(); !ambiguous && len(retried) > 0 {
		failure = retried[0].Failure
	}
	if failure.Name != "" && slices.ContainsFunc(ops, func(op *operation) bool { return op.write != nil || op.readers != nil }) {
		if r := m.judgeRow(m.try(q, failure, tab.main.id), tab.main, failure, fromFailure|fromBody); r != nil {
			r.others, tab.rows = r.repeats, []*row{r}
			m.describeRepeats(&s, tab)
		}
	}
	tab.rows = earlier.rows
	return &Finding{Site: &s, OpenSettings: earlier.openSettings}, tab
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
