package agent

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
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
func (s *survey) callTraits(instr ssa.CallInstruction) (t traits) {
	call, w := instr.Common(), words()
	obj, name, given := calleeObject(call), calleeName(call), s.union(arguments(call))
	unseen := s.body(call) == nil
	switch {
	case s.isAsk(call):
		return asks
	case listed(obj, failing):
		return flags
	case unseen && (name == "Do" || name == "Post") && given&toolArgs == 0 && call.Signature().Results().Len() == 2:
		return posts
	case s.decodesAnswer(instr):
		return decodes
	case unseen && w.Reads.Ends(name) && !s.shapes.holds(call.Signature().Results(), isMessage):
		return reads
	case isPure(call):
		if name == "append" && s.shapes.of(element(call.Args[0].Type())).message {
			return builds
		}
		return 0
	}
	keyed := slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return s.label(arg)&callParts == callID })
	if listed(obj, answering) || w.Results.In(name) && !w.Runs.Starts(name) {
		t |= builds
		keyed = keyed || listed(obj, answering) && given&toolName != 0
	}
	if keyed && (t|s.calleeTraits(call))&builds != 0 {
		t |= answers
	}
	if given&toolArgs != 0 && call.Signature().Results().Len() > 0 && (w.Runs.Starts(name) || obj == nil && unseen && s.isOutput(call.Signature().Results().At(0).Type())) {
		t |= runs
	}
	receiver := ""
	if obj != nil {
		receiver = member(obj)
	}
	remembers := obj == nil || obj.Signature().Recv() != nil
	if unseen && remembers && given&toolArgs != 0 && anyIn(w.Detectors, name, receiver) {
		t |= notices
	}
	if unseen && anyIn(w.Limits, name, receiver) && anyIn(w.Bounds, name, receiver) && anyVar(call.Signature().Results(), isVerdict) {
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

// isAsk reports whether a call asks a model: it is an SDK's, or it is named so,
// and its answer can hold tool calls or it takes a conversation.
func (s *survey) isAsk(call *ssa.CallCommon) bool {
	if listed(calleeObject(call), asking) {
		return true
	}
	sig, name := call.Signature(), calleeName(call)
	if !words().Asks.Starts(name) && !words().Models.In(name) || isPure(call) || sdkOf(objectPackage(call)).Result != "" {
		return false
	}
	remote := anyVar(sig.Params(), isContext) || anyVar(sig.Results(), isError)
	if body := s.body(call); body != nil && s.summarize(body).Traits&(posts|decodes) == 0 || call.StaticCallee() != nil && !remote {
		return false
	}
	if anyVar(sig.Params(), func(t types.Type) bool { return s.shapes.of(element(t)).call() }) {
		return false
	}
	answer := func(t types.Type) bool { return !is[*types.Slice](t) && s.shapes.holds(t, shape.call) }
	callback := func(t types.Type) bool { return is[*types.Signature](t) && answer(t) }
	return sig.Params().Len() > 0 && (anyVar(sig.Results(), answer) || anyVar(sig.Params(), callback)) ||
		anyVar(sig.Params(), s.isConversation) && sig.Results().Len() > 1
}

func (s *survey) isConversation(t types.Type) bool {
	return is[*types.Slice](t) && s.shapes.of(element(t)).message
}

// sendsConversation reports whether a call is given the messages so far, alone or in a request.
func (s *survey) sendsConversation(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	return ok && anyVar(call.Call.Signature().Params(), func(t types.Type) bool {
		return s.isConversation(t) || is[*types.Struct](deref(t)) && slices.ContainsFunc(parts(deref(t)), s.isConversation)
	})
}

func objectPackage(call *ssa.CallCommon) *types.Package {
	if obj := calleeObject(call); obj != nil {
		return obj.Pkg()
	}
	return nil
}

// decodesAnswer reports whether an instruction decodes JSON into something that holds tool calls.
func (s *survey) decodesAnswer(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok || len(call.Call.Args) != 2 {
		return false
	}
	name, target := calleeName(call.Common()), plain(call.Call.Args[1]).Type()
	return (name == "Unmarshal" || name == "Decode") && is[*types.Struct](deref(target)) &&
		!s.shapes.of(target).call() && s.shapes.holds(target, shape.call)
}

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
		if len(call.Args) >= 2 && (strings.Contains(name, "Equal") || pkg == "slices" && (name == "Contains" || name == "Index")) {
			return s.equated(call.Args[0], call.Args[1])
		}
		if pkg == "sync" && strings.Contains(name, "Store") {
			return s.label(call.Args[1])
		}
		params := s.imported(calleeObject(call)).Compares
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
