package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// An attempt is often run in a goroutine, so that it can be given up on, and
// sends its outcome on a channel that was made for it. Such a goroutine is run
// where it starts, and the channel holds what it sends.

// sentMember is where a channel of the current pass holds the value that was sent on it.
const sentMember = hole + "sent"

// spawn runs a go statement.
func (m *machine) spawn(f *frame, w world, args []*value) []outcome {
	if m.trial != nil && !m.trial.following && m.holdsOwnChannel(&w, args) {
		if c := m.newCall(f, w, args); c.body != nil && len(c.body.Loops) == 0 {
			return m.call(c)
		}
	}
	m.escape(&w, f.name(), args)
	return []outcome{{world: w, result: nilVal}}
}

func (m *machine) holdsOwnChannel(w *world, values []*value) (holds bool) {
	m.walk(w, values, func(v *value) bool {
		holds = holds || v.aspect == ownChannel
		return v.kind == closure || v.kind == ref && m.root(w, v).local
	})
	return holds
}

// send runs a send statement.
func (m *machine) send(w *world, channel, v *value) {
	m.tell(w, v)
	if channel.aspect == ownChannel && m.trial != nil {
		w.heap = w.heap.set(channel.id.named(sentMember), &object{v, m.trial.frame.depth, true})
	}
}

// sentOn returns the value that a channel of the current pass holds, or nil.
func sentOn(w *world, channel *value) *value {
	if o := w.heap.get(channel.id.named(sentMember)); o != nil && channel.aspect == ownChannel {
		return o.val
	}
	return nil
}

// carriesOutcome reports whether a channel's elements are errors, or hold one.
func carriesOutcome(channel *ir.Type) bool {
	t := channel.Elem()
	return isErrorType(t) || slices.ContainsFunc(t.Base().Vars, func(v ir.Var) bool { return isErrorType(t.Of(v.Type)) })
}
