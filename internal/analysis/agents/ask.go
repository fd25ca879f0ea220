package agents

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isAsk reports whether a call asks a model. Unless it is an SDK's, two of three
// signs must agree: its name, what it is given, and what it answers.
func (s *survey) isAsk(call *ssa.CallCommon) bool {
	if listed(calleeObject(call), asking) {
		return true
	}
	params, results := call.Signature().Params(), call.Signature().Results()
	if !s.mayBeRemote(call) || params.Len() == 0 || anyVar(params, func(t types.Type) bool { return s.shapes.of(element(t)).call() }) {
		return false
	}
	answer := func(t types.Type) bool { return !is[*types.Slice](t) && s.shapes.holds(t, shape.call) }
	callback := func(t types.Type) bool { return is[*types.Signature](t) && answer(t) }
	request := anyVar(params, isContext) && results.Len() > 1
	switch name := calleeName(call); {
	case words().Models.In(name) && request && isString(results.At(0).Type()):
		return true // the tool calls are in the text
	case words().Models.In(name) || words().Asks.Starts(name):
		return anyVar(results, answer) || anyVar(params, callback) || anyVar(params, s.isConversation) && results.Len() > 1
	}
	return request && call.StaticCallee() == nil && anyVar(params, is[*types.Slice]) && slices.ContainsFunc(parts(deref(results.At(0).Type())), s.isCallList)
}

// mayBeRemote reports whether a call can lead to a model by a way that its traits do not show.
func (s *survey) mayBeRemote(call *ssa.CallCommon) bool {
	if isPure(call) || sdkOf(objectPackage(call)).Result != "" {
		return false
	}
	if body := s.body(call); body != nil && s.summarize(body).Traits&(posts|decodes) == 0 {
		return false
	}
	return call.StaticCallee() == nil || anyVar(call.Signature().Params(), isContext) || anyVar(call.Signature().Results(), isError)
}

func (s *survey) isCallList(t types.Type) bool {
	return is[*types.Slice](t) && s.shapes.of(element(t)).call()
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
