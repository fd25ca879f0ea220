package agent

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A reply is what a value for the model is made of, on one way through its function.
type reply struct {
	texts   []string    // its constant parts
	inputs  []ssa.Value // its other parts
	traits  traits      // of the code that puts it together
	foreign bool        // some of that code is out of sight
	via     []edge      // the branches that lead to this way, the nearest first

	taken map[*ssa.Phi]int // the way that is taken at each join
	fork  *ssa.Phi         // the first join at which none is
	seen  map[ssa.Value]bool
}

// maxJoins bounds the number of ways in which one value is taken apart.
const maxJoins = 3

// replies returns the ways in which a value that is used in a block comes about.
func (s *survey) replies(v ssa.Value, at *ssa.BasicBlock) []*reply {
	return s.ways(v, slices.Collect(guards(at)), map[*ssa.Phi]int{})
}

func (s *survey) ways(v ssa.Value, via []edge, taken map[*ssa.Phi]int) []*reply {
	r := &reply{via: via, taken: taken, seen: map[ssa.Value]bool{}}
	if s.gather(r, v); r.fork == nil || len(taken) == maxJoins {
		return []*reply{r}
	}
	var all []*reply
	join := r.fork.Block()
	for i, pred := range join.Preds {
		chosen := maps.Clone(taken)
		chosen[r.fork] = i
		before := slices.Collect(guards(pred))
		if condition(pred) != nil {
			before = slices.Insert(before, 0, edge{pred, join})
		}
		later := slices.DeleteFunc(slices.Clone(via), func(e edge) bool { return !join.Dominates(e.from) })
		all = append(all, s.ways(v, slices.Concat(later, before), chosen)...)
	}
	return all
}

// parts returns what some values are made of, on all ways at once.
func (s *survey) parts(values ...ssa.Value) *reply {
	r := &reply{seen: map[ssa.Value]bool{}}
	for _, v := range values {
		s.gather(r, v)
	}
	return r
}

func (s *survey) gather(r *reply, v ssa.Value) {
	if v = current(v); r.seen[v] {
		return
	}
	r.seen[v] = true
	switch v := v.(type) {
	case *ssa.Const:
		if text, ok := constString(v); ok && text != "" {
			r.texts = append(r.texts, text)
			r.traits |= advice(text)
		}
	case *ssa.Phi:
		if i, ok := r.taken[v]; ok {
			s.gather(r, v.Edges[i])
			return
		}
		if r.inputs = append(r.inputs, v); r.fork == nil && !slices.ContainsFunc(v.Block().Preds, v.Block().Dominates) {
			r.fork = v
		}
	case *ssa.Alloc, *ssa.MakeMap:
		s.gatherContents(r, v)
	case *ssa.Call:
		s.gatherCall(r, v)
	case *ssa.Extract:
		if call := callOf(v); call != nil && !isError(v.Type()) && s.composes(call) {
			s.gatherCall(r, call)
			return
		}
		r.inputs = append(r.inputs, v)
	case *ssa.UnOp:
		if _, local := v.X.(*ssa.Alloc); !local {
			r.inputs = append(r.inputs, v)
			return
		}
		s.gather(r, v.X)
	case *ssa.BinOp, *ssa.Slice, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert:
		for _, operand := range operands(v.(ssa.Instruction)) {
			s.gather(r, operand)
		}
	default:
		r.inputs = append(r.inputs, v)
	}
}

// gatherContents gathers what is put in a local variable, struct, array or map.
func (s *survey) gatherContents(r *reply, addr ssa.Value) {
	for _, instr := range users[ssa.Instruction](addr) {
		switch instr := instr.(type) {
		case *ssa.Store:
			if instr.Addr != addr {
				continue
			}
			r.traits |= s.traitsOf(instr)
			if field, _ := fieldOf(addr); field == nil || !isEnvelope(field.Name()) {
				s.gather(r, instr.Val)
			}
		case *ssa.MapUpdate:
			key, _ := constString(instr.Key)
			r.traits |= s.traitsOf(instr)
			if key == "error" {
				r.traits |= flags
			}
			if !isEnvelope(key) {
				s.gather(r, instr.Value)
			}
		case *ssa.FieldAddr, *ssa.IndexAddr:
			s.gatherContents(r, instr.(ssa.Value))
		case ssa.CallInstruction, *ssa.MakeClosure:
			r.inputs = append(r.inputs, addr) // it may be filled elsewhere
		}
	}
}

