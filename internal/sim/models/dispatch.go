package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// maxEmbedding is how many embedded fields may lie between a type and a method that it has from them.
const maxEmbedding = 4

// target sets a call's callee. For a method of an interface, that is the method of the type behind it, if that is
// known and tells more.
func (m *Interpreter) target(c *calls.Call, callee *ir.Callee) {
	c.Target, c.Sig, c.Callee = callee, callee.Signature(), m.KnowCallee(callee)
	if declared := c.Entry != nil && c.Library == nil; !callee.Dynamic || !c.IsMethod() || declared {
		return
	}
	receiver := c.Args[0]
	if c.IsStub() {
		// Its name and its request say more than its generated body, but its connection may retry.
		c.Args = slices.Concat([]*value.Value{m.wiredReceiver(c, receiver)}, c.Args[1:])
		return
	}
	for range maxEmbedding {
		if receiver = m.wiredReceiver(c, receiver); !receiver.Boxed {
			return
		}
		concrete := m.Implementation(callee, receiver.Type.Base(), c.Short)
		k := m.KnowCallee(concrete)
		if bodyTellsMore := k.Body != nil && (c.Entry == nil || c.Library.Module == "std"); bodyTellsMore || k.Entry != nil || k.Stepper != nil {
			c.Target, c.Callee, c.Args = concrete, k, slices.Concat([]*value.Value{receiver}, c.Args[1:])
			return
		}
		if receiver = m.embedded(c, receiver); receiver == nil || k.Body != nil {
			return
		}
	}
}

// embedded returns the embedded field of a receiver that the called method is promoted from, or nil.
func (m *Interpreter) embedded(c *calls.Call, receiver *value.Value) *value.Value {
	owner := receiver.Type.Base()
	i := slices.IndexFunc(owner.Vars, func(v ir.Var) bool { return v.Embedded && m.hasMethod(owner.Of(v.Type), c.Short) })
	if owner.Kind != ir.Struct || i < 0 {
		return nil
	}
	name, t := owner.Vars[i].Name, owner.Of(owner.Vars[i].Type)
	field := receiver.Member(name, t)
	if receiver.Type.Kind == ir.Pointer {
		field = m.Load(&c.Path, value.Inside(receiver, name, value.NoType), t)
	}
	field = m.wired(c.Frame, &c.Path, ir.Slot{Pkg: owner.Pkg, Name: owner.Name + "." + name}, field)
	if t.Kind == ir.Interface {
		return field
	}
	return value.Box(field, t)
}

func (m *Interpreter) hasMethod(t *ir.Type, name string) bool {
	if t.Kind == ir.Interface {
		return t.Has(name)
	}
	base := t.Base()
	if k := m.Know(base.Pkg, base.Name+"."+name, ""); k.Body != nil || k.Entry != nil {
		return true
	}
	return base.Kind == ir.Struct && slices.ContainsFunc(base.Vars, func(v ir.Var) bool {
		inner := base.Of(v.Type)
		return v.Embedded && (inner.Has(name) || m.Know(inner.Base().Pkg, inner.Base().Name+"."+name, "").Body != nil)
	})
}

// wired returns what the module wires into a slot, if the path knows nothing of the value that it has read there.
func (m *Interpreter) wired(f *machine.Frame, w *state.Path, slot ir.Slot, v *value.Value) *value.Value {
	if slot.Name == "" || !m.mayBeWired(w, v) {
		return v
	}
	return inPlaceOf(v, m.Wiring.Read(f, slot, v))
}

// wiredReceiver is wired for the receiver of an interface's method.
func (m *Interpreter) wiredReceiver(c *calls.Call, v *value.Value) *value.Value {
	if v.Type.Kind != ir.Interface || !c.MayMatter() || !m.mayBeWired(&c.Path, v) {
		return v
	}
	return inPlaceOf(v, m.Wiring.Receiver(c.Frame, v))
}

func (m *Interpreter) mayBeWired(w *state.Path, v *value.Value) bool {
	known := v.Kind != value.Unknown || v.Boxed || v.Aspect != value.Plain || w.Heap.Get(v.ID) != nil
	return !known && !v.DependsOn(value.FromFailure|value.FromBody) && m.Wiring != nil
}

// inPlaceOf returns what has been given for an unknown or, if that is nil, the unknown.
func inPlaceOf(unknown, given *value.Value) *value.Value {
	if given == nil {
		return unknown
	}
	return given.Tainted(unknown.Taint & (value.FromItem | value.FromChange))
}

// noteWiring tells the wiring of a call, by its operands as they are written and as the callee gets them.
func (m *Interpreter) noteWiring(c *calls.Call, written []*value.Value) {
	if m.Wiring != nil {
		m.Wiring.Called(c, written)
		m.Wiring.Called(c, c.Args[:len(c.Args)-len(c.Params())])
	}
}

// SettingsIn returns the retry settings that a value carries.
func (m *Interpreter) SettingsIn(w *state.Path, v *value.Value) *value.Settings {
	return m.options.Gather(w, v)
}
