package probe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

func (m *machine) receive(f *frame, w *world, channel *value, t *ir.Type) *value {
	switch sent := sentOn(w, channel); {
	case sent != nil && f.at.Flag:
		return tupleOf(sent, yes)
	case sent != nil:
		return sent
	case channel.aspect == timer:
		m.pause(w, channel.fields[0].val)
		if f.at.Flag {
			return tupleOf(someValue(f.name(), noType, fromClock), yes)
		}
		return someValue(f.name(), t, fromClock)
	case channel.from(fromContext):
		m.pause(w, someValue(f.name(), noType, fromUnseen))
	default:
		m.pause(w, someValue(f.name(), noType, fromUnseen))
		m.observeReceive(f, w, channel)
	}
	return someValue(f.name(), t, fromShared|m.nextTaint())
}

// choose runs a select: one outcome for each case that can be taken.
func (m *machine) choose(f *frame, w world, args []*value) []outcome {
	kinds := f.at.Name
	channels := args[:len(kinds)]
	m.tell(&w, args[len(kinds):]...)
	if i := slices.IndexFunc(channels, func(ch *value) bool { return ch.from(fromContext) }); i >= 0 && w.ways.get(doneMark) == wentTrue {
		return []outcome{m.taken(f, w, i)}
	}
	ended := slices.ContainsFunc(channels, func(ch *value) bool { return sentOn(&w, ch) != nil })
	// A timer that was started for one attempt does not fire once the attempt has ended.
	never := func(ch *value) bool {
		return ch.aspect == endless || ch.kind == null || ended && (ch.aspect == timer && ch.num == m.passNumber() || ch.aspect == ownChannel && sentOn(&w, ch) == nil)
	}
	conditions := make([]id, len(channels))
	for i, channel := range channels {
		if !never(channel) && sentOn(&w, channel) == nil {
			conditions[i] = f.name().with(id(i))
			m.conditions[conditions[i]] = condition{taint: m.caseTaint(channel, channels), pos: m.pos(f), event: true}
			w.ways = w.ways.set(conditions[i], wentFalse)
			if m.trial != nil {
				m.trial.fork(conditions[i])
			}
		}
	}
	// That no channel is ready can end a retry too: it is how a budget of tokens runs out.
	idle := f.name().named("default")
	if !f.at.Flag && m.trial != nil {
		m.conditions[idle] = condition{taint: fromUnseen, event: true}
		m.trial.fork(idle)
		w.ways = w.ways.set(idle, wentFalse)
	}
	var outcomes []outcome
	for i, channel := range channels {
		if never(channel) {
			continue
		}
		after := w
		if conditions[i] != 0 {
			after.ways = after.ways.set(conditions[i], wentTrue)
		}
		switch sent := sentOn(&w, channel); {
		case sent != nil:
			o := m.taken(f, after, i)
			o.result.fields = append(o.result.fields, field{name: "1", val: yes}, field{name: strconv.Itoa(2 + strings.Count(kinds[:i], "r")), val: sent})
			outcomes = append(outcomes, o)
			continue
		case channel.from(fromContext):
			after.ways = after.ways.set(doneMark, wentTrue)
		case !f.at.Flag:
		case channel.aspect == timer:
			m.pause(&after, channel.fields[0].val)
		default:
			m.pause(&after, someValue(f.name(), noType, fromUnseen))
			m.observeReceive(f, &after, channel)
		}
		outcomes = append(outcomes, m.taken(f, after, i))
	}
	if !f.at.Flag {
		w.ways = w.ways.set(idle, wentTrue)
		outcomes = append(outcomes, m.taken(f, w, -1))
	}
	return outcomes
}

// taken returns the outcome of a select that takes one case, or with -1 its default.
func (m *machine) taken(f *frame, w world, index int) outcome {
	t := f.fn.Type(f.at.Type)
	result := &value{kind: record, id: f.name().with(id(index)), typ: t, fields: []field{{name: "0", val: numberOf(int64(index))}}}
	result.rest = someValue(f.name(), t, fromShared|m.nextTaint())
	return outcome{world: w, result: result}
}

// caseTaint returns what it depends on whether a case of a select is taken.
func (m *machine) caseTaint(channel *value, all []*value) taint {
	switch {
	case channel.from(fromContext):
		return channel.taint & (fromContext | fromClock)
	case channel.aspect != timer:
		return fromShared
	case channel.num < m.passNumber() || m.trial == nil:
		return fromClock
	}
	length := channel.fields[0].val
	for _, rival := range all {
		if rival == channel || rival.aspect != timer || rival.num != ticking && rival.num != channel.num {
			continue
		}
		if other := rival.fields[0].val; length.kind == number && other.kind == number && length.num <= other.num {
			return fromClock
		}
		if !length.from(fromClock) {
			return fromRenewed
		}
	}
	return fromUnseen
}
