package state

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A Trace is what has happened on a path that matters to a retry.
type Trace struct {
	Failed       *Operation // the operation that fails on this path, if any
	FailedPass   int        // the pass in which it last did
	Answered     bool       // it then gave a response or a reply
	Hits         int        // how often it did in that pass
	Sent         *OpList    // the operations of this pass
	SentBefore   *OpList    // those of the pass in which it last failed, up to the failure
	Inner        *site.Inner
	GoodStatus   int64      // the 2xx status that a success turned out to have
	Spent        []value.ID // the readers that have been consumed
	SpentEarlier []value.ID // those that earlier passes have

	// What a handler has told its queue in this run, by which call, and whether it has reset the count of its failures.
	Reply                     catalog.Reply
	Answer                    *catalog.Answer
	AnsweredAt                token.Pos
	CountReset, CountWasReset bool // in this run, and in the last

	SinceFailure
}

// SinceFailure is what has happened since the last failure.
type SinceFailure struct {
	Route  value.ID // the blocks of the site that were passed
	Calls  *CallSet
	Events *Event // the latest

	Lookup *Operation // a read that only the failure has led to

	Pause     *value.Value
	PausedAt  token.Pos
	Deaf      bool // the pause ignores a context
	Signalled bool // it lasts until something happens, and not for some time

	Test          string // the last sentinel, type, text or predicate that held
	TextTest      token.Pos
	ReadsText     bool
	NamedBy       site.Proximity
	StatusTested  bool
	HoldsResponse bool // the status was named with the response at hand
	ResponseOpen  bool // the failed response is still open
	ResponseRead  bool // its body has been read

	Surfaced bool // the site's own code has been given the cause
	Examined bool // and has looked at it
	TookItem bool // it has moved on to another item: of a list, of a cursor, or outside a set
	Forgiven bool // the attempt has returned no error all the same
	Broke    bool // the operation told its library to stop
	Repaired bool // something was done that may change the request
	Reacted  bool // and a pass in which all goes well does not do it
	Asked    bool // a person was asked

	Reported     bool // the cause was logged, sent or stored
	ReportedLate bool // and that after the last attempt
	Logged       bool // some line was logged, with the cause or without
	Awaits       bool // a message has said that something is not there yet
	Admits       bool // a message or a stored error has owned up to the failure
}

// An OpList is a list of operations, the latest first.
type OpList struct {
	Op   *Operation
	Next *OpList
}

// Find returns the latest operation with an ID, or nil.
func (s *OpList) Find(name value.ID) *Operation {
	for ; s != nil; s = s.Next {
		if s.Op.ID == name {
			return s.Op
		}
	}
	return nil
}

// A CallSet is a set of symbols: one more than Next has or, where two paths have merged, those of both.
type CallSet struct {
	Symbol      string
	Next, other *CallSet
}

func (c *CallSet) union(other *CallSet) *CallSet {
	if c == nil || other == nil || c == other {
		return cmp.Or(c, other)
	}
	return &CallSet{Next: c, other: other}
}

// Symbols returns the members of the set, sorted.
func (c *CallSet) Symbols() []string {
	var symbols []string
	seen := map[*CallSet]bool{nil: true}
	for work := []*CallSet{c}; len(work) > 0; work = work[1:] {
		for c := work[0]; !seen[c]; c = c.Next {
			if seen[c] = true; c.other != nil {
				work = append(work, c.other)
			} else {
				symbols = append(symbols, c.Symbol)
			}
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// Note gives the path a trace of its own, and returns it for a change.
func (w *Path) Note() *Trace {
	t := *w.Trace
	w.Trace = &t
	return w.Trace
}

// Failure returns the ID of the operation that fails on this path, or 0.
func (t *Trace) Failure() value.ID {
	if t.Failed == nil {
		return 0
	}
	return t.Failed.ID
}

// Apart reports whether two paths must never be merged.
func (t *Trace) Apart(other *Trace) bool {
	sameFailure := t.Failure() == other.Failure() && t.FailedPass == other.FailedPass && t.Answered == other.Answered
	return !sameFailure || t.Broke != other.Broke ||
		t.Reply != other.Reply
}

// Merge returns the trace of two paths that become one. It errs on the side of silence: what excuses a site on
// either path counts.
func (t *Trace) Merge(other *Trace) *Trace {
	if t == other {
		return t
	}
	out := *t
	out.Hits = max(t.Hits, other.Hits)
	if out.Inner == nil {
		out.Inner = other.Inner
	}
	if out.Sent.length() < other.Sent.length() {
		out.Sent = other.Sent
	}
	out.Spent = slices.DeleteFunc(slices.Clone(t.Spent), func(reader value.ID) bool {
		return !slices.Contains(other.Spent, reader)
	})
	out.merge(&other.SinceFailure)
	return &out
}

func (s *SinceFailure) merge(other *SinceFailure) {
	s.Calls = s.Calls.union(other.Calls)
	if s.Pause == nil {
		s.PausedAt = other.PausedAt
	}
	s.Pause = value.Join(s.Pause, other.Pause, 0)
	s.Test = cmp.Or(s.Test, other.Test)
	s.TextTest = cmp.Or(s.TextTest, other.TextTest)
	if s.NamedBy == "" {
		s.NamedBy, s.HoldsResponse = other.NamedBy, other.HoldsResponse
	}

	// What has happened on both paths.
	s.Signalled = s.Signalled && other.Signalled
	s.ResponseOpen = s.ResponseOpen && other.ResponseOpen
	s.TookItem = s.TookItem && other.TookItem
	s.Forgiven = s.Forgiven && other.Forgiven
	if other.Lookup == nil {
		s.Lookup = nil
	}

	// What has happened on either.
	s.Deaf = s.Deaf || other.Deaf
	s.ReadsText = s.ReadsText || other.ReadsText
	s.StatusTested = s.StatusTested || other.StatusTested
	s.ResponseRead = s.ResponseRead || other.ResponseRead
	s.Surfaced = s.Surfaced || other.Surfaced
	s.Examined = s.Examined || other.Examined
	s.Repaired = s.Repaired || other.Repaired
	s.Reacted = s.Reacted || other.Reacted
	s.Asked = s.Asked || other.Asked
	s.Reported = s.Reported || other.Reported
	s.ReportedLate = s.ReportedLate || other.ReportedLate
	s.Logged = s.Logged || other.Logged
	s.Awaits = s.Awaits || other.Awaits
	s.Admits = s.Admits || other.Admits
}

func (s *OpList) length() (n int) {
	for ; s != nil; s = s.Next {
		n++
	}
	return n
}
