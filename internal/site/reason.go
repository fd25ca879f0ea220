package site

import (
	"go/token"
	"strings"
)

// A Basis is the kind of knowledge that a conclusion rests on.
type Basis string

// The bases, the surest first.
const (
	ByDirective Basis = "directive" // or the configuration
	ByCatalog   Basis = "catalog"
	ByFlow      Basis = "flow" // types, data flow and the simulation
	ByName      Basis = "name"
	ByMessage   Basis = "message"
	ByThreshold Basis = "threshold"
	ByLimit     Basis = "limit" // the simulation was cut short
)

// IsGuess reports whether the basis is a name, a message or a threshold.
func (b Basis) IsGuess() bool { return b == ByName || b == ByMessage || b == ByThreshold }

// A Reason records one conclusion, so that a user can check it. The zero value is none.
type Reason struct {
	ID       string // "wait.message"
	Basis    Basis
	Claim    string // what was concluded
	Evidence string // from what, if the claim does not say
	Overrule string // the directive or the setting that says otherwise, if there is one
	Pos      token.Pos
}

// Holds reports whether there is a reason.
func (r Reason) Holds() bool { return r.ID != "" }

// Describe words the reason on one line, with its place if that is not empty.
func (r Reason) Describe(place string) string {
	text := r.Claim
	if details := strings.TrimSuffix(strings.TrimPrefix(r.Evidence+" at "+place, " "), "at "); details != "" {
		text += " (" + strings.TrimSpace(details) + ")"
	}
	if r.Basis.IsGuess() {
		text += " [guess " + r.ID + "]"
	} else {
		text += " [" + r.ID + "]"
	}
	if r.Overrule != "" {
		text += "; to overrule: " + r.Overrule
	}
	return text
}
