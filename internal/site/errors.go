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

// A Source is a call of the attempts, with all that its error may come from. Unlike [Errors], it says nothing of what the site then does.
type Source struct {
	Call token.Pos // in the site's declaration

	Made   []Member // the sentinels and the error types that the user's code can return
	Unseen []Member // the functions that are not followed; the Name of a func value is empty

	// Statuses are the return statements, in any of the user's packages, that make a plain error of a failed response,
	// and that no failure without one comes to.
	Statuses []token.Pos
	Lossy    bool // some other failure arrives as text only
}

// A Member is a name within a package, such as "ErrDeclined" or "Client.Do".
type Member struct{ Pkg, Name string }
