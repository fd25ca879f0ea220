package options

import (
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Reader works out a library's settings from the values that reach its calls.
type Reader struct {
	*scenario.Run

	// Invoke calls a func value on behalf of a call, with the argument that offer gives for each type.
	Invoke func(from *calls.Call, w state.Path, fn *value.Value, offer func(*ir.Type) *value.Value) []machine.Outcome
}

// Forever is the value of Attempts that means no count.
const Forever = -1

// Apply returns the settings that an option chooses when it is given those arguments.
func (m Reader) Apply(
	w *state.Path, library *catalog.Library, option *catalog.Option, args []*value.Value,
) *value.Settings {
	s := &value.Settings{Library: library, Choices: map[catalog.Setting]value.Choice{}}
	for name, spec := range option.Sets {
		v := settingValue(spec, args)
		switch {
		case name == catalog.Attempts || name == catalog.Retries:
			name, v = catalog.Attempts, m.attemptsOf(w, v, name == catalog.Retries, spec, option)
		case isZero(v) && option.Zero == catalog.Default:
			continue
		case name == catalog.Elapsed && isZero(v) && option.Zero == catalog.Once:
			v = value.NumberOf(1)
		}
		if values := m.valuesOf(w, name, v); len(values) > 0 {
			s.Choices[name] = value.Choice{Values: values, Adds: option.Adds, Pos: m.Here().Inner}
		}
	}
	return s
}

// valuesOf returns what a setting holds once it is given v. A nil function chooses nothing, and a list of them several.
func (m Reader) valuesOf(w *state.Path, name catalog.Setting, v *value.Value) []*value.Value {
	if v == nil {
		return nil
	}
	if name == catalog.RetryIf || name == catalog.DelayFunc || name == catalog.Hooks {
		if functions, known := m.Elements(w, v); known {
			return functions
		}
	}
	return []*value.Value{v}
}

func isZero(v *value.Value) bool { return v.Empty() || v.Kind == value.Float && v.Float == 0 }

// settingValue reads a value as the catalog writes it.
func settingValue(spec string, args []*value.Value) *value.Value {
	if index, isArg := strings.CutPrefix(spec, "$"); isArg {
		if n, _ := strconv.Atoi(index); n >= 1 && n <= len(args) {
			return args[n-1]
		}
		return value.UnknownSetting
	}
	if n, err := strconv.ParseInt(spec, 10, 64); err == nil {
		return value.NumberOf(n)
	}
	if f, err := strconv.ParseFloat(spec, 64); err == nil {
		return value.FloatOf(f)
	}
	if d, err := time.ParseDuration(spec); err == nil {
		return value.NumberOf(int64(d))
	}
	switch spec {
	case "?":
		return value.UnknownSetting
	case string(catalog.Forever):
		return value.NumberOf(Forever)
	case "true", "false":
		return value.TruthOf(spec == "true")
	}
	return value.TextOf(spec)
}

// attemptsOf returns a count as attempts, the first included, or nil if the library's default applies.
func (m Reader) attemptsOf(
	w *state.Path, count *value.Value, retries bool, spec string, option *catalog.Option,
) *value.Value {
	switch {
	case count.Type.Kind == ir.Pointer && count.Kind == value.Ref:
		count = m.Load(w, count, count.Type.Elem())
	case count.Kind == value.Null:
		return nil // a pointer that is not set
	case count.Kind == value.Ref:
		count = m.Length(w, count)
	}
	n, known := count.Integer()
	if !known || spec == string(catalog.Forever) {
		return count
	}
	meaning := option.Negative
	if n == 0 {
		meaning = option.Zero
	}
	switch {
	case n > 0 && retries:
		return value.NumberOf(n + 1)
	case n > 0:
		return value.NumberOf(n)
	case meaning == catalog.Default:
		return nil
	case meaning == catalog.Forever:
		return value.NumberOf(Forever)
	case meaning == catalog.Once, meaning == "" && retries:
		return value.NumberOf(1)
	}
	return value.NumberOf(0)
}
