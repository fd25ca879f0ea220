package study

import (
	"cmp"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/candidate"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// An exhaustionRun is what a site does about a failure that never clears.
type exhaustionRun struct {
	trial    *trial.Trial
	repaired bool // the request is changed between the attempts
	bound    site.Bound
	guards   []trial.Guard
	pauses   []*value.Value // before the second attempt, the third, and so on; nil for none
	lastOnes []machine.Flow // the paths on which the attempts run out
	counter  *trial.CounterTest
	opening  opening
}

// An opening is how the first passes of an exhaustion run count and pause.
type opening struct {
	counterOps map[value.ID]bool
	pauses     []value.ID
}

func (o *opening) note(t *trial.Trial) {
	for _, s := range t.States {
		o.pauses = append(o.pauses, cmp.Or(s.Trace.Pause, value.Nil).Fingerprint().With(value.ID(s.Trace.PausedAt)))
	}
}

// startsLike reports whether p counts and pauses like one that a count has ended, so that it would end alike.
func (p *exhaustionRun) startsLike(earlier *exhaustionRun) bool {
	a, b := p.trial, earlier.trial
	sameFault := slices.Equal(a.Failing, b.Failing) && a.Failure.IsContention() == b.Failure.IsContention() && p.repaired == earlier.repaired
	sameStart := slices.Equal(p.opening.pauses, earlier.opening.pauses) && maps.Equal(p.opening.counterOps, earlier.opening.counterOps)
	return earlier.bound.Limit == site.Count && len(a.States) > 0 && sameFault && sameStart
}

// How many passes are run one by one: at least, and at most.
const (
	fewPasses  = 3
	manyPasses = 128
	// openingPasses show how a failure is counted: the second is the first whose counter has advanced.
	openingPasses = 2
	// overflowPasses are enough for a pause that doubles to overflow.
	overflowPasses = 70
	// fuelPerRun ends the passes of a costly attempt early.
	fuelPerRun = 60_000
)

// exhaust runs a failure that never clears. If that starts like an earlier one that was counted out, it returns the earlier.
func (m *simulation) exhaust(q *study, r *row, earlier []*exhaustionRun) *exhaustionRun {
	t, thorough := m.Begin(q.Setup, r.Failure, r.op.ID), len(earlier) == 0
	p := &exhaustionRun{trial: t, repaired: r.Repaired}
	advance := func() {
		t.Exits, t.Died = nil, nil
		m.Advance(t)
	}
	t.CounterOps = map[value.ID]bool{}
	for t.Pass < openingPasses && len(t.States) > 0 {
		advance()
		p.opening.note(t)
	}
	p.opening.counterOps, t.CounterOps = t.CounterOps, nil
	if i := slices.IndexFunc(earlier, p.startsLike); i >= 0 {
		return earlier[i]
	}
	for t.Pass < fewPasses && len(t.States) > 0 {
		advance()
	}
	if len(t.States) > 0 {
		if m.boundOf(p); p.bound.Limit == "" && len(t.Late) == 0 {
			// The attempts may have run out just now, with only the loop's test to come.
			advance()
		}
	}
	p.readPauses()
	counting := p.bound.Limit == site.Count && !trial.AnyGuard(m.lastGuards(t), value.FromCounter)
	for start := m.Spent; len(t.States) > 0 && (counting || thorough && p.isGrowing() && t.Pass < overflowPasses); {
		if counting && p.stalls() {
			p.bound.Limit, counting = site.None, false
			continue
		}
		if t.Pass >= manyPasses || m.Spent-start >= fuelPerRun {
			m.NoteLimit("limit.passes", "the attempts are not run to their end")
			if counting {
				p.bound.Attempts = trial.CountedOut(t)
			}
			break
		}
		advance()
		p.readPauses()
	}
	if len(t.States) == 0 {
		p.bound, p.lastOnes = site.Bound{Shared: p.bound.Shared}, t.RunningOut()
		if len(p.lastOnes) > 0 || len(t.Died) > 0 {
			p.bound.Limit, p.bound.Attempts = site.Count, 1+len(p.pauses)
		}
	}
	for _, in := range slices.SortedFunc(maps.Keys(t.Tests), func(a, b *ir.Instr) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Pos(), b.Pos()))
	}) {
		// What moves on to the next item after a success is no count of attempts.
		isCursor := r.op.Pages && (q.cursors[in] || !m.Guess.CountsAttempts(t.Tests[in].Name).Fired())
		if test := t.Tests[in]; test.Name != "" && (test.Varied || test.Stuck && !isCursor && p.counter == nil) {
			p.counter = test
		}
	}
	if p.counter == nil && q.Form == site.Recursion {
		p.counter = m.stuckParameter(t)
	}
	return p
}

