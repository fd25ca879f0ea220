package site

import (
	"go/token"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
)

// Verdict is what a site does about one failure.
type Verdict string

// The verdicts. The zero value means that it depends on the failure in an unknown way.
const (
	Retried Verdict = "retried"
	Stopped Verdict = "stopped"
)

// A Decision is one row of a site's table: a failure, and what follows it.
type Decision struct {
	Failure catalog.Failure
	Verdict Verdict

	// Test is the last sentinel, type, text or predicate that held for the
	// failure. It is empty if none did, or if the status alone decided.
	Test string

	NamedBy      Proximity // where the failure's status is compared for equality
	StatusTested bool      // its status is compared at all
	Forgiven     bool      // the attempt takes it for a success

	Witness Witness   // from the failure of the operation to the verdict
	Exit    token.Pos // for a failure that ends a loop of the package: where the code goes on

	// The rest is set only for a failure after which some path comes back.
	Repaired bool // the request is changed before it is sent again
	Unpaused bool // attempts follow each other with no pause
	Response bool // the site's own package holds the *http.Response
	Attempts int  // how often this failure is tried, if that is a known count

	PausedAt token.Pos       // where the first pause after it is made, as in [Pause]
	Delays   []time.Duration // the pauses after this failure, as far as they are known, at their longest
}

// Proximity tells where some code lies, seen from a site.
type Proximity string

// The proximities. The zero value means nowhere.
const (
	SamePackage  Proximity = "same package"
	OtherPackage Proximity = "other package"
)

// Retried returns the decisions that lead to another attempt.
func (s *Site) Retried() []Decision {
	var retried []Decision
	for _, d := range s.Decisions {
		if d.Verdict == Retried {
			retried = append(retried, d)
		}
	}
	return retried
}

// MayRetry returns the decisions that are not known to end the attempts.
func (s *Site) MayRetry() []Decision {
	return slices.DeleteFunc(slices.Clone(s.Decisions), func(d Decision) bool { return d.Verdict == Stopped })
}

// Decision returns the row of the failure with that name, or a zero Decision.
func (s *Site) Decision(failure string) Decision {
	for _, d := range s.Decisions {
		if d.Failure.Name == failure {
			return d
		}
	}
	return Decision{}
}

// Blind reports whether every failure leads to another attempt.
// Stopping when the caller's context has ended does not tell failures apart.
func (s *Site) Blind() bool {
	for _, d := range s.Decisions {
		if d.Verdict != Retried && !d.Failure.Context {
			return false
		}
	}
	// To stop on an expired deadline, but not on cancellation, is to single out the attempt's own timeout.
	stopsOnTimeout := !s.Attempt.HasContext && s.Decision(catalog.Expired).Verdict == Stopped && s.Decision(catalog.Canceled).Verdict == Retried
	return len(s.Retried()) > 0 && !stopsOnTimeout
}

// Ambiguous returns a retried failure after which a write may have happened.
func (s *Site) Ambiguous() (catalog.Failure, bool) {
	for _, d := range s.Retried() {
		if d.Failure.Ambiguous {
			return d.Failure, true
		}
	}
	return catalog.Failure{}, false
}

// Owns reports whether the site has a flaw that is its own to answer for.
// A flaw wired into a helper belongs to the helper, not to each caller.
func (s *Site) Owns(flawed func(*Site) bool) bool {
	for helper := s.Helper; helper != nil; helper = helper.Helper {
		if flawed(helper) {
			return false
		}
	}
	return flawed(s)
}
