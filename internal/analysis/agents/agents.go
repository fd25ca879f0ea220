// Package agents is the analyzer that describes a package's agent loops, SDK
// runners and tool handlers. The description is plain data, without SSA.
package agents

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/site"
)

// A Package is what the analyzer found in one package. Each list is in source order.
type Package struct {
	Loops    []*Loop
	Runners  []Runner
	Handlers []*Handler
	Faults   []site.Fault // functions on which the analyzer itself failed

	// These say why code is or is not in the lists above, for "retrylint why".
	Skipped         site.Reason // why the package was not looked at, if it was not
	LoopVerdicts    []Verdict   // on each loop and runner, and on each recursion that asks a model
	HandlerVerdicts []Verdict   // on each function whose answer a model may read
}

// A Verdict is what a piece of code is taken for, and why.
type Verdict struct {
	Node    ast.Node // a statement as in [Loop], the call that makes a runner, or a handler's declaration or literal
	Func    string
	Reasons []site.Reason // why a loop is no agent's, or what guards it; what becomes of a handler's Go error
	Notes   []site.Reason // the guesses that were made within it, and why its failures are excused
}

// A Loop asks a model, runs the tool calls in its answer, and asks again with their results.
type Loop struct {
	Func string // the enclosing top-level function, as "Name" or "Type.Name"

	// Stmt is the *ast.ForStmt or *ast.RangeStmt, the *ast.LabeledStmt of a
	// goto, or the *ast.CallExpr that recurses.
	Stmt ast.Node

	Runs   []token.Pos // where it runs tools or hands back their results, here or through a call
	Inputs []token.Pos // calls by which some passes wait for a person

	Limited bool // something counts the steps and can end them
	Notices bool // something tells when the same call comes again
}

// A Runner is an SDK's own agent loop, set up with no step limit.
type Runner struct {
	Call   *ast.CallExpr     // makes the runner
	Name   string            // "NewToolRunner"
	Config *ast.CompositeLit // its settings
	Limit  string            // the field of Config that is zero
}

// A Handler is a function whose answer goes to a model as the result of a tool.
type Handler struct {
	Func     string    // the top-level function that is or holds the handler
	Failures []Failure // in source order

	// Result is the type of an MCP SDK's results, if the handler returns one.
	Result *types.Named
	// NewError makes a failed Result from a text. It is nil if the SDK has no such function.
	NewError *types.Func
}

// Flaw is what keeps a model from acting on a failure.
type Flaw int

// The flaws, from the lightest to the gravest.
const (
	None     Flaw = iota
	Unguided      // it lacks a code, or a word on whether to retry
	Hidden        // a fixed text stands in for the error at hand
	Vague         // a constant that says no more than "failed"
	Protocol      // a Go error that the SDK sends in place of a result
)

// A Failure is one way in which a handler says that it failed.
type Failure struct {
	Flaw Flaw
	Pos  token.Pos // the return statement, or the place that hands the text on
	Text string    // its constant part

	Raised   bool      // it leaves as a Go error that the SDK sends in place of a result
	Argument bool      // the tool's arguments are at fault
	Op       string    // the call that failed, if that is known
	Check    token.Pos // the comparison that has found that call's error not to be nil, if there is one
}
