package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/candidate"
	"github.com/retrylint/retrylint/internal/sim/inject"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An Engine studies the retries of one package. It is not safe for concurrent use.
type Engine struct {
	*candidate.Finder
	Spent int // the fuel that its studies have taken

	failures    []catalog.Failure
	helperCache map[value.ID]*helperResult
	givenUp     map[*ir.Func]bool
	queues      *queues.Finder
	handlers    map[*ir.Func]bool // the functions that have been found to be handlers as a whole

	defUses  ir.DefUses
	carriers *wiring.Carriers
	injector *inject.Injector
	passages map[Passage]*Observation
	passed   []Passage // by the latest study
}

// New returns an engine that tries each site with the standard failures and with the extra ones.
func New(code *ir.Program, c *catalog.Catalog, extra []catalog.Failure) *Engine {
	carriers := wiring.NewCarriers(wiring.New(code), candidate.MakesClient(c))
	return newEngine(code, c, slices.Concat(catalog.StandardFailures(), extra), carriers)
}

func newEngine(code *ir.Program, c *catalog.Catalog, failures []catalog.Failure, carriers *wiring.Carriers) *Engine {
	e := &Engine{
		failures: failures,
		defUses:  ir.DefUses{}, carriers: carriers, passages: map[Passage]*Observation{},
		helperCache: map[value.ID]*helperResult{}, givenUp: map[*ir.Func]bool{}, handlers: map[*ir.Func]bool{},
	}
	program := calls.NewProgram(code, c)
	e.injector = inject.New(program, carriers)
	program.Wiring = e.injector
	e.Finder, e.queues = candidate.NewFinder(program, carriers, e.injector), queues.NewFinder(program)
	return e
}

// A simulation is one simulator at work on one candidate.
type simulation struct {
	*trial.Simulator
	engine *Engine
}

func (e *Engine) newSimulation() *simulation { return &simulation{trial.NewSimulator(e.Finder), e} }

// noteGivingUp remembers a function whose candidate has been given up.
func (m *simulation) noteGivingUp(fn *ir.Func) {
	if m.OutOfFuel() {
		m.engine.givenUp[fn] = true
	}
}

// GaveUp reports whether a candidate of the function took too much fuel to tell what it is.
func (e *Engine) GaveUp(fn *ir.Func) bool { return e.givenUp[fn] }
