package agents

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// compared returns the label of what an instruction compares with another value, or keeps a record by.
func (s *survey) compared(instr ssa.Instruction) label {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		if instr.Op == token.EQL || instr.Op == token.NEQ {
			return s.equated(instr.X, instr.Y)
		}
	case *ssa.MapUpdate:
		record, ok := instr.Map.Type().Underlying().(*types.Map)
		_, local := instr.Map.(*ssa.MakeMap)
		// A map of arguments is copied key by key, which records nothing.
		if ok && !types.IsInterface(record.Elem()) && (!local || !isString(record.Elem())) {
			return s.label(instr.Key)
		}
	case ssa.CallInstruction:
		call := instr.Common()
		name, pkg := calleeName(call), calleePackage(call)
		searches := pkg == "slices" && (name == "Contains" || name == "Index")
		if len(call.Args) >= 2 && (searches || guesser.ComparesOperands(name).Fired()) {
			return s.equated(call.Args[0], call.Args[1])
		}
		if pkg == "sync" && strings.Contains(name, "Store") {
			return s.label(call.Args[1])
		}
		params := s.imported(ssautil.Callee(call)).Compares
		for _, fn := range s.bodies(call) {
			params |= s.summarize(fn).Compares
		}
		// An ID that is compared beside the arguments does not spoil them.
		var l label
		for i, arg := range arguments(call) {
			if params&(firstParam<<i) != 0 && s.label(arg)&callID == 0 {
				l |= s.label(arg)
			}
		}
		return l
	}
	return 0
}

func (s *survey) equated(x, y ssa.Value) label {
	if isConst(x) || isConst(y) || is[*types.Pointer](x.Type()) {
		return 0
	}
	// A parameter that is compared with something made from itself is only being tidied.
	lx, ly := s.label(x), s.label(y)
	return (lx|ly)&callParts | (lx ^ ly)
}
