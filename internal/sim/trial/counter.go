package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A counterTest is a comparison in the site that can end it, and that looks like the test of a counter.
type counterTest struct {
	name   string
	pos    token.Pos
	last   value.ID
	pass   int
	stuck  bool // it compared the same values in two passes
	varied bool
}

// observeCounter watches the site's tests of its counter.
func (t *trial) observeCounter(f *machine.Frame, s *state.State) {
	m := t.m
	if f != t.Frame || t.Phase == scenario.Aftermath || t.brief || t.Surveying || t.cycle.library != nil {
		return
	}
	block := &f.Func.Blocks[f.Block]
	i := slices.IndexFunc(block.Instrs, func(in ir.Instr) bool { return in.Dst == f.Instr.Args[0] && in.Op == ir.Binary && in.Name != "" })
	leaves := t.cycle.loop == 0 || slices.ContainsFunc(block.Succs, func(e ir.Edge) bool { return !f.Func.Within(e.To, t.cycle.loop) })
	if i < 0 || !leaves {
		return
	}
	in := &block.Instrs[i]
	reg, limit := in.Args[0], in.Args[1]
	if in.Flag {
		reg, limit = limit, reg
	}
	counter, bound := m.Operand(f, s, reg), m.Operand(f, s, limit)
	carried := slices.Contains(t.cycle.carried, reg) && (t.cycle.loop != 0 || m.Words.Counters.In(in.Name))
	if (counter.Taint|bound.Taint)&(value.FromFailure|value.FromBody|value.FromResult) != 0 || counter.Aspect != value.Plain || counter.Kind != value.Number && !carried ||
		!carried && !counter.DependsOn(value.FromCounter) && !m.Words.Counters.In(in.Name) && reg >= 0 && !guess.FailureCounters.In(in.Name) {
		return
	}
	test := t.tests[in]
	if test == nil {
		test = &counterTest{name: in.Name, pos: in.Pos()}
		t.tests[in] = test
	}
	if now := counter.ID.With(bound.ID); test.pass != 0 && test.pass != t.Pass {
		test.stuck, test.varied = now == test.last, test.varied || now != test.last
	}
	test.last, test.pass = counter.ID.With(bound.ID), t.Pass
}
