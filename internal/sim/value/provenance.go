package value

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A Taint says what a value depends on.
type Taint uint32

// The origins that a taint is a set of.
const (
	FromFailure Taint = 1 << iota // the failure's error, status or response
	FromCause                     // an error that was made because of the failure
	FromBody                      // what came with the failure, and is not modelled
	FromEarlier                   // the result of an operation before the first attempt
	FromResult                    // the result of an operation that succeeded
	FromCounter                   // something that advances with the attempts
	FromItem                      // the next item, page or endpoint
	FromChange                    // something that the last pass replaced
	FromRandom
	FromClock
	FromContext
	FromShared  // memory that other code can change
	FromParam   // a parameter of the function under study, other than its receiver
	FromList    // a map or a slice that a caller passes, and that is not known
	FromUnseen  // a call whose body cannot be seen
	FromBudget  // a counter outside the function
	FromInner   // a counter that an inner retry advances
	FromRenewed // a timer that each pass starts anew
	FromCheck   // a test of whether a result is there, rather than of its state
	FromPerson  // the standard input
	FromGlobal  // a package variable that is set once
	FromRest    // a list that the last pass has replaced by one that its result chose
)

// A Provenance is what a value hands on to those computed from it.
type Provenance struct {
	Taint    Taint
	Fresh    *Source   // the latest fresh value that went into it
	Keys     []KeyPart // the keys that it carries
	Settings *Settings // the retry settings that it carries
	Origin   *ir.Func  // for a constant or a package variable, the function that names it
}

// A Place is a position in the analyzed package: the innermost one on the
// stack, and the one in the function under study.
type Place struct{ Inner, Root token.Pos }

// A Source is one call of a source of fresh values.
type Source struct {
	ID      ID
	Serial  int    // later calls have higher numbers
	Maker   string // the function that is called
	Saved   bool   // its value has been handed to a store
	AtStart bool   // it is made once, as the process starts
	At      Place
	Pos     token.Pos   // of the call itself, in any of the user's packages
	Via     []token.Pos // the calls in the analyzed package that lead to it, the innermost first
}

// A KeyPart is a named part of a request that tells the server which operation this is.
type KeyPart struct {
	Name     string
	Value    *Value // nil for a slot that is left empty
	SetAt    Place
	Identity bool // it is the ID of what is created, rather than an idempotency key
}

// MaxKeys is how many keys one value carries.
const MaxKeys = 8

// Absorb adds another provenance to p.
func (p *Provenance) Absorb(other Provenance) {
	p.Taint |= other.Taint
	if other.Fresh != nil && (p.Fresh == nil || other.Fresh.Serial > p.Fresh.Serial) {
		p.Fresh = other.Fresh
	}
	for _, key := range other.Keys {
		if len(p.Keys) < MaxKeys && !slices.Contains(p.Keys, key) {
			p.Keys = append(slices.Clip(p.Keys), key)
		}
	}
	p.Settings = p.Settings.Then(other.Settings)
	if other.Origin != nil {
		p.Origin = other.Origin
	}
}

func (p Provenance) isEmpty() bool {
	carries := p.Fresh != nil || p.Keys != nil || p.Settings != nil
	return !carries && p.Taint == 0 && p.Origin == nil
}

// Tainted returns v with the taint t added.
func (v *Value) Tainted(t Taint) *Value {
	if v.Taint&t == t {
		return v
	}
	c := v.Clone()
	c.Taint |= t
	return c
}

// Inheriting returns v with the provenance p added.
func (v *Value) Inheriting(p Provenance) *Value {
	if p.isEmpty() {
		return v
	}
	c := v.Clone()
	c.Absorb(p)
	return c
}

// DependsOn reports whether v has any of the origins in t.
func (v *Value) DependsOn(t Taint) bool { return v.Taint&t != 0 }

// Derived gives a new value v the provenance of the operands that it was computed from, and returns it.
func Derived(v *Value, operands ...*Value) *Value {
	for _, operand := range operands {
		v.Absorb(operand.Provenance)
		v.Approximate = v.Approximate || operand.Approximate
	}
	return v
}
