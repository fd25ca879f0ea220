package residue

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// StaleObject returns the object that each attempt sends as it was read before the first, or nil.
// It is for a site that repeats version conflicts only, and does nothing about them but that.
func (w *Watcher) StaleObject() *site.Leftover {
	reaching := slices.DeleteFunc(slices.Clone(w.ops), func(op performed) bool {
		return op.Attempt.Reach == catalog.Pure || op.Attempt.Reach == catalog.Local
	})
	if len(reaching) != 1 || len(w.m.Costly) > 0 {
		return nil // another call may read it again
	}
	op := reaching[0]
	if op.Callee.Body != nil || op.Inputs&value.FromResult != 0 || !w.m.Guessed(w.m.Guess.ReplacesObject(op.Callee.Short)) {
		return nil
	}
	for _, arg := range op.args {
		if arg.Type.Base().Kind != ir.Struct && arg.Type.Kind != ir.Interface || calls.IsContext(arg) || !w.earlier[arg.ID] {
			continue
		}
		// An API server takes the version from the object, wherever that came from. Other stores are not known to.
		if w.m.ProvenanceOf(&w.t.Start.Path, arg).Taint&value.FromEarlier != 0 || op.Callee.Library != nil && arg.Type.Kind != ir.Struct {
			return &site.Leftover{Kind: site.Stale, Pos: op.At.Inner, Before: op.Attempt.Chain}
		}
	}
	return nil
}
