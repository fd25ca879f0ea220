package catalog

import (
	"maps"
	"slices"
	"strconv"
)

// Retry describes a library that retries: a callback runner, a client, a
// backoff that a loop consults, or an SDK's built-in retries.
//
// Settings travel with values. The result of any function of the library
// carries the settings of its receiver and arguments, and then its own.
// A runner reads what reaches it, and Defaults for the rest.
type Retry struct {
	Defaults Settings  `yaml:"defaults"`
	Options  []Option  `yaml:"options"` // the first match counts
	Fields   []Option  `yaml:"fields"`  // named "Type.Field"; argument 1 is the field's value, zero if it is unset
	Runners  []Runner  `yaml:"runners"`
	Markers  []Marker  `yaml:"markers"`
	Steppers []Stepper `yaml:"steppers"`

	// On lists the standard failures that a client or an SDK retries when it has no predicate.
	On []string `yaml:"on"`
	// Policies are the library's own predicates, which hold for the failures in On.
	Policies []string `yaml:"policies"`
	// Strategies are the fields, named "Type.Field", whose value takes over all of the library's decisions.
	Strategies []string `yaml:"strategies"`
	// NeedCount lists the settings that the library ignores when it has no count of attempts.
	NeedCount []Setting `yaml:"needCount"`
	// Unanswered are the methods of a response that return zero after a transport error.
	Unanswered []string `yaml:"unanswered"`

	// BuiltIn marks an SDK whose remote calls retry by themselves. They are no
	// sites, and count only as the inner layer of a nested retry.
	BuiltIn bool `yaml:"builtIn"`
	// Channel marks a library whose settings make a gRPC connection retry every call that goes through it.
	Channel bool `yaml:"channel"`
	// Stateful marks a backoff that keeps its count from one run to the next.
	Stateful bool `yaml:"stateful"`
	// Only limits BuiltIn to these calls.
	Only []string `yaml:"only"`
	// Rewinds marks a client that sends a whole body on each attempt, even from a reader.
	Rewinds bool `yaml:"rewinds"`
}

// Settings maps each setting to its value: a literal such as "3", "500ms",
// "true" or "exponential"; "$1" for an argument; or "?" for one that is not known.
type Settings map[Setting]string

// A Setting is one thing that can be chosen about a retry.
type Setting string

// The settings.
const (
	Attempts    Setting = "attempts"    // a count with the first attempt, or "forever"
	Retries     Setting = "retries"     // a count without it; a list counts by its length
	Elapsed     Setting = "elapsed"     // a time limit; zero or less is none
	Context     Setting = "context"     // a context or stop channel that ends the retry
	Delay       Setting = "delay"       // the first pause
	Grows       Setting = "growth"      // a Growth
	Factor      Setting = "factor"      // by which the pause grows; 1 or less makes it constant, but see Shrinks
	MaxDelay    Setting = "maxDelay"    // the cap; zero is none, but see ZeroCap
	Jitter      Setting = "jitter"      // true, or not zero, if the pause has a random part
	DelayFunc   Setting = "delayFunc"   // computes the pause, in place of all the above
	RetryAfter  Setting = "retryAfter"  // true if the library obeys the header
	RetryIf     Setting = "retryIf"     // a predicate of the error or the response that must hold
	StopIf      Setting = "stopIf"      // one that must not
	RetryOn     Setting = "retryOn"     // sentinels, statuses or gRPC codes, one of which must match
	StopOn      Setting = "stopOn"      // the same, none of which may
	SafeMethods Setting = "safeMethods" // true if a client never repeats POST and PATCH
	AnyMethod   Setting = "anyMethod"   // true lifts SafeMethods
	LosesCause  Setting = "losesCause"  // true if the final error does not hold the last failure
	Stop        Setting = "stop"        // what a backoff returns when its time is up; zero makes Elapsed no limit

	ServiceConfig Setting = "serviceConfig" // the JSON that gives a gRPC connection a retry policy for each method
	Hooks         Setting = "hooks"         // the functions that a client shows the request before each attempt
	Interceptors  Setting = "interceptors"  // the functions that a gRPC connection runs each call through
)

// The settings in which libraries differ from what their users expect.
const (
	Endless      Setting = "endless"      // true lifts the count, whenever that is chosen
	ZeroCap      Setting = "zeroCap"      // the Growth that a cap of zero leaves, if it is a cap like any other
	ZeroFactor   Setting = "zeroFactor"   // the Growth that a factor of zero leaves, if that is not constant
	Shrinks      Setting = "shrinks"      // true if a factor below 1 makes each pause shorter than the last
	Spreads      Setting = "spread"       // a Spread
	CapEnds      Setting = "capEnds"      // true if the attempts end when the pause would pass its cap
	KeepsDefault Setting = "keepsDefault" // true if the failures in On are retried beside RetryIf; false if they never are
	Buffers      Setting = "buffers"      // true if a client reads a body once, and keeps the bytes
	Seeks        Setting = "seeks"        // true if it rewinds a body that can be rewound
	Multipart    Setting = "multipart"    // true if the body is a part of a form
	SeeksParts   Setting = "seeksParts"   // true if it rewinds such parts
)

