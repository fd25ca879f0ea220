package site

import (
	"go/token"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
)

// Limit is what ends the attempts of an operation that keeps failing.
type Limit string

// The limits.
const (
	Count    Limit = "count"
	Deadline Limit = "deadline"
	Caller   Limit = "caller" // a context, stop channel or flag that someone else controls
	None     Limit = "none"
)

// Breakage is the way in which a bound that was meant does not work.
type Breakage string

// The breakages.
const (
	StuckCounter Breakage = "stuck counter" // never advanced, reset, or skipped on a failing path
	RenewedTimer Breakage = "renewed timer" // made anew on each pass
)

// A Bound describes how a site's attempts end.
type Bound struct {
	Limit    Limit
	Attempts int           // for Count, the first included; 0 if not known
	Elapsed  time.Duration // for Deadline, if known
	Shared   bool          // the count lives outside the function, like a budget
	Meant    bool          // for None: the code shows that it is to go on until it works

	Broken  Breakage
	Counter string // the name of the stuck counter

	// Pos is the operator of the test that counts or was meant to, the call that
	// makes the renewed timer, or the call or store that gives a library its limit.
	Pos token.Pos
}

// A Pause describes the time between attempts.
type Pause struct {
	Growth catalog.Growth
	First  time.Duration   // without jitter; 0 if not known
	Delays []time.Duration // the pauses in order, as far as they are known, without jitter
	Cap    time.Duration   // the longest pause, if there is one and it is known

	Uncapped   bool   // it is known to grow without a cap
	NoJitter   bool   // it is known to have no random part
	Overflows  int    // the attempt at which a capped pause overflows, or 0
	Fades      Fading // why a library's pause comes to nothing
	RetryAfter bool   // the server's Retry-After is read, or may be
	Deaf       bool   // it is a time.Sleep, though a context is at hand

	Pos token.Pos // the call, receive or select that waits, or the call that leads to it
}

// Fading is the way in which a pause that the code asks a library for comes to nothing.
type Fading string

// The fadings.
const (
	ZeroCap     Fading = "zero cap"      // the library holds each pause to its cap, even to one of zero
	SmallFactor Fading = "small factor"  // each pause is a fraction of the last
	NoStopValue Fading = "no stop value" // when its time is up, the backoff gives a pause of zero
	IgnoredStop Fading = "ignored stop"  // the loop sleeps for the negative value that says to stop
)

// Loss is the way in which the cause of the last failure goes missing.
type Loss string

// The losses. The zero value means that the cause is kept, or may be.
const (
	Swallowed Loss = "swallowed"  // the function goes on as if it had succeeded
	AlwaysNil Loss = "always nil" // it returns an error variable that is never set
	NoCause   Loss = "no cause"   // it returns an error without the cause
)

// Exhaustion describes what happens when the attempts run out.
type Exhaustion struct {
	Loss     Loss
	Pos      token.Pos // the return statement that is reached
	Followed bool      // the path was followed to the function's end
	Returned bool      // the function returns an error
	Supposed bool      // it takes a callback that asks for another attempt and gives no error, which none is seen to do
	GoesOn   bool      // it goes on to other work
	Calls    []string  // the symbols called between the last failure and the function's end, at any depth
}

// Pace holds the numbers that fixes write: the policy's, or DefaultPace.
type Pace struct {
	Attempts   int
	Growth     catalog.Growth
	First, Cap time.Duration
}

// DefaultPace is what fixes write when no policy is configured.
var DefaultPace = Pace{Attempts: 5, Growth: catalog.Exponential, First: 500 * time.Millisecond, Cap: 30 * time.Second}
