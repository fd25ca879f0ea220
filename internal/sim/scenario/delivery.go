package scenario

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/queues"
)

// A Delivery is what the models need to know of the queue whose handler is being tried.
type Delivery struct {
	Library     *catalog.Library
	MarksNearby bool // code in sight makes the errors that stop the queue, so that unseen code may return them

	Counter string // the framework's count of the runs, if the handler has read it

	covered map[string]bool
}

// Covers reports whether a package is the framework's.
func (d *Delivery) Covers(pkg string) bool {
	covers, known := d.covered[pkg]
	if !known {
		if d.covered == nil {
			d.covered = map[string]bool{}
		}
		covers = d.Library.Covers(pkg)
		d.covered[pkg] = covers
	}
	return covers
}

// IsMessage reports whether a type is the framework's message, or points to it.
func (d *Delivery) IsMessage(t *ir.Type) bool {
	return d.Covers(t.Base().Pkg) && catalog.Match(d.Library.Queue.Messages, t.Base().Name)
}

// AnswerOf returns the answer that a call gives to the queue, or nil.
func (d *Delivery) AnswerOf(callee *ir.Callee) *catalog.Answer {
	if !callee.Dynamic && !d.Covers(callee.Pkg) {
		return nil
	}
	return queues.AnswerOf(d.Library, callee)
}
