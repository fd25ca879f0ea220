package probe

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A trial is one run of a cycle's passes, with every operation working or with one of them failing in one way.
type trial struct {
	*inquiry
	failure   catalog.Failure
	surveying bool // nothing is made to fail
	failing   []id // the operations that are; nil for any
	brief     bool // a path ends when it is back at its failed operation

	pass    int
	serial  int      // of the last draw before this pass
	widened bool     // this pass stands for all later ones
	states  []*state // at the start of the next pass
	before  *state   // at the start of the last one
	exits   []flow
	died    []world
	forks   []id
	forked  map[id]bool
	repeats []repeat
	late    []repeat // in the pass that stands for all later ones
	ops     []*operation
	idle    []*sending // the operations of the passes that came back with no failure
	tests   map[*ir.Instr]*counterTest

	weighing, stale bool // calls are weighed against their fuel; one was too heavy
	following       bool // the passes are over
	consulting      bool // a library is calling a predicate
	transactions    int
	recursing       []*state

	statusType string // the latest error type with a status that was tested for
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
	t.exits, t.states = append(t.exits, exits...), nil
	for _, s := range again {
		if s.trace.failed == nil && !t.surveying {
			continue
		}
		m.markChanges(t, s)
		trace := s.note()
		if trace.failed == nil {
			trace.sentBefore, t.idle = trace.sent, append(t.idle, trace.sent)
		}
		trace.sent = nil
		t.states = append(t.states, s)
	}
}

