package probe

import (
	"go/token"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
)

// ticking stands, in a timer's num, for a ticker. Any other number is the pass in which the timer was started.
const ticking = -1

func (m *machine) passNumber() int64 {
	if m.trial == nil {
		return 0
	}
	return int64(m.trial.pass)
}

func (m *machine) callTime(c *call) *value {
	switch c.callee.Name {
	case "Sleep":
		m.pause(&c.world, c.args[0])
		if m.hasContextAtHand(c.frame) {
			c.note().deaf = true
		}
		return nilVal
	case "After", "NewTimer":
		return newTimer(c, m.passNumber())
	case "Tick", "NewTicker":
		return newTimer(c, ticking)
	case "Timer.Reset":
		m.amend(&c.world, c.args[0], func(t *value) { t.aspect, t.num, t.fields = timer, m.passNumber(), []field{{val: c.args[1]}} })
		return yes
	case "Timer.Stop":
		return yes
	case "Since", "Until", "Time.After", "Time.Before", "Time.Sub":
		if m.trial != nil && !slices.ContainsFunc(c.args, func(t *value) bool { return t.draw == nil || t.draw.serial <= m.trial.serial }) {
			return someValue(c.name, c.resultType(), fromRenewed)
		}
	case "ParseDuration":
		return parse(c)
	case "Duration.Seconds":
		if c.args[0].kind == number {
			return derived(floatOf(time.Duration(c.args[0].num).Seconds()), c.args[0])
		}
	}
	return nil
}

func newTimer(c *call, started int64) *value {
	return &value{id: c.name, typ: c.resultType(), aspect: timer, solid: true, num: started, fields: []field{{val: c.args[0]}}}
}

// hasContextAtHand reports whether the function that sleeps, or the site's, is given a context.
func (m *machine) hasContextAtHand(f *frame) bool {
	takes := func(fn *ir.Func) bool {
		return slices.ContainsFunc(slices.Concat(fn.Params, fn.Free), func(v ir.Var) bool { return isContextType(fn.Type(v.Type).Base()) })
	}
	return takes(f.fn) || m.trial != nil && takes(m.trial.frame.fn)
}

func (m *machine) pause(w *world, d *value) {
	if m.trial == nil || m.trial.following {
		return
	}
	t := w.note()
	if t.pause == nil {
		t.pause, t.pausedAt = d, m.here().root
	} else {
		t.pause = m.binary(w, token.ADD, t.pause, d, noType)
	}
}

// unseenPause stands in for a call that may wait. It fails, if it can, when its context ends.
func (m *machine) unseenPause(c *call) []outcome {
	d := someValue(c.name, noType, fromUnseen)
	m.pause(&c.world, d)
	m.handOverTo(c)
	l := m.inputsOf(&c.world, c.args)
	l.taint |= fromUnseen
	results := c.results(l, nil)
	if ctx, i := c.context(), c.errorIndex(); ctx != nil && i >= 0 && c.reach != "" {
		results[i] = m.contextError(c, ctx)
	}
	return c.gives(results...)
}

func isContextType(t *ir.Type) bool { return t.Is("context", "Context") }

func isContext(v *value) bool { return isContextType(v.typ) }

// context returns the context that a call is given, or nil.
func (c *call) context() *value {
	for i, arg := range c.params() {
		if isContextType(c.paramType(i)) && arg.kind != null {
			return arg
		}
	}
	return nil
}

func (m *machine) callContext(c *call) *value {
	ctx := &value{id: c.name, typ: c.resultType(), solid: true}
	cancel := &value{kind: closure, id: c.name.with(1), typ: noType, aspect: endless}
	switch c.callee.Name {
	case "Background", "TODO", "WithoutCancel":
		return ctx.as(endless)
	case "WithValue":
		l := lineage{taint: m.deep(&c.world, c.args[2]).taint & fromItem}
		if name := declared(c.frame.fn.Name); m.isKeyName(lastName(name)) {
			l.marks = []mark{{name: name, val: m.plainKey(&c.world, c.args[2]), set: m.here()}}
		}
		return c.args[0].inheriting(l)
	case "Context.Value":
		return someValue(c.name, ctx.typ, fromUnseen|c.args[0].taint&fromItem)
	case "WithCancel", "WithCancelCause", "WithTimeout", "WithTimeoutCause", "WithDeadline", "WithDeadlineCause":
		if m.trial != nil && !m.trial.following {
			// A context made for one attempt cannot end the others.
			return tupleOf(c.args[0], cancel)
		}
		ctx.taint, ctx.marks, cancel.solid = c.args[0].taint&fromClock, c.args[0].marks, true
		if len(c.args) > 1 {
			ctx.taint |= fromClock
			ctx.fields = []field{{val: c.args[1]}}
		}
		return tupleOf(ctx, cancel)
	case "Context.Done":
		ctx.aspect, ctx.taint = c.args[0].aspect, c.args[0].taint&fromClock|fromContext
		return ctx
	case "Context.Err", "Cause":
		return m.contextError(c, c.args[0])
	}
	return nil
}

