package scenario

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A run learns of its failure only by questions, and its scenario keeps them. Another failure that gives the same
// answers would take the same course, so it needs no run. Most code tells few of the failures apart.

// An answer reports whether a failure answers some question as the scenario's own has.
type answer func(catalog.Failure) bool

// Assume makes f the way in which an operation fails.
func (t *Scenario) Assume(f catalog.Failure) { t.failure = f }

// Ask returns what a question says of the failure. Outside a trial, that is [AnyFailure].
// The question is kept, so it must not read a variable that changes later.
func Ask[T comparable](t *Scenario, question func(catalog.Failure) T) T {
	if !t.InTrial() {
		return question(AnyFailure)
	}
	said := question(t.failure)
	if t.Compared {
		t.answers = append(t.answers, func(other catalog.Failure) bool { return question(other) == said })
	}
	return said
}

// Current returns the failure itself. No other can then share the run, so [Ask] is the better way to learn of it.
func (t *Scenario) Current() catalog.Failure {
	return Ask(t, func(f catalog.Failure) catalog.Failure { return f })
}

// FailsWith reports whether the failure is f.
func (t *Scenario) FailsWith(f catalog.Failure) bool {
	return Ask(t, func(own catalog.Failure) bool { return own == f })
}

// IsOpen reports whether every test of the failure is unknown. It asks nothing, as such a run is never shared.
func (t *Scenario) IsOpen() bool { return !t.InTrial() || t.failure.Name == AnyFailure.Name }

// Status returns the failure's HTTP status, or 0.
func (t *Scenario) Status() int { return Ask(t, func(f catalog.Failure) int { return f.Status }) }

// HasStatus reports whether the failure has an HTTP status.
func (t *Scenario) HasStatus() bool {
	return Ask(t, func(f catalog.Failure) bool { return f.Status != 0 })
}

// IsAmong reports whether the failure has one of some names.
func (t *Scenario) IsAmong(names []string) bool {
	return Ask(t, func(f catalog.Failure) bool { return slices.Contains(names, f.Name) })
}

// IsOfClass reports whether the failure is of a class.
func (t *Scenario) IsOfClass(class catalog.Class) bool {
	return Ask(t, func(f catalog.Failure) bool { return f.Class == class })
}

// EndsContext reports whether the failure is the end of a context.
func (t *Scenario) EndsContext() bool {
	return Ask(t, func(f catalog.Failure) bool { return f.Context })
}

// RunsAlike reports whether the run so far would have been the same with another failure.
func (t *Scenario) RunsAlike(f catalog.Failure) bool {
	return t.Compared && !slices.ContainsFunc(t.answers, func(same answer) bool { return !same(f) })
}
