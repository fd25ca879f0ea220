package probe

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
)

// A trace is what has happened on a path that matters to a retry.
type trace struct {
	failed       *operation // the operation that fails on this path, if any
	failedPass   int        // the pass in which it last did
	hits         int        // how often it did in that pass
	sent         *sending   // the operations of this pass
	sentBefore   *sending   // those of the pass in which it last failed, up to the failure
	inner        *site.Inner
	goodStatus   int64 // the 2xx status that a success turned out to have
	spent        []id  // the readers that have been consumed
	spentEarlier []id  // those that earlier passes have

	since
}

// since is what has happened since the last failure.
type since struct {
	route id // the blocks of the site that were passed
	calls *calling

	pause     *value
	pausedAt  token.Pos
	deaf      bool // the pause ignores a context
	signalled bool // it lasts until something happens, and not for some time

	test         string // the last sentinel, type, text or predicate that held
	textTest     token.Pos
	readsText    bool
	namedBy      site.Proximity
	statusTested bool
	holdsAnswer  bool // the status was named with the response at hand
	openAnswer   bool // the failed response is still open
	readAnswer   bool // its body has been read

	surfaced bool // the site's own code has been given the cause
	examined bool // and has looked at it
	tookItem bool // it has moved on to another item: of a list, of a cursor, or outside a set
	forgiven bool // the attempt has returned no error all the same
	broke    bool // the operation told its library to stop
	repaired bool // something was done that may change the request
	asked    bool // a person was asked

	told     bool // the cause was logged, sent or stored
	toldLate bool // and that after the last attempt
	logged   bool // some line was logged, with the cause or without
	awaits   bool // a message has said that something is not there yet
	misses   bool // the last one has said what never came
	admits   bool // a message or a stored error has owned up to the failure
}

// A sending is a list of operations, the latest first.
type sending struct {
	op   *operation
	next *sending
}

func (s *sending) find(name id) *operation {
	for ; s != nil; s = s.next {
		if s.op.id == name {
			return s.op
		}
	}
	return nil
}

// A calling is a set of symbols: one more than next has or, where two paths have merged, those of both.
type calling struct {
	symbol      string
	next, other *calling
}

func (c *calling) union(other *calling) *calling {
	if c == nil || other == nil || c == other {
		return cmp.Or(c, other)
	}
	return &calling{next: c, other: other}
}

func (c *calling) symbols() []string {
	var symbols []string
	seen := map[*calling]bool{nil: true}
	for work := []*calling{c}; len(work) > 0; work = work[1:] {
		for c := work[0]; !seen[c]; c = c.next {
			if seen[c] = true; c.other != nil {
				work = append(work, c.other)
			} else {
				symbols = append(symbols, c.symbol)
			}
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// note returns the trace of the world, for a change.
func (w *world) note() *trace {
	t := *w.trace
	w.trace = &t
	return w.trace
}

func (t *trace) failure() id {
	if t.failed == nil {
		return 0
	}
	return t.failed.id
}

// apart reports whether two paths must never be merged.
func (t *trace) apart(other *trace) bool {
	return t.failure() != other.failure() || t.failedPass != other.failedPass || t.broke != other.broke
}

// merge errs on the side of silence: what excuses a site on either path counts.
func (t *trace) merge(other *trace) *trace {
	if t == other {
		return t
	}
	out := *t
	out.hits = max(t.hits, other.hits)
	if out.inner == nil {
		out.inner = other.inner
	}
	if out.sent.length() < other.sent.length() {
		out.sent = other.sent
	}
	if out.pause == nil {
		out.pausedAt = other.pausedAt
	}
	out.pause = join(t.pause, other.pause, 0)
	out.spent = slices.DeleteFunc(slices.Clone(t.spent), func(reader id) bool { return !slices.Contains(other.spent, reader) })
	if out.test == "" {
		out.test = other.test
	}
	if out.namedBy == "" {
		out.namedBy, out.holdsAnswer = other.namedBy, other.holdsAnswer
	}
	out.deaf, out.signalled = t.deaf || other.deaf, t.signalled && other.signalled
	out.surfaced, out.admits = t.surfaced || other.surfaced, t.admits || other.admits
	out.examined, out.tookItem = t.examined || other.examined, t.tookItem && other.tookItem
	out.readsText, out.textTest = t.readsText || other.readsText, cmp.Or(t.textTest, other.textTest)
	out.statusTested = t.statusTested || other.statusTested
	out.openAnswer, out.readAnswer = t.openAnswer && other.openAnswer, t.readAnswer || other.readAnswer
	out.awaits, out.forgiven = t.awaits || other.awaits, t.forgiven && other.forgiven
	out.told, out.toldLate, out.logged = t.told || other.told, t.toldLate || other.toldLate, t.logged || other.logged
	out.repaired, out.asked = t.repaired || other.repaired, t.asked || other.asked
	out.misses = t.misses || other.misses
	out.calls = t.calls.union(other.calls)
	return &out
}

func (s *sending) length() (n int) {
	for ; s != nil; s = s.next {
		n++
	}
	return n
}
