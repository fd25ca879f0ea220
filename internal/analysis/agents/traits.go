package agents

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

func (s *survey) traitsOf(instr ssa.Instruction) traits {
	switch instr := instr.(type) {
	case ssa.CallInstruction:
		return s.inherited(instr) | s.callTraits(instr) | wording(instr)
	case *ssa.Store:
		if field, base := fieldOf(instr.Addr); field != nil {
			t := s.entryTraits(s.shapes.of(base.Type()), field.Name(), instr.Val)
			if t&answers != 0 && s.copiesCall(base) {
				t = 0
			}
			return t | advice(field.Name()) | wording(instr)
		}
	case *ssa.MapUpdate:
		if key, ok := constString(instr.Key); ok {
			return s.entryTraits(shape{message: key == "role", content: key != "call_id"}, key, instr.Value) | wording(instr)
		}
	case *ssa.BinOp:
		if tool, _ := constString(instr.Y); instr.Op == token.EQL && tool != "" && s.label(instr.X)&callParts == toolName {
			return runs
		}
		if namesLimit(instr) {
			return counts
		}
	case *ssa.UnOp:
		if instr.Op == token.ARROW && bringsWork(instr.X) {
			return reads
		}
	case *ssa.Select:
		if instr.Blocking && slices.ContainsFunc(instr.States, func(c *ssa.SelectState) bool { return c.Send == nil && bringsWork(c.Chan) }) {
			return reads
		}
	}
	return wording(instr)
}

// copiesCall reports whether a struct gets a call's arguments and no text, so that it restates the call and does not answer it.
func (s *survey) copiesCall(base ssa.Value) bool {
	sets := func(list catalog.List) bool {
		return slices.ContainsFunc(users[*ssa.FieldAddr](base), func(addr *ssa.FieldAddr) bool {
			return list.Is(nameOf(addr)) && len(users[*ssa.Store](addr)) > 0
		})
	}
	return sets(words().Arguments) && !sets(words().Contents)
}

// bringsWork reports whether a channel carries more than a signal.
func bringsWork(channel ssa.Value) bool {
	fields, ok := element(channel.Type()).Underlying().(*types.Struct)
	return (!ok || fields.NumFields() > 0) && nameOf(channel) != "After"
}

// entryTraits judges a value that is put in a field of a struct, or under a key of a map.
func (s *survey) entryTraits(owner shape, key string, v ssa.Value) traits {
	switch l := s.label(v); {
	case words().Flags.Is(key) && isTrue(v):
		return flags
	case l&callID != 0 && words().CallIDs.Is(key) && (owner.content || owner.message),
		owner.message && l&callParts == toolName && words().Names.Is(key),
		owner.result && (l&callParts == callID || l&callParts == toolName):
		return answers | builds
	case owner.result, owner.message && strings.EqualFold(key, "role"):
		return builds
	}
	return 0
}

// inherited returns those of a callee's traits that count as its caller's.
func (s *survey) inherited(instr ssa.CallInstruction) traits {
	call := instr.Common()
	t := s.calleeTraits(call)
	if call.IsInvoke() {
		t &^= counts | drives // these are too weak a sign to take from a callee that is only possible
	}
	if s.union(call.Args)&toolArgs != 0 {
		t &^= drives // a tool may be an agent
	}
	if _, background := instr.(*ssa.Go); background && len(slices.Collect(instructions[*ssa.MakeChan](instr.Parent()))) == 0 {
		t &^= asks // nothing brings the answer back
	}
	return t
}

// calleeTraits returns the traits of the functions that a call runs, or is handed.
func (s *survey) calleeTraits(call *ssa.CallCommon) traits {
	t := s.imported(calleeObject(call)).Traits
	for _, fn := range s.bodies(call) {
		t |= s.summarize(fn).Traits
	}
	for _, arg := range call.Args {
		if fn := s.function(arg); fn != nil {
			t |= s.summarize(fn).Traits
		}
	}
	return t
}

