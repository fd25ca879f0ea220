package study

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/site"
)

// Wire returns an engine for a view of the program in which one package is a copy, and in which each slot holds
// what a variant of the wiring puts there. It is called once the retries of e's own package are known.
func (e *Engine) Wire(view *ir.Program, variant int) *Engine {
	wired := newEngine(view, e.Catalog, e.failures, e.carriers)
	wired.injector.Variant = variant
	return wired
}

// Carriers returns the wiring that is visible from the package.
func (e *Engine) Carriers() *wiring.Carriers { return e.carriers }

// Fills reports whether a wired engine has anything for the slots that a function has lacked, or sends through.
func (e *Engine) Fills(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Sends, e.carriers.Slot) ||
		slices.ContainsFunc(fn.Needs, func(slot ir.Slot) bool { return e.injector.Fills(slot, fn.Unit().Path) })
}

// Wiring is what a study has had to do with the things that are wired in.
type Wiring struct {
	Passages []Passage // the calls between the site and a retry that it is handed
	Needs    []ir.Slot // as in [ir.Func]
	Variants int       // how many things there are to choose from, where the site calls one
}

// fuelToRewire is what a study may have taken, and still be repeated by each package that wires it.
const fuelToRewire = 100_000

// StudyWiring is [Engine.Study], and also tells what the observation owes to the wiring, or lacks for want of it.
func (e *Engine) StudyWiring(fn *ir.Func, at ir.Retry) (found *Observation, _ Wiring) {
	e.passed = nil
	record := e.injector.Watch(func() { found = e.Study(fn, at) })
	if found.Site != nil {
		found.Site.Wiring = record.Used
	}
	if found.spent > fuelToRewire && len(record.Needs) > 0 {
		record.Needs = nil
		found.Notes = append(found.Notes, site.Reason{
			ID: "limit.wiring", Basis: site.ByLimit, Claim: "the attempt is too long to be tried again with what is behind its interfaces",
		})
	}
	return found, Wiring{e.passed, record.Needs, record.Variants}
}

// A Passage is a call that a study has gone through on its way to a retry that it was handed.
type Passage struct {
	Func *ir.Func
	ir.Retry
}

// StudyPassage tries a call as the package that wires its function would, or returns nil if that gives it no retry.
func (e *Engine) StudyPassage(p Passage) *Observation {
	found, done := e.passages[p]
	if !done {
		variant := e.injector.Variant
		defer func() { e.injector.Variant = variant }()
		if e.injector.Variant = 0; e.IsHandedRetry(p.Func, p.Func.Instr(p.Point)) {
			found, _ = e.StudyWiring(p.Func, p.Retry)
		}
		e.passages[p] = found
	}
	return found
}
