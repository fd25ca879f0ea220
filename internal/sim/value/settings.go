package value

import (
	"go/token"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
)

// Settings are the choices that have been made about a library's retry. Nil is none.
type Settings struct {
	Library *catalog.Library
	Choices map[catalog.Setting]Choice
	Open    bool // others may have been made out of sight
}

// A Choice is the value of one setting, or for predicates several.
type Choice struct {
	Values []*Value
	Adds   bool // the values join the earlier ones, and do not replace them
	Pos    token.Pos
}

// UnknownSetting is the value of a setting that is chosen out of sight, or differently on two paths.
var UnknownSetting = UnknownOf(unknownSettingID, NoType, FromUnseen)

// Chosen reports whether there are settings, and all of them are known.
func (s *Settings) Chosen() bool { return s != nil && !s.Open }

// Then returns the settings with later ones on top.
func (s *Settings) Then(later *Settings) *Settings {
	if s == nil || s == later {
		return later
	}
	if later == nil {
		return s
	}
	out := &Settings{Library: s.Library, Choices: maps.Clone(s.Choices), Open: s.Open || later.Open}
	if out.Library == nil {
		out.Library = later.Library
	}
	if out.Choices == nil {
		out.Choices = map[catalog.Setting]Choice{}
	}
	for name, c := range later.Choices {
		if earlier := s.Choices[name].Values; c.Adds && !slices.Contains(earlier, c.Values[0]) {
			c.Values = slices.Concat(earlier, c.Values)
		} else if c.Adds {
			continue
		}
		out.Choices[name] = c
	}
	return out
}

// or returns the settings that hold on either of two paths.
func (s *Settings) or(other *Settings) *Settings {
	if s == other {
		return s
	}
	out := s.Then(other).Then(&Settings{Open: s == nil || other == nil})
	sameID := func(a, b *Value) bool { return a.ID == b.ID }
	for name, c := range out.Choices {
		if s == nil || other == nil || !slices.EqualFunc(s.Choices[name].Values, other.Choices[name].Values, sameID) {
			out.Choices[name] = Choice{Values: []*Value{UnknownSetting}, Pos: c.Pos}
		}
	}
	return out
}
