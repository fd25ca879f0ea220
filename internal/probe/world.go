package probe

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A world is everything that one path through the program knows, but for its registers.
type world struct {
	heap  *trie[*object]
	ways  *trie[ways] // by condition
	trace *trace
}

// An object is the content of a variable, a map or an array.
type object struct {
	val   *value
	depth int  // of the frame that made it
	local bool // it was made on this path, so that no other code has it
}

// ways is the set of ways in which the paths of a world took an unknown condition.
type ways uint8

const (
	wentTrue ways = 1 << iota
	wentFalse
	wentPast // without testing it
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
	route    id // the blocks of the site that were passed
	pause    *value
	pausedAt token.Pos
	deaf     bool

	test         string
	textTest     token.Pos
	readsText    bool
	namedBy      site.Proximity
	statusTested bool
	holdsAnswer  bool // the status was named with the response at hand
	openAnswer   bool // the failed response is still open
	retryAfter   bool

	awaits   bool // a message has said that something is not there yet
	forgiven bool // the attempt has returned no error all the same
	logged   bool // some line was, with the cause or without
	asked    bool // a person was
	surfaced bool // the site's own code has been given the cause
	admits   bool // a message has said that it failed
	told     bool // the cause was logged, sent or stored
	repaired bool
	broke    bool // the operation told its library to stop
	calls    *calling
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
	out.deaf = t.deaf || other.deaf
	out.surfaced, out.admits = t.surfaced || other.surfaced, t.admits || other.admits
	out.readsText = t.readsText || other.readsText
	out.statusTested = t.statusTested || other.statusTested
	out.openAnswer = t.openAnswer && other.openAnswer
	out.retryAfter = t.retryAfter || other.retryAfter
	out.awaits, out.forgiven = t.awaits || other.awaits, t.forgiven && other.forgiven
	out.told, out.logged = t.told || other.told, t.logged || other.logged
	out.repaired, out.asked = t.repaired || other.repaired, t.asked || other.asked
	out.calls = t.calls.union(other.calls)
	return &out
}

func (s *sending) length() (n int) {
	for ; s != nil; s = s.next {
		n++
	}
	return n
}

// A state is a path within one frame.
type state struct {
	world
	regs   []*value
	defers []deferred
}

type deferred struct {
	instr *ir.Instr
	args  []*value
}

func (s *state) fork() *state {
	return &state{s.world, slices.Clone(s.regs), slices.Clip(s.defers)}
}

// maxPaths is how many paths with one failure are kept apart at one place.
const maxPaths = 5

// settle merges the states that differ in nothing that matters, and then any that are too many.
func (m *machine) settle(states []*state, live []ir.Reg, depth int) []*state {
	var kept []*state
	for _, s := range states {
		if m.halted() {
			break
		}
		into, kin := -1, 0
		for i, other := range kept {
			if s.trace.apart(other.trace) {
				continue
			}
			if kin++; kin == maxPaths || m.statesAlike(s, other, live, depth) {
				into = i
				break
			}
		}
		if into < 0 {
			kept = append(kept, s)
		} else {
			m.mergeInto(kept[into], s, live)
		}
	}
	return kept
}

func (m *machine) statesAlike(a, b *state, live []ir.Reg, depth int) bool {
	m.burn(1 + len(live)/32)
	for _, r := range live {
		if !alike(a.regs[r], b.regs[r]) {
			return false
		}
	}
	return a.heap.diff(b.heap, func(_ id, x, y *object) bool {
		m.compared()
		return x == nil || y == nil || x.depth > depth || alike(x.val, y.val)
	})
}

// implicit is the taint that passes from a condition to the values chosen by it.
const implicit = fromFailure | fromBody | fromResult | fromCounter | fromClock | fromContext | fromShared | fromUnseen | fromParam

func (m *machine) mergeInto(a, b *state, live []ir.Reg) {
	m.burn(1 + len(live)/16)
	var cause taint
	a.ways = a.ways.merge(b.ways, func(condition id, x, y ways) ways {
		m.compared()
		if x == 0 || y == 0 {
			x |= wentPast
		} else {
			cause |= m.conditions[condition].taint & implicit
		}
		return x | y
	})
	if cause&fromFailure != 0 {
		cause = cause&^fromFailure | fromBody
	}
	a.heap = a.heap.merge(b.heap, func(_ id, x, y *object) *object {
		m.compared()
		switch {
		case x == nil && y.local:
			return y
		case x == nil:
			return &object{val: join(y.val, y.val.untouched(), cause)}
		case y == nil && !x.local:
			return &object{val: join(x.val, x.val.untouched(), cause)}
		case y != nil:
			return &object{join(x.val, y.val, cause), x.depth, x.local}
		}
		return x
	})
	for _, r := range live {
		a.regs[r] = join(a.regs[r], b.regs[r], cause)
	}
	if len(b.defers) > len(a.defers) {
		a.defers = b.defers
	}
	a.trace = a.trace.merge(b.trace)
}

// untouched returns what other code's memory held before this path wrote to it.
func (v *value) untouched() *value {
	if v.kind == record && v.rest != nil {
		return &value{kind: record, id: v.rest.id, typ: v.typ, aspect: v.aspect, rest: v.rest}
	}
	return someValue(v.id.with(9), v.typ, fromShared)
}
