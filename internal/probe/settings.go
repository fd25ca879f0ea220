package probe

import (
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// settings are the choices that have been made about a library's retry. Nil is none.
type settings struct {
	library *catalog.Library
	choices map[catalog.Setting]choice
	open    bool // others may have been made out of sight
}

// A choice is the value of one setting, or for predicates several.
type choice struct {
	values []*value
	adds   bool
	pos    token.Pos
}

// forever is the value of Attempts that means no count.
const forever = -1

func (s *settings) chosen() bool { return s != nil && !s.open }

// then returns the settings with later ones on top.
func (s *settings) then(later *settings) *settings {
	if s == nil || s == later {
		return later
	}
	if later == nil {
		return s
	}
	out := &settings{library: s.library, choices: maps.Clone(s.choices), open: s.open || later.open}
	if out.library == nil {
		out.library = later.library
	}
	if out.choices == nil {
		out.choices = map[catalog.Setting]choice{}
	}
	for name, c := range later.choices {
		if earlier := s.choices[name].values; c.adds && !slices.Contains(earlier, c.values[0]) {
			c.values = slices.Concat(earlier, c.values)
		} else if c.adds {
			continue
		}
		out.choices[name] = c
	}
	return out
}

// or returns the settings that hold on either of two paths.
func (s *settings) or(other *settings) *settings {
	if s == other {
		return s
	}
	out := s.then(other).then(&settings{open: s == nil || other == nil})
	for name, c := range out.choices {
		if s == nil || other == nil || !slices.EqualFunc(s.choices[name].values, other.choices[name].values, func(a, b *value) bool { return a.id == b.id }) {
			out.choices[name] = choice{values: []*value{unknownSetting}, pos: c.pos}
		}
	}
	return out
}

var unknownSetting = someValue(15, noType, fromUnseen)

// apply returns the settings that an option chooses when it is given those arguments.
func (m *machine) apply(w *world, library *catalog.Library, option *catalog.Option, args []*value) *settings {
	s := &settings{library: library, choices: map[catalog.Setting]choice{}}
	for name, spec := range option.Sets {
		v := settingValue(spec, args)
		if name == catalog.Attempts || name == catalog.Retries {
			name, v = catalog.Attempts, m.attemptsOf(w, v, name == catalog.Retries, spec, option)
		} else if (v.empty() || v.id == floatOf(0).id) && option.Zero == catalog.Default {
			v = nil
		} else if name == catalog.Elapsed && v.empty() && option.Zero == catalog.Once {
			v = numberOf(1)
		}
		if v != nil && (v.kind != null || name != catalog.RetryIf && name != catalog.DelayFunc) {
			s.choices[name] = choice{[]*value{v}, option.Adds, m.here().inner}
		}
	}
	return s
}

func settingValue(spec string, args []*value) *value {
	if index, isArg := strings.CutPrefix(spec, "$"); isArg {
		if n, _ := strconv.Atoi(index); n >= 1 && n <= len(args) {
			return args[n-1]
		}
		return unknownSetting
	}
	if n, err := strconv.ParseInt(spec, 10, 64); err == nil {
		return numberOf(n)
	}
	if f, err := strconv.ParseFloat(spec, 64); err == nil {
		return floatOf(f)
	}
	if d, err := time.ParseDuration(spec); err == nil {
		return numberOf(int64(d))
	}
	switch spec {
	case "?":
		return unknownSetting
	case "forever":
		return numberOf(forever)
	case "true", "false":
		return truthOf(spec == "true")
	}
	return textOf(spec)
}

// attemptsOf returns a count as attempts, the first included, or nil if the library's default applies.
func (m *machine) attemptsOf(w *world, count *value, retries bool, spec string, option *catalog.Option) *value {
	if count.kind == ref || count.kind == null {
		count = m.length(w, count)
	}
	n, known := count.integer()
	if !known || spec == "forever" {
		return count
	}
	meaning := option.Negative
	if n == 0 {
		meaning = option.Zero
	}
	switch {
	case n > 0 && retries:
		return numberOf(n + 1)
	case n > 0:
		return numberOf(n)
	case meaning == catalog.Default:
		return nil
	case meaning == catalog.Forever:
		return numberOf(forever)
	case meaning == catalog.Once, meaning == "" && retries:
		return numberOf(1)
	}
	return numberOf(0)
}

// gather returns the settings that a value carries, or holds in its fields.
func (m *machine) gather(w *world, v *value) *settings { return m.gatherAt(w, v, 4) }

func (m *machine) gatherAt(w *world, v *value, depth int) *settings {
	switch {
	case depth == 0:
		return nil
	case v.kind == ref || v.kind == unknown && (w.heap.get(v.id) != nil || m.fixed[v.id] != nil):
		return m.gatherAt(w, m.load(w, v, noType), depth-1)
	case v.kind == closure && v.callee != nil && v.fields == nil:
		if k := m.knowCallee(v.callee); k.option != nil {
			return m.apply(w, k.retrier, k.option, nil)
		}
	}
	if v.kind != record {
		return v.settings
	}
	s := v.settings
	if v.rest != nil {
		s = v.rest.settings.then(s)
	}
	t := v.typ.Base()
	k := m.know(t.Pkg, t.Name, "")
	if k.retrier == nil {
		for _, f := range v.fields {
			if t.Kind != ir.Struct || f.name == "Transport" || t.Member(f.name).Base().Name == f.name {
				s = s.then(m.gatherAt(w, f.val, depth))
			}
		}
		return s
	}
	if s == nil && v.field(urlMember) != nil {
		return nil
	}
	if s == nil {
		s = &settings{library: k.retrier, open: v.rest != nil}
	}
	if k.option != nil {
		s = s.then(m.apply(w, k.retrier, k.option, nil))
	}
	for _, declared := range t.Vars {
		option := match(k.retrier.Retry.Fields, t.Name+"."+declared.Name, func(o *catalog.Option) []string { return o.Names })
		switch stored := v.field(declared.Name); {
		case option != nil && (stored != nil || v.rest == nil):
			s = s.then(m.apply(w, k.retrier, option, []*value{v.member(declared.Name, noType)}))
		case stored != nil && declared.Name != "HTTPClient":
			s = s.then(m.gatherAt(w, stored.val, depth-1))
		}
	}
	return s
}

// settingsOf returns the settings that reach a call of a library, with those that the call makes.
func (m *machine) settingsOf(c *call, option *catalog.Option) *settings {
	w := &c.world
	s := &settings{library: c.retrier}
	for i, arg := range c.args {
		t := arg.typ
		if c.isMethod() {
			i--
		}
		if i >= 0 {
			if t = c.paramType(i); t.Kind == ir.List {
				t = t.Elem()
			}
		}
		if option != nil && (option.Resets || slices.Contains(slices.Collect(maps.Values(option.Sets)), "$"+strconv.Itoa(i+1))) {
			continue
		}
		parts, known := m.elements(w, arg)
		if !known {
			parts = []*value{arg}
		}
		holdsSettings := m.know(t.Base().Pkg, t.Base().Name, "").retrier != nil && (i < 0 || settingTypes.In(t.Base().Name))
		for _, part := range parts {
			carried := m.gather(w, part)
			if s = s.then(carried); holdsSettings && part.kind != null && (carried == nil || part.kind == ref && part.typ.Kind == ir.List && !known) {
				s = s.then(&settings{open: true})
			}
		}
	}
	if option != nil {
		s = s.then(m.apply(w, c.retrier, option, c.params()))
	}
	return s
}

// A policy is a library's settings, completed by its defaults.
type policy struct {
	*catalog.Retry
	chosen, defaults *settings
}

func (m *machine) policyOf(w *world, library *catalog.Library, chosen *settings) policy {
	return policy{library.Retry, chosen, m.apply(w, library, &catalog.Option{Sets: library.Retry.Defaults}, nil)}
}

// all returns the values of a setting, which may be none.
func (p policy) all(name catalog.Setting) []*value {
	if c, ok := p.chosen.choices[name]; ok {
		return c.values
	}
	if p.chosen.open && name != catalog.LosesCause {
		return []*value{unknownSetting}
	}
	return p.defaults.choices[name].values
}

// get returns the value of a setting, or absent.
func (p policy) get(name catalog.Setting) *value {
	if values := p.all(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return absent
}

func (p policy) isTrue(name catalog.Setting) bool {
	v := p.get(name)
	return v.kind == truth && v.num != 0
}

func asFloat(v *value) (float64, bool) {
	if v.kind == float {
		return v.float, true
	}
	return float64(v.num), v.kind == number
}

// delay returns the pause after an attempt, counted from 1.
func (p policy) delay(attempt int) *value {
	growth := catalog.Growth(p.get(catalog.Grows).str)
	d, known := asFloat(p.get(catalog.Delay))
	factor, hasFactor := asFloat(p.get(catalog.Factor))
	limit, hasLimit := asFloat(p.get(catalog.MaxDelay))
	var t taint
	if jitter := p.get(catalog.Jitter); jitter.kind == unknown {
		t = fromUnseen
	} else if !jitter.empty() && jitter.id != floatOf(0).id {
		t = fromRandom
	}
	switch {
	case growth == catalog.NoPause:
		return numberOf(0)
	case growth == catalog.Constant && !known:
		return someValue(16, noType, t|fromParam)
	case !known, growth == "", growth == catalog.Exponential && !hasFactor, !hasLimit && p.get(catalog.MaxDelay) != absent && growth != catalog.Constant:
		return someValue(id(17).with(id(attempt)), noType, t|fromCounter)
	case growth == catalog.Linear:
		d, t = d*float64(attempt), t|fromCounter
	case growth == catalog.Exponential && factor > 1:
		for range min(attempt-1, 100) {
			d *= factor
		}
		t |= fromCounter
	}
	if limit > 0 {
		d = min(d, limit)
	}
	return numberOf(int64(min(d, 1<<62))).tainted(t)
}
