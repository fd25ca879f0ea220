package agents

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// judge returns the failure that a reply, which is given at pos, tells of. It has no flaw if the reply is none.
func (s *survey) judge(r *reply, pos token.Pos) Failure {
	err, check := r.failedCheck()
	f := s.failure(r, origin(err), pos)
	f.Check = check
	if r.traits&flags == 0 && (err == nil || !s.toolNotes.guessed(guesser.TellsOfFailure(f.Text), pos)) {
		return Failure{}
	}
	if len(r.inputs) == 0 && s.toolNotes.guessed(guesser.VagueFailure(f.Text), pos) {
		f.Flaw = Vague
		return f
	}
	excuse := s.excuse(f, r, err)
	if !excuse.Holds() {
		f.Flaw = Hidden
		return f
	}
	s.toolNotes[excuse] = true
	if r.traits&(coded|advises) != coded|advises && !s.mayAdvise(r) {
		f.Flaw = Unguided
	}
	return f
}

// excuse returns why a reply hides no error from the model, or no reason if it does hide one.
func (s *survey) excuse(f Failure, r *reply, err ssa.Value) site.Reason {
	switch {
	case f.Argument:
		return because("tool.argument", "the tool's arguments are at fault, and the text can say so", f.Pos)
	case f.Op == "":
		return because("tool.no-error", "no error of a failed call is at hand", f.Pos)
	case encodes(origin(err)).Fired():
		return encodes(origin(err)).Reason(f.Pos)
	case isExamined(err):
		return because("tool.examined", "the answer is chosen by testing the error", f.Pos)
	case !s.isFixed(r, origin(err)):
		return because("tool.cause", "the answer holds more than constants and what the failed call was given", f.Pos)
	case guesser.GivesReason(f.Text).Fired():
		return guesser.GivesReason(f.Text).Reason(f.Pos)
	}
	return site.Reason{}
}

func encodes(op *ssa.Call) guess.Hit { return guesser.EncodesAnswer(calleeName(op.Common())) }

// raise returns the failure that leaves as a protocol error. That is a flaw
// if the tool's work failed: the protocol provides for refusing a malformed call.
func (s *survey) raise(r *reply, op *ssa.Call, pos token.Pos) Failure {
	f := s.failure(r, op, pos)
	_, f.Check = r.failedCheck()
	f.Raised, f.Flaw = true, Unguided
	switch {
	case op == nil, f.Argument:
		s.toolNotes[because("tool.refusal", "the Go error refuses the call, and tells of no work that failed", pos)] = true
	case !s.toolNotes.guessed(encodes(op), pos):
		f.Flaw = Protocol
	}
	return f
}

func (s *survey) failure(r *reply, op *ssa.Call, pos token.Pos) Failure {
	f := Failure{Pos: pos, Text: strings.Join(r.texts, " ")}
	if op == nil {
		f.Argument = s.toolNotes.guessed(guesser.BlamesArguments(f.Text), pos)
		return f
	}
	f.Op, f.Argument = calleeName(op.Common()), s.parses(op)
	if call := s.callAt(op.Pos()); call != nil && len(types.ExprString(call.Fun)) <= maxOpName {
		f.Op = types.ExprString(call.Fun)
	}
	return f
}

// maxOpName is the length past which a chain of calls is named by its last link.
const maxOpName = 40

// failedCheck returns the error that the nearest branch has found, and the place of that test if it is sure to have.
func (r *reply) failedCheck() (ssa.Value, token.Pos) {
	if len(r.via) > 0 {
		if err, failed := errorTest(r.via[0].From); failed == r.via[0].To {
			if r.unsure {
				return err, token.NoPos
			}
			return err, ssautil.Condition(r.via[0].From).Pos()
		}
	}
	return nil, token.NoPos
}

// isNil reports whether a reply is nil, as written or as a branch has found it.
func (r *reply) isNil() bool {
	return len(r.texts) == 0 && !slices.ContainsFunc(r.inputs, func(input ssa.Value) bool {
		return !slices.ContainsFunc(r.via, func(e edge) bool {
			err, failed := errorTest(e.From)
			return err == input && failed != e.To
		})
	})
}

