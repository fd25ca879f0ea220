package probe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
)

// maxDiscovered is how many failures a site's code can add to those that every site is tried with.
const maxDiscovered = 60

// discover adds a failure that the site's code asks about.
func (q *inquiry) discover(f catalog.Failure) {
	same := func(known catalog.Failure) bool {
		return known.Name == f.Name && known.Symbol == f.Symbol
	}
	if q.discovered < maxDiscovered && !slices.ContainsFunc(q.failures, same) {
		q.failures = append(q.failures, f)
		q.discovered++
	}
}

// notePremise records under what condition a symbol or a text is first asked about.
func (t *trial) notePremise(w *world, asked string) {
	if _, known := t.premises[asked]; known || t.failure == anyFailure || t.surveying || t.following || asked == subjectOf(t.failure) {
		return
	}
	var premise catalog.Failure
	if w.trace.test != "" && subjectOf(t.failure) != "" {
		premise = t.failure
	}
	t.premises[asked] = premise
}

// presupposes reports whether the failure is one of another kind too, for which a test holds.
func (t *trial) presupposes(test func(catalog.Failure) bool) bool {
	if t == nil {
		return false
	}
	premise := t.premises[subjectOf(t.failure)]
	return premise.Name != "" && test(premise)
}

// subjectOf returns the text or the symbol that a discovered failure stands for, or "" for any other failure.
func subjectOf(f catalog.Failure) string {
	if strings.HasPrefix(f.Name, `"`) {
		return f.Text
	}
	return f.Symbol
}

// discoverSymbol adds the failure that a sentinel, a type or a predicate stands for.
func (t *trial) discoverSymbol(m *machine, pkg, name string) {
	entry := m.errorEntry(pkg, name)
	if entry == nil || len(entry.Matches) == 0 {
		if !t.following {
			t.discover(m.failureOf(pkg, name))
		}
		return
	}
	for _, matched := range entry.Matches {
		if status, err := strconv.Atoi(matched); err == nil {
			t.discover(catalog.StatusFailure(status))
		}
	}
}

// failureOf classifies a sentinel, a type or a predicate: by the catalog, its name or its message.
func (m *machine) failureOf(pkg, name string) catalog.Failure {
	f := m.words.Classify(name)
	if words := catalog.Split(name); len(words) > 3 && words[len(words)-1] == "error" {
		// In a long name, the customary ending is no part of a phrase.
		f = m.words.Classify(strings.Join(words[:len(words)-1], " "))
		f.Name = name
	}
	if entry := m.errorEntry(pkg, name); entry != nil {
		f.Class, f.Ambiguous = entry.Class, entry.Ambiguous
		f.Context = slices.Contains(entry.Matches, catalog.Canceled) || slices.Equal(entry.Matches, []string{catalog.Expired})
	} else if message := m.message(pkg, name); message != hole {
		if f.Text = message; f.Class == "" {
			f.Class, f.Ambiguous = m.words.Classify(message).Class, m.words.Classify(message).Ambiguous
		}
	}
	f.Symbol = pkg + "." + name
	return f
}

// discoverText adds the failure whose message or code says something, unless a standard one does.
func (t *trial) discoverText(m *machine, text string, whole bool, lastTest string) {
	lower := strings.ToLower(text)
	standard := slices.ContainsFunc(catalog.StandardFailures(), func(f catalog.Failure) bool {
		return strings.Contains(strings.ToLower(f.Text), lower) && (!whole || catalog.List{lower}.In(f.Text))
	})
	typed := t.failure.Symbol != "" && m.errorEntry(splitSymbol(t.failure.Symbol)) == nil && whole
	if t.following || t.failure == anyFailure || standard && !typed {
		return
	}
	f := m.words.Classify(text)
	f.Name, f.Text = strconv.Quote(text), text
	// A code, or a text that is looked for next, is a part of the error type that has just been tested for.
	if symbol := cmp.Or(t.failure.Symbol, t.heldType); whole || lastTest == lastName(symbol) {
		f.Symbol = symbol
	}
	if !whole && lastTest == "" && subjectOf(t.failure) == "" {
		t.untyped[f.Name] = true
	}
	t.discover(f)
}

func splitSymbol(symbol string) (pkg, name string) {
	i := strings.LastIndex(symbol, ".")
	return symbol[:max(i, 0)], symbol[i+1:]
}

// toldToWait is a 429 that says when to come back.
var toldToWait = catalog.Failure{Name: "429 with Retry-After", Class: catalog.Transient, Status: 429, Code: "ResourceExhausted", Text: "429 Too Many Requests"}

// retryAfterHeader returns the failed response's Retry-After. Only one failure has it, as servers often leave it out.
func (t *trial) retryAfterHeader() string {
	t.discover(toldToWait)
	if t.failure == toldToWait {
		return "7"
	}
	return ""
}
