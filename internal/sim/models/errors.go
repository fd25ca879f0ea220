package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
)

func (m *Interpreter) callErrors(c *calls.Call) *value.Value {
	switch c.Short {
	case "New":
		return m.NewError(c, c.Args[0])
	case "Errorf":
		return m.callFmt(c)
	case "Is":
		return m.ErrorIs(&c.Path, c.Args[0], c.Args[1])
	case "As":
		target := c.Args[1]
		found, ok := m.ErrorAs(&c.Path, c.Args[0], target.Type.Elem())
		if ok != value.False {
			m.store(&c.Path, target, found)
		}
		return ok
	case "AsType":
		return value.TupleOf(m.ErrorAs(&c.Path, c.Args[0], c.ResultType()))
	case "Join":
		return m.join(c)
	case "Unwrap", "Cause":
		err := c.Args[0]
		if inner := m.Unwrap(&c.Path, err); len(inner) > 0 {
			return inner[0]
		}
		if c.Short == "Unwrap" && err.Kind == value.ErrorValue {
			return value.Nil
		}
		return err
	}
	return nil
}

// join returns one error for the list that a call is given, or nil if all of its members are.
func (m *Interpreter) join(c *calls.Call) *value.Value {
	errs, known := m.Elements(&c.Path, c.Args[0])
	if !known {
		errs = c.Args
	}
	if !slices.ContainsFunc(errs, func(err *value.Value) bool { return err.Kind != value.Null }) {
		return value.Nil
	}
	return m.NewError(c, value.TextOf(value.Hole), errs...)
}

// joinsErrors holds for an unseen func(...error) error or func([]error) error, a signature that only errors.Join's kin have.
func joinsErrors(c *calls.Call) bool {
	if c.Target == nil || c.Body != nil || c.IsMethod() || len(c.Args) != 1 || len(c.Sig.Returns) != 1 {
		return false
	}
	list := c.ParamType(0)
	return c.ErrorIndex() == 0 && list.Kind == ir.List && calls.IsErrorType(list.Elem())
}

// examine stands in for an unseen function whose job is to judge or to wrap an error.
func (m *Interpreter) examine(c *calls.Call) ([]machine.Outcome, bool) {
	i := calls.ErrorParam(c.Sig)
	switch {
	case joinsErrors(c):
		return c.Gives(m.join(c)), true
	case i < 0 && m.describesRefusal(c):
		m.EscapeTo(c)
		return c.Gives(&value.Value{ID: c.ID, Type: c.ResultType(), NonNil: true, Provenance: value.Provenance{Taint: value.FromBody | value.FromCause}}), true
	case i < 0 && m.makesError(c):
		message := value.Templated(value.Hole, c.ID).Inheriting(m.ProvenanceOf(&c.Path, c.Args...))
		return c.Gives(m.NewError(c, message)), true
	case i == 0 && findsErrorOfType(c):
		return c.Gives(m.ErrorAs(&c.Path, c.Params()[0], c.ResultType())), true
	case i < 0, i >= len(c.Params()), len(c.Sig.Returns) != 1:
		return nil, false
	}
	switch err := c.Params()[i]; {
	case c.ResultType().Kind == ir.Bool:
		if m.inAftermath() {
			m.EscapeTo(c)
		} else if len(c.Args) > 1 {
			m.CloseResponse(&c.Path, c.Args) // a predicate that is shown the response may close it
		}
		return c.Gives(m.Judge(c, err)), true
	case m.wrapsError(c):
		return c.Gives(m.wrap(c, err)), true
	}
	return nil, false
}

// findsErrorOfType holds for an unseen func(error) (*T, bool), a signature that only such a search has.
func findsErrorOfType(c *calls.Call) bool {
	if c.Body != nil || len(c.Params()) != 1 || len(c.Sig.Returns) != 2 {
		return false
	}
	return c.ErrorIndex() == 0 && c.ResultType().Kind != ir.Interface && c.ResultTypes()[1].Kind == ir.Bool
}

// wrapsError holds for a call that is given an error, and only returns another around it.
func (m *Interpreter) wrapsError(c *calls.Call) bool {
	switch {
	case !calls.IsErrorType(c.ResultType()), c.Context() != nil, c.Target == nil:
		return false
	case c.Reach == catalog.Pure, m.Guessed(m.Guess.ErrorWrapper(c.Target.Name)):
		return true
	}
	return c.Body == nil && !c.IsMethod() && m.Guessed(m.Guess.ErrorPackage(c.Text))
}

