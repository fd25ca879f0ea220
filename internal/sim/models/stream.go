package models

import (
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// stream runs a range over an unseen iterator that yields errors, such as a reply that arrives in parts.
// The call that has made the iterator is the operation, and the range's body is given its results once.
// It reports false for any other call.
func (m *Interpreter) stream(c *calls.Call) ([]machine.Outcome, bool) {
	if c.FuncValue == nil || m.streams[c.FuncValue.ID] == nil || !m.isRangeBody(c.Args[0]) || !m.inTrial() {
		return nil, false
	}
	body, next := c.Args[0], *m.streams[c.FuncValue.ID]
	sig := *next.Sig
	sig.Returns = nil
	for _, v := range c.Sig.Of(c.Sig.Vars[0].Type).Vars {
		sig.Returns = append(sig.Returns, v.Type)
	}
	next.Sig, next.Path, next.Frame, next.ID = &sig, c.Path, c.Frame, c.ID
	var done []machine.Outcome
	for _, o := range m.operate(&next) {
		for _, after := range (hooks{m}).CallBack(c, o.Path, body, o.Result.Parts(len(sig.Returns))) {
			done = append(done, machine.Outcome{Path: after.Path, Result: value.TupleOf()})
		}
	}
	return m.SettleOutcomes(done, c.Frame.Depth), true
}
