package trial

import (
	"go/constant"
	"go/token"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A CounterTest is a comparison in the site that can end it, and that looks like the test of a counter.
type CounterTest struct {
	Name   string
	Pos    token.Pos
	last   value.ID
	pass   int
	Stuck  bool // it compared the same values in two passes
	Varied bool

	gap   int64       // the counter less its limit, if both are known
	step  int64       // by which the gap has changed in each pass; 0 if that is not known, or not always the same
	op    token.Token // that compares the gap with 0
	early bool        // it comes before the attempt of its pass
}

// observeCounter watches the site's tests of its counter.
func (t *Trial) observeCounter(f *machine.Frame, s *state.State) {
	m := t.m
	if t.Phase != scenario.Attempting || t.Brief || f != t.Frame || t.ByLibrary {
		return
	}
	block := &f.Func.Blocks[f.Block]
	i := slices.IndexFunc(block.Instrs, func(in ir.Instr) bool { return in.Dst == f.Instr.Args[0] && in.Op == ir.Binary })
	leaves := t.Cycle.Loop == 0 || slices.ContainsFunc(block.Succs, func(e ir.Edge) bool { return !f.Func.Within(e.To, t.Cycle.Loop) })
	if i < 0 || !leaves {
		return
	}
	in := &block.Instrs[i]
	reg, limit := in.Args[0], in.Args[1]
	if in.Flag {
		reg, limit = limit, reg
	}
	counter, bound := m.Operand(f, s, reg), m.Operand(f, s, limit)
	if (counter.Taint|bound.Taint)&(value.FromFailure|value.FromBody|value.FromResult) != 0 {
		return
	}
	// The counter of a range over a number has no name.
	isRange := in.Name == "" && counter.Kind == value.Number && bound.Kind == value.Number
	if !isRange && (in.Name == "" || !t.counts(reg, counter, in.Name)) {
		return
	}
	test := t.Tests[in]
	if test == nil {
		test = &CounterTest{Name: in.Name, Pos: in.Pos()}
		t.Tests[in] = test
	}
	if now := counter.ID.With(bound.ID); test.pass != 0 && test.pass != t.Pass {
		test.Stuck, test.Varied = now == test.last, test.Varied || now != test.last
	}
	if test.pass != t.Pass {
		test.measure(in, m.Operand(f, s, in.Args[0]), m.Operand(f, s, in.Args[1]), t.Pass)
		test.early = !t.HasFailed(s.Trace)
	}
	test.last, test.pass = counter.ID.With(bound.ID), t.Pass
}

// measure notes how far apart the operands of the test are in a pass.
func (test *CounterTest) measure(in *ir.Instr, left, right *value.Value, pass int) {
	a, knownLeft := left.Integer()
	b, knownRight := right.Integer()
	switch step := a - b - test.gap; {
	case !knownLeft || !knownRight || test.pass != pass-1:
		test.step = 0
	case pass == 2:
		test.step = step
	case step != test.step:
		test.step = 0
	}
	test.gap, test.op = a-b, token.Token(in.N)
}

// attempts returns how many attempts are made before the test turns, if its counter goes on as it has. Otherwise it returns 0.
func (test *CounterTest) attempts() int {
	if test.step == 0 || test.gap != 0 && (test.gap < 0) == (test.step < 0) {
		return 0
	}
	holds := func(passes int64) bool {
		return constant.Compare(constant.MakeInt64(test.gap+passes*test.step), test.op, constant.MakeInt64(0))
	}
	// The test turns where the gap reaches 0, or where it has just passed it.
	reached := -test.gap / test.step
	for _, passes := range []int64{reached, reached + 1} {
		if holds(passes) != holds(0) && passes < math.MaxInt-int64(test.pass) {
			if test.early {
				passes--
			}
			return test.pass + int(passes)
		}
	}
	return 0
}

// CountedOut returns the attempts of a run that has been cut short, by arithmetic, or 0 if they are not known.
func CountedOut(t *Trial) (least int) {
	if r := t.Cycle.Library; r != nil {
		attempts, known := r.Policy.Get(catalog.Attempts).Integer()
		if !known {
			return 0
		}
		return int(max(attempts, 0))
	}
	for _, test := range t.Tests {
		if n := test.attempts(); test.Varied && n == 0 {
			return 0
		} else if test.Varied && (least == 0 || n < least) {
			least = n
		}
	}
	return least
}

// counts reports whether the operand of a comparison is, or is meant to be, the cycle's counter.
func (t *Trial) counts(reg ir.Reg, v *value.Value, name string) bool {
	m := t.m
	named := func() bool { return m.Log.Add(m.Guess.CountsAttempts(name), m.Pos(t.Frame)) }
	switch {
	case v.Aspect != value.Plain:
		return false
	case slices.Contains(t.Cycle.Carried, reg) && (t.Cycle.Loop != 0 || named()):
		return true
	case v.Kind != value.Number:
		return false
	}
	return v.DependsOn(value.FromCounter) || reg < 0 || named() || m.Log.Add(m.Guess.CountsFailures(name), m.Pos(t.Frame))
}
