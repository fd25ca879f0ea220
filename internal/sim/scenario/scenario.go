package scenario

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A phase is the part of a study that is being run.
type phase uint8

// The phases. In the last two there is a [Subject].
const (
	approaching  phase = iota // up to a retry; whether an operation works is not known
	Initializing              // the same, in a constructor or the initializer of a package variable
	Scanning                  // once through a function, with every operation working
	Attempting                // the passes of a retry
	Aftermath                 // from the retry to the end of its function
)

// A Scenario is what the models assume in one run, and what they find out in it.
type Scenario struct {
	*Subject
	Phase phase

	failure  catalog.Failure // the way in which an operation fails
	Compared bool            // the run may stand for that of another failure
	answers  []answer

	Surveying bool // no operation fails
	Pass      int  // from 1
	Serial    int  // of the last fresh value before this pass
	Widened   bool // this pass stands for all later ones

	Weighing bool // calls are weighed against the allowance
	Stale    bool // one was too heavy, so the pass must be run again

	Consulting   bool   // a library is calling a predicate
	Transactions int    // how many callbacks of transactions are on the stack
	HeldType     string // the latest error type that a standard failure was found to have
}

// A Subject is the retry that is being tried. All its scenarios share it.
type Subject struct {
	Frame       *machine.Frame
	Start       *state.State // before the first pass
	Form        site.Form
	Loop        int               // its number, for a loop
	ByLibrary   bool              // a runner makes the attempts
	Counted     bool              // its clauses speak of attempts
	Bounded     bool              // it counts its passes, by the name of its counter or by what that is used for
	FirstSerial int               // of the last fresh value before it
	Usual       map[value.ID]bool // the operations of a pass in which all goes well, and some of its other calls
	Reentries   map[value.ID]bool // the calls by which such a pass enters a retry helper that is running

	Allowance int  // the fuel beyond which a callee is not followed
	Shallow   bool // calls that can fail are not followed
	Opaque    bool // neither are those in the site, as there is no operation within them

	Failures   []catalog.Failure // to try it with; the models add those that its code asks about
	discovered int               // how many they have added
	Untyped    map[string]bool   // the texts that are looked for in any error, and so belong to no type
	// What is asked only of errors that have passed another test stands for a failure that passes both.
	premises map[string]catalog.Failure // by the symbol or the text that is asked about; zero if it is asked of any error

	Session         bool // an attempt runs until something ends it
	GRPC            bool // the code reads a gRPC code
	MarksAgain      bool // it marks an error as retryable for a library
	TestsOwnType    bool // it asks whether the failure is of a type that the user declares
	ReadsRetryAfter bool

	Backoffs map[value.ID]Backoff // by the pause that one has given
}

// A Backoff is what is known of the library's backoff that a pause comes from.
type Backoff struct {
	Fading  func(attempts int) site.Fading
	MayStop bool // in place of a pause, it may have said that the attempts are over
}

// NewSubject returns the subject of a retry that starts in a frame, from a state, after the fresh value with that serial.
func NewSubject(f *machine.Frame, start *state.State, serial int, failures []catalog.Failure) *Subject {
	return &Subject{
		Frame: f, Start: start, FirstSerial: serial, Failures: slices.Clone(failures), Allowance: FuelPerCall,
		Usual: map[value.ID]bool{}, Reentries: map[value.ID]bool{},
		Untyped: map[string]bool{}, premises: map[string]catalog.Failure{},
		Backoffs: map[value.ID]Backoff{},
	}
}

// RetriesAt reports whether a loop or a call of a function has been found to be a retry.
func RetriesAt(fn *ir.Func, p ir.Point) bool {
	return slices.ContainsFunc(fn.Retries, func(r ir.Retry) bool { return r.Point == p })
}

// InTrial reports whether a retry is being tried: its attempts, or what follows them.
func (t *Scenario) InTrial() bool { return t.Subject != nil }

// Count returns the number of passes before this one.
func (t *Scenario) Count() *value.Value {
	if t.Widened {
		return value.UnknownOf(20, value.NoType, value.FromCounter)
	}
	if t.Pass == 1 {
		return value.NumberOf(0)
	}
	return value.NumberOf(int64(t.Pass - 1)).Tainted(value.FromCounter)
}

// HasFailed reports whether a path has had its failure in this pass.
func (t *Scenario) HasFailed(tr *state.Trace) bool {
	return tr.Failed != nil && tr.FailedPass == t.Pass
}

// InBody reports whether a frame is at the site's own level, and not in a loop within it.
func (t *Scenario) InBody(f *machine.Frame) bool {
	return f == t.Frame && !t.ByLibrary && f.Func.Blocks[f.Block].Loop == t.Loop
}

// IsClient reports whether the site is a call of a client, a library's or the user's,
// that retries whatever it is asked to send.
func (t *Scenario) IsClient() bool {
	called := t.Frame
	for called.Depth > 1 {
		called = called.Parent
	}
	isOperation := func(arg *value.Value) bool { return arg.Kind == value.Closure && len(arg.Type.Returns) > 0 }
	return t.Form == site.Client || !called.InRoot() && !slices.ContainsFunc(called.Args, isOperation)
}

// IsOwn reports whether a frame runs the site's own code: its function, or the one under study with its literals.
func (t *Scenario) IsOwn(f *machine.Frame) bool { return f == t.Frame || f.InRoot() }

// IsTop reports whether the site itself makes a call, as a part of its attempt.
func (t *Scenario) IsTop(c *calls.Call) bool { return c.Frame == t.Frame && !t.Consulting }

// TopID names the call that the site is making. It is the same in every pass.
func (t *Scenario) TopID() value.ID { return t.Frame.Path.With(t.Frame.Spot()) }

// Outlives reports whether what a value refers to was there before the first attempt.
func (t *Scenario) Outlives(v *value.Value) bool {
	return v.Kind != value.Ref || t.Start.Heap.Get(v.Obj) != nil
}

// DescribesFailure reports whether an error that is made now is the attempt's own account of its failure.
func (t *Scenario) DescribesFailure(c *calls.Call) bool {
	return t.HasFailed(c.Trace) && t.Phase != Aftermath && (t.Form != site.Recursion || c.Frame != t.Frame)
}

// IsInnerService reports whether a loop is one that an attempt runs until something ends it.
func (t *Scenario) IsInnerService(f *machine.Frame, loop int) bool {
	if loop == 0 || !f.Func.Loops[loop-1].Endless || RetriesAt(f.Func, ir.Point{Loop: loop}) {
		return false
	}
	return f != t.Frame || t.Loop != 0 && !f.Func.Within(f.Func.Loops[t.Loop-1].Header, loop)
}

// FuelPerCall is the fuel beyond which an attempt's callee counts as unseen.
const FuelPerCall = 8_000
