package calls

import (
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Wiring says what the module puts in the fields and behind the interfaces that a run knows nothing of.
type Wiring interface {
	// Read returns the value of a slot, which the frame has found to be unknown, or nil.
	Read(f *machine.Frame, slot ir.Slot, unknown *value.Value) *value.Value
	// Called is told of each call, with the func value or the receiver first among its operands.
	Called(c *Call, operands []*value.Value)
}

// IsStub reports whether a signature is that of a method of a generated gRPC client.
func IsStub(sig *ir.Type) bool {
	return sig.Variadic && sig.Of(sig.Vars[len(sig.Vars)-1].Type).Elem().Is("google.golang.org/grpc", "CallOption")
}
