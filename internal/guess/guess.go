// Package guess holds every test of a name, a message or a threshold.
//
// Types and data flow say what code does. What its author meant, they often do not say: that a loop
// waits for a server to come up, or that a method of an interface moves money. There retrylint guesses,
// and this package keeps that honest. Each guess is a pure function of names and numbers. It has an ID,
// says what it concludes and what overrules it, and returns a [Hit] that the caller adds to a [Log], so
// that "retrylint why" can show it. The words themselves are data in the catalog.
//
// A guess looks only at the thing that it is about, and never at an import path.
package guess

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// A Guess describes one test.
type Guess struct {
	ID       string // "wait.message"
	Basis    site.Basis
	Claim    string // what follows when it fires: "the loop waits for something to come up"
	Overrule string // the directive or the setting that says otherwise
}

var all []*Guess

func define(id string, basis site.Basis, claim, overrule string) *Guess {
	all = append(all, &Guess{id, basis, claim, overrule})
	return all[len(all)-1]
}

// All returns every guess, by ID.
func All() []*Guess {
	return slices.SortedFunc(slices.Values(all), func(a, b *Guess) int { return strings.Compare(a.ID, b.ID) })
}

// A Hit is a guess that has fired. The zero value is one that has not.
type Hit struct {
	*Guess
	Subject string // the name, the message or the number that it went by
}

// Fired reports whether there is a hit.
func (h Hit) Fired() bool { return h.Guess != nil }

// Reason returns the record of a hit.
func (h Hit) Reason(pos token.Pos) site.Reason {
	// A text with parts that are not known has a zero byte for each.
	evidence := strconv.Quote(strings.ReplaceAll(h.Subject, "\x00", "…"))
	return site.Reason{ID: h.ID, Basis: h.Basis, Claim: h.Claim, Evidence: evidence, Overrule: h.Overrule, Pos: pos}
}

// A Guesser makes guesses with the words of a catalog.
type Guesser struct {
	words catalog.Words
	off   []string
}

// New returns a guesser. The guesses whose IDs are in off never fire, which shows what they are worth.
func New(words catalog.Words, off ...string) *Guesser { return &Guesser{words, off} }

// fire returns the hit of a guess about a subject, if its test holds.
func (g *Guesser) fire(guess *Guess, subject string, holds bool) Hit {
	if !holds || slices.Contains(g.off, guess.ID) {
		return Hit{}
	}
	return Hit{guess, subject}
}
