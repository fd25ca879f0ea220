package ssautil

import (
	"go/types"
	"iter"

	"golang.org/x/tools/go/ssa"
)

// Instructions yields those of a function that have type T.
func Instructions[T ssa.Instruction](fn *ssa.Function) iter.Seq[T] { return In[T](fn.Blocks...) }

// In yields the instructions of some blocks that have type T.
func In[T ssa.Instruction](blocks ...*ssa.BasicBlock) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, block := range blocks {
			for _, instr := range block.Instrs {
				if t, ok := instr.(T); ok && !yield(t) {
					return
				}
			}
		}
	}
}

// Users returns the instructions of type T that use a value.
func Users[T ssa.Instruction](v ssa.Value) []T {
	var found []T
	if referrers := v.Referrers(); referrers != nil {
		for _, instr := range *referrers {
			if t, ok := instr.(T); ok {
				found = append(found, t)
			}
		}
	}
	return found
}

// Operands returns the values that an instruction uses.
func Operands(instr ssa.Instruction) []ssa.Value {
	var found []ssa.Value
	for _, operand := range instr.Operands(nil) {
		if *operand != nil {
			found = append(found, *operand)
		}
	}
	return found
}

// Callee returns the function or interface method that a call names, or nil for a func value.
// For an instance of a generic function it returns the function as it is declared.
func Callee(call *ssa.CallCommon) *types.Func {
	if call.IsInvoke() {
		return call.Method.Origin()
	}
	if fn := call.StaticCallee(); fn != nil {
		if obj, ok := fn.Object().(*types.Func); ok {
			return obj.Origin()
		}
	}
	return nil
}
