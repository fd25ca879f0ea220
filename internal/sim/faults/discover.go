package faults

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// discoverSymbol adds the failure that a sentinel, a type or a predicate stands for.
func (m Observer) discoverSymbol(pkg, name string) {
	t := m.Scenario
	entry := m.ErrorEntry(pkg, name)
	if entry == nil || len(entry.Matches) == 0 {
		if t.Phase != scenario.Aftermath {
			m.Discover(m.FailureOf(pkg, name))
		}
		return
	}
	for _, matched := range entry.Matches {
		if status, err := strconv.Atoi(matched); err == nil {
			m.Discover(catalog.StatusFailure(status))
		}
	}
}

// FailureOf classifies a sentinel, a type or a predicate: by the catalog, its name or its message.
func (m Observer) FailureOf(pkg, name string) catalog.Failure {
	f, hit := m.Guess.ClassOfSymbol(name)
	f.Symbol = pkg + "." + name
	if entry := m.ErrorEntry(pkg, name); entry != nil {
		f.Class, f.Ambiguous = entry.Class, entry.Ambiguous
		f.Context = slices.Contains(entry.Matches, catalog.Canceled) || slices.Equal(entry.Matches, []string{catalog.Expired})
		return f
	}
	m.Guessed(hit)
	if message := m.Message(pkg, name); message != value.Hole {
		if f.Text = message; f.Class == "" {
			said := m.classOf(message)
			f.Class, f.Ambiguous = said.Class, said.Ambiguous
		}
	}
	return f
}

// classOf returns the failure that the words of a name or a message suggest.
func (m Observer) classOf(text string) catalog.Failure {
	f, hit := m.Guess.Class(text)
	m.Guessed(hit)
	return f
}

// discoverText adds the failure whose message or code says something, unless a standard one does.
func (m Observer) discoverText(text string, whole bool, lastTest string) {
	t := m.Scenario
	lower := strings.ToLower(text)
	standard := slices.ContainsFunc(catalog.StandardFailures(), func(f catalog.Failure) bool {
		return strings.Contains(strings.ToLower(f.Text), lower) && (!whole || catalog.List{lower}.In(f.Text))
	})
	own := scenario.Ask(t, func(f catalog.Failure) string { return f.Symbol })
	typed := own != "" && m.ErrorEntry(calls.SplitSymbol(own)) == nil && whole
	if t.Phase == scenario.Aftermath || t.IsOpen() || standard && !typed {
		return
	}
	f := m.classOf(text)
	f.Name, f.Text = strconv.Quote(text), text
	// A code, or a text that is looked for next, is a part of the error type that has just been tested for.
	if symbol := cmp.Or(own, t.HeldType); whole || lastTest == calls.LastName(symbol) {
		f.Symbol = symbol
	}
	if !whole && lastTest == "" && scenario.Ask(t, scenario.SubjectOf) == "" {
		t.Untyped[f.Name] = true
	}
	m.Discover(f)
}
