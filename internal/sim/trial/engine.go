package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/inject"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An Engine studies the retries of one package. It is not safe for concurrent use.
type Engine struct {
	*calls.Program
	failures    []catalog.Failure
	helperCache map[value.ID]*helperResult
	givenUp     map[*ir.Func]bool
	seesClients bool
	finder      *queues.Finder
	handlers    map[*ir.Func]bool // the functions that have been found to be handlers as a whole

	defUses  ir.DefUses
	carriers *wiring.Carriers
	injector *inject.Injector
	sends    map[sendsKey][]ir.Retry
	passages map[Passage]*Observation
	passed   []Passage // by the latest study
}

// New returns an engine that tries each site with the standard failures and with the extra ones.
func New(code *ir.Program, c *catalog.Catalog, extra []catalog.Failure) *Engine {
	carriers := wiring.NewCarriers(wiring.New(code), makesClient(c))
	return newEngine(code, c, slices.Concat(catalog.StandardFailures(), extra), carriers)
}

func newEngine(code *ir.Program, c *catalog.Catalog, failures []catalog.Failure, carriers *wiring.Carriers) *Engine {
	e := &Engine{
		Program: calls.NewProgram(code, c), failures: failures,
		defUses: ir.DefUses{}, carriers: carriers, sends: map[sendsKey][]ir.Retry{}, passages: map[Passage]*Observation{},
		helperCache: map[value.ID]*helperResult{}, givenUp: map[*ir.Func]bool{},
	}
	e.injector = inject.New(e.Program, carriers)
	e.Wiring = e.injector
	e.finder, e.handlers = queues.NewFinder(e.Program), map[*ir.Func]bool{}
	e.seesClients = e.seeClients(code.Near())
	return e
}

// A simulation is one interpreter at work on one candidate.
type simulation struct {
	*models.Interpreter
	engine *Engine
}

func (e *Engine) newSimulation() *simulation { return &simulation{models.NewInterpreter(e.Program), e} }

// noteGivingUp remembers a function whose candidate has been given up.
func (m *simulation) noteGivingUp(fn *ir.Func) {
	if m.OutOfFuel() {
		m.engine.givenUp[fn] = true
	}
}

// GaveUp reports whether a candidate of the function took too much fuel to tell what it is.
func (e *Engine) GaveUp(fn *ir.Func) bool { return e.givenUp[fn] }
