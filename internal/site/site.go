// Package site is the description of retries that rules read: plain data, no SSA.
//
// The zero value of every field means "unknown", and unknown never yields a
// finding. A position is valid only when it lies in the analyzed package.
package site

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A Package is what the model found in one package.
type Package struct {
	Sites      []*Site     // in source order
	Candidates []Candidate // in source order; every site is one
	SharedKeys []SharedKey // in source order
	Faults     []Fault     // functions on which the model itself failed
	Unfinished []Unfinished
	Rewirings  []Rewiring
	Unsettled  []token.Pos // the sites and the calls that an importer may report, once it has wired them
	// Entered holds, by the position of each function that has been studied, those of the functions that were run for it.
	Entered map[token.Pos][]token.Pos
	Strict  bool // the strict profile is on
	Pace    Pace // the numbers that fixes write
	Catalog *catalog.Catalog

	// OnSilence, if it is set, is told why the rule that is running leaves a site alone.
	OnSilence func(*Site, Reason)
}

// Unfinished is a function that may hold a retry, but that takes too long to try.
type Unfinished struct {
	Pos    token.Pos
	Func   string
	Callee string // if set, the retry is known, but not this call in it, which may write
}

// A Fault is a failure of the model, confined to one function.
type Fault struct {
	Pos         token.Pos
	Func, Cause string
}

// Kind tells how much is asked of a site.
type Kind string

// The kinds of site.
const (
	Retry      Kind = "retry"
	Wait       Kind = "wait"       // repeats a probe until something comes up
	Contention Kind = "contention" // repeats only on "not done, go again"
	Failover   Kind = "failover"   // sends one request to one endpoint after another
	Reconcile  Kind = "reconcile"  // a controller's handler, which is run again after a success too
	Dead       Kind = "dead"       // is written to retry, and never does
)

// Form is the way in which a site is written.
type Form string

// The forms of site.
const (
	Loop       Form = "loop"
	Goto       Form = "goto"
	Recursion  Form = "recursion"
	Library    Form = "library"
	Helper     Form = "helper"
	Client     Form = "client"
	Redelivery Form = "redelivery"
)

// A Site runs one operation again because it failed.
type Site struct {
	Kind    Kind
	Because Reason // why it is of that kind, unless it is a plain retry
	Form    Form
	Func    string // the enclosing top-level function, as "Name" or "Type.Name"

	// Stmt is where findings go: the *ast.ForStmt or *ast.RangeStmt, the
	// *ast.LabeledStmt of a goto, or the *ast.CallExpr of any other form.
	Stmt ast.Node

	// Library runs the attempts, here or inside the helper. It is nil for a hand-written retry.
	Library *catalog.Library

	// Helper is the same retry as the called helper describes it, knowing
	// nothing of this caller. Its Stmt is nil if it lies in another package.
	Helper *Site
	// Callers are the sites in the same package that give this helper its operation.
	Callers []*Site

	// Handler is set for the form Redelivery. Stmt is then the handler's declaration or literal, the loop
	// that takes its messages, or the call that starts an activity.
	Handler *Handler
	// Policy is the function that decides what a retrying client retries, if other functions can share it.
	Policy string
	// Wiring lists what the description takes to be behind interfaces and in fields.
	Wiring []Binding
	// Imported is the path of the site's package, if that is not the analyzed one. See [Rewiring].
	Imported string

	// Lasting is how a site with no limit shows that it is to go on until it works, if it does.
	Lasting Reason
	// SuccessRepeats is set if a success leads to another pass too, as for the next page.
	SuccessRepeats bool

	Attempt    Attempt
	Decisions  []Decision // one for each failure that the attempt can meet
	Errors     Errors     // those that it is seen to return
	Sources    []Source   // in source order
	Bound      Bound
	Pause      Pause
	Waits      []token.Pos // the calls in its declaration that are seen to pause, on any path, and that do not fail
	Exhaustion Exhaustion
	Writes     []Write
	Inner      []Inner
	SpentBody  *Resource // a reader that the next attempt sends again
	OpenBody   *Resource // a failed response that is never closed
	Dead       DeadCause // for Kind Dead
	Futile     *Futility // why the site is dead, for some causes, or why its attempts are in vain
	Leftover   *Leftover
	ReadsText  bool      // the decision reads the error's text
	TextTest   token.Pos // where it does
}

// An Attempt is the operation that a site repeats.
type Attempt struct {
	Name   string        // in the user's words: "client.Charge"
	Call   *ast.CallExpr // the call that fails, in the loop or the operation's function; may be nil
	Chain  []Step        // from that call down to the one that does the work
	Reach  catalog.Reach
	Effect catalog.Effect // Read, Probe, Idempotent, Write, or unknown

	Method string // of an HTTP request, if it is known

	HTTP       bool // a status arrives as a response, not as an error
	GRPC       bool // failures carry a gRPC code
	HasContext bool // the operation is given a context
	HasTimeout bool // it is given a duration, which it may spend waiting
	Blunt      bool // it runs a subprocess, or removes, renames or unmounts something
	SignsIn    bool // it presents credentials

	Passed bool // it is a func value that the callers of the site's function pass
}

// A Step is one call in a chain.
type Step struct {
	Name   string // "Client.do"
	Symbol string // "example.com/shop.Client.do"; empty for a func value
	Pos    token.Pos
	At     token.Pos // the same, in any of the user's packages
}

// Remote reports whether the attempt reaches the network, or is unseen and takes a context.
func (a Attempt) Remote() bool {
	return a.Reach == catalog.Remote || a.Reach == "" && a.HasContext
}

// Trivial reports whether the attempt is plainly local and follows the last one with no pause.
func (s *Site) Trivial() bool {
	local := s.Attempt.Reach == catalog.Local || s.Attempt.Reach == catalog.Pure
	return local && s.Pause.Growth == catalog.NoPause
}

// An Inner is a retry that the attempt reaches, and that repeats some of the same failures.
type Inner struct {
	Chain    []Step
	Attempts int              // 0 if it is not a known count
	Library  *catalog.Library // nil for a hand-written retry
	Default  bool             // it is an SDK's untouched default
	Shared   bool             // it draws on the outer retry's counter or deadline
}

// BacksOffWithin reports whether each attempt runs an SDK's own retry, with its default pauses.
func (s *Site) BacksOffWithin() bool { return len(s.Inner) > 0 && s.Inner[0].Default }

// A Resource is a reader or a response.
type Resource struct {
	Made token.Pos // the call that makes it, or the parameter that brings it
	Used token.Pos // the call that consumes it, or that leads to the request

	After   Decision // for a response: a failure that leaves it open
	Adopted bool     // for a helper's reader: it is seen in several calls of the helper
}

// DeadCause is the reason why a site never retries.
type DeadCause string

// The causes of a dead retry.
const (
	NeverRuns     DeadCause = "never runs"         // the library reads the count as "no attempt"
	CapEnds       DeadCause = "cap ends"           // the library gives up when its second pause would pass the cap
	NothingMarked DeadCause = "nothing marked"     // an opt-in library, and no error opts in
	NeverAsks     DeadCause = "never asks again"   // the condition returns every error
	FailureLeaves DeadCause = "failure leaves"     // every failure leaves the attempt loop
	SuccessStays  DeadCause = "success goes round" // success does not leave the attempt loop
)
