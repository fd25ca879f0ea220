package probe

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// callLibrary runs a call of a retry library, other than the one under study.
func (m *machine) callLibrary(c *call) ([]outcome, bool) {
	if r := m.runnerOf(c); r != nil && m.trial != nil && !m.trial.following && r.protocol != yields {
		return m.runInner(r), true
	}
	switch {
	case c.retrier == nil || c.runner != nil || c.body != nil:
		return nil, false
	case c.marker != nil:
		return m.mark(c), true
	case c.stepper != nil:
		return m.stepBackoff(c), true
	case c.policy:
		return c.gives([]*value{m.retriedByDefault(&c.world, c.retrier.Retry), nilVal}[:len(c.sig.Returns)]...), true
	case c.option != nil || c.entry == nil && (c.errorIndex() < 0 || c.reach == catalog.Pure) && c.resultType().Kind > ir.String:
		return m.configure(c), true
	}
	return nil, false
}

// configure returns a value that carries the settings of a call.
func (m *machine) configure(c *call) []outcome {
	if i := slices.IndexFunc(c.params(), m.setsKey); i >= 0 && c.option == nil {
		// A hook of the client gives each request a key.
		return m.attach(c, mark{name: "the key", val: someValue(c.name, noType, fromUnseen)})
	}
	s := m.settingsOf(c, c.option)
	if c.isMethod() && refers(c.args[0].typ) {
		if c.option != nil {
			m.amend(&c.world, c.args[0], func(content *value) { content.settings = s })
		}
		if len(c.sig.Returns) == 1 && c.resultType().Symbol() == c.args[0].typ.Symbol() {
			m.fillArguments(c, lineage{})
			return c.gives(c.args[0])
		}
	}
	results := m.compute(c)
	for i, v := range results {
		if v.kind == unknown {
			results[i] = v.clone()
			results[i].settings, results[i].solid = s, true
			results[i].taint &^= fromUnseen
		}
	}
	return c.gives(results...)
}

func (m *machine) mark(c *call) []outcome {
	switch c.marker.Mark {
	case catalog.MarkBreak:
		c.note().broke = true
	case catalog.MarkAfter:
		m.pause(&c.world, someValue(c.name, noType, fromUnseen))
	case catalog.MarkAgain:
		if m.trial != nil {
			m.trial.marksAgain = true
		}
	}
	if len(c.sig.Returns) == 0 {
		return c.gives()
	}
	err := c.arg(1)
	if c.marker.Mark == catalog.MarkAfter {
		return c.gives(m.newError(c, textOf(hole)))
	}
	failing, fine := m.branch(c.world, m.compare(&c.world, token.NEQ, err, nilVal))
	var outcomes []outcome
	if failing != nil {
		v := &value{kind: fault, aspect: marked, id: c.name, typ: noType, pkg: c.callee.Pkg, str: string(c.marker.Mark), fields: []field{{val: err}}}
		outcomes = append(outcomes, outcome{world: *failing, result: v.tainted(m.deep(failing, err).taint)})
	}
	if fine != nil {
		outcomes = append(outcomes, outcome{world: *fine, result: nilVal})
	}
	return outcomes
}

// countMember is where a backoff keeps the number of attempts so far.
const countMember = hole + "count"

// stepBackoff runs a method of a backoff that a hand-written loop consults.
func (m *machine) stepBackoff(c *call) []outcome {
	w := &c.world
	p := m.policyOf(w, c.retrier, m.settingsOf(c, nil))
	count := numberOf(0)
	if f := m.load(w, c.args[0], noType).field(countMember); f != nil {
		count = f.val
	}
	setCount := func(n *value) {
		m.amend(w, c.args[0], func(content *value) {
			*content = *content.clone().withMember([]string{countMember}, n, place{})
			content.settings = p.chosen
		})
	}
	limits := p.limitTaint()
	switch c.stepper.Role {
	case catalog.Counted:
		if m.trial != nil && m.trial.cycle.library != nil {
			count = m.trial.count()
		}
		return c.gives(m.convert(w, count, c.resultType()))
	case catalog.Reset:
		setCount(numberOf(0))
	case catalog.Reason:
		return c.gives(someValue(c.name, c.resultType(), fromCounter))
	case catalog.Ongoing:
		more := yes
		if attempts := p.get(catalog.Attempts); attempts.id != numberOf(forever).id {
			more = m.compare(w, token.LSS, count, attempts)
		}
		if limits &^= fromCounter; limits != 0 && more != no {
			more = someValue(c.name, noType, more.taint|limits)
		}
		return c.gives(more)
	case catalog.Sleeps, catalog.Next:
		d := someValue(c.name, noType, fromCounter)
		if n, ok := count.integer(); ok {
			d = p.delay(int(n) + 1)
		}
		setCount(m.binary(w, token.ADD, count, numberOf(1), noType).tainted(fromCounter))
		if c.stepper.Role == catalog.Sleeps {
			m.pause(w, d)
			break
		}
		if limits != 0 {
			d = someValue(c.name, noType, d.taint|limits)
		}
		return c.gives(d)
	}
	return c.gives(c.results(lineage{}, nil)...)
}

