package trial

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// Locate describes where an operation stands in the site, and names the attempt in the user's words.
func (t *Trial) Locate(c *calls.Call, op *state.Operation) {
	m := t.m
	var stack []*machine.Frame
	for f := c.Frame; f != t.Frame.Parent; f = f.Parent {
		stack = append([]*machine.Frame{f}, stack...)
		if loop := f.Func.Blocks[f.Block].Loop; t.IsInnerService(f, loop) && c.Takes {
			t.Session = true
		}
		isCallee := f != t.Frame && !strings.Contains(f.Func.Name, "$")
		if isCallee && c.Reach == "" && m.SummaryOf(f.Func).Blunt && !m.SummaryOf(f.Func).Remote {
			op.Attempt.Blunt = true
		}
		op.Ignored = op.Ignored || t.Form == site.Redelivery && dropsResult(f)
		op.Retried = op.Retried || f != t.Frame && len(f.Func.Retries) > 0
	}
	if c.Takes && slices.ContainsFunc(c.Params(), func(arg *value.Value) bool { return arg.Type.Kind == ir.Signature }) {
		// It hands message after message to a callback.
		t.Session = true
	}
	op.Top, op.Unheard = t.TopID(), t.Cycle.Library == nil && len(stack) > 1 && !t.Frame.Func.Uses(t.Frame.Instr.Dst)
	t.Cycle.Errors.Declarers[op.ID] = declarerOf(c)
	if c.Trace.Failed != nil {
		op.Work = m.InputsOf(&c.Path, c.Params()).Taint
	}
	if len(stack) > 1 && t.Cycle.Library == nil {
		t.addCallersInputs(c, op, stack[1])
	}
	op.UsersCode = c.FuncValue != nil || c.Body != nil

	namer := t.Frame.RootFrame()
	op.Attempt.Name = namer.Instr.Name
	for i, f := range stack {
		intoLiteral := i+1 < len(stack) && stack[i+1].InRoot() && strings.Contains(stack[i+1].Func.Name, "$")
		runs := i == 0 && t.Cycle.Library != nil && t.Cycle.Form != site.Client
		switch {
		case intoLiteral:
			continue
		case f.InRoot() && !runs:
			namer, op.Attempt.Name, op.Call = f, f.Instr.Name, m.Pos(f)
		case (runs || f.Instr.Callee == 0) && i+1 < len(stack) && !strings.Contains(stack[i+1].Func.Name, "$"):
			op.Attempt.Name = stack[i+1].Func.Name
		case (runs || f.Instr.Callee == 0) && c.Target != nil && i+1 == len(stack) && !strings.Contains(c.Target.Name, "$"):
			op.Attempt.Name = c.Target.Name
		case runs && i+1 == len(stack) && f.InRoot():
			op.Attempt.Name = "the operation"
		default:
			continue
		}
		break
	}
	if t.Cycle.Library == nil && t.Frame.Parent == nil {
		op.Call = m.Pos(t.Frame)
	}
	op.Attempt.Chain = m.Chain(namer)
	op.Attempt.SignsIn = m.Guess.SignsIn(calls.LastName(op.Attempt.Name)).Fired()
	op.Attempt.Passed = op.Callback && len(op.Attempt.Chain) == 1
}

// addCallersInputs has an operation depend on what the site's own call is given, in case that was lost on the way down.
// A catalogued call shows all that it sends, so only an item or a random choice is passed on to it.
func (t *Trial) addCallersInputs(c *calls.Call, op *state.Operation, called *machine.Frame) {
	passed := ^value.Taint(0)
	if c.Entry != nil && c.Reach == catalog.Remote {
		passed = value.FromItem | value.FromRandom | value.FromClock
	}
	op.Inputs |= t.m.InputsOf(&c.Path, called.Args).Taint & passed
	if params := called.Args; c.Trace.Failed != nil {
		if called.Func.Method {
			params = params[1:]
		}
		op.Work |= t.m.InputsOf(&c.Path, params).Taint & passed
	}
}

// dropsResult reports whether the call that a frame is making returns only an error, which nothing reads.
func dropsResult(f *machine.Frame) bool {
	return f.Instr.Op == ir.Call && calls.IsErrorType(f.Func.Type(f.Instr.Type)) && !f.Func.Uses(f.Instr.Dst)
}
