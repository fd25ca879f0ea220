package site

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
)

// Errors is what is known of the errors of an attempt.
type Errors struct {
	Seen   []Error // those that time cannot cure come first
	Closed bool    // the attempt returns no others
}

// An Error is a failure that an attempt is seen to return, with what the site does about it.
// It is a sentinel or an error type, named by its Symbol, or else an HTTP status.
type Error struct {
	Decision
	Origin Origin

	Pos       token.Pos // the return statement that makes it, in any of the user's packages
	Flattened bool      // only its text reaches the site, so no test of its identity can match
}

// An Origin tells how an error is known.
type Origin string

// The origins, the surest first.
const (
	Returned   Origin = "returned"   // the attempt's own code returns the sentinel or the type
	Answered   Origin = "answered"   // the attempt's own code takes the status for a failure
	Catalogued Origin = "catalogued" // the catalog says that the call returns it
	Declared   Origin = "declared"   // the operation is unseen, and its package declares it
)

// Hopeless returns the permanent and business errors that lead to another attempt with the same request.
func (e Errors) Hopeless() (hopeless []Error) {
	for _, seen := range e.Seen {
		if seen.Verdict == Retried && !seen.Repaired && seen.Failure.IsHopeless() {
			hopeless = append(hopeless, seen)
		}
	}
	return hopeless
}

// AllPass reports whether every error is known, and is one that another attempt may get past.
func (e Errors) AllPass() bool {
	for _, seen := range e.Seen {
		if class := seen.Failure.Class; class != catalog.Transient && class != catalog.Contended {
			return false
		}
	}
	return e.Closed && len(e.Seen) > 0
}
