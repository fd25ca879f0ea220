package delivery

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/sim/waits"
)

// A Model gives a meaning to a framework's calls while one of its handlers is being tried.
type Model struct {
	*scenario.Run
	Waits waits.Model
	// ErrorTree returns an error and all that it wraps.
	ErrorTree func(*state.Path, *value.Value) []*value.Value
}

// Call runs a call of the framework whose handler is under study.
func (m Model) Call(c *calls.Call) ([]machine.Outcome, bool) {
	if !m.Scenario.InTrial() || m.Delivery == nil {
		return nil, false
	}
	library := m.Delivery.Library
	if c.Target == nil {
		m.passMessage(c)
		return nil, false
	}
	if answer := m.Delivery.AnswerOf(c.Target); answer != nil {
		return m.answer(c, answer), true
	}
	if !m.Delivery.Covers(c.Target.Pkg) {
		m.passMessage(c)
		return nil, false
	}
	switch queue, name := library.Queue, c.Target.Name; {
	case catalog.Match(queue.Stops, name):
		err := &value.Value{Kind: value.ErrorValue, Aspect: value.Marked, ID: c.ID, Type: value.NoType, Pkg: c.Target.Pkg}
		err.Str, err.Fields = string(catalog.MarkStop), []value.Field{{Value: c.Arg(1)}}
		return c.Gives(err.Tainted(m.ProvenanceOf(&c.Path, c.Args...).Taint)), true
	case catalog.Match(queue.Resets, name):
		c.Note().CountReset = c.Trace.Failed != nil
		return c.Gives(), true
	case len(c.Sig.Returns) == 0:
		return nil, false
	}
	results := c.Results(value.Provenance{}, value.Nil)
	if v := m.ofDelivery(&c.Path, c.Target.Name, c.ResultType()); v != nil {
		if results[0] = v; len(results) > 1 && results[1].Type.Kind == ir.Bool {
			results[1] = value.True
		}
	} else if !m.asksMessage(c) {
		return nil, false
	}
	return c.Gives(results...), true
}

// asksMessage holds for a method of the message that returns an error and does no work, such as Metadata.
func (m Model) asksMessage(c *calls.Call) bool {
	owner, _, _ := strings.Cut(c.Target.Name, ".")
	return c.ErrorIndex() >= 0 && len(c.Args) == 1 && catalog.Match(m.Delivery.Library.Queue.Messages, owner)
}

// passMessage notes that unseen code is given the message along with the failure, and so may answer for the handler.
func (m Model) passMessage(c *calls.Call) {
	d := m.Delivery
	if c.Body != nil || c.Logs || c.Reach != "" || !d.Library.Queue.Unanswered || c.Trace.Reply != "" {
		return
	}
	if m.Scenario.HasFailed(c.Trace) && slices.ContainsFunc(c.Args, func(v *value.Value) bool { return d.IsMessage(v.Type) }) {
		c.Note().Reply = catalog.Manual
	}
}

// answer records a handler's answer. That the answer itself can fail is the queue's affair, and no step of the work.
func (m Model) answer(c *calls.Call, a *catalog.Answer) []machine.Outcome {
	result := value.TupleOf(c.Results(value.Provenance{}, value.Nil)...)
	if a.Uncounted {
		result = &value.Value{Kind: value.ErrorValue, ID: c.ID, Type: value.NoType, Str: value.Hole}
	}
	if c.Trace.Reply != "" && c.Trace.Reply != catalog.Manual {
		return []machine.Outcome{{Path: c.Path, Result: result}}
	}
	holds := value.True
	if a.If > 0 {
		holds = c.Arg(a.If)
	}
	var outcomes []machine.Outcome
	given, refused := m.Branch(c.Path, holds)
	if given != nil {
		t := given.Note()
		t.Reply, t.Answer, t.AnsweredAt = a.Reply, a, m.Here().Inner
		t.CountReset = t.CountReset || a.Stalls
		if a.Reply == catalog.Again && a.Delay > 0 {
			m.Waits.Pause(given, pauseOfAnswer(c, c.Arg(a.Delay)))
		} else if a.Paced {
			m.Waits.Pause(given, value.UnknownSetting)
		}
		outcomes = append(outcomes, machine.Outcome{Path: *given, Result: result})
	}
	if refused != nil {
		refused.Note().Reply = catalog.Reject
		outcomes = append(outcomes, machine.Outcome{Path: *refused, Result: result})
	}
	return outcomes
}

// pauseOfAnswer returns the delay that an answer asks for. A negative one leaves it to the queue.
func pauseOfAnswer(c *calls.Call, delay *value.Value) *value.Value {
	if delay.Kind == value.Number && delay.Num < 0 {
		return value.UnknownOf(c.ID, value.NoType, value.FromUnseen)
	}
	return delay
}

// Field returns the value of a field, named "Type.Field", if it is one that each run finds changed. Otherwise it returns nil.
func (m Model) Field(w *state.Path, pkg, name string, t *ir.Type) *value.Value {
	if !m.Scenario.InTrial() || m.Delivery == nil || !m.Delivery.Covers(pkg) {
		return nil
	}
	return m.ofDelivery(w, name, t)
}

// ofDelivery returns what a function or a field of the framework gives in this run, or nil if that is the same in all.
func (m Model) ofDelivery(w *state.Path, name string, t *ir.Type) *value.Value {
	d := m.Delivery
	queue, id := d.Library.Queue, value.ID(m.Scenario.Pass).Named(name)
	if catalog.Match(queue.Changes, name) {
		m.Serial++
		source := &value.Source{ID: id, Serial: m.Serial, Maker: calls.LastName(name), At: m.Here()}
		return &value.Value{ID: id, Type: t, NonNil: true, Provenance: value.Provenance{Fresh: source}}
	}
	count := m.Scenario.Count()
	if w.Trace.CountWasReset {
		count = value.NumberOf(0)
	}
	switch {
	case catalog.Match(queue.Numbers, name):
		count = m.Binary(w, token.ADD, count, value.NumberOf(1), value.NoType)
	case !catalog.Match(queue.Counts, name):
		return nil
	}
	d.Counter = calls.LastName(name)
	switch t.Kind {
	case ir.Bool:
		return value.TruthOf(m.Scenario.Pass > 1)
	case ir.Int:
		return count
	}
	return value.UnknownOf(id, t, value.FromCounter)
}
