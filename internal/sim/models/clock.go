package models

import (
	"go/token"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// ticking stands, in a timer's num, for a ticker. Any other number is the pass in which the timer was started.
const ticking = -1

func (m *Interpreter) passNumber() int64 { return int64(m.Scenario.Pass) }

func (m *Interpreter) callTime(c *calls.Call) *value.Value {
	switch c.Target.Name {
	case "Sleep":
		m.Pause(&c.Path, c.Args[0])
		if m.hasContextAtHand(c.Frame) {
			c.Note().Deaf = true
		}
		return value.Nil
	case "After", "NewTimer":
		return newTimer(c, m.passNumber())
	case "Tick", "NewTicker":
		return newTimer(c, ticking)
	case "Timer.Reset":
		m.Amend(&c.Path, c.Args[0], func(t *value.Value) {
			t.Aspect, t.Num, t.Fields = value.Timer, m.passNumber(), []value.Field{{Value: c.Args[1]}}
		})
		return value.True
	case "Timer.Stop":
		return value.True
	case "Since", "Until", "Time.After", "Time.Before", "Time.Sub":
		if m.inTrial() && !slices.ContainsFunc(c.Args, func(t *value.Value) bool { return t.Fresh == nil || t.Fresh.Serial <= m.Scenario.Serial }) {
			v := value.UnknownOf(c.ID, c.ResultType(), value.FromRenewed)
			if c.Short == "Since" {
				v.Aspect = value.Elapsed
			}
			return v
		}
	case "ParseDuration":
		return parse(c)
	case "Duration.Seconds":
		if c.Args[0].Kind == value.Number {
			return value.Derived(value.FloatOf(time.Duration(c.Args[0].Num).Seconds()), c.Args[0])
		}
	}
	return nil
}

func newTimer(c *calls.Call, started int64) *value.Value {
	return &value.Value{ID: c.ID, Type: c.ResultType(), Aspect: value.Timer, NonNil: true, Num: started, Fields: []value.Field{{Value: c.Args[0]}}}
}

// hasContextAtHand reports whether the function that sleeps, or the site's, is given a context.
func (m *Interpreter) hasContextAtHand(f *machine.Frame) bool {
	takes := func(fn *ir.Func) bool {
		return slices.ContainsFunc(slices.Concat(fn.Params, fn.Free), func(v ir.Var) bool { return calls.IsContextType(fn.Type(v.Type).Base()) })
	}
	return takes(f.Func) || m.inTrial() && takes(m.Scenario.Frame.Func)
}

func (m *Interpreter) Pause(w *state.Path, d *value.Value) {
	if !m.inAttempts() {
		return
	}
	t := w.Note()
	if t.Pause == nil {
		t.Pause, t.PausedAt = d, m.Here().Root
	} else {
		t.Pause = m.Binary(w, token.ADD, t.Pause, d, value.NoType)
	}
}

// unseenPause stands in for a call that may wait. It fails, if it can, when its context ends.
func (m *Interpreter) unseenPause(c *calls.Call) []machine.Outcome {
	d := value.UnknownOf(c.ID, value.NoType, value.FromUnseen)
	m.Pause(&c.Path, d)
	m.escapeTo(c)
	l := m.InputsOf(&c.Path, c.Args)
	l.Taint |= value.FromUnseen
	results := c.Results(l, nil)
	if ctx, i := c.Context(), c.ErrorIndex(); ctx != nil && i >= 0 && c.Reach != "" {
		results[i] = m.contextError(c, ctx)
	}
	return c.Gives(results...)
}
