package edit

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A Proposal is a finished fix.
type Proposal struct {
	Title string // an order, such as "Move the key before the loop"
	Edits []analysis.TextEdit
	Aim   Aim

	// Unsafe is set if the fix rests on a decision, or on something that the
	// code does not show. It completes "check that ...".
	Unsafe string
}

// An Aim is what a fix is to change in the behavior of its retry. The fixed
// code is simulated, and the fix is withheld if anything else has changed.
type Aim struct {
	Stops   func(catalog.Failure) bool // the failures that may no longer be retried; nil if there is none
	Retries func(catalog.Failure) bool // those that may be retried from now on; nil if there is none
	Cures   bool                       // the fix is of no use unless some failure is seen to stop
	Partial bool                       // the rule may go on to report a lesser or another flaw of the retry
	Limit   bool                       // the number of attempts may change
	Panics  bool                       // failures arrive as panics, which the simulation does not follow
	Pause   bool                       // the pause may change
}

// Advise returns what stands in for a fix where no edit can be made: an order that says what to change, and where.
func Advise(format string, args ...any) []Proposal {
	return []Proposal{{Title: fmt.Sprintf(format, args...)}}
}

// Suggested returns the fix as drivers take it.
func (p Proposal) Suggested() analysis.SuggestedFix {
	return analysis.SuggestedFix{Message: Caption(p.Title, p.Unsafe), TextEdits: p.Edits}
}

// Caption words a fix for a reader that has no notion of safety, and shows only one text.
func Caption(title, unsafe string) string {
	if unsafe == "" {
		return title
	}
	return title + " (unsafe: check that " + unsafe + ")"
}

// Alternatives appends to a finding's fixes those that make other edits.
func Alternatives(proposals, more []Proposal) []Proposal {
	for _, p := range more {
		if !slices.ContainsFunc(proposals, func(other Proposal) bool { return slices.EqualFunc(p.Edits, other.Edits, Same) }) {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// Same reports whether two edits are one.
func Same(a, b analysis.TextEdit) bool {
	return a.Pos == b.Pos && a.End == b.End && bytes.Equal(a.NewText, b.NewText)
}
