package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// conflict is the failure for which a library runs a transaction again. Any statement may meet it, but
// it is injected at the commit alone: by then all that the callback does has been done.
var conflict = catalog.Failure{Name: "a conflict with another transaction", Class: catalog.Contended}

// transact runs a callback in a transaction, and commits that if the callback succeeds.
func (m *Interpreter) transact(c *calls.Call, sig *ir.Type, run func() []machine.Outcome) []machine.Outcome {
	m.Scenario.Transactions++
	outcomes := run()
	m.Scenario.Transactions--
	if !m.inAttempts() {
		return outcomes
	}
	return m.commit(c, sig, outcomes)
}

// commit adds to the outcomes of a transaction's callback, which has that signature, those of the commit that follows a success.
func (m *Interpreter) commit(c *calls.Call, sig *ir.Type, callback []machine.Outcome) (outcomes []machine.Outcome) {
	for _, o := range callback {
		parts := o.Result.Parts(len(sig.Returns))
		if parts[len(parts)-1].Kind != value.Null {
			outcomes = append(outcomes, o)
			continue
		}
		ending, known := *c, *c.Callee
		known.Entry, known.Reach = &catalog.Call{Effect: catalog.Commit}, catalog.Remote
		ending.Path, ending.Callee, ending.ID = o.Path, &known, c.Frame.Name()
		for _, after := range m.operate(&ending) {
			err := after.Result.Parts(len(c.Sig.Returns))[c.ErrorIndex()]
			result := value.TupleOf(append(slices.Clone(parts[:len(parts)-1]), err)...)
			outcomes = append(outcomes, machine.Outcome{Path: after.Path, Result: result})
		}
	}
	return outcomes
}

// hasConflicted reports whether a path's commit has failed in the way that makes a library go round again.
func (m *Interpreter) hasConflicted(w *state.Path) bool {
	m.Discover(conflict)
	failed := w.Trace.Failed
	atCommit := m.Scenario.HasFailed(w.Trace) && !failed.Soft && failed.Callee.Effect() == catalog.Commit
	return atCommit && (m.Scenario.IsOpen() || m.Scenario.FailsWith(conflict))
}
