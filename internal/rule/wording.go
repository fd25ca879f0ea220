package rule

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// Operation names what a site retries. In a helper, whose parameter tells a reader nothing, it names what is passed.
func Operation(s *site.Site) string {
	if !s.Attempt.Passed {
		return s.Attempt.Name
	}
	if example := firstCaller(s); example != nil {
		return OperationFor(s, example)
	}
	return "the function passed to " + s.Func
}

// OperationFor names what a site retries for one of its callers, or for itself.
func OperationFor(s, caller *site.Site) string {
	if caller == s || caller.Attempt.Name == s.Func {
		return Operation(s)
	}
	return fmt.Sprintf("%s, passed to %s,", caller.Attempt.Name, s.Func)
}

// firstCaller returns a site that names an operation for a helper, or nil.
func firstCaller(s *site.Site) *site.Site {
	for _, caller := range s.Callers {
		if caller.Attempt.Passed {
			caller = firstCaller(caller)
		}
		if caller != nil && caller.Attempt.Name != s.Func { // a func value that has no name there tells no more
			return caller
		}
	}
	return nil
}

// Failure names a failure as the site's code knows it: "ErrCardDeclined", "HTTP 400", "InvalidArgument".
func Failure(s *site.Site, f catalog.Failure) string {
	if s.Attempt.GRPC && f.Code != "" && f.Name != catalog.Timeout {
		return f.Code
	}
	return f.String()
}

// Hopeless names a permanent or business failure, and says which it is.
func Hopeless(s *site.Site, f catalog.Failure) string {
	if f.Class == catalog.Business {
		return Failure(s, f) + ", a refusal that will not change"
	}
	if isListedAsClearing(s.Decision(f.Name)) && !s.Blind() {
		return Failure(s, f) + ", which seldom clears by itself"
	}
	return Failure(s, f) + ", which time cannot cure"
}

// Attempts says how often and for how long a site tries a failure: "6 attempts over 31s".
// It is empty if neither is known.
func Attempts(s *site.Site, d site.Decision) string {
	n := cmp.Or(d.Attempts, s.Bound.Attempts)
	switch waited := Waited(s, d); {
	case n > 0 && waited >= time.Millisecond && s.Pause.NoJitter:
		return fmt.Sprintf("%d attempts over %s", n, Duration(waited))
	case n > 0 && waited >= time.Millisecond:
		return fmt.Sprintf("%d attempts over about %s", n, Duration(waited))
	case n > 0:
		return fmt.Sprintf("%d attempts", n)
	case s.Bound.Elapsed > 0:
		return "attempts for " + Duration(s.Bound.Elapsed)
	}
	return endings[s.Bound.Limit]
}

var endings = map[site.Limit]string{
	site.Deadline: "attempts until the deadline",
	site.Caller:   "attempts until the caller gives up",
	site.None:     "attempts without end",
}

// Within is [Attempts] as an aside in a message: " (6 attempts over 31s)", or nothing.
func Within(s *site.Site, d site.Decision) string {
	if attempts := Attempts(s, d); attempts != "" {
		return " (" + attempts + ")"
	}
	return ""
}

// Waited returns the sum of the pauses between a known count of attempts, or 0 if one of them is not known.
func Waited(s *site.Site, d site.Decision) (total time.Duration) {
	n, delays := cmp.Or(d.Attempts, s.Bound.Attempts), d.Delays
	if delays == nil {
		delays = s.Pause.Delays
	}
	if n == 0 || len(delays) < n-1 {
		return 0
	}
	const year = 365 * 24 * time.Hour // no sum of a few hundred such pauses overflows
	for _, delay := range delays[:n-1] {
		total += min(max(delay, 0), year)
	}
	return total
}

// Duration prints a duration as people write it, to two or three digits: "750ms", "1.5s", "2m7s", "12h".
func Duration(d time.Duration) string {
	switch {
	case d >= time.Hour:
		d = d.Round(time.Minute)
	case d >= 10*time.Second:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	case d >= time.Millisecond:
		d = d.Round(time.Millisecond)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
