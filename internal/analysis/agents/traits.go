package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/guess"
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
			owner := shape{message: guesser.RoleField(key).Fired(), content: !guesser.OwnIDField(key).Fired()}
			return s.entryTraits(owner, key, instr.Value) | wording(instr)
		}
	case *ssa.BinOp:
		tool, _ := constString(instr.Y)
		if instr.Op == token.EQL && tool != "" && s.label(instr.X)&callParts == toolName {
			return runs
		}
		if s.namesLimit(instr) {
			return counts
		}
	case *ssa.UnOp:
		if instr.Op == token.ARROW && bringsWork(instr.X) {
			return reads
		}
	case *ssa.Select:
		receivesWork := func(c *ssa.SelectState) bool { return c.Send == nil && bringsWork(c.Chan) }
		if instr.Blocking && slices.ContainsFunc(instr.States, receivesWork) {
			return reads
		}
	}
	return wording(instr)
}

// copiesCall reports whether a struct gets a call's arguments and no text: it restates the call, and does not answer it.
func (s *survey) copiesCall(base ssa.Value) bool {
	sets := func(names func(string) guess.Hit) bool {
		return slices.ContainsFunc(ssautil.Users[*ssa.FieldAddr](base), func(addr *ssa.FieldAddr) bool {
			return names(nameOf(addr)).Fired() && len(ssautil.Users[*ssa.Store](addr)) > 0
		})
	}
	return sets(guesser.ArgumentsField) && !sets(guesser.ContentField)
}

// bringsWork reports whether a channel carries more than a signal.
func bringsWork(channel ssa.Value) bool {
	fields, ok := element(channel.Type()).Underlying().(*types.Struct)
	return (!ok || fields.NumFields() > 0) && !guesser.TimerChannel(nameOf(channel)).Fired()
}

// entryTraits judges a value that is put in a field of a struct, or under a key of a map.
func (s *survey) entryTraits(owner shape, key string, v ssa.Value) traits {
	switch l := s.label(v); {
	case isTrue(v) && guesser.FailureFlag(key).Fired():
		return flags
	case l&callID != 0 && guesser.CallIDField(key).Fired() && (owner.content || owner.message):
		return answers | builds // a message with the call's ID
	case owner.message && l&callParts == toolName && guesser.ToolNameField(key).Fired():
		return answers | builds // a message with the tool's name
	case owner.result && l.addresses():
		return answers | builds
	case owner.result, owner.message && guesser.RoleField(key).Fired():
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
	if _, background := instr.(*ssa.Go); background && !makesChannel(instr.Parent()) {
		t &^= asks // nothing brings the answer back
	}
	return t
}

func makesChannel(fn *ssa.Function) bool {
	for range ssautil.Instructions[*ssa.MakeChan](fn) {
		return true
	}
	return false
}

// calleeTraits returns the traits of the functions that a call runs, or is handed.
func (s *survey) calleeTraits(call *ssa.CallCommon) traits {
	t := s.imported(ssautil.Callee(call)).Traits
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
	name, unseen := calleeName(call), s.body(call) == nil
	switch {
	case s.isAsk(call):
		return asks
	case listed(ssautil.Callee(call), failing):
		return flags
	case unseen && s.isRequestCall(call):
		return posts
	case s.decodesAnswer(instr):
		return decodes
	case unseen && s.readsInput(call):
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

// isRequestCall reports whether a call looks like an HTTP client's. One with a tool's arguments is that tool's work.
func (s *survey) isRequestCall(call *ssa.CallCommon) bool {
	named := guesser.ModelRequest(calleeName(call)).Fired()
	return named && call.Signature().Results().Len() == 2 && s.union(call.Args)&toolArgs == 0
}

// readsInput reports whether a call that cannot be seen waits for input. One that gives a message reads the model's answer.
func (s *survey) readsInput(call *ssa.CallCommon) bool {
	named := guesser.ReadsInput(calleeName(call))
	return named.Fired() && !s.shapes.holds(call.Signature().Results(), isMessage) && s.loopNotes.guessed(named, call.Pos())
}

// resulting tells whether a call makes a tool's result, and whether it is told which call that is for.
func (s *survey) resulting(call *ssa.CallCommon) traits {
	name, known := calleeName(call), listed(ssautil.Callee(call), answering)
	makes := known || guesser.ToolResultType(name).Fired() && !guesser.RunsTool(name).Fired()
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
	named := s.loopNotes.guessed(guesser.RunsTool(calleeName(call)), call.Pos())
	looked := ssautil.Callee(call) == nil && s.body(call) == nil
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
	return call != nil && slices.ContainsFunc(ssautil.Users[ssa.Instruction](call), func(instr ssa.Instruction) bool {
		result, ok := instr.(*ssa.Extract)
		return !ok || result.Index == 0 && len(*result.Referrers()) > 0
	})
}

// guarding tells whether a call that cannot be seen is named as a guard of the loop.
func (s *survey) guarding(call *ssa.CallCommon) (t traits) {
	obj, names := ssautil.Callee(call), []string{calleeName(call)}
	remembers := obj == nil || obj.Signature().Recv() != nil
	if obj != nil && remembers {
		names = append(names, ssautil.FuncName(obj), nameOf(arguments(call)[0]))
	}
	if remembers && s.union(call.Args)&toolArgs != 0 && s.loopNotes.guessed(guesser.DetectsRepeats(names...), call.Pos()) {
		t |= notices
	}
	checksBound := anyVar(call.Signature().Results(), isYesOrNo) && guesser.BoundsSteps(names...).Fired()
	if checksBound && s.loopNotes.guessed(guesser.CountsSteps(names...), call.Pos()) {
		t |= counts
	}
	return t
}

// isOutput reports whether a type can be what a tool returns.
func (s *survey) isOutput(t types.Type) bool {
	if types.IsInterface(t) && !isError(t) {
		return true
	}
	return types.ConvertibleTo(t, types.Typ[types.String]) || is[*types.Map](t) || s.isAnswer(t)
}

func isYesOrNo(t types.Type) bool { return isError(t) || isBasic(t, types.IsBoolean) }

func isMessage(s shape) bool { return s.message || s.call() }

// wording returns what the constants in an instruction tell a model.
func wording(instr ssa.Instruction) (t traits) {
	for _, operand := range ssautil.Operands(instr) {
		if text, ok := constString(operand); ok {
			t |= advice(text)
		}
	}
	return t
}

func advice(text string) (t traits) {
	if guesser.GivesCode(text).Fired() {
		t |= coded
	}
	if guesser.AdvisesOnRetry(text).Fired() {
		t |= advises
	}
	return t
}
