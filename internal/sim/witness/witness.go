// Package witness words the events of a path for a reader who wants to check a finding.
//
// A path may test its failure dozens of times. A witness keeps what decided its course: the test that led to an
// error being made, the place where it was made, and the last tests that let it through to another attempt.
package witness

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/site"
)

// maxTests is how many of the tests that follow the making of an error are shown.
const maxTests = 3

// A Locator gives an instruction a position, or none if it lies in a dependency.
type Locator func(*ir.Func, *ir.Instr) token.Pos

// Of returns the witness of a list of events. If symbol is set, it follows that error and not the last one made.
func Of(last *state.Event, symbol string, locate Locator) site.Witness {
	events := last.All()
	made := -1
	for i, e := range events {
		if e.Makes() && (symbol == "" || e.Symbol == symbol) {
			made = i
		}
	}
	var w site.Witness
	if made >= 0 {
		w = latest(tests(events[:made], locate), 1)
		w = append(w, site.Event{Pos: locate(events[made].Func, events[made].Instr), Text: making(events[made])})
	}
	after := latest(tests(events[made+1:], locate), maxTests)
	if len(after) == 0 {
		after = nilTest(events[made+1:], locate)
	}
	return append(w, after...)
}

func latest(w site.Witness, n int) site.Witness { return slices.Clone(w[max(len(w)-n, 0):]) }

func making(e *state.Event) string {
	if e.Symbol == "" {
		return "an error is made of it here"
	}
	return e.Symbol[strings.LastIndex(e.Symbol, ".")+1:] + " is returned here"
}

// tests words the tests that tell failures apart. A run of them that rules out one thing after another is one line.
func tests(events []*state.Event, locate Locator) (w site.Witness) {
	var run claim
	var in *ir.Func
	for _, e := range events {
		c, pos := claimOf(e), locate(e.Func, e.Instr)
		if c.lead == "" || !pos.IsValid() {
			continue
		}
		if c.excludes && c.lead == run.lead && e.Func == in {
			run.add(c)
			w[len(w)-1].Text = run.String()
			continue
		}
		run, in = c, e.Func
		w = append(w, site.Event{Pos: pos, Text: c.String()})
	}
	return w
}

// nilTest returns the last comparison of an error with nil, for a path that makes no other test.
func nilTest(events []*state.Event, locate Locator) site.Witness {
	for _, e := range slices.Backward(events) {
		if pos := locate(e.Func, e.Instr); isNilTest(e) && pos.IsValid() {
			return site.Witness{{Pos: pos, Text: "the error is not nil, so the attempts go on"}}
		}
	}
	return nil
}
