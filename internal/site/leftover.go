package site

import "go/token"

// A LeftoverKind is the way in which an attempt starts from what a failed one left behind.
type LeftoverKind string

// The kinds of leftover.
const (
	Appended LeftoverKind = "appended" // a list or a string grows again
	Added    LeftoverKind = "added"    // a number does
	Shifted  LeftoverKind = "shifted"  // a number is changed by the same amount in each attempt
	Written  LeftoverKind = "written"  // a writer, a file or a hash is written to again
	Stale    LeftoverKind = "stale"    // an object that has met a version conflict is sent again
	Erased   LeftoverKind = "erased"   // a pointer that the attempt needs is assigned the nil result of its failed call
)

// A Leftover is state that outlives a failed attempt, and spoils the next.
type Leftover struct {
	Kind   LeftoverKind
	Name   string    // of the variable or the field, if the code's lowered form has it
	Pos    token.Pos // the assignment or the call that changes it, or that sends it
	Before []Step    // to the call whose failure then leads to another attempt
}

// A Futility is why a retry cannot do what it is written for.
type Futility struct {
	Cause DeadCause
	Pos   token.Pos // the code that is to blame
	Name  string    // for SharedCount, the package variable
}

// The causes of a [Futility]. With the first group the site is dead. With the second it makes attempts, in vain.
const (
	NeverEntered DeadCause = "never entered" // the loop goes on while an error is not nil, and it is nil at first
	NeverFails   DeadCause = "never fails"   // the operation returns no error
	FreshTarget  DeadCause = "fresh target"  // errors.Is is given an error that is made on the spot
	Flattened    DeadCause = "flattened"     // the failure is printed into the error that is tested
	Wrapped      DeadCause = "wrapped"       // it is wrapped, and the test does not unwrap
	OtherForm    DeadCause = "other form"    // the test is for a pointer to the error's type, and it is a value, or the other way round

	Cancelled      DeadCause = "cancelled"       // an attempt cancels the context of the next
	SharedDeadline DeadCause = "shared deadline" // attempts go on after their one deadline
	SharedCount    DeadCause = "shared count"    // all calls draw on one count, which nothing resets
)
