package probe

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// external stands in for a call whose body is not followed.
func (m *machine) external(c *call) []outcome {
	if m.trial != nil && c.trace.failed != nil && m.asksPerson(c) {
		c.note().asked = true
	}
	if outcomes, ok := m.recursiveRetry(c); ok {
		return outcomes
	}
	if outcomes, ok := m.examine(c); ok {
		return outcomes
	}
	if outcomes, ok := m.prepare(c); ok {
		return outcomes
	}
	fallible := c.errorIndex() >= 0 || c.entry != nil && c.entry.Deferred
	m.observeStep(c)
	if paces(c) || !fallible && c.reach == "" && !c.logs && m.trial != nil && c.trace.failed != nil && m.mayPause(c) {
		return m.unseenPause(c)
	}
	if outcomes, ok := m.callBack(c); ok {
		return outcomes
	}
	isOperation := fallible && !c.logs && !c.deferred && c.short != "Close" && (c.reach != catalog.Pure || c.effect() == catalog.Decode)
	if isOperation {
		return m.operate(c)
	}
	return c.gives(m.compute(c)...)
}

// paces holds for an uncatalogued call that is named for waiting, or that asks a limiter for a turn.
func paces(c *call) bool {
	return c.entry == nil && (c.pauses || c.reach == "" && limiters.In(c.text) && admitters.Starts(c.short) && c.resultType().Kind != ir.Bool)
}

// mayPause holds for an unseen call between attempts that is given a duration, or is a callback that may be there to wait.
func (m *machine) mayPause(c *call) bool {
	if c.callee == nil {
		return !slices.ContainsFunc(c.resultTypes(), func(t *ir.Type) bool { return t.Kind == ir.Bool }) || len(c.args) != 1
	}
	return sleepers.Starts(c.short) && c.entry == nil || c.body != nil && m.spanOf(c.body).pauses || slices.ContainsFunc(c.sig.Vars, func(v ir.Var) bool { return c.sig.Of(v.Type).Is("time", "Duration") })
}

// compute returns the results of a call that is no operation, and applies what it does to its arguments.
func (m *machine) compute(c *call) []*value {
	w := &c.world
	l := m.inputsOf(w, c.args)
	l.origin = nil
	switch {
	case c.effect() == catalog.Fresh, c.body == nil && c.reach == "" && len(c.params()) == 0 && generators.Is(c.short):
		return m.drawFresh(c, l)
	case l.taint&fromRandom != 0 && c.reach == catalog.Local:
		m.newDraw(c, &l)
	case c.callee != nil && c.callee.Pkg == "hash":
		l.taint |= fromUnseen // what has been written to it is not followed
	case c.reach != catalog.Pure:
		l.taint |= fromUnseen | m.takesItem(c)
		if query := m.statementOf(c); query != nil {
			l.absorb(lineage{marks: []mark{{name: statementMark, val: query, identity: true}}})
		}
	case strings.HasPrefix(c.short, "Marshal") || strings.HasPrefix(c.short, "Encode"):
		l.absorb(lineage{marks: m.scan(w, c.args)})
	}
	if c.entry != nil && c.entry.Unless != nil {
		if _, maybe := m.isSet(w, c.params(), c.entry.Unless); maybe {
			l.absorb(lineage{marks: []mark{{name: c.short, val: someValue(c.name, noType, fromUnseen)}}})
		}
	}
	if c.logs {
		m.readLog(c)
	} else {
		l.absorb(lineage{marks: m.marksInMetadata(c)})
	}
	if c.reach != catalog.Pure || c.logs || len(c.sig.Returns) == 0 {
		m.handOverTo(c)
	}
	if !c.logs {
		m.fillArguments(c, l)
	}
	var err *value
	if c.reach == catalog.Pure && (m.trial == nil || !m.trial.following) || c.logs || c.short == "Close" {
		err = nilVal
	}
	results := c.results(l, err)
	for i, v := range results {
		if v.kind == unknown && c.reach == catalog.Pure {
			v.solid = v.typ.Kind == ir.Pointer || v.typ.Kind == ir.Signature || v.typ.Kind == ir.String && v.draw != nil
		}
		if v.typ.Reader {
			m.madeAt[v.id] = m.here().inner
		}
		if v.typ.Kind == ir.Pointer && v.typ.Elem().Kind <= ir.String && len(c.args) == 1 && c.args[0].kind >= number && c.args[0].kind <= text {
			// An SDK's String or Int64 only takes the address of its argument.
			results[i] = m.alloc(w, c.name, v.typ, c.args[0])
		}
	}
	return results
}

