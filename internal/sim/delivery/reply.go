package delivery

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// AsksAgain returns whether a run has asked for another, and records its reply.
func (m Model) AsksAgain(h queues.Handler, o *machine.Outcome) *value.Value {
	if reply := o.Trace.Reply; reply != "" {
		return value.TruthOf(reply == catalog.Again)
	}
	queue, err := h.Library.Queue, value.Nil
	if n := len(h.Func.Results); o.Result != nil && n > 0 && calls.IsErrorType(h.Func.Type(h.Func.Results[n-1])) {
		err = o.Result.Parts(n)[n-1]
	}
	switch {
	case h.Returns && len(h.Func.Results) == 0:
		// Only the queue knows why such a handler is run again.
		return value.TruthOf(o.Trace.Failed != nil)
	case h.Returns:
		if err.IsNonNil() {
			o.Note().Reply = catalog.Reject // unless it asks again
		}
		failed := value.Both(m.Compare(&o.Path, token.NEQ, err, value.Nil), value.Negate(m.stops(&o.Path, err)))
		return value.Either(failed, m.requeues(h, o))
	case h.From == nil && len(h.Func.Results) > 0:
		return value.False // its caller has the message too, and is told how it went
	}
	return value.TruthOf(queue.Unanswered)
}

// requeues returns whether a handler's result names work that is to come back.
func (m Model) requeues(h queues.Handler, o *machine.Outcome) *value.Value {
	if len(h.Func.Results) != 2 || o.Trace.Failed == nil {
		return value.False
	}
	t, result := h.Func.Type(h.Func.Results[0]).Base(), o.Result.Parts(2)[0]
	if result.Kind == value.Ref {
		result = m.Load(&o.Path, result, value.NoType)
	}
	for _, f := range result.Fields {
		set := f.Value.Kind == value.Ref && f.Value.Num != 0 || f.Value.Kind != value.Ref && !f.Value.Empty()
		if set && catalog.Match(h.Library.Queue.Requeues, t.Name+"."+f.Name) {
			return value.True
		}
	}
	return value.False
}

// Redeliver returns the state in which the next run starts.
func (m Model) Redeliver(start *state.State, w state.Path) *state.State {
	t := w.Note()
	if t.Reply != catalog.Again {
		t.Answer = nil
		m.Waits.Pause(&w, value.UnknownSetting)
	}
	t = w.Note()
	t.Reply, t.Spent, t.CountWasReset = "", nil, t.CountReset
	next := start.Fork()
	next.Condition, next.Trace = w.Condition, t
	return next
}

// stops returns whether the error that a handler returns ends its runs.
func (m Model) stops(w *state.Path, err *value.Value) *value.Value {
	d := m.Delivery
	names := func(pkg, name string) bool { return d.Covers(pkg) && catalog.Match(d.Library.Queue.Stops, name) }
	for _, link := range m.ErrorTree(w, err) {
		switch t := link.Type.Base(); {
		case link.Aspect == value.Marked && d.Covers(link.Pkg),
			link.Aspect == value.Sentinel && names(link.Pkg, link.Str),
			link.Boxed && names(t.Pkg, t.Name):
			return value.True
		case len(d.Library.Queue.Stops) == 0:
		case link.Kind == value.Unknown && !link.Boxed && link.DependsOn(value.FromFailure|value.FromCause|value.FromBody),
			link.Aspect == value.InjectedError && d.MarksNearby &&
				w.Trace.Failed.UsersCode && !m.Scenario.IsOfClass(catalog.Transient):
			return value.UnknownOf(link.ID.Named("marked"), value.NoType, value.FromBody)
		}
	}
	return value.False
}
