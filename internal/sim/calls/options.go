package calls

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
)

type mention struct {
	library *catalog.Library
	unit    *ir.Unit
}

// MentionsOption reports whether the packages on the stack set an SDK's retries anywhere.
func (e *Program) MentionsOption(library *catalog.Library, f *machine.Frame) bool {
	for ; f != nil; f = f.Parent {
		key := mention{library, f.Func.Unit()}
		if _, ok := e.mentions[key]; !ok {
			sets := func(fn *ir.Func) bool { return e.setsRetries(library, fn) }
			e.mentions[key] = slices.ContainsFunc(key.unit.Funcs(), sets)
		}
		if e.mentions[key] {
			return true
		}
	}
	return false
}

func (e *Program) setsRetries(library *catalog.Library, fn *ir.Func) bool {
	sets := func(in ir.Instr) bool {
		if callee := fn.Callee(in.Callee); callee != nil {
			k := e.KnowCallee(callee)
			return k.Option != nil && k.Retrier.Module == library.Module
		}
		owner := fn.Type(in.Owner)
		return in.Op == ir.FieldAddr && strings.HasPrefix(owner.Pkg, library.Module) &&
			Match(library.Retry.Fields, owner.Name+"."+in.Name, func(o *catalog.Option) []string { return o.Names }) != nil
	}
	return slices.ContainsFunc(fn.Blocks, func(block ir.Block) bool { return slices.ContainsFunc(block.Instrs, sets) })
}
