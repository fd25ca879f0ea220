package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A trial is one run of a cycle's passes, with every operation working or with one of them failing in one way.
type trial struct {
	*inquiry
	failure   catalog.Failure
	surveying bool // nothing is made to fail
	failing   []id // the operations that are; nil for any
	brief     bool // a path ends when it is back at its failed operation

	pass      int
	serial    int      // of the last draw before this pass
	wentRound bool     // some path has come to the end of a pass
	widened   bool     // this pass stands for all later ones
	states    []*state // at the start of the next pass
	before    *state   // at the start of the last one
	exits     []flow
	died      []world
	forks     []id
	forked    map[id]bool
	repeats   []repeat
	late      []repeat // in the pass that stands for all later ones
	ops       []*operation
	idle      []*sending // the operations of the passes that came back with no failure
	tests     map[*ir.Instr]*counterTest

	reckonings map[id]bool // what has been worked out from a counter; nil unless that is watched

	weighing, stale bool // calls are weighed against their fuel; one was too heavy
	following       bool // the passes are over
	consulting      bool // a library is calling a predicate
	transactions    int
	recursing       []*state

	decided  id     // a hash of the branches that failed paths could take one way only
	heldType string // the latest error type that a standard failure was found to have
}

// A repeat is a path that has come back to an operation.
type repeat struct {
	world
	op   *operation
	pass int
}

// begin starts a trial.
func (m *machine) begin(q *inquiry, failure catalog.Failure, failing ...id) *trial {
	return &trial{inquiry: q, failure: failure, failing: failing, states: []*state{q.cycle.start.fork()}, tests: map[*ir.Instr]*counterTest{}}
}

// advance runs the next pass of a trial.
func (m *machine) advance(t *trial) {
	if len(t.states) == 0 {
		return
	}
	m.trial, m.top = t, t.frame
	t.pass, t.serial = t.pass+1, m.serial
	t.frame.ctx, t.before = t.base.named(t.failure.Name).with(id(t.pass)), t.states[0].fork()
	again, exits := t.cycle.pass(t.states)
	t.exits, t.states, t.wentRound = append(t.exits, exits...), nil, t.wentRound || len(again) > 0
	for _, s := range again {
		if s.trace.failed == nil && !t.surveying {
			continue
		}
		m.markChanges(t, s)
		trace := s.note()
		if trace.failed == nil {
			trace.sentBefore, t.idle = trace.sent, append(t.idle, trace.sent)
		}
		trace.sent, trace.spentEarlier = nil, trace.spent
		t.states = append(t.states, s)
	}
}

// fork notes a condition that paths have taken both ways.
func (t *trial) fork(condition id) {
	if t.forked == nil {
		t.forked = map[id]bool{}
	}
	if !t.forked[condition] {
		t.forked[condition], t.forks = true, append(t.forks, condition)
	}
}

// count returns the number of passes before this one.
func (t *trial) count() *value {
	if t.widened {
		return someValue(20, noType, fromCounter)
	}
	if t.pass == 1 {
		return numberOf(0)
	}
	return numberOf(int64(t.pass - 1)).tainted(fromCounter)
}

// hasFailed reports whether a path has had its failure in this pass.
func (t *trial) hasFailed(tr *trace) bool { return tr.failed != nil && tr.failedPass == t.pass }

// inBody reports whether a frame is at the site's own level, and not in a loop within it.
func (t *trial) inBody(f *frame) bool {
	return f == t.frame && t.cycle.library == nil && f.fn.Blocks[f.block].Loop == t.cycle.loop
}

// isClient reports whether the site is a call of a client, a library's or the user's, that retries whatever it is asked to send.
func (t *trial) isClient() bool {
	called := t.frame
	for called.depth > 1 {
		called = called.parent
	}
	isOperation := func(arg *value) bool { return arg.kind == closure && len(arg.typ.Returns) > 0 }
	return t.cycle.form == site.Client || !called.inRoot() && !slices.ContainsFunc(called.args, isOperation)
}

// isOwn reports whether a frame runs the site's own code: its function, or the one under study with its literals.
func (t *trial) isOwn(f *frame) bool { return f == t.frame || f.inRoot() }

func (t *trial) isTop(c *call) bool { return c.frame == t.frame && !t.consulting }

func (t *trial) topID() id { return t.frame.path.with(t.frame.spot()) }

// outlives reports whether what a value refers to was there before the first attempt.
func (t *trial) outlives(v *value) bool { return v.kind != ref || t.cycle.start.heap.get(v.obj) != nil }

// describesFailure reports whether an error that is made now is the attempt's own account of its failure.
func (t *trial) describesFailure(c *call) bool {
	return t.hasFailed(c.trace) && !t.following && (t.cycle.form != site.Recursion || c.frame != t.frame)
}

// repeatsOf returns the paths that have come back to an operation.
func (t *trial) repeatsOf(op *operation) []repeat {
	return slices.DeleteFunc(slices.Clone(t.repeats), func(r repeat) bool { return r.op.id != op.id })
}

// repeatsAny reports whether a path has come back to one of the operations, other than for its next page.
func (t *trial) repeatsAny(ops []*operation) bool {
	return slices.ContainsFunc(ops, func(op *operation) bool { return !op.pages && len(t.repeatsOf(op)) > 0 })
}

// leaving returns the paths that have left the cycle and that pass a test.
func (t *trial) leaving(test func(*trace) bool) (worlds []world) {
	for _, exit := range t.exits {
		worlds = append(worlds, exit.world)
	}
	return slices.DeleteFunc(append(worlds, t.died...), func(w world) bool { return !test(w.trace) })
}

func worldsOf(repeats []repeat) []world {
	worlds := make([]world, len(repeats))
	for i, r := range repeats {
		worlds[i] = r.world
	}
	return worlds
}
