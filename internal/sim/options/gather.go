package options

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// gatherDepth is how many pointers and fields deep settings are looked for.
const gatherDepth = 4

var open = &value.Settings{Open: true}

// Gather returns the settings that a value carries, or holds in its fields.
func (m Reader) Gather(w *state.Path, v *value.Value) *value.Settings {
	return m.gather(w, v, gatherDepth)
}

func (m Reader) gather(w *state.Path, v *value.Value, depth int) *value.Settings {
	stored := v.Kind == value.Unknown && (w.Heap.Get(v.ID) != nil || m.Statics[v.ID] != nil)
	switch {
	case depth == 0:
		return nil
	case v.Kind == value.Ref || stored:
		return m.gather(w, m.Load(w, v, value.NoType), depth-1)
	case v.Kind == value.Record:
		return m.gatherFields(w, v, depth)
	case v.Kind == value.Closure && v.Callee != nil && v.Fields == nil:
		if k := m.KnowCallee(v.Callee); k.Option != nil {
			return m.Apply(w, k.Retrier, k.Option, nil)
		}
	}
	return v.Settings
}

func (m Reader) gatherFields(w *state.Path, v *value.Value, depth int) *value.Settings {
	s := v.Settings
	if v.Rest != nil {
		s = v.Rest.Settings.Then(s)
	}
	t := v.Type.Base()
	k := m.Know(t.Pkg, t.Name, "")
	if k.Retrier == nil {
		// Another struct stands for a library's only by embedding it, or by sending requests through it.
		for _, f := range v.Fields {
			if t.Kind != ir.Struct || f.Name == "Transport" || t.Member(f.Name).Base().Name == f.Name {
				s = s.Then(m.gather(w, f.Value, depth))
			}
		}
		return s
	}
	switch {
	case s == nil && v.Field(value.UrlMember) != nil:
		return nil // a request, which chooses nothing
	case s == nil:
		s = &value.Settings{Library: k.Retrier, Open: v.Rest != nil}
	}
	if k.Option != nil {
		s = s.Then(m.Apply(w, k.Retrier, k.Option, nil))
	}
	for _, declared := range t.Vars {
		option, stored := fieldOption(k.Retrier, t, declared.Name), v.Field(declared.Name)
		switch {
		case option != nil && (stored != nil || v.Rest == nil):
			s = s.Then(m.Apply(w, k.Retrier, option, []*value.Value{v.Member(declared.Name, value.NoType)}))
		case stored == nil, t.Member(declared.Name).Is("net/http", "Client"):
			// The client within a retrying one has settings of its own.
		case catalog.Match(k.Retrier.Retry.Strategies, t.Name+"."+declared.Name):
			s = s.Then(m.strategy(w, stored.Value, depth-1))
		default:
			// A field such as a logger, which is set on some paths only, leaves no doubt about the retries.
			if held := m.gather(w, stored.Value, depth-1); held.Chosen() || m.holdsSettings(t.Member(declared.Name)) {
				s = s.Then(held)
			}
		}
	}
	return s
}

func fieldOption(library *catalog.Library, t *ir.Type, field string) *catalog.Option {
	return calls.Match(library.Retry.Fields, t.Name+"."+field, func(o *catalog.Option) []string { return o.Names })
}

// ownStrategy is what is known of a retryer that the user has written.
var ownStrategy = &value.Settings{Choices: map[catalog.Setting]value.Choice{
	catalog.Attempts: {Values: []*value.Value{value.UnknownSetting}},
	catalog.RetryIf:  {Values: []*value.Value{value.UnknownSetting}},
}}

// strategy returns the settings of a value that takes over all of a library's decisions.
func (m Reader) strategy(w *state.Path, v *value.Value, depth int) *value.Settings {
	s := m.gather(w, v, depth)
	if v.Kind != value.Null && !s.Chosen() {
		return ownStrategy
	}
	return s
}

// SettingsOf returns the settings that reach a call of a library, with those that the call makes.
func (m Reader) SettingsOf(c *calls.Call, option *catalog.Option) *value.Settings {
	s := &value.Settings{Library: c.Retrier}
	if c.IsMethod() && (option == nil || !option.Resets) {
		s = s.Then(m.ofArgument(c, c.Args[0], m.isLibraryType(c.Args[0].Type)))
	}
	for i, arg := range c.Params() {
		switch {
		case option != nil && (option.Resets || option.Reads(i+1)):
		case option != nil && option.Strategy == i+1:
			s = s.Then(m.madeBy(c, arg))
		default:
			s = s.Then(m.ofArgument(c, arg, m.holdsSettings(c.ParamType(i))))
		}
	}
	if option != nil {
		s = s.Then(m.Apply(&c.Path, c.Retrier, option, c.Params()))
	}
	return s
}

