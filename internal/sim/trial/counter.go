package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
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
	if t.Phase != scenario.Attempting || t.brief || f != t.Frame || t.ByLibrary {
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
	if (counter.Taint|bound.Taint)&(value.FromFailure|value.FromBody|value.FromResult) != 0 || !t.counts(reg, counter, in.Name) {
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

// counts reports whether the operand of a comparison is, or is meant to be, the cycle's counter.
func (t *trial) counts(reg ir.Reg, v *value.Value, name string) bool {
	m := t.m
	named := func() bool { return m.Log.Add(m.Guess.CountsAttempts(name), m.Pos(t.Frame)) }
	switch {
	case v.Aspect != value.Plain:
		return false
	case slices.Contains(t.cycle.carried, reg) && (t.cycle.loop != 0 || named()):
		return true
	case v.Kind != value.Number:
		return false
	}
	return v.DependsOn(value.FromCounter) || reg < 0 || named() || m.Log.Add(m.Guess.CountsFailures(name), m.Pos(t.Frame))
}

// stuckParameter returns a count of attempts that a function passes to itself unchanged, or nil. Another function may test it.
func (m *simulation) stuckParameter(t *trial) *counterTest {
	fn := t.Frame.Func
	for i, param := range fn.Params {
		first := t.cycle.start.Regs[i]
		changes := func(s *state.State) bool { return s.Regs[i].ID != first.ID }
		if fn.Type(param.Type).Kind != ir.Int || len(t.states) == 0 || slices.ContainsFunc(t.states, changes) {
			continue
		}
		if isStepped(fn, ir.Reg(i)) || m.guessed(m.Guess.IsAttemptNumber(param.Name)) {
			return &counterTest{name: param.Name, stuck: true}
		}
	}
	return nil
}

// isStepped reports whether a function passes a parameter, less or plus one, to itself or to a function that calls it.
func isStepped(fn *ir.Func, param ir.Reg) bool {
	var stepped []ir.Reg
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			steps := in.Op == ir.Binary && (token.Token(in.N) == token.ADD || token.Token(in.N) == token.SUB)
			if steps && in.Args[0] == param && in.Args[1] < 0 && fn.Consts[^in.Args[1]].Int == 1 {
				stepped = append(stepped, in.Dst)
			}
			if callee := fn.Callee(in.Callee); callee != nil && slices.ContainsFunc(in.Args, func(r ir.Reg) bool { return slices.Contains(stepped, r) }) {
				if body := fn.Unit().Func(callee.Name); body != nil && (body == fn || body.MutuallyRecursive(fn)) {
					return true
				}
			}
		}
	}
	return false
}
