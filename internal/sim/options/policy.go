package options

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Policy is a library's settings, completed by its defaults.
type Policy struct {
	*catalog.Retry
	Chosen, Defaults *value.Settings
}

func (m Reader) PolicyOf(w *state.Path, library *catalog.Library, chosen *value.Settings) Policy {
	return Policy{library.Retry, chosen, m.Apply(w, library, &catalog.Option{Sets: library.Retry.Defaults}, nil)}
}

// All returns the values of a setting, which may be none.
func (p Policy) All(name catalog.Setting) []*value.Value {
	if c, ok := p.Chosen.Choices[name]; ok {
		return c.Values
	}
	if p.Chosen.Open && name != catalog.LosesCause {
		return []*value.Value{value.UnknownSetting}
	}
	return p.Defaults.Choices[name].Values
}

// Get returns the value of a setting, or absent.
func (p Policy) Get(name catalog.Setting) *value.Value {
	if values := p.All(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return value.Absent
}

func (p Policy) IsTrue(name catalog.Setting) bool {
	v := p.Get(name)
	return v.Kind == value.Truth && v.Num != 0
}

func asFloat(v *value.Value) (float64, bool) {
	if v.Kind == value.Float {
		return v.Float, true
	}
	return float64(v.Num), v.Kind == value.Number
}

// Delay returns the pause after an attempt, counted from 1.
func (p Policy) Delay(attempt int) *value.Value {
	growth := catalog.Growth(p.Get(catalog.Grows).Str)
	d, known := asFloat(p.Get(catalog.Delay))
	factor, hasFactor := asFloat(p.Get(catalog.Factor))
	limit, hasLimit := asFloat(p.Get(catalog.MaxDelay))
	var t value.Taint
	if jitter := p.Get(catalog.Jitter); jitter.Kind == value.Unknown {
		t = value.FromUnseen
	} else if !jitter.Empty() && jitter.ID != value.FloatOf(0).ID {
		t = value.FromRandom
	}
	switch {
	case growth == catalog.NoPause:
		return value.NumberOf(0)
	case growth == catalog.Constant && !known:
		return value.UnknownOf(16, value.NoType, t|value.FromParam)
	case !known, growth == "", growth == catalog.Exponential && !hasFactor, !hasLimit && p.Get(catalog.MaxDelay) != value.Absent && growth != catalog.Constant:
		return value.UnknownOf(value.ID(17).With(value.ID(attempt)), value.NoType, t|value.FromCounter)
	case growth == catalog.Linear:
		d, t = d*float64(attempt), t|value.FromCounter
	case growth == catalog.Exponential && factor > 1:
		for range min(attempt-1, 100) {
			d *= factor
		}
		t |= value.FromCounter
	}
	if limit > 0 {
		d = min(d, limit)
	}
	return value.NumberOf(int64(min(d, 1<<62))).Tainted(t)
}

// LimitTaint returns what can end the attempts, as the taint of a condition.
func (p Policy) LimitTaint() (t value.Taint) {
	if attempts := p.Get(catalog.Attempts); attempts.ID != value.NumberOf(Forever).ID {
		t |= value.FromCounter
	}
	if elapsed := p.Get(catalog.Elapsed); elapsed != value.Absent && (elapsed.Kind != value.Number || elapsed.Num > 0) && !p.Get(catalog.Stop).Empty() {
		t |= value.FromClock
	}
	if ctx := p.Get(catalog.Context); ctx != value.Absent && ctx.Aspect != value.Endless && ctx.Kind != value.Null {
		t |= value.FromContext | ctx.Taint&value.FromClock
	}
	return t
}
