package agents

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
)

var (
	leadingCode = regexp.MustCompile(`^\[?[A-Za-z]+(_[A-Za-z]+)+\]?:`)
	formatVerb  = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z]`)
)

// openingWords is how soon a text that is not marked as a failure must say that it is one.
const openingWords = 5

// judge returns the failure that a reply tells of. It has no flaw if the reply is none.
func (s *survey) judge(r *reply) Failure {
	err, check := r.failedCheck()
	f := s.failure(r, origin(err))
	f.Check = check
	opening := catalog.Split(f.Text)
	said := words().Failures.In(strings.Join(opening[:min(len(opening), openingWords)], " "))
	if r.traits&flags == 0 && (err == nil || !said) {
		return Failure{}
	}
	switch {
	case len(r.inputs) == 0 && isVague(f.Text):
		f.Flaw = Vague
	case f.Op != "" && !f.Argument && s.hides(r, err) && !words().Reasons.In(f.Text):
		f.Flaw = Hidden
	case r.traits&(coded|advises) != coded|advises && !s.mayAdvise(r):
		f.Flaw = Unguided
	}
	return f
}

// raise returns the failure that leaves as a protocol error. That is a flaw
// if the tool's work failed: the protocol provides for refusing a malformed call.
func (s *survey) raise(r *reply, op *ssa.Call) Failure {
	f := s.failure(r, op)
	_, f.Check = r.failedCheck()
	f.Raised, f.Flaw = true, Unguided
	if op != nil && !f.Argument && !words().Encoders.In(calleeName(op.Common())) {
		f.Flaw = Protocol
	}
	return f
}

func (s *survey) failure(r *reply, op *ssa.Call) Failure {
	f := Failure{Text: strings.Join(r.texts, " ")}
	if op == nil {
		f.Argument = words().Complaints.In(f.Text)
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
		if err, failed := errorTest(r.via[0].from); failed == r.via[0].to {
			if r.unsure {
				return err, token.NoPos
			}
			return err, condition(r.via[0].from).Pos()
		}
	}
	return nil, token.NoPos
}

// isNil reports whether a reply is nil, as written or as a branch has found it.
func (r *reply) isNil() bool {
	return len(r.texts) == 0 && !slices.ContainsFunc(r.inputs, func(input ssa.Value) bool {
		return !slices.ContainsFunc(r.via, func(e edge) bool {
			err, failed := errorTest(e.from)
			return err == input && failed != e.to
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
		if call := origin(input); call != nil && isError(input.Type()) && call.Call.Signature().Results().Len() > 0 && !wraps(call) {
			return call
		}
	}
	if len(r.via) == 0 {
		return nil
	}
	for v := range sources(condition(r.via[0].from)) {
		if call, ok := v.(*ssa.Call); ok && (anyVar(call.Call.Signature().Results(), isError) || anyVar(call.Call.Signature().Params(), isContext)) {
			return call
		}
	}
	return nil
}

// wraps reports whether a call makes an error out of a text or another error.
func wraps(call *ssa.Call) bool {
	name := calleeName(call.Common())
	return isError(call.Type()) && (anyVar(call.Call.Signature().Params(), isError) || name == "New" || words().Failures.In(name) && name != "Err")
}

// parses reports whether a call only takes the tool's arguments apart.
func (s *survey) parses(op *ssa.Call) bool {
	call := op.Common()
	if slices.ContainsFunc(s.parts(call.Args...).inputs, func(input ssa.Value) bool {
		from := callOf(input)
		return from != nil && from != op && anyVar(from.Call.Signature().Results(), isError) && !isPure(from.Common()) && !s.parses(from)
	}) {
		return false // it works on what the tool has fetched
	}
	if name := calleeName(call); words().Parsers.In(name) || isPure(call) && !words().Encoders.In(name) {
		return true
	}
	return !anyVar(call.Signature().Params(), isContext) && slices.ContainsFunc(arguments(call), func(arg ssa.Value) bool {
		return isRequest(arg.Type()) || call.Signature().Recv() == nil && is[*types.Map](arg.Type())
	})
}

// hides reports whether a reply is the same whatever the error: it holds
// nothing but constants and what the failed call was given, and nothing has looked into the error.
func (s *survey) hides(r *reply, err ssa.Value) bool {
	op := origin(err)
	if words().Encoders.In(calleeName(op.Common())) || len(r.texts) == 0 || isExamined(err) {
		return false
	}
	given := s.parts(op.Call.Args...).inputs
	return !slices.ContainsFunc(r.inputs, func(input ssa.Value) bool {
		return !isBasic(input.Type(), types.IsString|types.IsNumeric) || !slices.ContainsFunc(given, func(v ssa.Value) bool { return sameValue(v, input) })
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
	return slices.ContainsFunc(users[ssa.Instruction](err), func(instr ssa.Instruction) bool {
		switch instr := instr.(type) {
		case *ssa.BinOp:
			return !isNil(instr.Y)
		case *ssa.TypeAssert:
			return true
		case *ssa.Call:
			return anyVar(instr.Call.Signature().Results(), func(t types.Type) bool { return isBasic(t, types.IsBoolean|types.IsInteger) }) ||
				slices.ContainsFunc(users[*ssa.Call](instr), func(next *ssa.Call) bool { return isBasic(next.Type(), types.IsBoolean) })
		}
		return false
	})
}

// mayAdvise reports whether code that is out of sight has a hand in a reply.
func (s *survey) mayAdvise(r *reply) bool {
	return r.foreign || slices.ContainsFunc(r.inputs, func(input ssa.Value) bool {
		call := callOf(input)
		if call == nil || !anyVar(call.Call.Signature().Params(), isError) {
			return len(r.texts) == 0 && !isError(input.Type())
		}
		return s.body(call.Common()) == nil || (r.traits|s.calleeTraits(call.Common()))&(coded|advises) == coded|advises
	})
}

// isVague reports whether a text says that something failed, and no more.
func isVague(text string) bool {
	w := words()
	rest := catalog.Split(formatVerb.ReplaceAllString(text, ""))
	for len(rest) > 0 {
		switch {
		case len(rest) > 1 && w.Failures.Is(rest[0]+" "+rest[1]):
			rest = rest[2:]
		case w.Failures.Is(rest[0]) && rest[0] != "unavailable", w.Fillers.Is(rest[0]):
			rest = rest[1:]
		default:
			return false
		}
	}
	return w.Failures.In(text)
}
