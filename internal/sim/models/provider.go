package models

import (
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A loop may ask an object for a host or a connection, and tell it when that has failed. If the object cannot be
// seen, it may then give another, or have none left. So what it gives after it has been told is not what it gave before.

// toldID names the condition that an object has been told of a failure.
func toldID(object *value.Value) value.ID { return object.ID.Named("told") }

// mayProvide holds for a call, by the site itself, of a method that is not seen and not known to reach out.
func (m *Interpreter) mayProvide(c *calls.Call) bool {
	unseen := c.IsMethod() && c.Body == nil && c.Reach == "" && c.Entry == nil && c.Context() == nil
	return unseen && !c.Logs && !c.Deferred && m.inAttempts() && m.Scenario.IsOwn(c.Frame)
}

// observeTelling notes a call that only a failure leads to, and that answers nothing but whether it has worked.
func (m *Interpreter) observeTelling(c *calls.Call) {
	if !m.mayProvide(c) || len(c.Sig.Returns) > c.ErrorIndex()+1 || c.ErrorIndex() > 0 {
		return
	}
	if place := c.Frame.Path.With(c.Frame.Spot()); c.Trace.Failed == nil {
		m.Scenario.Usual[place] = true
	} else if m.Scenario.HasFailed(c.Trace) && !m.Scenario.Usual[place] {
		c.Condition = c.Condition.Set(toldID(c.Args[0]), state.WentTrue)
	}
}

// AsksToldObject reports whether a call asks an object that an earlier pass has told of its failure.
func (m *Interpreter) AsksToldObject(c *calls.Call) bool {
	if c.Trace.Failed == nil || m.Scenario.HasFailed(c.Trace) || !m.mayProvide(c) {
		return false
	}
	return c.Condition.Get(toldID(c.Args[0]))&state.WentTrue != 0
}

// changeOf returns the taint of what such an object gives.
func (m *Interpreter) changeOf(c *calls.Call) value.Taint {
	if m.AsksToldObject(c) {
		return value.FromChange
	}
	return 0
}
