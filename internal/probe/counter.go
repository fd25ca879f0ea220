package probe

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A counterTest is a comparison in the site that can end it, and that looks like the test of a counter.
type counterTest struct {
	name   string
	pos    token.Pos
	last   id
	pass   int
	stuck  bool // it compared the same values in two passes
	varied bool
}

// observeBranch watches the site's tests of its counter.
func (m *machine) observeBranch(f *frame, s *state) {
	t := m.trial
	if t == nil || f != t.frame || t.following || t.brief || t.surveying || t.cycle.library != nil {
		return
	}
	block := &f.fn.Blocks[f.block]
	i := slices.IndexFunc(block.Instrs, func(in ir.Instr) bool { return in.Dst == f.at.Args[0] && in.Op == ir.Binary && in.Name != "" })
	leaves := t.cycle.loop == 0 || slices.ContainsFunc(block.Succs, func(e ir.Edge) bool { return !f.fn.Within(e.To, t.cycle.loop) })
	if i < 0 || !leaves {
		return
	}
	in := &block.Instrs[i]
	reg, limit := in.Args[0], in.Args[1]
	if in.Flag {
		reg, limit = limit, reg
	}
	counter, bound := m.operand(f, s, reg), m.operand(f, s, limit)
	carried := slices.Contains(t.cycle.carried, reg) && (t.cycle.loop != 0 || m.words.Counters.In(in.Name))
	if (counter.taint|bound.taint)&(fromFailure|fromBody|fromResult) != 0 || counter.aspect != plain || counter.kind != number && !carried ||
		!carried && !counter.from(fromCounter) && !m.words.Counters.In(in.Name) && reg >= 0 && !failureCounters.In(in.Name) {
		return
	}
	test := t.tests[in]
	if test == nil {
		test = &counterTest{name: in.Name, pos: in.Pos()}
		t.tests[in] = test
	}
	if now := counter.id.with(bound.id); test.pass != 0 && test.pass != t.pass {
		test.stuck, test.varied = now == test.last, test.varied || now != test.last
	}
	test.last, test.pass = counter.id.with(bound.id), t.pass
}
