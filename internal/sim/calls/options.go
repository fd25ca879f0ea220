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
			e.mentions[key] = slices.ContainsFunc(key.unit.Funcs, func(fn *ir.Func) bool { return e.setsRetries(library, fn) })
		}
		if e.mentions[key] {
			return true
		}
	}
	return false
}

func (e *Program) setsRetries(library *catalog.Library, fn *ir.Func) bool {
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if callee := fn.Callee(in.Callee); callee != nil && e.KnowCallee(callee).Option != nil && e.KnowCallee(callee).Retrier.Module == library.Module {
				return true
			}
			if owner := fn.Type(in.Owner); in.Op == ir.FieldAddr && strings.HasPrefix(owner.Pkg, library.Module) &&
				Match(library.Retry.Fields, owner.Name+"."+in.Name, func(o *catalog.Option) []string { return o.Names }) != nil {
				return true
			}
		}
	}
	return false
}
