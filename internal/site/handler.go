package site

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A Handler is what a site of the form Redelivery has beside the others.
type Handler struct {
	Queue *catalog.Queue

	// Func is the *ast.FuncDecl or *ast.FuncLit that is run again, or that holds the loop whose body is.
	// It is nil for an activity of another package.
	Func ast.Node

	Limit LimitSource
	// Doubted is set if code in sight may stop a failure, or turn the reruns off, where the handler does not show it.
	Doubted bool

	// Answer is the call that asks for another run, and AnsweredAt its place. It is nil if a returned error
	// asks, or the lack of a call.
	Answer     *catalog.Answer
	AnsweredAt token.Pos

	Poison *Poison // set if a message that does not decode is asked for again
}

// LimitSource tells where the limit of a handler's runs comes from.
type LimitSource string

// The sources. The zero value means that the limit is set out of sight.
const (
	InCode     LimitSource = "code"    // the code sets it, or shows that there is none
	ByDefault  LimitSource = "default" // it is the framework's, unless a producer sets another
	MaybeUnset LimitSource = "broker"  // the code shows none, and the broker's own settings could hold one
)

// Poison is a call that decodes a handler's message, which no further run can make well-formed.
type Poison struct {
	Name  string // in the user's words
	Chain []Step
}

// Stake tells what is at stake when a handler repeats a write.
type Stake uint8

// The stakes, the least first.
const (
	OtherStake Stake = iota
	MessageStake
	MoneyStake // or an order
)