// wrap returns the result of such a call.
func (m *Interpreter) wrap(c *calls.Call, err *value.Value) *value.Value {
	wrapped := slices.DeleteFunc(slices.Clone(c.Params()), func(v *value.Value) bool {
		return v.Kind == value.Text || v.Kind == value.Null
	})
	if len(wrapped) == 0 || err.Kind == value.Null && !m.Guessed(m.Guess.ErrorCollector(c.Short)) {
		return value.Nil
	}
	if !err.IsNonNil() && err.Kind != value.Null {
		return err
	}
	if rest, known := m.Elements(&c.Path, wrapped[len(wrapped)-1]); known {
		rest = slices.DeleteFunc(rest, func(v *value.Value) bool { return v.Kind != value.ErrorValue && !v.Type.Error })
		wrapped = append(wrapped[:len(wrapped)-1], rest...)
	}
	message := m.ProvenanceOf(&c.Path, faults.TextsOf(c.Params())...)
	return m.NewError(c, value.TextOf(value.Hole).Tainted(message.Taint), wrapped...)
}

// makesError holds for an unseen constructor of errors, such as status.Errorf or NewTimeoutError.
func (m *Interpreter) makesError(c *calls.Call) bool {
	switch {
	case c.Target == nil, c.Body != nil, c.IsMethod(), c.Context() != nil:
		return false
	case len(c.Sig.Returns) != 1, !calls.IsErrorType(c.ResultType()):
		return false
	}
	return m.Guessed(m.Guess.ErrorMaker(c.Short)) || m.Guessed(m.Guess.ErrorPackage(c.Text))
}

// methodOfOutcome runs a method of an error, a response or a deferred result that has no body to follow.
func (m *Interpreter) methodOfOutcome(c *calls.Call) ([]machine.Outcome, bool) {
	recv, t := c.Args[0], c.ResultType()
	if recv.Kind == value.Ref && m.Root(&c.Path, recv).Value.Aspect == value.Pending {
		recv = m.Root(&c.Path, recv).Value // the method is that of an embedded struct
	}
	switch {
	case c.Short == "Error" && len(c.Args) == 1 && t.Kind == ir.String && (recv.Kind == value.ErrorValue || c.Body == nil):
		return c.Gives(m.Printed(&c.Path, recv)), true
	case recv.Aspect == value.ResponseBody && c.Short == "Close":
		c.Note().ResponseOpen = false
		return c.Gives(value.Nil), true
	case recv.Aspect == value.Pending && c.ErrorIndex() >= 0:
		l := value.Provenance{Taint: value.FromResult | recv.Taint&value.FromItem}
		m.fillArguments(c, l)
		return c.Gives(c.Results(l, recv.Fields[0].Value)...), true
	case recv.Aspect == value.Pending && t.Kind == ir.Bool && m.Guessed(m.Guess.Await(c.Short)):
		return c.Gives(value.True), true
	case c.Body != nil || len(c.Args) != 1 || len(c.Sig.Returns) != 1:
		return nil, false
	}
	if recv.Aspect == value.GoodResponse && t.Kind == ir.Bool {
		if success, hit := m.Guess.Verdict(c.Short); m.Guessed(hit) {
			return c.Gives(value.TruthOf(success)), true
		}
	}
	switch {
	case recv.Aspect == value.InjectedError && c.Short == "Unwrap":
		return c.Gives(value.Nil), true
	case (recv.Aspect == value.InjectedError || recv.Aspect == value.FailedResponse) && t.Kind == ir.Bool:
		return c.Gives(m.FailureSays(c)), true
	case recv.Aspect == value.InjectedError || recv.Aspect == value.FailedResponse || recv.Aspect == value.GoodResponse:
		if part := m.PartOfResponse(recv, c.Short, t, recv.ID); part != nil {
			return c.Gives(part), true
		}
	}
	return nil, false
}

// describesRefusal holds for an unseen func(*http.Response) error that is called once the status has been found bad.
// It makes the error for that response, and does not judge it again.
func (m *Interpreter) describesRefusal(c *calls.Call) bool {
	params := c.Params()
	return len(params) == 1 && params[0].Aspect == value.FailedResponse && c.Trace.StatusTested && c.Entry == nil &&
		len(c.Sig.Returns) == 1 && calls.IsErrorType(c.ResultType())
}
