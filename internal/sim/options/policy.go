package options

import (
	"go/token"
	"maps"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Policy is a library's settings, completed by its defaults.
type Policy struct {
	*catalog.Retry
	Chosen, Defaults *value.Settings

	CutShort bool // the cap on the pause ends the attempts before their count does
}

// PolicyOf completes some settings, and settles those that overrule others.
func (m Reader) PolicyOf(w *state.Path, library *catalog.Library, chosen *value.Settings) Policy {
	defaults := m.Apply(w, library, &catalog.Option{Sets: library.Retry.Defaults}, nil)
	p := Policy{Retry: library.Retry, Chosen: chosen, Defaults: defaults}
	if p.IsTrue(catalog.Endless) {
		p = p.withAttempts(value.NumberOf(Forever), chosen.Choices[catalog.Endless].Pos)
	}
	if attempts := p.attemptsUnderCap(); attempts != nil {
		p = p.withAttempts(attempts, chosen.Choices[catalog.MaxDelay].Pos)
		p.CutShort = attempts.Kind == value.Number
	}
	if !p.Counts() && len(p.NeedCount) > 0 {
		p.Chosen = &value.Settings{Library: chosen.Library, Open: chosen.Open, Choices: maps.Clone(p.Chosen.Choices)}
		for _, name := range p.NeedCount {
			delete(p.Chosen.Choices, name)
		}
	}
	return p
}

func (p Policy) withAttempts(attempts *value.Value, pos token.Pos) Policy {
	choice := value.Choice{Values: []*value.Value{attempts}, Pos: pos}
	p.Chosen = p.Chosen.Then(&value.Settings{Choices: map[catalog.Setting]value.Choice{catalog.Attempts: choice}})
	return p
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

// Get returns the value of a setting, or [value.Absent].
func (p Policy) Get(name catalog.Setting) *value.Value {
	if values := p.All(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return value.Absent
}

// IsTrue reports whether a flag is known to be set.
func (p Policy) IsTrue(name catalog.Setting) bool {
	v := p.Get(name)
	return v.Kind == value.Truth && v.Num != 0
}

// Counts reports whether there is a count of attempts, or may be.
func (p Policy) Counts() bool { return p.Get(catalog.Attempts).ID != value.NumberOf(Forever).ID }

// hasTimeLimit reports whether a time limit is set, or may be.
func (p Policy) hasTimeLimit() bool {
	elapsed := p.Get(catalog.Elapsed)
	return elapsed != value.Absent && (elapsed.Kind != value.Number || elapsed.Num > 0)
}

// LimitTaint returns what can end the attempts, as the taint of a condition.
func (p Policy) LimitTaint() (t value.Taint) {
	if p.Counts() {
		t |= value.FromCounter
	}
	if p.hasTimeLimit() && !p.Get(catalog.Stop).Empty() {
		t |= value.FromClock
	}
	if ctx := p.Get(catalog.Context); ctx != value.Absent && ctx.Aspect != value.Endless && ctx.Kind != value.Null {
		t |= value.FromContext | ctx.Taint&value.FromClock
	}
	return t
}
