package faults

import (
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

var textTests = map[string]func(string, string) bool{
	"Contains": strings.Contains, "HasPrefix": strings.HasPrefix, "HasSuffix": strings.HasSuffix,
	"EqualFold": strings.EqualFold,
}

// TestText decides Contains, HasPrefix, HasSuffix or EqualFold. The unknown parts
// of a text that holds the failure are taken to say what the failure says.
func (m Observer) TestText(w *state.Path, how string, s, part *value.Value) *value.Value {
	needle, ok := part.Exact()
	if !ok && s.Aspect == value.ErrorText {
		return value.UnknownOf(s.ID.With(part.ID).Named(how), value.NoType, value.FromFailure|value.FromBody)
	} else if !ok {
		return nil
	}
	known, exact := s.Exact()
	holds := s.Kind == value.Text && textTests[how](known, needle)
	if !s.DependsOn(value.FromFailure | value.FromCause) {
		if exact || holds || how == "HasPrefix" && startsOtherwise(s, needle) {
			return value.TruthOf(holds)
		}
		return nil
	}
	if t := w.Note(); s.Aspect == value.ErrorText && !t.ReadsText {
		t.ReadsText, t.TextTest = true, m.Here().Inner
	}
	t := m.Scenario
	if !holds && !exact {
		if m.inTrial() {
			m.discoverText(needle, how == "EqualFold", w.Trace.Test)
			t.NotePremise(w, needle)
		}
		holds = s.DependsOn(value.FromFailure) && scenario.Ask(t, func(f catalog.Failure) bool {
			return says(f, needle, how == "EqualFold") || t.InTrial() && t.PremiseOf(f).Name != "" && t.PremiseOf(f).Text == needle
		})
		if !holds && (t.IsOpen() || s.DependsOn(value.FromBody) || s.Kind != value.Text) {
			return UndecidedTest(needle)
		}
	}
	if holds {
		w.Note().Test = strconv.Quote(needle)
	}
	return value.TruthOf(holds)
}

// says reports whether a failure's text holds a needle. If that is to be the whole text, whole words must match.
func says(f catalog.Failure, needle string, whole bool) bool {
	text, needle := strings.ToLower(f.Text), strings.ToLower(needle)
	switch {
	case text == needle:
		return true
	case !strings.Contains(text, needle):
		return false
	}
	return !whole || f.Symbol == "" && catalog.List{needle}.In(text)
}

// startsOtherwise reports whether the known beginning of a text rules out a prefix.
func startsOtherwise(s *value.Value, prefix string) bool {
	start, _, _ := strings.Cut(s.Template(), value.Hole)
	return !strings.HasPrefix(prefix, start) && !strings.HasPrefix(start, prefix)
}
