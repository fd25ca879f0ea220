package agents

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// A reply is what a value for the model is made of, on one way through its function.
type reply struct {
	texts   []string    // its constant parts
	inputs  []ssa.Value // its other parts
	traits  traits      // of the code that puts it together
	foreign bool        // some of that code is out of sight
	via     []edge      // the branches that lead to this way, the nearest first
	unsure  bool        // the nearest is one of several

	taken map[*ssa.Phi]int // the way that is taken at each join
	fork  *ssa.Phi         // the first join at which none is
	seen  map[ssa.Value]bool
}

// maxJoins bounds the number of ways in which one value is taken apart.
const maxJoins = 3

// replies returns the ways in which a value that is used in a block comes about.
func (s *survey) replies(v ssa.Value, at *ssa.BasicBlock) []*reply {
	via := slices.Collect(ssautil.Guards(at))
	// After "err != nil || ..." the error is one of the reasons for being here.
	either := slices.IndexFunc(at.Preds, func(pred *ssa.BasicBlock) bool { return fails(edge{From: pred, To: at}) })
	unsure := either >= 0 && len(at.Preds) > 1 && at.Comment == "if.then"
	if unsure {
		via = slices.Insert(via, 0, edge{From: at.Preds[either], To: at})
	}
	all := s.ways(v, via, map[*ssa.Phi]int{})
	for _, r := range all {
		r.unsure = unsure
	}
	return all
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
		before := slices.Collect(ssautil.Guards(pred))
		if ssautil.Condition(pred) != nil {
			before = slices.Insert(before, 0, edge{From: pred, To: join})
		}
		later := slices.DeleteFunc(slices.Clone(via), func(e edge) bool { return !join.Dominates(e.From) })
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
		if made := s.sentinelAt(v.X); made != nil {
			s.gather(r, made)
			return
		}
		if _, local := v.X.(*ssa.Alloc); !local {
			r.inputs = append(r.inputs, v)
			return
		}
		s.gather(r, v.X)
	case *ssa.BinOp, *ssa.Slice, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert:
		for _, operand := range ssautil.Operands(v.(ssa.Instruction)) {
			s.gather(r, operand)
		}
	default:
		r.inputs = append(r.inputs, v)
	}
}

// sentinelAt returns the call of errors.New that initializes a variable of the package, or nil if the address is another.
func (s *survey) sentinelAt(addr ssa.Value) ssa.Value {
	if global, ok := addr.(*ssa.Global); !ok || global.Pkg != s.code.SSA {
		return nil
	}
	for store := range ssautil.Instructions[*ssa.Store](s.code.SSA.Func("init")) {
		if call := callOf(store.Val); store.Addr == addr && call != nil && calleePackage(call.Common()) == "errors" {
			return call
		}
	}
	return nil
}

// gatherContents gathers what is put in a local variable, struct, array or map.
func (s *survey) gatherContents(r *reply, addr ssa.Value) {
	for _, instr := range ssautil.Users[ssa.Instruction](addr) {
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
			if guesser.ErrorKey(key).Fired() {
				r.traits |= flags
			}
			if !isEnvelope(key) {
				s.gather(r, instr.Value)
			}
		case *ssa.FieldAddr, *ssa.IndexAddr:
			s.gatherContents(r, instr.(ssa.Value))
		case ssa.CallInstruction, *ssa.MakeClosure:
			if call, ok := instr.(*ssa.Call); ok && listed(ssautil.Callee(call.Common()), failing) {
				r.traits |= flags
				s.gather(r, call.Call.Args[len(call.Call.Args)-1])
				continue
			}
			r.inputs = append(r.inputs, addr) // it may be filled elsewhere
		}
	}
}

func isEnvelope(field string) bool { return guesser.EnvelopeField(field).Fired() }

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
	if listed(ssautil.Callee(call), answering) && slices.ContainsFunc(args, isTrue) {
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
		case listed(ssautil.Callee(call), answering) && s.label(arg).addresses():
		case isPure(call), isError(t), s.isAnswer(t):
			s.gather(r, arg)
		case arg != plain(arg), !is[*types.Pointer](t) && !types.IsInterface(t): // data, and no receiver or service
			s.gather(r, arg)
		}
	}
}

// gatherHelper gathers what a function without branches returns, with the arguments that it uses for that.
func (s *survey) gatherHelper(r *reply, body *ssa.Function, args []ssa.Value) {
	for ret := range ssautil.Instructions[*ssa.Return](body) {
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
	body, results := s.body(call), call.Signature().Results()
	switch {
	case isPure(call):
		return !isError(instr.Type()) || calleePackage(call) == "fmt" || calleePackage(call) == "errors"
	case call.StaticCallee() == nil, results.Len() == 0, body != nil && works(body):
		return false
	case listed(ssautil.Callee(call), answering):
		return true
	case isMCP(objectPackage(call)) && call.Signature().Recv() == nil && results.Len() == 1:
		return true
	case !s.isAnswer(results.At(0).Type()):
		return false
	}
	// A function of the user's that takes a context, or has a second result, may do the tool's work.
	// With one of those signs alone, it does not if it marks a failure.
	if waits, mayFail := takesContext(call), results.Len() > 1; waits == mayFail {
		return !waits
	}
	return s.calleeTraits(call)&flags != 0
}

// isWork reports whether a call can fail, and does more than to encode something.
func isWork(call *ssa.CallCommon) bool { return canFail(call) && !isPure(call) }

// works reports whether a function makes a call that is work.
func works(fn *ssa.Function) bool {
	for call := range ssautil.Instructions[*ssa.Call](fn) {
		if isWork(call.Common()) {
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
