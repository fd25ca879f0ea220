package trial

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Trial is one run of a cycle's passes, with every operation working or with one of them failing in one way.
type Trial struct {
	scenario.Passive
	m     *Simulator
	Setup *Setup
	Cycle *Cycle

	Failure catalog.Failure // for those who judge the trial; while it runs, the scenario is asked
	Failing []value.ID      // the operations that are made to fail; nil for any
	Brief   bool            // a path ends when it is back at its failed operation

	Focus *Focus         // the one error that it follows, if any
	aside *machine.Frame // a call that is running and that has nothing to do with the failure

	WentRound bool           // some path has come to the end of a pass
	States    []*state.State // at the start of the next pass
	Before    *state.State   // at the start of the last one
	Exits     []machine.Flow
	Died      []state.Path
	Forks     []value.ID
	Forked    map[value.ID]*ir.Instr // the branch that first turned on each
	Options   []value.ID             // those of the forks that turn on a flag or a name which a caller chooses
	Repeats   []Repeat
	Late      []Repeat // in the pass that stands for all later ones
	Ops       []*state.Operation
	Idle      []*state.OpList // the operations of the passes that came back with no failure
	Outlasted []*state.OpList // those of the passes after which another has come back too
	Tests     map[*ir.Instr]*CounterTest

	Rests      []value.ID        // the lengths of the lists that have the taint FromRest
	CounterOps map[value.ID]bool // what has been worked out from a counter; nil unless that is watched
	Decided    value.ID          // a hash of the branches that failed paths could take one way only
	recursing  []*state.State
	made       []MadeError
}

// A Repeat is a path that has come back to an operation.
type Repeat struct {
	state.Path
	Op   *state.Operation
	Pass int
}

// Begin starts a trial.
func (m *Simulator) Begin(q *Setup, failure catalog.Failure, failing ...value.ID) *Trial {
	t := &Trial{m: m, Setup: q, Cycle: q.Cycle, Failing: failing, Tests: map[*ir.Instr]*CounterTest{}}
	if q.Cycle.Errors == nil {
		q.Cycle.Errors = m.newErrorLog()
	}
	t.States = []*state.State{q.Cycle.Start.Fork()}
	t.Subject, t.Phase, t.Failure = q.Subject, scenario.Attempting, failure
	t.Assume(failure)
	return t
}

// As returns the trial as that of another failure, which runs alike.
func (t *Trial) As(failure catalog.Failure) *Trial {
	like := *t
	like.Failure, like.Compared = failure, false
	like.Assume(failure)
	for _, e := range t.made {
		t.Cycle.Errors.noteMade(e.Symbol, failure, e.Op)
	}
	return &like
}

// Advance runs the next pass of a trial.
func (m *Simulator) Advance(t *Trial) {
	if len(t.States) == 0 {
		return
	}
	m.SetMode(t)
	m.Top = t.Frame
	t.Pass, t.Serial = t.Pass+1, m.Serial
	t.Frame.Context, t.Before = t.Setup.Base.Named(t.Failure.Name).With(value.ID(t.Pass)), t.States[0].Fork()
	again, exits := t.Cycle.Pass(t)
	t.Exits, t.States, t.WentRound = append(t.Exits, exits...), nil, t.WentRound || len(again) > 0
	for _, s := range again {
		if s.Trace.Failed == nil && !t.Surveying {
			continue
		}
		m.markChanges(t, s)
		trace := s.Note()
		if trace.Failed == nil {
			t.Outlasted = append(t.Outlasted, trace.SentBefore)
			trace.SentBefore, t.Idle = trace.Sent, append(t.Idle, trace.Sent)
		}
		trace.Sent, trace.SpentEarlier = nil, trace.Spent
		t.States = append(t.States, s)
	}
}

// RepeatsOf returns the paths that have come back to an operation.
func (t *Trial) RepeatsOf(op *state.Operation) []Repeat {
	return slices.DeleteFunc(slices.Clone(t.Repeats), func(r Repeat) bool { return r.Op.ID != op.ID })
}

// Leaving returns the paths that have left the cycle and that pass a test.
func (t *Trial) Leaving(test func(*state.Trace) bool) (paths []state.Path) {
	for _, exit := range t.Exits {
		paths = append(paths, exit.Path)
	}
	return slices.DeleteFunc(append(paths, t.Died...), func(w state.Path) bool { return !test(w.Trace) })
}

// PathsOf returns the paths of some repeats.
func PathsOf(repeats []Repeat) []state.Path {
	paths := make([]state.Path, len(repeats))
	for i, r := range repeats {
		paths[i] = r.Path
	}
	return paths
}

// LeavingAfter returns the paths that have left the cycle after an operation has failed.
func (t *Trial) LeavingAfter(op *state.Operation) []state.Path {
	return t.Leaving(func(t *state.Trace) bool { return t.Failure() == op.ID })
}

// CirclingAfter returns the paths on which a library goes on after an operation has failed, though the next attempt
// has failed before it got as far as that.
func (t *Trial) CirclingAfter(op *state.Operation) (paths []state.Path) {
	for _, s := range t.States {
		if t.Brief && t.ByLibrary && s.Trace.Failure() == op.ID && !t.HasFailed(s.Trace) {
			paths = append(paths, s.Path)
		}
	}
	return paths
}

// ExitAfter returns where the code goes on when an operation's failure has ended a loop, if that is one place.
func (t *Trial) ExitAfter(op *state.Operation) token.Pos {
	block := -1
	for _, exit := range t.Exits {
		if exit.Trace.Failure() != op.ID {
			continue
		}
		if t.Loop == 0 || block >= 0 && block != exit.Block {
			return token.NoPos
		}
		block = exit.Block
	}
	if block < 0 {
		return token.NoPos
	}
	instrs := t.Frame.Func.Blocks[block].Instrs
	if i := slices.IndexFunc(instrs, func(in ir.Instr) bool { return in.Op == ir.Call }); i >= 0 {
		return instrs[i].Pos()
	}
	return instrs[len(instrs)-1].Pos()
}

// Moved reports whether a carried register had changed by the start of a trial's last pass.
func (t *Trial) Moved(r ir.Reg) bool {
	return t.Before.Regs[r].Fingerprint() != t.Cycle.Start.Regs[r].Fingerprint()
}

// RunningOut returns the exits that neither a context nor some other operation has chosen.
func (t *Trial) RunningOut() []machine.Flow {
	return slices.DeleteFunc(slices.Clone(t.Exits), func(exit machine.Flow) bool {
		return exit.Trace.Failed == nil || ContextEnded(exit.Path) || !t.HasFailed(exit.Trace) && exit.Trace.Sent != nil
	})
}

// Stands reports whether an operation is sent as it was in the last pass.
func (r Repeat) Stands() bool {
	return r.Op.Inputs&(value.FromChange|value.FromItem|value.FromCounter) == 0
}
