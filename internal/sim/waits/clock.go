package waits

import (
	"go/token"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Model runs the timers, contexts and channels of a run.
type Model struct{ *scenario.Run }

// ticking stands, in a timer's Num, for a ticker. Any other number is the pass in which the timer was started.
const ticking = -1

func (m Model) passNumber() int64 { return int64(m.Scenario.Pass) }

// CallTime runs a function of package time, or returns nil if it needs no model.
func (m Model) CallTime(c *calls.Call) *value.Value {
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
		isEarlier := func(t *value.Value) bool { return t.Fresh == nil || t.Fresh.Serial <= m.Scenario.Serial }
		if m.Scenario.InTrial() && !slices.ContainsFunc(c.Args, isEarlier) {
			v := value.UnknownOf(c.ID, c.ResultType(), value.FromRenewed)
			if c.Short == "Since" {
				v.Aspect = value.Elapsed
			}
			return v
		}
	case "Duration.Seconds":
		if c.Args[0].Kind == value.Number {
			return value.Derived(value.FloatOf(time.Duration(c.Args[0].Num).Seconds()), c.Args[0])
		}
	}
	return nil
}

func newTimer(c *calls.Call, started int64) *value.Value {
	return &value.Value{
		ID: c.ID, Type: c.ResultType(), Aspect: value.Timer, NonNil: true,
		Num: started, Fields: []value.Field{{Value: c.Args[0]}},
	}
}

// hasContextAtHand reports whether the function that sleeps, or the site's, is given a context.
func (m Model) hasContextAtHand(f *machine.Frame) bool {
	takes := func(fn *ir.Func) bool {
		isContext := func(v ir.Var) bool { return calls.IsContextType(fn.Type(v.Type).Base()) }
		return slices.ContainsFunc(fn.Params, isContext) || slices.ContainsFunc(fn.Free, isContext)
	}
	return takes(f.Func) || m.Scenario.InTrial() && takes(m.Scenario.Frame.Func)
}

// Pause adds a duration to the time that has passed since the last failure.
func (m Model) Pause(w *state.Path, d *value.Value) {
	if m.Scenario.Phase != scenario.Attempting {
		return
	}
	t := w.Note()
	if t.Pause == nil {
		t.Pause, t.PausedAt = d, m.Here().Root
	} else {
		t.Pause = m.Binary(w, token.ADD, t.Pause, d, value.NoType)
	}
}