// cancel runs a context's cancel function. Only one for a context that outlives the attempts matters.
func (m *machine) cancel(c *call) ([]outcome, bool) {
	if c.value.aspect != endless {
		return nil, false
	}
	if c.value.solid && m.trial != nil && !m.trial.following {
		c.ways = c.ways.set(doneMark, wentTrue)
	}
	return c.gives(), true
}

// doneMark is in the ways of a world in which a context has been seen to end.
const doneMark id = 10

func (m *machine) contextError(c *call, ctx *value) *value {
	err := &value{id: c.name, typ: noType, lineage: lineage{taint: ctx.taint&fromClock | fromContext}}
	switch {
	case ctx.aspect == endless:
		return nilVal
	case c.ways.get(doneMark) == wentTrue, c.trace.failed != nil && m.trial != nil && m.trial.failure.Context:
		err.solid = true
	}
	return err
}

func (m *machine) receive(f *frame, w *world, channel *value, t *ir.Type) *value {
	switch {
	case channel.aspect == timer:
		m.pause(w, channel.fields[0].val)
		if f.at.Flag {
			return tupleOf(someValue(f.name(), noType, fromClock), yes)
		}
		return someValue(f.name(), t, fromClock)
	case channel.from(fromContext):
		m.pause(w, someValue(f.name(), noType, fromUnseen))
	default:
		m.pause(w, someValue(f.name(), noType, fromUnseen))
		m.observeReceive(f)
	}
	return someValue(f.name(), t, fromShared|m.nextTaint())
}

// choose runs a select: one outcome for each case that can be taken.
func (m *machine) choose(f *frame, w world, args []*value) []outcome {
	kinds := f.at.Name
	channels := args[:len(kinds)]
	m.tell(&w, args[len(kinds):]...)
	if i := slices.IndexFunc(channels, func(ch *value) bool { return ch.from(fromContext) }); i >= 0 && w.ways.get(doneMark) == wentTrue {
		return []outcome{m.taken(f, w, i)}
	}
	conditions := make([]id, len(channels))
	for i, channel := range channels {
		if t := m.caseTaint(channel, channels); t != 0 && channel.aspect != endless && channel.kind != null {
			conditions[i] = f.name().with(id(i))
			m.conditions[conditions[i]] = condition{taint: t, pos: m.pos(f), event: true}
			w.ways = w.ways.set(conditions[i], wentFalse)
			if m.trial != nil {
				m.trial.fork(conditions[i])
			}
		}
	}
	// That no channel is ready can end a retry too: it is how a budget of tokens runs out.
	idle := f.name().named("default")
	if !f.at.Flag && m.trial != nil {
		m.conditions[idle] = condition{taint: fromUnseen, event: true}
		m.trial.fork(idle)
		w.ways = w.ways.set(idle, wentFalse)
	}
	var outcomes []outcome
	for i, channel := range channels {
		if channel.aspect == endless || channel.kind == null {
			continue
		}
		after := w
		if conditions[i] != 0 {
			after.ways = after.ways.set(conditions[i], wentTrue)
		}
		switch {
		case channel.from(fromContext):
			after.ways = after.ways.set(doneMark, wentTrue)
		case !f.at.Flag:
		case channel.aspect == timer:
			m.pause(&after, channel.fields[0].val)
		default:
			m.pause(&after, someValue(f.name(), noType, fromUnseen))
			m.observeReceive(f)
		}
		outcomes = append(outcomes, m.taken(f, after, i))
	}
	if !f.at.Flag {
		w.ways = w.ways.set(idle, wentTrue)
		outcomes = append(outcomes, m.taken(f, w, -1))
	}
	return outcomes
}

// taken returns the outcome of a select that takes one case, or with -1 its default.
func (m *machine) taken(f *frame, w world, index int) outcome {
	t := f.fn.Type(f.at.Type)
	result := &value{kind: record, id: f.name().with(id(index)), typ: t, fields: []field{{name: "0", val: numberOf(int64(index))}}}
	result.rest = someValue(f.name(), t, fromShared|m.nextTaint())
	return outcome{world: w, result: result}
}

// caseTaint returns what it depends on whether a case of a select is taken, or 0 if it is the expected one.
func (m *machine) caseTaint(channel *value, all []*value) taint {
	switch {
	case channel.from(fromContext):
		return channel.taint & (fromContext | fromClock)
	case channel.aspect != timer:
		return fromShared
	case channel.num == ticking:
		return 0
	case channel.num < m.passNumber() || m.trial == nil:
		return fromClock
	}
	length := channel.fields[0].val
	for _, rival := range all {
		if rival == channel || rival.aspect != timer || rival.num != ticking && rival.num != channel.num {
			continue
		}
		if other := rival.fields[0].val; length.kind == number && other.kind == number && length.num <= other.num {
			return fromClock
		}
		if !length.from(fromClock) {
			return fromRenewed
		}
	}
	return fromUnseen
}

// inputsOf returns the lineage of a call's arguments. A context goes into every call, so only an item that it carries counts.
func (m *machine) inputsOf(w *world, args []*value) lineage {
	l := m.deep(w, slices.DeleteFunc(slices.Clone(args), isContext)...)
	for _, arg := range args {
		l.taint |= arg.taint & fromItem
	}
	return l
}
