package probe

import (
	"go/token"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/code/ir"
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
			v := someValue(c.name, c.resultType(), fromRenewed)
			if c.short == "Since" {
				v.aspect = elapsed
			}
			return v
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