// takesItem returns the taint of what a call such as Next or Receive returns, or one that asks a person.
func (m *machine) takesItem(c *call) taint {
	if m.trial != nil && m.asksPerson(c) {
		return fromItem
	}
	if t := m.nextTaint(); t != 0 && c.takes {
		return t
	}
	return 0
}

// asksPerson reports whether a call is a prompt, or reads a line of the standard input.
func (m *machine) asksPerson(c *call) bool {
	if c.callee == nil || c.context() != nil {
		return false
	}
	return c.prompts || c.takes && m.inputsOf(&c.world, c.args).taint&fromPerson != 0
}

// asksFixedQuestion holds for a call such as Confirm("Try again?").
func asksFixedQuestion(c *call) bool {
	said, fixed := c.arg(1).exact()
	return fixed && strings.ContainsAny(said, " ?") && askers.Starts(c.short) && c.context() == nil && len(c.sig.Returns) > 0
}

// fillArguments applies what unseen code may write through its arguments.
func (m *machine) fillArguments(c *call, l lineage) {
	w := &c.world
	if c.isMethod() && m.isOwnObject(w, c.args[0]) && (len(c.args) > 1 || l.taint&fromItem != 0) {
		m.amend(w, c.args[0], func(content *value) {
			if content.kind == record && content.rest == nil && c.reach != catalog.Pure {
				content.rest = someValue(c.name, content.typ, fromUnseen)
			}
			content.absorb(l)
		})
	}
	for i, arg := range c.params() {
		t := c.paramType(i)
		switch {
		case arg.kind == closure:
			m.escape(w, c.name, []*value{arg})
		case c.callee == nil && m.trial == nil && arg.kind == ref && t.Elem().Kind == ir.Struct && t.Elem().Name != "Request":
			// An option that the caller passes may change any setting.
			m.amend(w, arg, func(content *value) { *content = *someValue(c.name.with(id(i)), t.Elem(), c.value.taint|fromParam) })
		case t.Has("Write") && m.isOwnObject(w, arg):
			m.amend(w, arg, func(content *value) { content.absorb(l) })
		case c.isMethod() && c.args[0].typ.Base().Name == "Request" && c.entry == nil && t.Kind == ir.Interface && arg.typ.Kind == ir.Pointer:
			// A request builder keeps the pointer, and decodes the answer into it.
			m.overwrite(w, arg, c.name, lineage{taint: fromResult | fromBody})
		case c.reach == catalog.Pure && c.effect() != catalog.Decode && c.errorIndex() < 0, strings.HasPrefix(c.short, "Marshal"), c.short == "Encode":
		case arg.kind == ref && arg.typ.Kind == ir.Pointer && (t.Kind == ir.Interface || arg.typ.Elem().Kind != ir.Struct):
			m.overwrite(w, arg, c.name, lineage{taint: l.taint})
		case t.Kind == ir.List && t.Elem().Kind == ir.Interface:
			targets, _ := m.elements(w, arg)
			for _, target := range targets {
				if target.typ.Kind == ir.Pointer {
					m.overwrite(w, target, c.name, lineage{taint: l.taint})
				}
			}
		}
	}
}

// isOwnObject reports whether a value refers to something that was made on this path.
func (m *machine) isOwnObject(w *world, v *value) bool {
	if v.kind == ref {
		return m.root(w, v).local
	}
	return v.kind == unknown && v.aspect == plain && v.solid && !v.from(fromShared)
}

// callBack treats an unseen function that is given a fallible callback as one that
// runs it once and returns its error: a transaction, a breaker, a span.
func (m *machine) callBack(c *call) ([]outcome, bool) {
	i := slices.IndexFunc(c.params(), func(arg *value) bool {
		n := len(arg.typ.Returns)
		return arg.typ.Kind == ir.Signature && arg.kind != null && n > 0 && isErrorType(arg.typ.Of(arg.typ.Returns[n-1]))
	})
	if i < 0 || c.errorIndex() < 0 || m.trial == nil || m.trial.shallow || c.body != nil || c.frame.depth >= maxDepth {
		return nil, false
	}
	if m.isSession(c.short) || repeaters.In(c.short) {
		return nil, false
	}
	fn := c.params()[i]
	inTransaction := c.entry != nil && c.entry.Transaction || transactionWords.In(c.short)
	if inTransaction {
		m.trial.transactions++
		defer func() { m.trial.transactions-- }()
	}
	outcomes := m.invoke(c, c.world, fn, func(t *ir.Type) *value {
		if isContextType(t) {
			return c.context()
		}
		return nil
	})
	for i, o := range outcomes {
		parts := o.result.parts(len(fn.typ.Returns))
		outcomes[i].result = tupleOf(c.results(lineage{taint: fromResult}, parts[len(parts)-1])...)
	}
	return outcomes, true
}
