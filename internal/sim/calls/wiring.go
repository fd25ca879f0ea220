package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Wiring says what the module puts in the fields and behind the interfaces that a run knows nothing of.
type Wiring interface {
	// Read returns the value of a slot, which the frame has found to be unknown, or nil.
	Read(f *machine.Frame, slot ir.Slot, unknown *value.Value) *value.Value
	// Receiver is Read for the receiver of an interface's method. What is behind an interface of the user's
	// is given only here, so that a study is not repeated for those whose calls do not matter.
	Receiver(f *machine.Frame, unknown *value.Value) *value.Value
	// Called is told of each call, with the func value or the receiver first among its operands.
	Called(c *Call, operands []*value.Value)
}

// IsStub reports whether a signature is that of a method of a generated gRPC client.
func IsStub(sig *ir.Type) bool {
	return sig.Variadic && sig.Of(sig.Vars[len(sig.Vars)-1].Type).Elem().Is("google.golang.org/grpc", "CallOption")
}

// MayMatter reports whether the body of a call that is not followed could change what is known of a retry:
// the call gives something back, or is handed a function to run.
func (c *Call) MayMatter() bool {
	takesFunc := slices.ContainsFunc(c.Sig.Vars, func(v ir.Var) bool { return c.Sig.Of(v.Type).Kind == ir.Signature })
	return !c.Logs && (len(c.Sig.Returns) > 0 || takesFunc)
}
