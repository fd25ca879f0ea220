package state

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An Event is a test of a failure, or a return that makes an error, with the events before it on its path.
//
// Events only explain a finding. No merge looks at them and they burn no fuel. A merged path keeps those of one side.
type Event struct {
	Func  *ir.Func
	Instr *ir.Instr

	Name     string         // of the function that a test calls
	Symbol   string         // the same in full; for a return, the sentinel or the type that it makes, if any
	Operands []*value.Value // of a test
	Holds    bool           // its result

	previous *Event
}

// Record adds an event to the path.
func (w *Path) Record(e Event) {
	e.previous = w.Trace.Events
	w.Note().Events = &e
}

// Makes reports whether the event is the making of an error.
func (e *Event) Makes() bool { return e.Instr.Op == ir.Return }

// Making returns the latest event of the list that makes an error with that symbol, or nil.
func (e *Event) Making(symbol string) *Event {
	for ; e != nil; e = e.previous {
		if e.Makes() && e.Symbol == symbol {
			return e
		}
	}
	return nil
}

// All returns the list that ends with e, in order.
func (e *Event) All() (events []*Event) {
	for ; e != nil; e = e.previous {
		events = append(events, e)
	}
	slices.Reverse(events)
	return events
}