// origin returns the call that gives an error, which may be nil.
func origin(err ssa.Value) *ssa.Call {
	if phi, ok := err.(*ssa.Phi); ok {
		if i := slices.IndexFunc(phi.Edges, func(v ssa.Value) bool { return callOf(v) != nil }); i >= 0 {
			err = phi.Edges[i]
		}
	}
	return callOf(err)
}

// culprit returns the call whose error is part of a reply, or else the one whose outcome has led to it; or nil.
func culprit(r *reply) *ssa.Call {
	for _, input := range r.inputs {
		if call := origin(input); call != nil && isError(input.Type()) && !wraps(call) {
			return call
		}
	}
	if len(r.via) == 0 {
		return nil
	}
	for v := range sources(ssautil.Condition(r.via[0].From)) {
		if call, ok := v.(*ssa.Call); ok && (canFail(call.Common()) || takesContext(call.Common())) {
			return call
		}
	}
	return nil
}

// wraps reports whether a call makes an error out of a text or another error.
func wraps(call *ssa.Call) bool {
	return isError(call.Type()) && (takesError(call.Common()) || guesser.MakesError(calleeName(call.Common())).Fired())
}

// parses reports whether a call only takes the tool's arguments apart.
func (s *survey) parses(op *ssa.Call) bool {
	call := op.Common()
	fetched := func(input ssa.Value) bool {
		from := callOf(input)
		return from != nil && from != op && isWork(from.Common()) && !s.parses(from)
	}
	if slices.ContainsFunc(s.parts(call.Args...).inputs, fetched) {
		return false
	}
	if s.toolNotes.guessed(guesser.ParsesArguments(calleeName(call)), op.Pos()) || isPure(call) && !encodes(op).Fired() {
		return true
	}
	return !takesContext(call) && slices.ContainsFunc(arguments(call), func(arg ssa.Value) bool {
		return isRequest(arg.Type()) || call.Signature().Recv() == nil && is[*types.Map](arg.Type())
	})
}

// isFixed reports whether a reply holds nothing but constants and what the failed call was given.
func (s *survey) isFixed(r *reply, op *ssa.Call) bool {
	given := s.parts(op.Call.Args...).inputs
	return len(r.texts) > 0 && !slices.ContainsFunc(r.inputs, func(input ssa.Value) bool {
		wasGiven := slices.ContainsFunc(given, func(v ssa.Value) bool { return sameValue(v, input) })
		return !wasGiven || !isBasic(input.Type(), types.IsString|types.IsNumeric)
	})
}

// sameValue reports whether two values are one, or are read from the same field.
func sameValue(a, b ssa.Value) bool {
	fieldA, _ := fieldOf(loaded(a))
	fieldB, _ := fieldOf(loaded(b))
	return a == b || fieldA != nil && fieldA == fieldB
}

// isExamined reports whether anything asks what kind of error it is.
func isExamined(err ssa.Value) bool {
	return slices.ContainsFunc(ssautil.Users[ssa.Instruction](err), func(instr ssa.Instruction) bool {
		switch instr := instr.(type) {
		case *ssa.BinOp:
			return !isNil(instr.Y)
		case *ssa.TypeAssert:
			return true
		case *ssa.Call:
			isKind := func(t types.Type) bool { return isBasic(t, types.IsBoolean|types.IsInteger) }
			isTest := func(next *ssa.Call) bool { return isBasic(next.Type(), types.IsBoolean) }
			return anyVar(instr.Call.Signature().Results(), isKind) ||
				slices.ContainsFunc(ssautil.Users[*ssa.Call](instr), isTest)
		}
		return false
	})
}

// mayAdvise reports whether code that is out of sight has a hand in a reply.
func (s *survey) mayAdvise(r *reply) bool {
	return r.foreign || slices.ContainsFunc(r.inputs, func(input ssa.Value) bool {
		call := callOf(input)
		if call == nil || !takesError(call.Common()) {
			return len(r.texts) == 0 && !isError(input.Type())
		}
		return s.body(call.Common()) == nil || (r.traits|s.calleeTraits(call.Common()))&(coded|advises) == coded|advises
	})
}
