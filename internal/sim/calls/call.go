package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Call is one call on one path.
type Call struct {
	state.Path
	*state.Callee
	Frame     *machine.Frame
	ID        value.ID
	Text      string       // the callee as it is written
	Target    *ir.Callee   // nil for a func value that is not known
	FuncValue *value.Value // that func value
	Sig       *ir.Type
	Args      []*value.Value // the receiver first
	Bindings  []*value.Value
	Deferred  bool
	OwnError  bool // its last result stands for an error, though its type is none
}

// IsMethod reports whether the first argument is a receiver.
func (c *Call) IsMethod() bool { return c.Target != nil && c.Target.Method && len(c.Args) > 0 }

// Symbol returns the callee's import path and name, or "" for a func value that is not known.
func (c *Call) Symbol() string {
	if c.Target == nil {
		return ""
	}
	return c.Target.Symbol()
}

// Params returns the arguments without the receiver.
func (c *Call) Params() []*value.Value {
	if c.IsMethod() {
		return c.Args[1:]
	}
	return c.Args
}

// Arg returns an argument by the catalog's numbering, or [value.Absent].
func (c *Call) Arg(n int) *value.Value {
	if params := c.Params(); n >= 1 && n <= len(params) {
		return params[n-1]
	}
	return value.Absent
}

// ParamType returns the declared type of the argument at an index of params.
func (c *Call) ParamType(i int) *ir.Type {
	if i >= len(c.Sig.Vars) {
		return value.NoType
	}
	return c.Sig.Of(c.Sig.Vars[i].Type)
}

// ResultTypes returns the types of all results.
func (c *Call) ResultTypes() []*ir.Type {
	types := make([]*ir.Type, len(c.Sig.Returns))
	for i, t := range c.Sig.Returns {
		types[i] = c.Sig.Of(t)
	}
	return types
}

// ResultType returns the type of the first result.
func (c *Call) ResultType() *ir.Type {
	if len(c.Sig.Returns) == 0 {
		return c.Frame.Func.Type(c.Frame.Instr.Type)
	}
	return c.Sig.Of(c.Sig.Returns[0])
}

// ErrorIndex returns the place of the error among the results, or -1.
func (c *Call) ErrorIndex() int {
	if c.OwnError {
		return len(c.Sig.Returns) - 1
	}
	return ErrorResult(c.Sig)
}

// Context returns the context that a call is given, or nil.
func (c *Call) Context() *value.Value {
	for i, arg := range c.Params() {
		if IsContextType(c.ParamType(i)) && arg.Kind != value.Null {
			return arg
		}
	}
	return nil
}

// Gives returns the one outcome in which the call has these results.
func (c *Call) Gives(results ...*value.Value) []machine.Outcome {
	return []machine.Outcome{{Path: c.Path, Result: value.TupleOf(results...)}}
}

// Results returns one value for each result: err for an error, and otherwise an unknown of that provenance.
func (c *Call) Results(l value.Provenance, err *value.Value) []*value.Value {
	var results []*value.Value
	for i, t := range c.ResultTypes() {
		v := &value.Value{ID: c.ID.With(value.ID(i)), Type: t, Provenance: l}
		if err != nil && (IsErrorType(t) || c.OwnError && i == c.ErrorIndex()) {
			v = err
		}
		results = append(results, v)
	}
	return results
}

// IsStub reports whether the call is a method of a generated gRPC client.
func (c *Call) IsStub() bool { return IsStub(c.Sig) }

// IsErrorType holds for a type of error that can be nil.
func IsErrorType(t *ir.Type) bool { return t.Error && t.Kind != ir.Int && t.Kind != ir.Struct }

// IsContextType holds for context.Context.
func IsContextType(t *ir.Type) bool { return t.Is("context", "Context") }

// IsContext holds for a value of that type.
func IsContext(v *value.Value) bool { return IsContextType(v.Type) }

// IsResponseType holds for an answer that has a status.
func IsResponseType(t *ir.Type) bool {
	return CarriesStatus(t) || t.Kind == ir.Pointer && guess.NamesResponse(t.Base().Name, false)
}

// ErrorParam returns the index of a signature's first parameter of type error, or -1.
func ErrorParam(sig *ir.Type) int {
	return slices.IndexFunc(sig.Vars, func(v ir.Var) bool { return IsErrorType(sig.Of(v.Type)) })
}

// ErrorResult is [ErrorParam] for the results.
func ErrorResult(sig *ir.Type) int {
	return slices.IndexFunc(sig.Returns, func(t ir.TypeID) bool { return IsErrorType(sig.Of(t)) })
}
