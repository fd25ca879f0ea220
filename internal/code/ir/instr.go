package ir

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

func (b *body) instr(instr ssa.Instruction) Instr {
	out := Instr{pos: instr.Pos(), Dst: -1}
	if v, ok := instr.(ssa.Value); ok {
		out.Dst = b.reg(v)
		if _, isIterator := v.(*ssa.Range); !isIterator {
			out.Type = b.typeOf(v.Type())
		}
	}
	switch instr := instr.(type) {
	case ssa.CallInstruction:
		b.call(&out, instr)
		return out
	case *ssa.Select:
		b.selection(&out, instr)
		return out
	}
	for _, operand := range instr.Operands(nil) {
		out.Args = append(out.Args, b.reg(*operand))
	}
	out.Op = plainOp(instr)
	switch instr := instr.(type) {
	case *ssa.FieldAddr:
		b.field(&out, instr.X.Type(), instr.Field)
	case *ssa.Field:
		b.field(&out, instr.X.Type(), instr.Field)
	case *ssa.Lookup:
		out.Flag = instr.CommaOk
	case *ssa.MakeInterface:
		out.Owner = b.typeOf(instr.X.Type())
	case *ssa.TypeAssert:
		out.Owner, out.Flag = b.typeOf(instr.AssertedType), instr.CommaOk
	case *ssa.Extract:
		out.N = int32(instr.Index)
	case *ssa.BinOp:
		out.N = int32(instr.Op)
		out.Name, out.Flag = b.syntax.counter(b.Info, instr.Pos())
	case *ssa.UnOp:
		out.N, out.Flag = int32(instr.Op), instr.CommaOk
	case *ssa.Return:
		out.Flag = b.syntax.returnsVariable(b.Info, instr.Pos())
	}
	return out
}

func plainOp(instr ssa.Instruction) Op {
	switch instr := instr.(type) {
	case *ssa.Alloc:
		return Alloc
	case *ssa.Store:
		return Store
	case *ssa.FieldAddr:
		return FieldAddr
	case *ssa.Field:
		return Field
	case *ssa.IndexAddr:
		return IndexAddr
	case *ssa.Index:
		return Index
	case *ssa.Lookup:
		return Lookup
	case *ssa.MapUpdate:
		return MapUpdate
	case *ssa.Slice:
		return Slice
	case *ssa.MakeMap, *ssa.MakeChan, *ssa.MakeSlice:
		return Make
	case *ssa.MakeClosure:
		return Closure
	case *ssa.MakeInterface:
		return Box
	case *ssa.ChangeType, *ssa.ChangeInterface:
		return Copy
	case *ssa.Convert, *ssa.MultiConvert:
		return Convert
	case *ssa.TypeAssert:
		return Assert
	case *ssa.Extract:
		return Extract
	case *ssa.BinOp:
		return Binary
	case *ssa.UnOp:
		switch instr.Op {
		case token.MUL:
			return Load
		case token.ARROW:
			return Recv
		}
		return Unary
	case *ssa.Send:
		return Send
	case *ssa.Range:
		return Range
	case *ssa.Next:
		return Next
	case *ssa.RunDefers:
		return RunDefers
	case *ssa.If:
		return If
	case *ssa.Jump:
		return Jump
	case *ssa.Return:
		return Return
	case *ssa.Panic:
		return Panic
	}
	return Opaque
}

func (b *body) field(out *Instr, owner types.Type, index int) {
	if pointer, ok := owner.Underlying().(*types.Pointer); ok {
		owner = pointer.Elem()
	}
	if fields, ok := owner.Underlying().(*types.Struct); ok {
		out.Name, out.Owner = fields.Field(index).Name(), b.typeOf(owner)
	} else {
		out.Op = Opaque
	}
}

func (b *body) call(out *Instr, instr ssa.CallInstruction) {
	common := instr.Common()
	switch instr.(type) {
	case *ssa.Go:
		out.Op = Go
	case *ssa.Defer:
		out.Op = Defer
	default:
		out.Op = Call
	}
	out.pos = common.Pos()
	if maker, ok := common.Value.(*ssa.Call); ok && !out.pos.IsValid() {
		out.pos = maker.Pos() // a range over a function goes by the call that has made the iterator
	}
	out.Name = b.syntax.callName(out.pos)
	switch callee := common.Value.(type) {
	case *ssa.Builtin:
		out.Callee = b.intern(Callee{Name: callee.Name(), Builtin: true}, nil)
	case *ssa.Function:
		out.Callee = b.static(callee)
	default:
		out.Args = b.operands(callee)
		if common.IsInvoke() {
			out.Callee = b.declared(common.Method, common.Signature())
		} else {
			out.Owner = b.typeOf(common.Signature())
		}
	}
	out.Args = append(out.Args, b.operands(common.Args...)...)
}

func (b *body) selection(out *Instr, instr *ssa.Select) {
	out.Op, out.Flag = Select, instr.Blocking
	var sent []Reg
	for _, state := range instr.States {
		out.Args = append(out.Args, b.reg(state.Chan))
		if state.Dir == types.SendOnly {
			out.Name += "s"
			sent = append(sent, b.reg(state.Send))
		} else {
			out.Name += "r"
		}
	}
	out.Args = append(out.Args, sent...)
}
