package agents

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// traits are the things that a function or an instruction does, itself or through calls.
type traits uint16

const (
	asks     traits = 1 << iota // asks a model
	runs                        // runs the tool that a call names
	builds                      // makes a tool's result or a message
	answers                     // makes the result of a given call
	notices                     // compares a call's arguments with others
	counts                      // compares a count of steps with a limit
	reads                       // waits for a person, or for the next job
	drives                      // holds a whole agent loop
	posts                       // sends an HTTP request
	decodes                     // reads tool calls from JSON
	converts                    // turns a handler's Go error into a result
	flags                       // makes a result that is marked as a failure
	coded                       // speaks of an error code
	advises                     // speaks of retrying
)

// steps reports whether the traits add up to running tools and handing back their results.
func (t traits) steps() bool { return t&answers != 0 || t&(runs|builds) == runs|builds }

// A summary is what a function does. It is the fact of an exported one.
type summary struct {
	Traits   traits
	Compares label // the parameters that it compares with other values, or counts by
}

func (*summary) AFact() {}

func (s *summary) String() string { return fmt.Sprintf("agent(%b, %b)", s.Traits, s.Compares) }

// An event is an instruction that has traits.
type event struct {
	ssa.Instruction
	traits traits
}

func total(events []event) (t traits) {
	for _, e := range events {
		t |= e.traits
	}
	return t
}

// summarize returns what a function does, and finds its loops on the way. A
// function that drives a whole agent loop is no step of another.
func (s *survey) summarize(fn *ssa.Function) *summary {
	if !s.owns(fn) {
		return s.imported(fn.Object())
	}
	if sum, ok := s.summaries[fn]; ok {
		if i := slices.Index(s.active, fn); i >= 0 {
			s.rings[fn] = append(s.rings[fn], slices.Clone(s.active[i:]))
		}
		return sum
	}
	sum := &summary{}
	s.summaries[fn] = sum
	s.active = append(s.active, fn)
	s.guard(fn, func() {
		events, compares := s.eventsOf(fn)
		s.events[fn] = events
		sum.Traits, sum.Compares = total(events), compares
		if s.findLoops(fn, events) || sum.Traits&drives != 0 {
			sum.Traits = drives
		}
		if sum.Traits&asks != 0 || !anyVar(fn.Signature.Results(), carries) {
			sum.Traits &^= reads // whatever it reads, it hands its caller no input
		}
		if s.convertsError(fn) {
			sum.Traits |= converts
		}
		for _, ring := range s.rings[fn] {
			s.findRecursion(ring)
		}
	})
	s.active = s.active[:len(s.active)-1]
	return sum
}

func (s *survey) eventsOf(fn *ssa.Function) (events []event, compares label) {
	for instr := range ssautil.Instructions[ssa.Instruction](fn) {
		t, compared := s.traitsOf(instr), s.compared(instr)
		if compared&(toolArgs|callID) == toolArgs { // an ID makes every call look new
			t |= notices
		}
		if compares |= compared &^ callParts; t != 0 {
			events = append(events, event{instr, t})
		}
	}
	// Without an SDK, a question is a request that carries the conversation, or whose answer is decoded on the spot.
	decoding := slices.ContainsFunc(events, func(e event) bool { return s.decodesAnswer(e.Instruction) })
	for i, e := range events {
		if e.traits&(posts|runs|answers) == posts && (decoding || s.sendsConversation(e.Instruction)) {
			events[i].traits |= asks
		}
	}
	return events, compares
}
