package state

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// An Operation is one execution of a call that can fail and whose body is not followed.
type Operation struct {
	ID    value.ID        // the same in every pass
	Top   value.ID        // of the call in the site that leads to it
	Soft  bool            // it stands for an error that visible code returns by itself
	Error catalog.Failure // what that error is

	Attempt   site.Attempt
	At        value.Place
	Call      token.Pos // of the attempt's call in the function under study
	Names     []string  // of the functions from the one under study down to it
	Callee    *Callee
	HTTP      bool
	Method    string // of an HTTP request, if it is known
	MayLog    bool   // its body is not followed, and has a call that logs
	UsersCode bool   // it is the user's code, out of sight

	Inputs       value.Taint // what its arguments depend on
	Work         value.Taint // the same without receivers, once some operation has failed
	RandomNumber bool        // one of them is a random integer
	Context      *value.Value
	Open         bool // what it does is chosen by the caller of the function under study
	Callback     bool // it is a func value that this caller passes
	SetsStatus   bool // it may say how it has gone in a field of an argument
	Condition    bool // it is a func value that says whether something holds

	Write       *Write
	SQL, Begins bool // it runs a statement; that begins a transaction
	Pages       bool // its success moves the site on to the next page
	Retried     bool // it lies within a retry of the attempt's own
	Ignored     bool // the handler that makes it drops its error, so that its failure asks for nothing
	Unheard     bool // the site's call that leads to it gives nothing that the site reads
	Pending     bool // its write waits for a commit
	Readers     []value.ID
	Spent       *site.Resource // a reader that it finds consumed
	Within      *site.Inner    // the retries of its SDK, or of its body
	Repeats     []string       // the failures that those are for
}

// A Write is what an operation does that may happen twice, with what protects it.
type Write struct {
	What, Consequence string
	Uncertain         bool // it may be harmless
	Minor             bool // as in [site.Write]
	Request           token.Pos
	Keys              []value.KeyPart
	Hidden            bool        // a key may be added out of sight
	Payload           value.Taint // what its content depends on
}

// IsLike reports whether two operations are calls of one function from one function.
func (op *Operation) IsLike(other *Operation) bool {
	return op.Callee != nil && slices.Equal(op.Names, other.Names) && op.Attempt.Name == other.Attempt.Name
}

// MayWrite reports whether an operation is a write, or carries a key as one does.
func (op *Operation) MayWrite() bool {
	return op.Write != nil && (!op.Write.Uncertain || len(op.Write.Keys) > 0)
}