// ofArgument returns the settings in an argument, or in each of a list. If it should hold some and none are seen, they are open.
func (m Reader) ofArgument(c *calls.Call, arg *value.Value, expected bool) (s *value.Settings) {
	parts, known := m.Elements(&c.Path, arg)
	if !known {
		parts = []*value.Value{arg}
	}
	for _, part := range parts {
		carried := m.Gather(&c.Path, part)
		if carried == nil {
			carried = m.setBy(c, part)
		}
		s = s.Then(carried)
		partlyKnown := !known && part.Kind == value.Ref && part.Type.Kind == ir.List
		if expected && part.Kind != value.Null && (carried == nil || partlyKnown) {
			s = s.Then(open)
		}
	}
	return s
}

func (m Reader) isLibraryType(t *ir.Type) bool {
	return m.Know(t.Base().Pkg, t.Base().Name, "").Retrier != nil
}

func (m Reader) isSDKType(t *ir.Type) bool {
	library := m.Know(t.Base().Pkg, t.Base().Name, "").Retrier
	return library != nil && library.Retry.BuiltIn
}

// holdsSettings reports whether a parameter of that type can choose settings.
func (m Reader) holdsSettings(t *ir.Type) bool {
	if t.Kind == ir.List {
		t = t.Elem()
	}
	if t.Kind == ir.Signature && t.Name == "" && len(t.Vars) == 1 && m.isSDKType(t.Of(t.Vars[0].Type)) {
		t = t.Of(t.Vars[0].Type) // a functional option
	}
	return m.isLibraryType(t) && m.Guessed(m.Guess.HoldsSettings(t.Base().Name))
}

// setBy returns the settings that a functional option stores in the library's struct, or nil if fn is none.
func (m Reader) setBy(c *calls.Call, fn *value.Value) *value.Settings {
	if fn.Kind != value.Closure || len(fn.Type.Vars) != 1 {
		return nil
	}
	t := fn.Type.Of(fn.Type.Vars[0].Type)
	if t.Kind != ir.Pointer || !m.isSDKType(t) {
		return nil
	}
	library := m.Know(t.Base().Pkg, t.Base().Name, "").Retrier
	if !slices.ContainsFunc(t.Base().Vars, func(v ir.Var) bool { return fieldOption(library, t.Base(), v.Name) != nil }) {
		return nil
	}
	w := c.Path
	target := m.Alloc(&w, c.ID.With(fn.ID), t, value.ZeroOf(t.Elem()))
	outcomes := m.Invoke(c, w, fn, func(*ir.Type) *value.Value { return target })
	if len(outcomes) != 1 {
		return open
	}
	return m.Gather(&outcomes[0].Path, target)
}

// madeBy returns the settings of a strategy, or of the one that a function makes.
func (m Reader) madeBy(c *calls.Call, v *value.Value) *value.Settings {
	if v.Kind != value.Closure {
		return m.strategy(&c.Path, v, gatherDepth)
	}
	outcomes := m.Invoke(c, c.Path, v, func(*ir.Type) *value.Value { return nil })
	if len(outcomes) != 1 {
		return ownStrategy
	}
	return m.strategy(&outcomes[0].Path, outcomes[0].Result, gatherDepth)
}

// BuiltIn returns the attempts that an SDK makes of a call by itself, and whether the code has chosen them.
// They are 0 if they are not known, and Forever if there is no count.
func (m Reader) BuiltIn(c *calls.Call) (attempts int, explicit bool) {
	var client *value.Settings
	if c.IsMethod() {
		client = m.ProvenanceOf(&c.Path, c.Args[0]).Settings.Then(m.Gather(&c.Path, c.Args[0]))
	}
	chosen := (&value.Settings{}).Then(client)
	if n := len(c.Params()); c.Sig.Variadic && n > 0 {
		chosen = chosen.Then(m.ofArgument(c, c.Params()[n-1], false))
	}
	_, explicit = chosen.Choices[catalog.Attempts]
	if !explicit && !client.Chosen() && m.MentionsOption(c.Retrier, c.Frame) {
		return 0, false // the client that is built out of sight may be the one that they are set for
	}
	policy := m.PolicyOf(&c.Path, c.Retrier, &value.Settings{Choices: chosen.Choices})
	if n, known := policy.Get(catalog.Attempts).Integer(); known {
		return int(n), explicit
	}
	return 0, explicit
}