// Spread is the way in which jitter depends on the pause. The zero value means that it is added to it.
type Spread string

// The spreads.
const (
	Scaled  Spread = "scaled"  // it is a share of the pause
	UpToCap Spread = "upToCap" // it lies between the first pause and the cap
)

// Growth is the way in which a pause changes from one attempt to the next.
type Growth string

// The growths. The zero value means that there is a pause, or may be, of unknown length.
const (
	NoPause     Growth = "none"
	Constant    Growth = "constant"
	Linear      Growth = "linear"
	Exponential Growth = "exponential"
)

// Meaning is what a library makes of a count that is not positive.
type Meaning string

// The meanings. If one is left out, zero or fewer retries are Once, and zero or fewer attempts are Never.
const (
	Forever Meaning = "forever"
	Never   Meaning = "never"
	Once    Meaning = "once"
	Default Meaning = "default"
)

// An Option is a function, method, field or type that chooses settings.
// A method with a pointer or interface receiver also changes that receiver.
type Option struct {
	Names    []string `yaml:"names"`
	Sets     Settings `yaml:"sets"`
	Zero     Meaning  `yaml:"zero"`
	Negative Meaning  `yaml:"negative"`
	Adds     bool     `yaml:"adds"`   // a predicate joins the earlier ones, any of which may hold
	Resets   bool     `yaml:"resets"` // the result carries no settings of the receiver or the arguments
	// Strategy is the argument that takes over all of the library's decisions, or that makes a value which does.
	Strategy int `yaml:"strategy"`
}

// Reads reports whether a setting takes its value from an argument.
func (o *Option) Reads(arg int) bool {
	return slices.Contains(slices.Collect(maps.Values(o.Sets)), "$"+strconv.Itoa(arg))
}

// Protocol is the way in which an operation asks for another attempt.
type Protocol string

// The protocols.
const (
	AnyError  Protocol = "error"     // any error is retried, unless it bears a stop marker
	OptIn     Protocol = "optIn"     // only an error with a retry marker is
	Condition Protocol = "condition" // (done, error): "false, nil" goes round again
	While     Protocol = "while"     // (error, again)
	Request   Protocol = "request"   // the runner is a client, and its own call is the operation
	// The operation runs in a transaction, and is run again when that conflicts with another.
	Transaction Protocol = "transaction"
)

// A Runner is a function or method that makes the attempts.
type Runner struct {
	Option   `yaml:",inline"`
	Protocol Protocol `yaml:"protocol"`
	Op       int      `yaml:"op"` // the argument that is the operation
}

// Mark is what a marker asks of the library.
type Mark string

// The marks.
const (
	MarkStop  Mark = "stop"  // the returned error ends the retry
	MarkAgain Mark = "again" // the returned error is retried
	MarkAfter Mark = "after" // the returned error, or the call itself, gives the server's delay
	MarkTyped Mark = "typed" // the returned error has a type's name, by which StopOn can list it
	MarkBreak Mark = "break" // the call itself ends the retry
)

// A Marker is a function by which an operation steers the library.
// Fixes use the first name of the first marker of each mark.
type Marker struct {
	Names []string `yaml:"names"`
	Mark  Mark     `yaml:"mark"`
	// Bare is set if the library misses the marker under %w.
	Bare bool `yaml:"bare"`
	// Overridden is set if the library ignores the marker once it has a RetryIf and a count.
	Overridden bool `yaml:"overridden"`
	// Type is the argument that names the type of the error, for a marker that makes one of its own.
	Type int `yaml:"type"`
	// If is the field of the last argument without which the mark is only MarkTyped.
	If string `yaml:"if"`
	// NeedsCount is set if the library ignores the marker when it has no count.
	NeedsCount bool `yaml:"needsCount"`
}

// Role is what a stepper does for the loop that calls it.
type Role string

// The roles.
const (
	Ongoing Role = "ongoing" // reports whether another attempt is allowed
	Sleeps  Role = "sleeps"  // counts an attempt and pauses
	Next    Role = "next"    // counts an attempt and returns the pause, or Stop at the limit
	Delays  Role = "delays"  // counts an attempt and returns the pause, and knows of no limit
	Counted Role = "count"   // returns the number of attempts so far
	Reason  Role = "reason"  // returns why the attempts ended, without their cause
	Reset   Role = "reset"   // starts the count again
)

// A Stepper is a method of a backoff that a hand-written loop consults.
type Stepper struct {
	Names []string `yaml:"names"`
	Role  Role     `yaml:"role"`
	// Spends is the field of the backoff that holds the attempts that are left, if the call takes one.
	Spends string `yaml:"spends"`
}
