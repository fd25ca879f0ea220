package site

import "go/ast"

// A Candidate is a loop, a recursion or a call that might be a retry. It ends as a site, or as a rejection.
type Candidate struct {
	Stmt ast.Node // as in [Site]
	Func string

	Site      *Site    // nil if it is none
	Rejection Reason   // why it is none
	Notes     []Reason // the guesses that its study went by, the calls that it did not follow, and the limits that it met
}

// Infallible is the ID of the rejection of a loop in which nothing can fail. Most loops are such.
const Infallible = "loop.infallible"
