package models

import (
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// This file holds what sets a workflow engine's runner apart: its operation is any value
// that names a function, and its errors are told apart by the names of their types.

// activityOf returns the function that a value names, as a worker would run it.
func (m *Interpreter) activityOf(op *value.Value) *value.Value {
	if name, named := op.Exact(); named {
		if found := queues.Activity(m.Program, name); found != nil {
			op = &value.Value{Kind: value.Closure, ID: op.ID, Type: found.Signature(), Callee: found}
			if found.Method {
				op.Aspect, op.Fields = value.BoundMethod, []value.Field{{Value: value.Nil}}
			}
		}
	}
	if op.Aspect != value.BoundMethod || op.Fields[0].Value.Kind != value.Null {
		return op
	}
	// A workflow names a method by a nil receiver, and the worker has a real one.
	receiver := &value.Value{ID: op.ID.Named("receiver"), Type: value.NoType, NonNil: true}
	if body := m.KnowCallee(op.Callee).Body; body != nil {
		receiver.Type = body.Type(body.Params[0].Type)
	}
	op = op.Clone()
	op.Fields = []value.Field{{Value: receiver}}
	return op
}

// runActivity calls an activity with the arguments that the workflow gives it.
func (r *Runner) runActivity(w state.Path) []machine.Outcome {
	given, _ := r.m.Elements(&w, r.Call.Arg(r.Call.Runner.Op+1))
	return r.m.invoke(r.Call, w, r.op, func(t *ir.Type) *value.Value {
		if calls.IsContextType(t) || len(given) == 0 {
			return nil
		}
		arg := given[0]
		if given = given[1:]; arg.Type.Kind != t.Kind || arg.Type.Symbol() != t.Symbol() {
			return nil // it is converted on its way
		}
		return arg
	})
}

// typedError runs a marker that makes an error with a type's name, which may also end the attempts.
func (m *Interpreter) typedError(c *calls.Call) []machine.Outcome {
	cause := m.NewError(c, value.TextOf(value.Hole).Tainted(m.ProvenanceOf(&c.Path, c.Args...).Taint))
	if i := calls.ErrorParam(c.Sig); i >= 0 && c.Args[i].IsNonNil() {
		cause = c.Args[i]
	}
	stops := value.TruthOf(c.Marker.Mark == catalog.MarkStop)
	if c.Marker.If != "" {
		stops = c.Args[len(c.Args)-1].Member(c.Marker.If, value.NoType)
	}
	var outcomes []machine.Outcome
	final, typed := m.Branch(c.Path, stops)
	if final != nil {
		outcomes = append(outcomes, machine.Outcome{Path: *final, Result: m.marked(c, catalog.MarkStop, cause)})
	}
	if typed != nil {
		mark := catalog.MarkTyped + catalog.Mark(c.Arg(c.Marker.Type).Template())
		outcomes = append(outcomes, machine.Outcome{Path: *typed, Result: m.marked(c, mark, cause)})
	}
	return outcomes
}

// hasTypeName returns whether the outermost error goes by a name.
func (m *Interpreter) hasTypeName(w *state.Path, err *value.Value, name string) *value.Value {
	own, typed := strings.CutPrefix(err.Str, string(catalog.MarkTyped))
	switch {
	case err.Aspect == value.Marked && typed:
	case err.Boxed && err.Kind != value.ErrorValue:
		own = err.Type.Base().Name
	case err.Aspect == value.InjectedError && m.Scenario.Current().Symbol != "":
		own = calls.LastName(m.Scenario.Current().Symbol)
	case err.Aspect == value.InjectedError && w.Trace.Failed.UsersCode && !m.Scenario.IsOfClass(catalog.Transient),
		err.Kind == value.Unknown:
		own = value.Hole
	default:
		return value.False
	}
	if strings.Contains(own, value.Hole) {
		return faults.UndecidedTest(name)
	}
	if own == name {
		w.Note().Test = name
	}
	return value.TruthOf(own == name)
}