// isEnvelope reports whether a field says where a result goes, and not what it is.
func isEnvelope(field string) bool {
	w := words()
	return w.Envelopes.Is(field) || w.Names.Is(field) || w.IDs.Is(field) || w.CallIDs.Is(field)
}

// gatherCall looks into a call that only puts its operands together. The result of any other is an input.
func (s *survey) gatherCall(r *reply, instr *ssa.Call) {
	call := instr.Common()
	args, body := arguments(call), s.body(call)
	if !s.composes(instr) {
		r.inputs = append(r.inputs, instr)
		return
	}
	r.traits |= s.callTraits(instr) | s.calleeTraits(call)
	r.foreign = r.foreign || s.isForeign(call)
	if listed(calleeObject(call), answering) && slices.ContainsFunc(args, isTrue) {
		r.traits |= flags
	}
	if body != nil && len(body.Blocks) == 1 && !r.seen[body] {
		r.seen[body] = true
		s.gatherHelper(r, body, args)
		delete(r.seen, body)
		return
	}
	for _, arg := range args {
		switch t := arg.Type(); {
		case listed(calleeObject(call), answering) && (s.label(arg)&callParts == callID || s.label(arg)&callParts == toolName):
		case isPure(call), isError(t), s.isAnswer(t), !is[*types.Pointer](t) && !types.IsInterface(t), arg != plain(arg):
			s.gather(r, arg)
		}
	}
}

// gatherHelper gathers what a function without branches returns, with the arguments that it uses for that.
func (s *survey) gatherHelper(r *reply, body *ssa.Function, args []ssa.Value) {
	for ret := range instructions[*ssa.Return](body) {
		inner := &reply{seen: map[ssa.Value]bool{}}
		for v := range r.seen {
			if _, active := v.(*ssa.Function); active {
				inner.seen[v] = true
			}
		}
		for _, result := range ret.Results {
			s.gather(inner, result)
		}
		r.texts, r.foreign = append(r.texts, inner.texts...), r.foreign || inner.foreign
		for _, input := range inner.inputs {
			if param, ok := input.(*ssa.Parameter); ok {
				s.gather(r, args[slices.Index(body.Params, param)])
			} else {
				r.inputs = append(r.inputs, input)
			}
		}
	}
}

// composes reports whether a call makes a text, an error or a result out of its operands, and does no work.
func (s *survey) composes(instr *ssa.Call) bool {
	call := instr.Common()
	if isPure(call) {
		return !isError(instr.Type()) || calleePackage(call) == "fmt" || calleePackage(call) == "errors"
	}
	if call.StaticCallee() == nil || anyVar(call.Signature().Params(), isContext) && s.calleeTraits(call)&flags == 0 {
		return false
	}
	if body := s.body(call); body != nil && s.works(body) {
		return false
	}
	results := call.Signature().Results()
	return results.Len() > 0 && s.isAnswer(results.At(0).Type()) && (results.Len() == 1 || s.calleeTraits(call)&flags != 0 && !anyVar(call.Signature().Params(), isContext)) ||
		sdkOf(objectPackage(call)).Result != "" && call.Signature().Recv() == nil && results.Len() == 1 ||
		listed(calleeObject(call), answering)
}

// works reports whether a function makes a call that can fail, other than to encode something.
func (s *survey) works(fn *ssa.Function) bool {
	for call := range instructions[*ssa.Call](fn) {
		if anyVar(call.Call.Signature().Results(), isError) && !isPure(call.Common()) {
			return true
		}
	}
	return false
}

// isAnswer reports whether a type is the result of a tool, an SDK's or the user's.
func (s *survey) isAnswer(t types.Type) bool {
	return sdkResult(t) != nil || s.shapes.of(t).result && s.shapes.of(t).content
}

// sdkResult returns the MCP result type that t is or points to, or nil.
func sdkResult(t types.Type) *types.Named {
	if named, ok := deref(t).(*types.Named); ok && sdkOf(named.Obj().Pkg()).Result == named.Obj().Name() {
		return named
	}
	return nil
}