// callTraits returns what a call shows by its name, its types and the values that it passes.
func (s *survey) callTraits(instr ssa.CallInstruction) traits {
	call := instr.Common()
	name, unseen, results := calleeName(call), s.body(call) == nil, call.Signature().Results()
	switch {
	case s.isAsk(call):
		return asks
	case listed(calleeObject(call), failing):
		return flags
	case unseen && (name == "Do" || name == "Post") && s.union(call.Args)&toolArgs == 0 && results.Len() == 2:
		return posts
	case s.decodesAnswer(instr):
		return decodes
	case unseen && words().Reads.Ends(name) && !s.shapes.holds(results, isMessage):
		return reads
	case name == "append" && s.isConversation(call.Args[0].Type()):
		return builds
	case isPure(call):
		return 0
	case unseen:
		return s.resulting(call) | s.running(instr) | s.guarding(call)
	}
	return s.resulting(call) | s.running(instr)
}

// resulting tells whether a call makes a tool's result, and whether it is told which call that is for.
func (s *survey) resulting(call *ssa.CallCommon) traits {
	name, known := calleeName(call), listed(calleeObject(call), answering)
	makes := known || words().Results.In(name) && !words().Runs.Starts(name)
	keyed := slices.ContainsFunc(call.Args, func(arg ssa.Value) bool {
		return s.label(arg)&callParts == callID || known && s.label(arg)&toolName != 0
	})
	switch {
	case keyed && (makes || s.calleeTraits(call)&builds != 0):
		return answers | builds
	case makes:
		return builds
	}
	return 0
}

// running tells whether a call runs a tool with a model's arguments, and whether its output is kept.
func (s *survey) running(instr ssa.CallInstruction) traits {
	call := instr.Common()
	results := call.Signature().Results()
	if s.union(arguments(call))&toolArgs == 0 || results.Len() == 0 {
		return 0
	}
	named, looked := words().Runs.Starts(calleeName(call)), calleeObject(call) == nil && s.body(call) == nil
	switch output := s.isOutput(results.At(0).Type()); {
	case output && (named || looked) && isKept(instr.Value()):
		return runs | builds
	case named || output && looked:
		return runs
	}
	return 0
}

// isKept reports whether the first result of a call, which may be nil, is used.
func isKept(call *ssa.Call) bool {
	return call != nil && slices.ContainsFunc(users[ssa.Instruction](call), func(instr ssa.Instruction) bool {
		result, ok := instr.(*ssa.Extract)
		return !ok || result.Index == 0 && len(*result.Referrers()) > 0
	})
}

// guarding tells whether a call that cannot be seen is named as a guard of the loop.
func (s *survey) guarding(call *ssa.CallCommon) (t traits) {
	w, obj, names := words(), calleeObject(call), []string{calleeName(call)}
	remembers := obj == nil || obj.Signature().Recv() != nil
	if obj != nil && remembers {
		names = append(names, symbol.Member(obj), nameOf(arguments(call)[0]))
	}
	if remembers && s.union(call.Args)&toolArgs != 0 && anyIn(w.Detectors, names...) {
		t |= notices
	}
	if anyIn(w.Limits, names...) && anyIn(w.Bounds, names...) && anyVar(call.Signature().Results(), isVerdict) {
		t |= counts
	}
	return t
}

// isOutput reports whether a type can be what a tool returns.
func (s *survey) isOutput(t types.Type) bool {
	return types.ConvertibleTo(t, types.Typ[types.String]) || is[*types.Map](t) || types.IsInterface(t) && !isError(t) || s.isAnswer(t)
}

func isVerdict(t types.Type) bool { return isError(t) || isBasic(t, types.IsBoolean) }

func isMessage(s shape) bool { return s.message || s.call() }

// wording returns what the constants in an instruction tell a model.
func wording(instr ssa.Instruction) (t traits) {
	for _, operand := range operands(instr) {
		if text, ok := constString(operand); ok {
			t |= advice(text)
		}
	}
	return t
}

func advice(text string) (t traits) {
	if words().Codes.In(text) || leadingCode.MatchString(text) {
		t |= coded
	}
	if words().Retries.In(text) {
		t |= advises
	}
	return t
}
