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
	tried := !t.IsOpen() && !t.Surveying && t.Phase != Aftermath
	if _, known := t.premises[asked]; known || !tried || asked == Ask(t, SubjectOf) {
		return
	}
	var premise catalog.Failure
	if w.Trace.Test != "" && Ask(t, SubjectOf) != "" {
		premise = t.Current()
	}
	t.premises[asked] = premise
}

// PremiseOf returns the failure of another kind that f is too, or the zero one.
func (q *Subject) PremiseOf(f catalog.Failure) catalog.Failure { return q.premises[SubjectOf(f)] }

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
	if t.FailsWith(toldToWait) {
		return "7"
	}
	return ""
}

// NoteRetryAfter records that the code reads the header. That counts only if it does so after HTTP 429.
func (t *Scenario) NoteRetryAfter() {
	if !t.IsOpen() && Ask(t, func(f catalog.Failure) bool { return f.Status == toldToWait.Status }) {
		t.ReadsRetryAfter = true
	}
}
