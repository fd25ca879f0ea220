package scenario

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// AnyFailure is the failure for which every test is unknown.
var AnyFailure = catalog.Failure{Name: "any"}

// maxDiscovered is how many failures a site's code can add to those that every site is tried with.
const maxDiscovered = 60

// Discover adds a failure that the site's code asks about. It reports false if there is no room for it.
func (q *Subject) Discover(f catalog.Failure) bool {
	same := func(known catalog.Failure) bool { return known.Name == f.Name && known.Symbol == f.Symbol }
	switch {
	case slices.ContainsFunc(q.Failures, same):
		return true
	case q.discovered == maxDiscovered:
		return false
	}
	q.Failures = append(q.Failures, f)
	q.discovered++
	return true
}

// NotePremise records under what condition a symbol or a text is first asked about.
func (t *Scenario) NotePremise(w *state.Path, asked string) {
	tried := t.Failure != AnyFailure && !t.Surveying && t.Phase != Aftermath
	if _, known := t.premises[asked]; known || !tried || asked == SubjectOf(t.Failure) {
		return
	}
	var premise catalog.Failure
	if w.Trace.Test != "" && SubjectOf(t.Failure) != "" {
		premise = t.Failure
	}
	t.premises[asked] = premise
}

// Presupposes reports whether the failure is one of another kind too, for which a test holds.
func (t *Scenario) Presupposes(test func(catalog.Failure) bool) bool {
	if t.Subject == nil {
		return false
	}
	premise := t.premises[SubjectOf(t.Failure)]
	return premise.Name != "" && test(premise)
}

// SubjectOf returns the text or the symbol that a discovered failure stands for, or "" for any other failure.
func SubjectOf(f catalog.Failure) string {
	if strings.HasPrefix(f.Name, `"`) {
		return f.Text
	}
	return f.Symbol
}

// toldToWait is a 429 that says when to come back.
var toldToWait = catalog.Failure{
	Name: "429 with Retry-After", Class: catalog.Transient,
	Status: 429, Code: "ResourceExhausted", Text: "429 Too Many Requests",
}

// RetryAfterHeader returns the failed response's Retry-After. Only one failure has it, as servers often leave it out.
func (t *Scenario) RetryAfterHeader() string {
	t.Discover(toldToWait)
	if t.Failure == toldToWait {
		return "7"
	}
	return ""
}
