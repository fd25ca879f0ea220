// Package policy holds a team's retry policy: which failures are retried, how
// often, with what pause, and what happens then.
package policy

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// A Policy is the content of a policy file.
type Policy struct {
	Entries []*Entry // in the file's order
	Budget  *int     // the retries allowed in one session or request; nil if there is no limit
}

// An Entry says what to do about one error code.
type Entry struct {
	Code string
	Line int // 0 if the policy has no text

	Retry      bool
	Attempts   int // the first included; 0 if none is given
	Backoff    catalog.Growth
	First, Cap time.Duration // Cap is 0 if there is none
	DeadLetter string        // empty if none is given
	Match      Match

	Class catalog.Class   // of the code; empty if it is not known
	Sinks []symbol.Symbol // the functions that the configuration names for DeadLetter
}

// A Match lists the Go failures that stand for a code.
type Match struct {
	Statuses []int           `yaml:"statuses"`
	Codes    []grpcCode      `yaml:"grpc_codes"`
	Errors   []symbol.Symbol `yaml:"errors"`
}

// Retries reports whether the entry allows a second attempt.
func (e *Entry) Retries() bool { return e.Retry && e.Attempts != 1 }

// Delay returns the pause, without jitter, that follows attempt n+1.
func (e *Entry) Delay(n int) time.Duration {
	delay := float64(e.First)
	switch e.Backoff {
	case catalog.Linear:
		delay *= float64(n + 1)
	case catalog.Exponential:
		delay = math.Ldexp(delay, n)
	}
	longest := maxDelay
	if e.Cap > 0 {
		longest = e.Cap
	}
	return time.Duration(min(delay, float64(longest)))
}

// String quotes the entry, for a message.
func (e *Entry) String() string {
	fields := []string{fmt.Sprintf("retry: %t", e.Retry)}
	if e.Retry && e.Attempts > 0 {
		fields = append(fields, fmt.Sprintf("max_attempts: %d", e.Attempts))
	}
	if e.Retry && e.First > 0 {
		fields = append(fields, fmt.Sprintf("backoff: %s, initial_delay_ms: %d", e.Backoff, e.First.Milliseconds()))
	}
	if e.Retry && e.Cap > 0 {
		fields = append(fields, fmt.Sprintf("max_delay_ms: %d", e.Cap.Milliseconds()))
	}
	if e.DeadLetter != "" {
		fields = append(fields, "dead_letter: "+e.DeadLetter)
	}
	return e.Code + ": {" + strings.Join(fields, ", ") + "}"
}

// Pace returns the numbers for a fix to write. A fix retries every transient
// failure on one schedule, so it takes one that keeps all their entries.
func (p *Policy) Pace() site.Pace {
	if p == nil {
		return site.DefaultPace
	}
	entries := slices.DeleteFunc(slices.Clone(p.Entries), func(e *Entry) bool { return !e.Retries() || e.incurable() })
	pace := site.Pace{}
	for _, e := range entries {
		if e.Attempts > 0 && (pace.Attempts == 0 || e.Attempts < pace.Attempts) {
			pace.Attempts = e.Attempts
		}
		pace.First = max(pace.First, e.First)
		if e.First > 0 && slices.Index(backoffs, e.Backoff) > slices.Index(backoffs, pace.Growth) {
			pace.Growth = e.Backoff
		}
	}
	if pace.Attempts == 0 {
		pace.Attempts = site.DefaultPace.Attempts
	}
	if p.Budget != nil && *p.Budget > 0 {
		pace.Attempts = min(pace.Attempts, *p.Budget+1)
	}
	for _, e := range entries {
		if e.Cap == 0 {
			pace.Cap = max(pace.Cap, site.DefaultPace.Cap, e.Delay(pace.Attempts-2))
		}
		pace.Cap = max(pace.Cap, e.Cap)
	}
	if pace.First == 0 {
		pace.Growth, pace.First, pace.Cap = site.DefaultPace.Growth, site.DefaultPace.First, site.DefaultPace.Cap
	}
	return pace
}

// incurable reports whether time is known not to cure the code.
func (e *Entry) incurable() bool { return e.Class == catalog.Permanent || e.Class == catalog.Business }
