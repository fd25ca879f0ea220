package agents

import (
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// plain returns a value without its conversions.
func plain(v ssa.Value) ssa.Value {
	for {
		switch conversion := v.(type) {
		case *ssa.ChangeType:
			v = conversion.X
		case *ssa.Convert:
			v = conversion.X
		case *ssa.MakeInterface:
			v = conversion.X
		case *ssa.ChangeInterface:
			v = conversion.X
		default:
			return v
		}
	}
}

// loaded returns the address from which a value is read, or nil.
func loaded(v ssa.Value) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

// cell returns the variable behind an address, which a literal may have captured.
func cell(addr ssa.Value) ssa.Value {
	free, ok := addr.(*ssa.FreeVar)
	if !ok {
		return addr
	}
	fn := free.Parent()
	for _, closure := range ssautil.Users[*ssa.MakeClosure](fn) {
		return cell(closure.Bindings[slices.Index(fn.FreeVars, free)])
	}
	return addr
}

// fieldOf returns the field that a value selects or is the address of, and the struct's value or address.
func fieldOf(v ssa.Value) (*types.Var, ssa.Value) {
	var base ssa.Value
	var index int
	switch v := v.(type) {
	case *ssa.Field:
		base, index = v.X, v.Field
	case *ssa.FieldAddr:
		base, index = v.X, v.Field
	default:
		return nil, nil
	}
	if fields, ok := deref(base.Type()).Underlying().(*types.Struct); ok {
		return fields.Field(index).Origin(), base
	}
	return nil, nil
}

// nameOf returns the name of the variable, field, getter or function that gives a value.
func nameOf(v ssa.Value) string {
	switch v := plain(v).(type) {
	case *ssa.Phi:
		return v.Comment
	case *ssa.Alloc:
		return v.Comment
	case *ssa.Parameter, *ssa.FreeVar, *ssa.Global:
		return v.Name()
	case *ssa.UnOp:
		return nameOf(v.X)
	case *ssa.Extract:
		return nameOf(v.Tuple)
	case *ssa.Call:
		return calleeName(v.Common())
	case *ssa.Field, *ssa.FieldAddr:
		if field, _ := fieldOf(v); field != nil {
			return field.Name()
		}
	}
	return ""
}

func constString(v ssa.Value) (string, bool) {
	if c, ok := plain(v).(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value), true
	}
	return "", false
}

func isConst(v ssa.Value) bool {
	_, ok := plain(v).(*ssa.Const)
	return ok
}

func isTrue(v ssa.Value) bool {
	c, ok := plain(v).(*ssa.Const)
	return ok && c.Value != nil && c.Value.Kind() == constant.Bool && constant.BoolVal(c.Value)
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// callOf returns the call that gives a value as one of its results, or nil.
func callOf(v ssa.Value) *ssa.Call {
	if extract, ok := v.(*ssa.Extract); ok {
		v = extract.Tuple
	}
	call, _ := v.(*ssa.Call)
	return call
}

// current returns what a read of a variable gives, if a store to it comes first on the only way there.
func current(v ssa.Value) ssa.Value {
	addr := loaded(v)
	if addr == nil {
		return v
	}
	block := v.(*ssa.UnOp).Block()
	before := block.Instrs[:slices.Index(block.Instrs, v.(ssa.Instruction))]
	for {
		for _, instr := range slices.Backward(before) {
			if store, ok := instr.(*ssa.Store); ok && store.Addr == addr {
				return current(store.Val)
			}
		}
		if len(block.Preds) != 1 {
			return v
		}
		block = block.Preds[0]
		before = block.Instrs
	}
}

// sources yields a value and those that it is computed from in its function, up to and including calls.
func sources(v ssa.Value) iter.Seq[ssa.Value] {
	return func(yield func(ssa.Value) bool) {
		queue, seen := []ssa.Value{v}, map[ssa.Value]bool{}
		for ; len(queue) > 0; queue = queue[1:] {
			v := current(queue[0])
			if seen[v] {
				continue
			}
			if seen[v] = true; !yield(v) {
				return
			}
			call, _ := v.(*ssa.Call)
			if instr, ok := v.(ssa.Instruction); ok && (call == nil || isPure(call.Common())) {
				queue = append(queue, ssautil.Operands(instr)...)
			}
			for _, store := range ssautil.Users[*ssa.Store](v) {
				if store.Addr == v {
					queue = append(queue, store.Val)
				}
			}
		}
	}
}
