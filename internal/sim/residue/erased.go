package residue

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// erasure is what a watcher sees, in passes that fail, of a pointer that is an attempt's input and its result too.
type erasure struct {
	given  map[argument]bool // the pointers that the first attempt passes, and that are not nil
	erased *site.Leftover
}

type argument struct {
	call  *ir.Instr
	index int
}

// Erased returns the variable that the first attempt passes to a call, and that is nil in the next because a failed
// call's result was assigned to it. Otherwise it returns nil.
func (w *Watcher) Erased() *site.Leftover { return w.erased }

// observeArguments compares the pointers that a call of the declaration under study is given in the two attempts.
func (w *Watcher) observeArguments(c *calls.Call) {
	f := c.Frame
	if !f.InRoot() || c.Logs || f.Instr.Op != ir.Call || len(f.Instr.Args) < len(c.Args) {
		return
	}
	// A call that is shown an error with the pointer judges an attempt's results, and is not its work.
	if calls.ErrorParam(c.Sig) >= 0 {
		return
	}
	operands := f.Instr.Args[len(f.Instr.Args)-len(c.Args):]
	for i, arg := range c.Args {
		switch at := (argument{f.Instr, i}); {
		case c.Trace.Failed == nil && w.t.Pass == 1 && arg.Kind != value.Null && arg.Type.Kind == ir.Pointer:
			if w.given == nil {
				w.given = map[argument]bool{}
			}
			w.given[at] = true
		case w.given[at] && arg.Kind == value.Null && c.Trace.Failed != nil && !w.t.HasFailed(c.Trace) && w.erased == nil:
			if call := assignedCall(w.code.Of(f.Func), operands[i]); call != nil && w.m.Owns(f) {
				w.erased = &site.Leftover{Kind: site.Erased, Pos: call.Pos()}
			}
		}
	}
}

// assignedCall returns a call with an error whose other result the function assigns to the variable that an operand
// is read from, or nil.
func assignedCall(d *ir.DefUse, operand ir.Reg) *ir.Instr {
	var assigned []ir.Reg
	if load := d.Def(operand); load != nil && load.Op == ir.Load {
		for _, store := range d.StoresTo(load.Args[0], false) {
			assigned = append(assigned, store.Instr().Args[1])
		}
	}
	for _, r := range d.Incoming(operand) {
		assigned = append(assigned, r)
	}
	for _, r := range assigned {
		// A result that is made before the retry is the first attempt's input.
		if result := d.Def(r); result != nil && result.Op == ir.Extract && d.Def(result.Args[0]).Op == ir.Call && isMadeLater(d, result, operand) {
			return d.Def(result.Args[0])
		}
	}
	return nil
}

// isMadeLater reports whether a result comes after an operand, in the order of the blocks.
func isMadeLater(d *ir.DefUse, result *ir.Instr, operand ir.Reg) bool {
	made := d.Where(result.Dst)
	if d.IsPhi(operand) {
		return d.Blocks[made.Block].Loop != 0
	}
	read := d.Where(operand)
	return cmp.Or(cmp.Compare(made.Block, read.Block), cmp.Compare(made.Index, read.Index)) > 0
}