// limitTaint returns what can end the attempts, as the taint of a condition.
func (p policy) limitTaint() (t taint) {
	if attempts := p.get(catalog.Attempts); attempts.id != numberOf(forever).id {
		t |= fromCounter
	}
	if elapsed := p.get(catalog.Elapsed); elapsed != absent && (elapsed.kind != number || elapsed.num > 0) && !p.get(catalog.Stop).empty() {
		t |= fromClock
	}
	if ctx := p.get(catalog.Context); ctx != absent && ctx.aspect != endless && ctx.kind != null {
		t |= fromContext | ctx.taint&fromClock
	}
	return t
}

// retriedByDefault returns whether a client retries the current failure when it has no predicate.
func (m *machine) retriedByDefault(w *world, retry *catalog.Retry) *value {
	f := m.current()
	switch {
	case m.trial == nil:
		return unknownSetting
	case !m.trial.hasFailed(w.trace) || w.trace.failed.soft:
		return no
	case f == anyFailure:
		return undecidedTest("policy")
	}
	return truthOf(slices.Contains(retry.On, f.Name))
}

// runInner runs a library's retry that lies within an attempt. Its operation is
// run once: if that is retried, so would the others be, until they run out.
func (m *machine) runInner(r *runner) []outcome {
	var outcomes []outcome
	failedBefore := m.trial.hasFailed(r.call.trace)
	again, done := r.attempt(r.call.world)
	for _, o := range again {
		if !m.trial.hasFailed(o.trace) {
			continue
		}
		if attempts, known := r.policy.get(catalog.Attempts).integer(); !failedBefore && !o.trace.failed.soft && (!known || attempts != 1) {
			inner := &site.Inner{Chain: m.chain(m.trial.frame), Library: r.library}
			if known && attempts > 0 && r.policy.limitTaint()&fromCounter != 0 {
				inner.Attempts = int(attempts)
			}
			o.note().inner = inner
		}
		outcomes = append(outcomes, r.exhausted(o))
	}
	return m.settleOutcomes(append(outcomes, done...), r.call.frame.depth)
}

// recursiveRetry stands in for the call by which a retry within an attempt calls itself.
func (m *machine) recursiveRetry(c *call) ([]outcome, bool) {
	if m.trial == nil || c.body == nil || c.body != c.frame.fn {
		return nil, false
	}
	if !m.trial.hasFailed(c.trace) || !slices.ContainsFunc(c.body.Retries, func(r ir.Retry) bool { return r.Recursive }) {
		c.note().repaired = c.trace.failed != nil
		return c.gives(c.results(lineage{taint: fromResult}, nilVal)...), true
	}
	shared := m.deep(&c.world, c.args...).taint&fromInner != 0 && m.deep(&c.world, c.frame.args...).taint&fromCounter != 0
	c.note().inner = &site.Inner{Chain: m.chainTo(c.frame), Shared: shared}
	return c.gives(c.results(lineage{taint: fromBody}, rawFailureValue)...), true
}

// builtInRetry returns the retry that an SDK makes of an operation by itself, or nil.
func (m *machine) builtInRetry(c *call, op *operation) *site.Inner {
	if m.trial == nil || c.retrier == nil || !c.retrier.Retry.BuiltIn || op.attempt.Reach != catalog.Remote {
		return nil
	}
	chosen := m.deep(&c.world, c.args...).settings.then(&settings{})
	if c.isMethod() {
		chosen = chosen.then(m.gather(&c.world, c.args[0]))
	}
	_, explicit := chosen.choices[catalog.Attempts]
	if !explicit && m.mentionsOption(c.retrier, c.frame) {
		return nil
	}
	attempts, known := m.policyOf(&c.world, c.retrier, &settings{choices: chosen.choices}).get(catalog.Attempts).integer()
	if !known || attempts == 0 || attempts == 1 {
		return nil
	}
	return &site.Inner{Chain: op.attempt.Chain, Attempts: int(max(attempts, 0)), Library: c.retrier, Default: !explicit}
}

// mentionsOption reports whether the packages on the stack set an SDK's retries anywhere.
func (m *machine) mentionsOption(library *catalog.Library, f *frame) bool {
	for ; f != nil; f = f.parent {
		key := mention{library, f.fn.Unit()}
		if _, ok := m.mentions[key]; !ok {
			m.mentions[key] = slices.ContainsFunc(key.unit.Funcs, func(fn *ir.Func) bool { return m.setsRetries(library, fn) })
		}
		if m.mentions[key] {
			return true
		}
	}
	return false
}

type mention struct {
	library *catalog.Library
	unit    *ir.Unit
}

func (m *machine) setsRetries(library *catalog.Library, fn *ir.Func) bool {
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if callee := fn.Callee(in.Callee); callee != nil && m.knowCallee(callee).option != nil && m.knowCallee(callee).retrier.Module == library.Module {
				return true
			}
			if owner := fn.Type(in.Owner); in.Op == ir.FieldAddr && strings.HasPrefix(owner.Pkg, library.Module) &&
				match(library.Retry.Fields, owner.Name+"."+in.Name, func(o *catalog.Option) []string { return o.Names }) != nil {
				return true
			}
		}
	}
	return false
}

// mayMark reports whether an operation's error may bear a library's marker.
func (m *machine) mayMark(op *operation) bool {
	return op.callback || op.usersCode && slices.ContainsFunc(m.program.Near(), m.callsMarker)
}

func (e *Engine) callsMarker(unit *ir.Unit) bool {
	calls, ok := e.marking[unit]
	if !ok {
		calls = slices.ContainsFunc(unit.Callees, func(c *ir.Callee) bool { return e.knowCallee(c).marker != nil })
		e.marking[unit] = calls
	}
	return calls
}
