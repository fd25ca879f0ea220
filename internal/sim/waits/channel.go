package waits

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Receive runs a receive expression, whose result has the type t.
func (m Model) Receive(f *machine.Frame, w *state.Path, channel *value.Value, t *ir.Type) *value.Value {
	switch sent := sentOn(w, channel); {
	case sent != nil && f.Instr.Flag:
		return value.TupleOf(sent, value.True)
	case sent != nil:
		return sent
	case channel.Aspect == value.Timer:
		m.Pause(w, channel.Fields[0].Value)
		if f.Instr.Flag {
			return value.TupleOf(value.UnknownOf(f.Name(), value.NoType, value.FromClock), value.True)
		}
		return value.UnknownOf(f.Name(), t, value.FromClock)
	case channel.DependsOn(value.FromContext):
		m.Pause(w, value.UnknownOf(f.Name(), value.NoType, value.FromUnseen))
	default:
		m.Pause(w, value.UnknownOf(f.Name(), value.NoType, value.FromUnseen))
		m.observeReceive(f, w, channel)
	}
	return value.UnknownOf(f.Name(), t, value.FromShared|m.NextTaint())
}

// Select runs a select: one outcome for each case that can be taken.
func (m Model) Select(f *machine.Frame, w state.Path, args []*value.Value) []machine.Outcome {
	kinds := f.Instr.Name
	channels := args[:len(kinds)]
	isDone := func(ch *value.Value) bool { return ch.DependsOn(value.FromContext) }
	if i := slices.IndexFunc(channels, isDone); i >= 0 && w.Condition.Get(ContextDone) == state.WentTrue {
		return []machine.Outcome{m.taken(f, w, i)}
	}
	ended := slices.ContainsFunc(channels, func(ch *value.Value) bool { return sentOn(&w, ch) != nil })
	never := func(ch *value.Value) bool {
		switch ch.Aspect {
		case value.Endless:
			return true
		case value.Timer:
			// A timer that was started for one attempt does not fire once the attempt has ended.
			return ended && ch.Num == m.passNumber()
		case value.OwnChannel:
			return ended && sentOn(&w, ch) == nil
		}
		return ch.Kind == value.Null
	}
	conditions := make([]value.ID, len(channels))
	for i, channel := range channels {
		if !never(channel) && sentOn(&w, channel) == nil {
			conditions[i] = f.Name().With(value.ID(i))
			m.Atoms[conditions[i]] = machine.Atom{Taint: m.caseTaint(channel, channels), Pos: m.Pos(f), Event: true}
			w.Condition = w.Condition.Set(conditions[i], state.WentFalse)
			m.Mode.OnFork(conditions[i])
		}
	}
	// That no channel is ready can end a retry too: it is how a budget of tokens runs out.
	idle := f.Name().Named("default")
	if !f.Instr.Flag && m.Scenario.InTrial() {
		m.Atoms[idle] = machine.Atom{Taint: value.FromUnseen, Event: true}
		m.Mode.OnFork(idle)
		w.Condition = w.Condition.Set(idle, state.WentFalse)
	}
	var outcomes []machine.Outcome
	for i, channel := range channels {
		if never(channel) {
			continue
		}
		after := w
		if conditions[i] != 0 {
			after.Condition = after.Condition.Set(conditions[i], state.WentTrue)
		}
		switch sent := sentOn(&w, channel); {
		case sent != nil:
			o := m.taken(f, after, i)
			received := value.Field{Name: strconv.Itoa(2 + strings.Count(kinds[:i], "r")), Value: sent}
			o.Result.Fields = append(o.Result.Fields, value.Field{Name: "1", Value: value.True}, received)
			outcomes = append(outcomes, o)
			continue
		case channel.DependsOn(value.FromContext):
			after.Condition = after.Condition.Set(ContextDone, state.WentTrue)
		case !f.Instr.Flag:
		case channel.Aspect == value.Timer:
			m.Pause(&after, channel.Fields[0].Value)
		default:
			m.Pause(&after, value.UnknownOf(f.Name(), value.NoType, value.FromUnseen))
			m.observeReceive(f, &after, channel)
		}
		outcomes = append(outcomes, m.taken(f, after, i))
	}
	if !f.Instr.Flag {
		w.Condition = w.Condition.Set(idle, state.WentTrue)
		outcomes = append(outcomes, m.taken(f, w, -1))
	}
	return outcomes
}

// taken returns the outcome of a select that takes one case, or with -1 its default.
func (m Model) taken(f *machine.Frame, w state.Path, index int) machine.Outcome {
	t := f.Func.Type(f.Instr.Type)
	result := &value.Value{Kind: value.Record, ID: f.Name().With(value.ID(index)), Type: t}
	result.Fields = []value.Field{{Name: "0", Value: value.NumberOf(int64(index))}}
	result.Rest = value.UnknownOf(f.Name(), t, value.FromShared|m.NextTaint())
	return machine.Outcome{Path: w, Result: result}
}

// caseTaint returns what it depends on whether a case of a select is taken.
func (m Model) caseTaint(channel *value.Value, all []*value.Value) value.Taint {
	switch {
	case channel.DependsOn(value.FromContext):
		return channel.Taint & (value.FromContext | value.FromClock)
	case channel.Aspect != value.Timer:
		return value.FromShared
	case channel.Num < m.passNumber() || !m.Scenario.InTrial():
		return value.FromClock
	}
	length := channel.Fields[0].Value
	for _, rival := range all {
		if rival == channel || rival.Aspect != value.Timer || rival.Num != ticking && rival.Num != channel.Num {
			continue
		}
		other := rival.Fields[0].Value
		if length.Kind == value.Number && other.Kind == value.Number && length.Num <= other.Num {
			return value.FromClock
		}
		if !length.DependsOn(value.FromClock) {
			return value.FromRenewed
		}
	}
	return value.FromUnseen
}

// sentMember is where a channel of the current pass holds the value that was sent on it.
const sentMember = value.Hole + "sent"

// sentOn returns the value that a channel of the current pass holds, or nil.
func sentOn(w *state.Path, channel *value.Value) *value.Value {
	if o := w.Heap.Get(channel.ID.Named(sentMember)); o != nil && channel.Aspect == value.OwnChannel {
		return o.Value
	}
	return nil
}

// Send runs a send statement.
func (m Model) Send(w *state.Path, channel, v *value.Value) {
	if channel.Aspect == value.OwnChannel && m.Scenario.InTrial() {
		sent := &state.Object{Value: v, Depth: m.Scenario.Frame.Depth, Local: true}
		w.Heap = w.Heap.Set(channel.ID.Named(sentMember), sent)
	}
}

func (m Model) observeReceive(f *machine.Frame, w *state.Path, channel *value.Value) {
	t := m.Scenario
	if m.Scenario.Phase != scenario.Attempting {
		return
	}
	t.Session = t.Session || t.IsInnerService(f, f.Func.Blocks[f.Block].Loop)
	if f == t.Frame && !t.Counted && channel.Type.Kind == ir.Chan && !channel.Type.Elem().Is("time", "Time") {
		w.Note().Signalled = true
	}
}
