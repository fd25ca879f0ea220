package agents

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// isAsk reports whether a call asks a model. Unless it is an SDK's, two of three
// signs must agree: its name, what it is given, and what it answers.
func (s *survey) isAsk(call *ssa.CallCommon) bool {
	if listed(ssautil.Callee(call), asking) {
		return true
	}
	params, results := call.Signature().Params(), call.Signature().Results()
	toolCalls := func(t types.Type) bool { return s.shapes.of(element(t)).call() }
	if !s.mayBeRemote(call) || params.Len() == 0 || anyVar(params, toolCalls) {
		return false
	}
	answer := func(t types.Type) bool { return !is[*types.Slice](t) && s.shapes.holds(t, shape.call) }
	callback := func(t types.Type) bool { return is[*types.Signature](t) && answer(t) }
	request := anyVar(params, isContext) && results.Len() > 1
	model := guesser.ModelCall(calleeName(call))
	switch named := cmp.Or(model, guesser.ModelQuestion(calleeName(call))); {
	case model.Fired() && request && isString(results.At(0).Type()): // the tool calls are in the text
		return s.loopNotes.guessed(model, call.Pos())
	case named.Fired():
		converses := anyVar(params, s.isConversation) && results.Len() > 1
		typed := converses || anyVar(results, answer) || anyVar(params, callback)
		return typed && s.loopNotes.guessed(named, call.Pos())
	case request && call.StaticCallee() == nil && anyVar(params, is[*types.Slice]):
		return slices.ContainsFunc(parts(deref(results.At(0).Type())), s.isCallList)
	}
	return false
}

// mayBeRemote reports whether a call can lead to a model by a way that its traits do not show.
func (s *survey) mayBeRemote(call *ssa.CallCommon) bool {
	if isPure(call) || isMCP(objectPackage(call)) {
		return false
	}
	if body := s.body(call); body != nil && s.summarize(body).Traits&(posts|decodes) == 0 {
		return false
	}
	return call.StaticCallee() == nil || takesContext(call) || canFail(call)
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
	if !guesser.DecodesInto(name).Fired() {
		return false
	}
	return is[*types.Struct](deref(target)) && !s.shapes.of(target).call() && s.shapes.holds(target, shape.call)
}
