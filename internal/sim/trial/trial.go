package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A trial is one run of a cycle's passes, with every operation working or with one of them failing in one way.
type trial struct {
	scenario.Passive
	m     *simulation
	study *study
	cycle *cycle

	failing []value.ID // the operations that are made to fail; nil for any
	brief   bool       // a path ends when it is back at its failed operation

	focus *focus         // the one error that it follows, if any
	aside *machine.Frame // a call that is running and that has nothing to do with the failure

	wentRound bool           // some path has come to the end of a pass
	states    []*state.State // at the start of the next pass
	before    *state.State   // at the start of the last one
	exits     []machine.Flow
	died      []state.Path
	forks     []value.ID
	forked    map[value.ID]*ir.Instr // the branch that first turned on each
	options   []value.ID             // those of the forks that turn on a flag or a name which a caller chooses
	repeats   []repeat
	late      []repeat // in the pass that stands for all later ones
	ops       []*state.Operation
	idle      []*state.OpList // the operations of the passes that came back with no failure
	tests     map[*ir.Instr]*counterTest

	counterOps map[value.ID]bool // what has been worked out from a counter; nil unless that is watched
	decided    value.ID          // a hash of the branches that failed paths could take one way only
	recursing  []*state.State
}

// A repeat is a path that has come back to an operation.
type repeat struct {
	state.Path
	op   *state.Operation
	pass int
}

// begin starts a trial.
func (m *simulation) begin(q *study, failure catalog.Failure, failing ...value.ID) *trial {
	t := &trial{m: m, study: q, cycle: q.cycle, failing: failing, tests: map[*ir.Instr]*counterTest{}}
	if q.cycle.errors == nil {
		q.cycle.errors = m.newErrorLog()
	}
	t.states = []*state.State{q.cycle.start.Fork()}
	t.Subject, t.Phase, t.Failure = q.Subject, scenario.Attempting, failure
	return t
}

// advance runs the next pass of a trial.
func (m *simulation) advance(t *trial) {
	if len(t.states) == 0 {
		return
	}
	m.SetMode(t)
	m.Top = t.Frame
	t.Pass, t.Serial = t.Pass+1, m.Serial
	t.Frame.Context, t.before = t.study.base.Named(t.Failure.Name).With(value.ID(t.Pass)), t.states[0].Fork()
	again, exits := t.cycle.pass(t)
	t.exits, t.states, t.wentRound = append(t.exits, exits...), nil, t.wentRound || len(again) > 0
	for _, s := range again {
		if s.Trace.Failed == nil && !t.Surveying {
			continue
		}
		m.markChanges(t, s)
		trace := s.Note()
		if trace.Failed == nil {
			trace.SentBefore, t.idle = trace.Sent, append(t.idle, trace.Sent)
		}
		trace.Sent, trace.SpentEarlier = nil, trace.Spent
		t.states = append(t.states, s)
	}
}

// repeatsOf returns the paths that have come back to an operation.
func (t *trial) repeatsOf(op *state.Operation) []repeat {
	return slices.DeleteFunc(slices.Clone(t.repeats), func(r repeat) bool { return r.op.ID != op.ID })
}

// repeatsAny reports whether a path has come back to one of the operations, other than
// for its next page, or after a result that was a failure in all but name.
func (t *trial) repeatsAny(ops []*state.Operation) bool {
	return slices.ContainsFunc(ops, func(op *state.Operation) bool { return !op.Pages && !t.study.judged[op.ID] && len(t.repeatsOf(op)) > 0 })
}

// leaving returns the paths that have left the cycle and that pass a test.
func (t *trial) leaving(test func(*state.Trace) bool) (worlds []state.Path) {
	for _, exit := range t.exits {
		worlds = append(worlds, exit.Path)
	}
	return slices.DeleteFunc(append(worlds, t.died...), func(w state.Path) bool { return !test(w.Trace) })
}

func pathsOf(repeats []repeat) []state.Path {
	worlds := make([]state.Path, len(repeats))
	for i, r := range repeats {
		worlds[i] = r.Path
	}
	return worlds
}

// leavingAfter returns the paths that have left the cycle after an operation has failed.
func (t *trial) leavingAfter(op *state.Operation) []state.Path {
	return t.leaving(func(t *state.Trace) bool { return t.Failure() == op.ID })
}
