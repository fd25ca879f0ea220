package stdlib

import (
	"strings"

	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Model runs functions of the standard library in a run.
type Model struct {
	*scenario.Run
	Host
}

// A Host does what the models need the whole interpreter for.
type Host interface {
	// Store assigns a value, as a statement would.
	Store(w *state.Path, addr, val *value.Value)
	// CallBack calls a func value on behalf of another call.
	CallBack(from *calls.Call, w state.Path, fn *value.Value, args []*value.Value) []machine.Outcome
}

// Call runs a call that has one outcome, and returns its result. It returns nil if it has no model for the call.
func (m Model) Call(c *calls.Call) *value.Value {
	if v := m.callSink(c); v != nil {
		return v
	}
	switch pkg := c.Target.Pkg; pkg {
	case "maps", "golang.org/x/exp/maps":
		return m.callMaps(c)
	case "slices", "golang.org/x/exp/slices":
		return m.callSlices(c)
	case "net/url", "path":
		return m.callURL(c)
	case "strings":
		return m.callStrings(c)
	case "context", "net/http":
		return m.callContext(c)
	case "time":
		return m.callTime(c)
	case "sync":
		if c.Target.Name == "Map.LoadOrStore" {
			// What was stored first comes back, and not what this call offers.
			return value.TupleOf(c.Results(value.Provenance{Taint: value.FromShared | value.FromUnseen}, nil)...)
		}
	default:
		if strings.HasPrefix(pkg, "encoding/") {
			return m.callEncoding(c)
		}
	}
	return nil
}

// results returns unknown results of some provenance, and no error.
func results(c *calls.Call, l value.Provenance) *value.Value {
	return value.TupleOf(c.Results(l, value.Nil)...)
}
