package residue

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// An entry of a map from outside the attempt can be added to as a variable can: totals[k] += n.

// addsToEntry reports whether an update of a map adds to what the same map holds.
func addsToEntry(d *ir.DefUse, update *ir.Instr) bool {
	_, _, ok := grows(d, update.Args[2], func(r ir.Reg) bool {
		lookup := d.Def(r)
		return lookup != nil && lookup.Op == ir.Lookup && sameAddress(d, lookup.Args[0], update.Args[0])
	})
	return ok
}

// observeUpdate records an update of a map that was there before the first attempt.
func (w *Watcher) observeUpdate(f *machine.Frame, p *state.Path, updated *value.Value) {
	if !f.InRoot() || !w.outlives(p, value.Address(updated)) {
		return
	}
	switch d := w.code.Of(f.Func); {
	case !addsToEntry(d, f.Instr):
		w.resumes = w.resumes || w.read[updated.ID]
	case p.Trace.Failed == nil && w.t.Start.Heap.Get(updated.Obj) != nil:
		w.sums = append(w.sums, store{stack: w.stack(), addr: updated})
	}
}

// grownEntry returns the map that an attempt adds results to, one after another, and that nothing empties, or nil.
func (w *Watcher) grownEntry(retried []*state.Operation) *site.Leftover {
	if len(w.sums) == 0 || w.mayCall("clear", "delete", "DeleteFunc") {
		return nil
	}
	for _, s := range w.sums {
		at := s.top()
		d := w.code.Of(at.Func)
		// A step of one counts something, and that may be the attempts.
		_, added, _ := grows(d, at.Instr().Args[2], func(r ir.Reg) bool { return d.Def(r) != nil && d.Def(r).Op == ir.Lookup })
		entry := s.addr.Type.Elem()
		if added < 0 || !holdsResults(entry) || w.isInvariant(at.Func, added) || !w.repeatsWithin(s.stack) || w.looksUp(d, at.Instr()) {
			continue
		}
		remote := func(op *state.Operation) bool { return op.Attempt.Reach != catalog.Pure }
		if op := w.failsAfter(s.stack, retried, remote); op != nil && at.Func.Unit() == w.m.Code.Own {
			found := &site.Leftover{Kind: site.Appended, Name: "the map", Pos: at.Instr().Pos(), Before: op.Attempt.Chain}
			if entry.Kind == ir.Int {
				found.Kind = site.Added
			}
			return found
		}
	}
	return nil
}

// looksUp reports whether a function reads the map of an update elsewhere too, as it would to skip what is done.
func (w *Watcher) looksUp(d *ir.DefUse, update *ir.Instr) bool {
	lookups := 0
	for p, in := range d.Instrs() {
		if in.Op == ir.Lookup && w.inAttempt(d.Func, p.Block) && sameAddress(d, in.Args[0], update.Args[0]) {
			lookups++
		}
	}
	return lookups > 1
}
