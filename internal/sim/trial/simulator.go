package trial

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/candidate"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A Simulator is an interpreter that runs trials.
type Simulator struct {
	*models.Interpreter
	finder *candidate.Finder
}

// NewSimulator returns a simulator for the finder's program.
func NewSimulator(f *candidate.Finder) *Simulator {
	return &Simulator{models.NewInterpreter(f.Program), f}
}

// A Setup is what all the trials of one cycle share.
type Setup struct {
	*scenario.Subject
	Cycle *Cycle
	Base  value.ID
	// answers holds the operations that give a failed status as a response, though they are not known to speak HTTP.
	Answers map[value.ID]bool
}

// NewSetup prepares a cycle for trials with some failures.
func (m *Simulator) NewSetup(c *Cycle, failures []catalog.Failure) *Setup {
	c.Start.Trace = &state.Trace{}
	subject := scenario.NewSubject(c.Frame, c.Start, m.Serial, failures)
	subject.Form, subject.Loop, subject.ByLibrary = c.Form, c.Loop, c.Library != nil
	return &Setup{Subject: subject, Cycle: c, Base: c.Frame.Context.With(passesID), Answers: map[value.ID]bool{}}
}

// The seeds of the IDs that trials make.
const (
	passesID    value.ID = 21 + iota // of the passes
	aftermathID                      // of what follows them
	screenID                         // of the registers of a screened function
)

// NoteLimit records a limit that has cut a part of the study short.
func (m *Simulator) NoteLimit(id, claim string) {
	m.Log.Note(site.Reason{ID: id, Basis: site.ByLimit, Claim: claim})
}
