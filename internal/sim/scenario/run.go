package scenario

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/site"
)

// A Run is a machine, the program that it runs, and what it assumes.
type Run struct {
	*machine.Machine
	*calls.Program
	Scenario *Scenario
	Delivery *Delivery // set when the subject is a handler
	Log      guess.Log

	noted map[gapAt]bool // spares the log a search at each call that is not followed
}

// Guessed records a guess that the run goes by, at the current instruction, and reports whether it has fired.
func (r *Run) Guessed(hit guess.Hit) bool {
	return hit.Fired() && r.Log.Add(hit, r.Here().Inner)
}

// IsKeyName reports whether a header, a field or a parameter holds an idempotency key.
func (r *Run) IsKeyName(name string) bool { return r.Guessed(r.KeyName(name)) }

// IsSession reports whether an operation is named for lasting until shutdown.
func (r *Run) IsSession(name string) bool { return r.Guessed(r.Guess.RunsSession(name)) }

// IsCommand reports whether a function is named for running a subprocess.
func (r *Run) IsCommand(name string) bool { return r.Guessed(r.Guess.CommandName(name)) }

// IsRequestType reports whether a type, or what it points to, is an HTTP request or builds one.
func (r *Run) IsRequestType(t *ir.Type) bool {
	return t.Base().Is("net/http", "Request") || r.Guessed(r.Guess.RequestType(t.Base().Name))
}

// A Gap is a reason why the run has not seen all that the code does.
type Gap struct{ ID, Claim string }

// The gaps.
var (
	TooDeep         = Gap{"limit.depth", "the call lies too deep to be followed"}
	TooCostly       = Gap{"limit.fuel", "the call takes too long to follow"}
	TooManyFailures = Gap{"limit.failures", "the code asks about more failures than are tried"}
	Recursive       = Gap{"unseen.recursion", "a recursive call is not followed again"}
	TakenWhole      = Gap{"unseen.whole", "the call is taken as one operation, and not followed"}
	InterfaceMethod = Gap{"unseen.interface", "the type behind the interface is not known"}
	FuncValue       = Gap{"unseen.func", "the function behind the value is not known"}
	NoSource        = Gap{"unseen.body", "the function's body is not read, and the catalog does not describe it"}
	Goroutine       = Gap{"unseen.goroutine", "the goroutine is not followed"}
)

type gapAt struct{ id, name string }

// NoteGap records a gap at the current instruction, once for each name.
func (r *Run) NoteGap(gap Gap, name string) {
	if r.noted[gapAt{gap.ID, name}] {
		return
	}
	if r.noted == nil {
		r.noted = map[gapAt]bool{}
	}
	r.noted[gapAt{gap.ID, name}] = true
	r.Log.Note(site.Reason{ID: gap.ID, Basis: site.ByLimit, Claim: gap.Claim, Evidence: name, Pos: r.Here().Inner})
}

// Discover adds a failure that the site's code asks about to those that it is tried with.
func (r *Run) Discover(f catalog.Failure) {
	if !r.Scenario.Discover(f) {
		r.NoteGap(TooManyFailures, f.Name)
	}
}