// markChanges taints what a pass has changed for the next one.
func (m *machine) markChanges(t *trial, s *state) {
	var changed func(old, now *value) *value
	changed = func(old, now *value) *value {
		switch {
		case old == nil || now == nil || old.id == now.id:
		case now.kind == number || now.kind == float || now.typ.Kind == ir.Int:
			if !now.from(fromFailure) {
				return now.tainted(fromCounter)
			}
		case now.kind == text || now.typ.Kind == ir.String:
			if now.draw == nil && !now.from(fromCounter) {
				return now.tainted(fromChange)
			}
		case now.typ.Kind == ir.List && now.typ.Elem().Kind != ir.Int && !now.from(fromCounter):
			if m.deep(&s.world, now).taint&(fromFailure|fromCause) == 0 {
				return now.tainted(fromChange)
			}
		case now.kind == record:
			now = now.clone()
			now.fields = slices.Clone(now.fields)
			for i, f := range now.fields {
				now.fields[i].val = changed(old.member(f.name, noType), f.val)
			}
		}
		return now
	}
	for _, r := range t.cycle.carried {
		old, now := t.before.regs[r], s.regs[r]
		if old != nil && now != nil && old.kind == ref && now.kind == ref && now.typ.Elem().Kind == ir.Int && now.typ.Kind == ir.Pointer {
			m.amend(&s.world, now, func(content *value) { content.taint |= fromCounter })
		}
		s.regs[r] = changed(old, now)
	}
	t.before.heap.diff(s.heap, func(name id, x, y *object) bool {
		if y != nil && (x != nil || !y.local) {
			old := y.val.untouched()
			if x != nil {
				old = x.val
			}
			s.heap = s.heap.set(name, &object{changed(old, y.val), y.depth, y.local})
		}
		return true
	})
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

func (t *trial) isTop(c *call) bool { return c.frame == t.frame && !t.consulting }

func (t *trial) topID() id { return t.frame.path.with(t.frame.spot()) }

// outlives reports whether what a value refers to was there before the first attempt.
func (t *trial) outlives(v *value) bool { return v.kind != ref || t.cycle.start.heap.get(v.obj) != nil }

// describesFailure reports whether an error that is made now is the attempt's own account of its failure.
func (t *trial) describesFailure(c *call) bool {
	return t.hasFailed(c.trace) && !t.following && (t.cycle.form != site.Recursion || c.frame != t.frame)
}

// place describes where an operation stands in the site, and names the attempt in the user's words.
func (t *trial) place(m *machine, c *call, op *operation) {
	var stack []*frame
	for f := c.frame; f != t.frame.parent; f = f.parent {
		stack = append([]*frame{f}, stack...)
		if loop := f.fn.Blocks[f.block].Loop; t.isInnerService(f, loop) && m.words.Items.Starts(c.short) {
			t.session = true
		}
		if f != t.frame && c.reach == "" && !strings.Contains(f.fn.Name, "$") && m.spanOf(f.fn).blunt && !m.spanOf(f.fn).remote {
			op.attempt.Blunt = true
		}
		op.retried = op.retried || f != t.frame && len(f.fn.Retries) > 0
	}
	op.top = t.topID()
	if len(stack) > 1 && t.cycle.library == nil {
		op.inputs |= m.inputsOf(&c.world, stack[1].args).taint
	}
	op.mayMark = op.callback || c.value != nil || c.body != nil

	namer := t.frame.rootFrame()
	op.attempt.Name = namer.at.Name
	for i, f := range stack {
		intoLiteral := i+1 < len(stack) && stack[i+1].inRoot() && strings.Contains(stack[i+1].fn.Name, "$")
		runs := i == 0 && t.cycle.library != nil && t.cycle.form != site.Client
		switch {
		case intoLiteral:
			continue
		case f.inRoot() && !runs:
			namer, op.attempt.Name, op.call = f, f.at.Name, m.pos(f)
		case (runs || f.at.Callee == 0) && i+1 < len(stack) && !strings.Contains(stack[i+1].fn.Name, "$"):
			op.attempt.Name = stack[i+1].fn.Name
		case (runs || f.at.Callee == 0) && c.callee != nil && i+1 == len(stack):
			op.attempt.Name = c.callee.Name
		case runs && i+1 == len(stack) && f.inRoot():
			op.attempt.Name = "the operation"
		default:
			continue
		}
		break
	}
	if t.cycle.library == nil && t.frame.parent == nil {
		op.call = m.pos(t.frame)
	}
	op.attempt.Chain = m.chain(namer)
}

// isInnerService reports whether a loop is one that an attempt runs until something ends it.
func (t *trial) isInnerService(f *frame, loop int) bool {
	return loop != 0 && (f != t.frame || !f.fn.Within(f.fn.Loops[max(t.cycle.loop, 1)-1].Header, loop) && t.cycle.loop != 0) &&
		f.fn.Loops[loop-1].Endless && !retriesAt(f.fn, ir.Point{Loop: loop})
}

func (m *machine) observeReceive(f *frame) {
	if t := m.trial; t != nil && !t.following && t.isInnerService(f, f.fn.Blocks[f.block].Loop) {
		t.session = true
	}
}

// perform lets an operation succeed or fail.
func (t *trial) perform(m *machine, c *call, op *operation) []outcome {
	tr := c.note()
	tr.sent = &sending{op, tr.sent}
	switch {
	case t.surveying:
		if !slices.ContainsFunc(t.ops, func(seen *operation) bool { return seen.id == op.id }) && tr.failed == nil {
			t.ops = append(t.ops, op)
		}
		if tr.failed == nil && tr.sentBefore.find(op.id) != nil {
			t.repeats = append(t.repeats, repeat{c.world, op, t.pass})
		}
	case tr.failure() == op.id:
		if tr.failedPass < t.pass {
			if t.repeats = append(t.repeats, repeat{c.world, op, t.pass}); t.brief {
				return nil
			}
		}
		return t.failures(m, c, op)
	case tr.failed == nil && (t.failing == nil || slices.Contains(t.failing, op.id)) && op.produces(t.failure):
		outcomes := t.failures(m, c, op)
		if len(t.failing) == 1 {
			return outcomes
		}
		return append(outcomes, m.succeed(c, op, nilVal)...)
	case tr.failed != nil && !t.usual[op.id] && op.attempt.Reach != catalog.Local && op.attempt.Reach != catalog.Pure:
		// A call that only a failure leads to may repair the request, pause, or end the attempts.
		tr.repaired = true
		if op.attempt.Reach == "" {
			return m.succeed(c, op, nil)
		}
	}
	return m.succeed(c, op, nilVal)
}

func (t *trial) failures(m *machine, c *call, op *operation) []outcome {
	if t.failure == anyFailure && slices.ContainsFunc(c.resultTypes(), isAnswerType) {
		return []outcome{m.fail(c, op, false), m.fail(c, op, true)}
	}
	return []outcome{m.fail(c, op, t.failure.Status != 0)}
}

// entersAgain ends a path that comes back to a call that returned an error of its own.
func (t *trial) entersAgain(c *call) bool {
	failed := c.trace.failed
	if failed == nil || !failed.soft || t.following || !t.isTop(c) || failed.top != t.topID() || c.trace.failedPass == t.pass {
		return false
	}
	t.repeats = append(t.repeats, repeat{c.world, failed, t.pass})
	return true
}

// observeReturn looks at what a call has returned within a pass.
func (t *trial) observeReturn(m *machine, c *call, outcomes []outcome) []outcome {
	index, n := c.errorIndex(), len(c.sig.Returns)
	var kept []outcome
	for _, o := range outcomes {
		switch {
		case t.hasFailed(o.trace) && !t.hasFailed(c.trace):
			results := slices.Clone(o.result.parts(n))
			c.frame.hasAnswer = c.frame.hasAnswer || m.holdsAnswer(&o.world, results)
			if index >= 0 && results[index].notNil() && !results[index].from(fromFailure) {
				results[index] = results[index].tainted(fromCause)
				o.result = tupleOf(results...)
			}
		case t.surveying && o.trace.failed == nil && index >= 0 && c.body != nil && t.isTop(c):
			err := o.result.parts(n)[index]
			failing, fine := m.branch(o.world, m.compare(&o.world, token.NEQ, err, nilVal))
			if failing != nil {
				t.failSoftly(m, failing, err)
				kept = append(kept, outcome{world: *failing, result: o.result})
			}
			if fine == nil {
				continue
			}
			o.world = *fine
		}
		kept = append(kept, o)
	}
	return kept
}

func (m *machine) holdsAnswer(w *world, results []*value) (holds bool) {
	m.walk(w, results, func(v *value) bool {
		holds = holds || v.aspect == failedAnswer && isAnswerType(v.typ)
		return !v.typ.Error && v.kind != fault
	})
	return holds
}

// failSoftly records that visible code has returned an error although every operation worked.
func (t *trial) failSoftly(m *machine, w *world, err *value) {
	failure := catalog.Failure{Name: "its own error", Context: m.deep(w, err).taint&fromContext != 0}
	for _, link := range m.tree(w, err) {
		if link.aspect == sentinel {
			failure = m.failureOf(link.pkg, link.str)
		} else if base := link.typ.Base(); link.boxed && base.Name != "" && !m.hasStatus(link.typ) {
			failure = m.failureOf(base.Pkg, base.Name)
		}
	}
	tr := w.note()
	tr.failed = &operation{id: t.topID().named(failure.Name).named(strconv.FormatBool(failure.Context)), top: t.topID(), soft: true, error: failure}
	tr.failedPass, tr.since = t.pass, since{broke: tr.broke}
}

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
		!carried && !m.words.Counters.In(in.Name) && reg >= 0 && !(catalog.List{"fail*", "count", "err*"}).In(in.Name) {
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
