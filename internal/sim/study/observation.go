package study

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/site"
)

// An Observation is what the study of a candidate has shown.
type Observation struct {
	// Site lacks its syntax and, unless it is dead, its kind. It is nil if the candidate retries nothing.
	Site      *site.Site
	Rejection site.Reason   // why it is nil
	Notes     []site.Reason // as in [site.Candidate]
	Conduct   Conduct
	Call      token.Pos // of the attempt's call

	Helper *ir.Func // the function that the site calls to do the retrying, if any
	Via    ir.Retry // its retry
	Costly string   // a retried call that may write, or may key its write, and that took too much fuel to follow

	Polls         bool // it is a poller, which only its callers can make a retry
	OpenOperation bool // the function's callers choose what is retried
	OpenSettings  bool // they may choose how

	spent int // the fuel that the study has taken
}

// Conduct is what tells a retry from a wait, a service loop and their like.
type Conduct struct {
	Function string // the last name of the function under study
	Holder   string // that of the function with the cycle, which may be a helper
	Clauses  string // the identifiers in the loop's clauses, or the name of the runner

	Counted   bool // those speak of attempts
	ByLibrary bool
	InHelper  bool

	Operations []Operation // those that are retried, the main one first
	Reactions  []Reaction

	StaysOnSuccess bool // an operation that has worked can be run again
	SuccessIsFree  bool // and that takes nothing from its count, which is one of failures
	PollsState     bool // that depends on the state of its result
	FailsOver      bool // each attempt goes to another endpoint
	Changes        bool // each failure is followed at once by a changed request
	WritesLater    bool // an operation that is retried, though not the main one, creates, changes or sends something
	Bounded        bool // it counts its passes, whatever its counter is called
	ReturnsCause   bool // when the attempts run out, some path returns the cause
	Session        bool // an attempt runs until something ends it
	Awaits         bool // the code says that it waits for something
}

// An Operation is a call that is made again because it failed.
type Operation struct {
	site.Attempt
	Callee string // the last name of the call that does the work

	Declared bool // a directive, the configuration or the catalog says what it does
	Callback bool // the function's caller passes it
	SQL      bool
	Writes   bool // it is certainly a write
	MayWrite bool // or it carries a key as one does
	Changes  bool // it creates, changes or sends something
}

// A Reaction is a decision, with what the paths to it have done since the failure.
type Reaction struct {
	site.Decision
	Own bool // the failure is an error that visible code returns by itself

	Surfaced  bool // the site's own code is given the cause
	Examined  bool // and looks at it
	Mends     bool // it does something that may change the request
	Pauses    bool
	Signalled bool // the pause lasts until something happens
	Yields    bool // it lets other goroutines run
	Awaits    bool // a message says that something is not there yet
}

// Retried returns the reactions to an operation's failure that lead to another attempt.
func (c *Conduct) Retried() []Reaction {
	return slices.DeleteFunc(slices.Clone(c.Reactions), func(r Reaction) bool { return r.Verdict != site.Retried || r.Own })
}

// IgnoresErrors holds for a site that is given each error and drops it, to go by the result alone.
func (c *Conduct) IgnoresErrors() bool {
	return c.StaysOnSuccess && !slices.ContainsFunc(c.Retried(), func(r Reaction) bool { return !r.Surfaced || r.Examined })
}

func (q *study) conduct(tab *table) Conduct {
	c := Conduct{
		Function: calls.LastName(tab.main.Names[0]), Holder: calls.LastName(calls.Declared(q.Frame.Func.Name)), Clauses: q.Cycle.Names,
		Counted: q.Counted, ByLibrary: q.ByLibrary, InHelper: q.Frame.Parent != nil,
		StaysOnSuccess: tab.staysOnSuccess, SuccessIsFree: tab.staysOnSuccess && q.countsFailuresOnly,
		PollsState: q.polls, FailsOver: q.failsOver, Changes: q.changesAlways, Bounded: q.Bounded, ReturnsCause: q.returnsCause,
		Session: q.Session, Awaits: q.awaits,
	}
	for _, op := range tab.ops {
		k := op.Callee
		c.Operations = append(c.Operations, Operation{
			Attempt: op.Attempt, Callee: k.Short, Callback: op.Callback, SQL: op.SQL,
			Declared: k.Entry != nil && (k.Library == nil || k.Effect() == catalog.Write),
			Writes:   op.Write != nil && !op.Write.Uncertain, MayWrite: op.MayWrite(), Changes: q.m.changesState(op),
		})
	}
	for _, r := range tab.rows {
		t := r.trace
		c.Reactions = append(c.Reactions, Reaction{
			Decision: r.Decision, Own: r.op.Soft, Surfaced: t.Surfaced, Examined: t.Examined, Mends: t.Repaired,
			Pauses: t.Pause != nil, Signalled: t.Signalled, Awaits: t.Awaits,
			Yields: r.Verdict == site.Retried && slices.Contains(t.Calls.Symbols(), "runtime.Gosched"),
		})
	}
	return c
}
