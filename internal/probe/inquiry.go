package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
)

// An inquiry is all the trials of one cycle.
type inquiry struct {
	cycle       *cycle
	frame       *frame
	base        id
	firstSerial int // of the last draw before the cycle
	failures    []catalog.Failure
	discovered  int         // how many of them the site's code added
	counted     bool        // the cycle's clauses speak of attempts
	usual       map[id]bool // the operations of a pass in which all goes well

	untyped map[string]bool // the texts that are looked for in any error, and so belong to no type

	// What is asked only of errors that have passed another test stands for a failure that passes both.
	premises map[string]catalog.Failure // by the symbol or the text that is asked about; zero if it is asked of any error

	allowance int  // the fuel beyond which a callee is not followed
	shallow   bool // calls that can fail are not followed
	opaque    bool // neither are those in the site, as there is no operation within them

	session, grpc, marksAgain, readsRetryAfter bool
	awaits                                     bool // its messages say that it waits for something
	reconnects                                 bool // they say that it makes a lost connection again
	statusIgnored                              *bool
}

func (m *machine) inquire(c *cycle) *inquiry {
	c.start.trace = &trace{}
	return &inquiry{
		cycle: c, frame: c.frame, base: c.frame.ctx.with(21), firstSerial: m.serial, failures: slices.Clone(m.failures),
		counted: m.words.Counters.In(c.names), usual: map[id]bool{}, allowance: fuelPerCall,
		untyped: map[string]bool{}, premises: map[string]catalog.Failure{},
	}
}

// survey runs two passes in which every operation works.
func (m *machine) survey(q *inquiry) *trial {
	for {
		t, before := m.begin(q, catalog.Failure{}), m.spent
		t.surveying, t.weighing = true, !q.shallow
		m.advance(t)
		if heavy := m.spent-before > fuelPerPass && q.allowance > fuelPerCall/16; heavy && !t.stale && t.weighing {
			q.allowance, t.stale = q.allowance/4, true
		}
		if t.stale && !m.halted() {
			continue
		}
		t.weighing = false
		for _, op := range t.ops {
			q.usual[op.id] = true
		}
		m.advance(t)
		return t
	}
}

// try makes operations fail once, and sees which of them are come back to.
func (m *machine) try(q *inquiry, failure catalog.Failure, failing ...id) *trial {
	t := m.begin(q, failure, failing...)
	t.brief = true
	m.advance(t)
	m.advance(t)
	return t
}
