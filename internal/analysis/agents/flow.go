package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// A label tells which parts of a tool call a value is made from. Its higher
// bits stand for the parameters of the value's function, which each call fills in.
type label uint32

const (
	toolName label = 1 << iota
	toolArgs       // all of them, perhaps encoded or hashed; a single argument has no label
	callID
	firstParam

	callParts = firstParam - 1
)

// addresses reports whether a value only says which call is meant: it is the call's ID, or the tool's name.
func (l label) addresses() bool { return l&callParts == callID || l&callParts == toolName }

// A flow holds the labels of a package. It ignores the order of statements,
// and takes each field of a struct for one place.
type flow struct {
	values  map[ssa.Value]label
	fields  map[*types.Var]label
	results map[*ssa.Function]label
	passed  map[*ssa.Parameter]label // what some caller gives
	changed bool
}

func grow[K comparable](f *flow, m map[K]label, key K, l label) {
	if l&^m[key] != 0 {
		m[key] |= l
		f.changed = true
	}
}

// traceCalls follows the parts of tool calls through the package until no label grows.
func (s *survey) traceCalls() {
	s.flow = &flow{
		values: map[ssa.Value]label{}, fields: map[*types.Var]label{},
		results: map[*ssa.Function]label{}, passed: map[*ssa.Parameter]label{}, changed: true,
	}
	for s.flow.changed {
		s.flow.changed = false
		s.each(func(fn *ssa.Function) {
			for i, param := range fn.Params {
				s.addLabel(param, firstParam<<i)
			}
			for instr := range ssautil.Instructions[ssa.Instruction](fn) {
				s.trace(instr)
			}
		})
	}
}

// label returns the label of a value. A whole tool call has its name and its arguments.
func (s *survey) label(v ssa.Value) label {
	l := s.flow.values[v]
	if free, ok := v.(*ssa.FreeVar); ok {
		l = s.known(cell(free))
	}
	whole := s.shapes.of(element(v.Type()))
	mixedParts := whole.content && is[*types.Slice](v.Type())
	if whole.call() && !isConst(v) && !mixedParts {
		l |= toolName | toolArgs
	}
	return l
}

// known returns the parts that a value has for some caller of its function.
func (s *survey) known(v ssa.Value) label {
	if v.Parent() == nil {
		return s.flow.values[v]
	}
	return s.resolve(v.Parent(), s.flow.values[v])
}

func (s *survey) resolve(fn *ssa.Function, l label) label {
	for i, param := range fn.Params {
		if l&(firstParam<<i) != 0 {
			l |= s.flow.passed[param]
		}
	}
	return l & callParts
}

// apply fills in the parameters of a callee's label.
func (s *survey) apply(l label, call *ssa.CallCommon) label {
	filled := l & callParts
	for i, arg := range arguments(call) {
		if l&(firstParam<<i) != 0 {
			filled |= s.label(arg)
		}
	}
	return filled
}

func (s *survey) union(values []ssa.Value) (l label) {
	for _, v := range values {
		l |= s.label(v)
	}
	return l
}

func (s *survey) addLabel(v ssa.Value, l label) {
	if l != 0 && carries(v.Type()) {
		grow(s.flow, s.flow.values, v, l)
	}
}

// carries reports whether values of a type can stand for a call. Of the numbers, only hashes do.
func carries(t types.Type) bool {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return isString(t) || slices.Contains([]types.BasicKind{types.Uint32, types.Uint64, types.Invalid}, basic.Kind())
	}
	return !isError(t) && !is[*types.Signature](t)
}

func (s *survey) trace(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Field, *ssa.FieldAddr:
		s.addLabel(instr.(ssa.Value), s.fieldLabel(instr.(ssa.Value)))
	case *ssa.Store:
		s.store(instr, instr.Addr, s.label(instr.Val))
	case *ssa.MapUpdate:
		s.store(instr, instr.Map, s.label(instr.Key)&toolArgs)
	case *ssa.Return:
		grow(s.flow, s.flow.results, instr.Parent(), s.union(instr.Results))
	case ssa.CallInstruction:
		s.traceCall(instr)
	case *ssa.BinOp:
		if instr.Op == token.ADD || instr.Op == token.XOR {
			s.addLabel(instr, s.label(instr.X)|s.label(instr.Y))
		}
	case *ssa.Phi, *ssa.UnOp, *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.TypeAssert,
		*ssa.Extract, *ssa.Slice, *ssa.SliceToArrayPointer, *ssa.Index, *ssa.IndexAddr, *ssa.Range, *ssa.Next:
		s.addLabel(instr.(ssa.Value), s.label(ssautil.Operands(instr)[0]))
		if phi, ok := instr.(*ssa.Phi); ok {
			s.addLabel(phi, s.union(phi.Edges))
		}
	}
}

func (s *survey) fieldLabel(v ssa.Value) label {
	field, base := fieldOf(v)
	if field == nil {
		return 0
	}
	switch owner := s.shapes.of(base.Type()); {
	case !owner.call():
		return s.flow.fields[field]
	case owner.args != nil && field == owner.args.Origin():
		return toolArgs
	case owner.args != nil && field == owner.name.Origin():
		return toolName
	case guesser.OwnIDField(field.Name()).Fired(), !owner.content && guesser.CallIDField(field.Name()).Fired():
		return callID
	}
	return 0
}

// store labels the place at an address, and the local variable that holds it.
func (s *survey) store(at ssa.Instruction, addr ssa.Value, l label) {
	if l == 0 {
		return
	}
	switch addr := plain(addr).(type) {
	case *ssa.FieldAddr:
		// A message or a result may quote the arguments, but does not stand for them.
		if field, base := fieldOf(addr); field != nil && !s.shapes.of(base.Type()).message && !s.shapes.of(base.Type()).result {
			grow(s.flow, s.flow.fields, field, s.resolve(at.Parent(), l))
			if _, local := base.(*ssa.Alloc); local {
				s.addLabel(base, l)
			}
		}
	case *ssa.IndexAddr:
		s.store(at, addr.X, l)
	case *ssa.UnOp:
		s.store(at, addr.X, l)
	case *ssa.FreeVar, *ssa.Global:
		s.addLabel(cell(addr), s.resolve(at.Parent(), l))
	case *ssa.Const:
	default:
		s.addLabel(addr, l)
	}
}

func (s *survey) traceCall(instr ssa.CallInstruction) {
	call := instr.Common()
	args, name := arguments(call), calleeName(call)
	for _, fn := range s.bodies(call) {
		for i, arg := range args[:min(len(args), len(fn.Params))] {
			grow(s.flow, s.flow.passed, fn.Params[i], s.resolve(instr.Parent(), s.label(arg)))
		}
	}
	given := s.union(args)
	body := s.body(call)
	switch {
	case body != nil || given == 0 || len(args) < 2:
	case guesser.DecodesInto(name).Fired():
		s.store(instr, args[1], s.label(args[0]))
	case guesser.WritesInto(name).Fired(), isBuiltin(call) && name == "copy":
		s.store(instr, args[0], s.union(args[1:]))
	}
	result := instr.Value()
	switch {
	case result == nil:
	case isPure(call):
		s.addLabel(result, given)
	case guesser.RunsTool(name).Fired() || takesContext(call):
		// The result of running a tool is not the call.
	case body != nil:
		s.addLabel(result, s.apply(s.flow.results[body], call))
	case call.StaticCallee() != nil || slices.Contains(catalog.AgentStd().Hashes, calleePackage(call)):
		s.addLabel(result, given)
	}
}
