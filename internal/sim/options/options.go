package options

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Reader works out a library's settings from the values that reach its calls.
type Reader struct {
	*machine.Machine
	*calls.Program
}

// Forever is the value of Attempts that means no count.
const Forever = -1

// Apply returns the settings that an option chooses when it is given those arguments.
func (m Reader) Apply(w *state.Path, library *catalog.Library, option *catalog.Option, args []*value.Value) *value.Settings {
	s := &value.Settings{Library: library, Choices: map[catalog.Setting]value.Choice{}}
	for name, spec := range option.Sets {
		v := settingValue(spec, args)
		if name == catalog.Attempts || name == catalog.Retries {
			name, v = catalog.Attempts, m.attemptsOf(w, v, name == catalog.Retries, spec, option)
		} else if (v.Empty() || v.ID == value.FloatOf(0).ID) && option.Zero == catalog.Default {
			v = nil
		} else if name == catalog.Elapsed && v.Empty() && option.Zero == catalog.Once {
			v = value.NumberOf(1)
		}
		if v != nil && (v.Kind != value.Null || name != catalog.RetryIf && name != catalog.DelayFunc) {
			s.Choices[name] = value.Choice{Values: []*value.Value{v}, Adds: option.Adds, Pos: m.Here().Inner}
		}
	}
	return s
}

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
	case "forever":
		return value.NumberOf(Forever)
	case "true", "false":
		return value.TruthOf(spec == "true")
	}
	return value.TextOf(spec)
}

// attemptsOf returns a count as attempts, the first included, or nil if the library's default applies.
func (m Reader) attemptsOf(w *state.Path, count *value.Value, retries bool, spec string, option *catalog.Option) *value.Value {
	if count.Kind == value.Ref || count.Kind == value.Null {
		count = m.Length(w, count)
	}
	n, known := count.Integer()
	if !known || spec == "forever" {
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

// Gather returns the settings that a value carries, or holds in its fields.
func (m Reader) Gather(w *state.Path, v *value.Value) *value.Settings { return m.gatherAt(w, v, 4) }

func (m Reader) gatherAt(w *state.Path, v *value.Value, depth int) *value.Settings {
	switch {
	case depth == 0:
		return nil
	case v.Kind == value.Ref || v.Kind == value.Unknown && (w.Heap.Get(v.ID) != nil || m.Statics[v.ID] != nil):
		return m.gatherAt(w, m.Load(w, v, value.NoType), depth-1)
	case v.Kind == value.Closure && v.Callee != nil && v.Fields == nil:
		if k := m.KnowCallee(v.Callee); k.Option != nil {
			return m.Apply(w, k.Retrier, k.Option, nil)
		}
	}
	if v.Kind != value.Record {
		return v.Settings
	}
	s := v.Settings
	if v.Rest != nil {
		s = v.Rest.Settings.Then(s)
	}
	t := v.Type.Base()
	k := m.Know(t.Pkg, t.Name, "")
	if k.Retrier == nil {
		for _, f := range v.Fields {
			if t.Kind != ir.Struct || f.Name == "Transport" || t.Member(f.Name).Base().Name == f.Name {
				s = s.Then(m.gatherAt(w, f.Value, depth))
			}
		}
		return s
	}
	if s == nil && v.Field(value.UrlMember) != nil {
		return nil
	}
	if s == nil {
		s = &value.Settings{Library: k.Retrier, Open: v.Rest != nil}
	}
	if k.Option != nil {
		s = s.Then(m.Apply(w, k.Retrier, k.Option, nil))
	}
	for _, declared := range t.Vars {
		option := calls.Match(k.Retrier.Retry.Fields, t.Name+"."+declared.Name, func(o *catalog.Option) []string { return o.Names })
		switch stored := v.Field(declared.Name); {
		case option != nil && (stored != nil || v.Rest == nil):
			s = s.Then(m.Apply(w, k.Retrier, option, []*value.Value{v.Member(declared.Name, value.NoType)}))
		case stored != nil && declared.Name != "HTTPClient":
			s = s.Then(m.gatherAt(w, stored.Value, depth-1))
		}
	}
	return s
}

// SettingsOf returns the settings that reach a call of a library, with those that the call makes.
func (m Reader) SettingsOf(c *calls.Call, option *catalog.Option) *value.Settings {
	w := &c.Path
	s := &value.Settings{Library: c.Retrier}
	for i, arg := range c.Args {
		t := arg.Type
		if c.IsMethod() {
			i--
		}
		if i >= 0 {
			if t = c.ParamType(i); t.Kind == ir.List {
				t = t.Elem()
			}
		}
		if option != nil && (option.Resets || slices.Contains(slices.Collect(maps.Values(option.Sets)), "$"+strconv.Itoa(i+1))) {
			continue
		}
		parts, known := m.Elements(w, arg)
		if !known {
			parts = []*value.Value{arg}
		}
		holdsSettings := m.Know(t.Base().Pkg, t.Base().Name, "").Retrier != nil && (i < 0 || guess.SettingTypes.In(t.Base().Name))
		for _, part := range parts {
			carried := m.Gather(w, part)
			if s = s.Then(carried); holdsSettings && part.Kind != value.Null && (carried == nil || part.Kind == value.Ref && part.Type.Kind == ir.List && !known) {
				s = s.Then(&value.Settings{Open: true})
			}
		}
	}
	if option != nil {
		s = s.Then(m.Apply(w, c.Retrier, option, c.Params()))
	}
	return s
}
