package residue

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/site"
)

// shiftedAmount returns a number from outside a transaction to which each run adds, or from which it takes, the same
// amount, or nil. A rollback does not undo that, so a balance is off by the amount for each conflict.
func (w *Watcher) shiftedAmount(retried []*state.Operation, contended bool) *site.Leftover {
	for _, s := range w.stores {
		if !contended || s.failed || !s.inRoot || !w.shifts(s) || !w.outlives(&w.t.Start.Path, s.addr) || w.mayBeRenewed(s) {
			continue
		}
		if op := w.failsAfter(s.stack, retried, func(op *state.Operation) bool { return op.Attempt.Remote() }); op != nil {
			return &site.Leftover{Kind: site.Shifted, Name: w.nameAt(s.top()), Pos: s.top().Instr().Pos(), Before: op.Attempt.Chain}
		}
	}
	return nil
}

// shifts reports whether a store is x += y or x -= y, of a number other than a time. A constant y only counts.
func (w *Watcher) shifts(s store) bool {
	at, t := s.top(), s.addr.Type.Elem()
	d := w.code.Of(at.Func)
	sum := d.Def(at.Instr().Args[1])
	if t.Kind != ir.Int && t.Kind != ir.Float || t.Pkg == "time" || sum == nil || sum.Op != ir.Binary {
		return false
	}
	op, old, amount := token.Token(sum.N), d.Def(sum.Args[0]), sum.Args[1]
	isOld := old != nil && old.Op == ir.Load && sameAddress(d, old.Args[0], at.Instr().Args[0])
	return (op == token.ADD || op == token.SUB) && isOld && amount >= 0 && w.isInvariant(at.Func, amount)
}

// mayBeRenewed reports whether the attempt stores to a place in some other way too, or has made a call before that
// may have read it anew. Only a statement that is given no destination is known not to.
func (w *Watcher) mayBeRenewed(s store) bool {
	return slices.ContainsFunc(w.stores, func(other store) bool { return other.addr.Obj == s.addr.Obj && !w.shifts(other) && covers(other, s) }) ||
		slices.ContainsFunc(w.ops, func(op performed) bool {
			inSameFunc := slices.ContainsFunc(op.stack, func(use ir.Use) bool { return use.Func == s.top().Func })
			return inSameFunc && w.follows(op.stack, s.stack) && (!op.SQL || op.Attempt.Effect == catalog.Read)
		})
}

// covers reports whether a store to an object writes the member that another does.
func covers(a, b store) bool {
	return len(a.addr.Path) <= len(b.addr.Path) && slices.Equal(a.addr.Path, b.addr.Path[:len(a.addr.Path)])
}