// stalls reports whether all that could end the attempts is a number that has grown, and now stays short of its limit,
// as a pause does that is capped below it.
func (p *exhaustionRun) stalls() bool {
	tests := slices.Collect(maps.Values(p.trial.Tests))
	return len(p.guards) == 1 && len(tests) == 1 && tests[0].Varied && tests[0].Stuck
}

func (m *simulation) lastGuards(t *trial.Trial) []trial.Guard {
	var staying []state.Path
	for _, s := range t.States {
		staying = append(staying, s.Path)
	}
	return m.Guards(t.Forks, staying, t.Leaving(func(tr *state.Trace) bool { return tr.Failed != nil }))
}

// limitsByTaint says what kind of limit a guard is. The last that applies to some guard counts.
var limitsByTaint = []struct {
	taint value.Taint
	limit site.Limit
}{
	{^value.Taint(0), ""},
	{value.FromContext | value.FromShared, site.Caller},
	{value.FromUnseen | value.FromRandom | value.FromResult | value.FromBody, ""},
	{value.FromClock, site.Deadline},
	{value.FromCounter, site.Count},
}

// boundOf runs one pass that stands for all later ones, and sees what can end it.
func (m *simulation) boundOf(p *exhaustionRun) {
	t := *p.trial
	t.Widened, t.Exits, t.Died, t.Forks, t.Repeats, t.States = true, nil, nil, nil, nil, nil
	t.Tests, t.Forked = map[*ir.Instr]*trial.CounterTest{}, nil
	for _, s := range p.trial.States {
		s = s.Fork()
		m.WidenRegs(t.Setup.Base, t.Cycle.Carried, t.Before, s, value.FromCounter)
		t.States = append(t.States, s)
	}
	m.Advance(&t)
	p.guards = m.lastGuards(&t)
	// A list of what has failed runs out only when its items succeed.
	p.guards = slices.DeleteFunc(p.guards, func(g trial.Guard) bool { return t.Cycle.Variables().TestsRequeued(t.Forked[g.Name]) })
	if p.repaired {
		// That the repair cannot be made does not limit the attempts when it can.
		p.guards = slices.DeleteFunc(p.guards, func(g trial.Guard) bool {
			return g.Taint&value.FromCheck != 0 && g.Taint&(value.FromCounter|value.FromClock|value.FromContext|value.FromChange) == 0
		})
	}

	p.bound.Limit = site.None
	for _, kind := range limitsByTaint {
		for _, g := range p.guards {
			if g.Taint&kind.taint != 0 && !isRenewed(g) || g.Taint == 0 && kind.limit == "" {
				p.bound.Limit, p.bound.Shared = kind.limit, g.Taint&value.FromBudget != 0
			}
		}
	}
	if len(t.States) == 0 {
		p.bound.Limit = ""
	}
	if i := slices.IndexFunc(p.guards, func(g trial.Guard) bool {
		return g.Taint&(value.FromRenewed|value.FromCounter|value.FromUnseen) == value.FromRenewed
	}); i >= 0 && (p.bound.Limit == site.None || p.bound.Limit == site.Caller) {
		p.bound.Broken, p.bound.Pos = site.RenewedTimer, p.guards[i].Pos
	}
	p.lastOnes = slices.DeleteFunc(t.RunningOut(), func(exit machine.Flow) bool {
		return !slices.ContainsFunc(p.guards, func(g trial.Guard) bool {
			return g.Taint&(value.FromCounter|value.FromClock) != 0 && g.Taint&value.FromContext == 0 && exit.Condition.Get(g.Name)&g.Out != 0
		})
	})
	p.trial.Late = t.Repeats
}

// isRenewed holds for a guard that goes by nothing but a time that each pass measures anew.
func isRenewed(g trial.Guard) bool {
	return g.Taint&(value.FromRenewed|value.FromClock|value.FromCounter) == value.FromRenewed
}

// stuckParameter returns a count of attempts that a function passes to itself unchanged, or nil. Another function may test it.
func (m *simulation) stuckParameter(t *trial.Trial) *trial.CounterTest {
	fn := t.Frame.Func
	for i, param := range fn.Params {
		first := t.Cycle.Start.Regs[i]
		changes := func(s *state.State) bool { return s.Regs[i].ID != first.ID }
		if fn.Type(param.Type).Kind != ir.Int || len(t.States) == 0 || slices.ContainsFunc(t.States, changes) {
			continue
		}
		if candidate.IsStepped(fn, ir.Reg(i)) || m.guessed(m.Guess.IsAttemptNumber(param.Name)) {
			return &trial.CounterTest{Name: param.Name, Stuck: true}
		}
	}
	return nil
}
