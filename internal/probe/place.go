package probe

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// place describes where an operation stands in the site, and names the attempt in the user's words.
func (t *trial) place(m *machine, c *call, op *operation) {
	var stack []*frame
	for f := c.frame; f != t.frame.parent; f = f.parent {
		stack = append([]*frame{f}, stack...)
		if loop := f.fn.Blocks[f.block].Loop; t.isInnerService(f, loop) && c.takes {
			t.session = true
		}
		if f != t.frame && c.reach == "" && !strings.Contains(f.fn.Name, "$") && m.spanOf(f.fn).blunt && !m.spanOf(f.fn).remote {
			op.attempt.Blunt = true
		}
		op.retried = op.retried || f != t.frame && len(f.fn.Retries) > 0
	}
	if c.takes && slices.ContainsFunc(c.params(), func(arg *value) bool { return arg.typ.Kind == ir.Signature }) {
		// It hands message after message to a callback.
		t.session = true
	}
	op.top = t.topID()
	if len(stack) > 1 && t.cycle.library == nil {
		op.inputs |= m.inputsOf(&c.world, stack[1].args).taint
	}
	op.usersCode = c.value != nil || c.body != nil

	namer := t.frame.rootFrame()
	op.attempt.Name = namer.at.Name
	for i, f := range stack {
		intoLiteral := i+1 < len(stack) && stack[i+1].inRoot() && strings.Contains(stack[i+1].fn.Name, "$")
		runs := i == 0 && t.cycle.library != nil && t.cycle.form != site.Client
		switch {
		case intoLiteral:
			continue
		case f.inRoot() && !runs:
			namer, op.attempt.Name, op.call = f, f.at.Name, m.pos(f)
		case (runs || f.at.Callee == 0) && i+1 < len(stack) && !strings.Contains(stack[i+1].fn.Name, "$"):
			op.attempt.Name = stack[i+1].fn.Name
		case (runs || f.at.Callee == 0) && c.callee != nil && i+1 == len(stack) && !strings.Contains(c.callee.Name, "$"):
			op.attempt.Name = c.callee.Name
		case runs && i+1 == len(stack) && f.inRoot():
			op.attempt.Name = "the operation"
		default:
			continue
		}
		break
	}
	if t.cycle.library == nil && t.frame.parent == nil {
		op.call = m.pos(t.frame)
	}
	op.attempt.Chain = m.chain(namer)
}

// isInnerService reports whether a loop is one that an attempt runs until something ends it.
func (t *trial) isInnerService(f *frame, loop int) bool {
	return loop != 0 && (f != t.frame || !f.fn.Within(f.fn.Loops[max(t.cycle.loop, 1)-1].Header, loop) && t.cycle.loop != 0) &&
		f.fn.Loops[loop-1].Endless && !retriesAt(f.fn, ir.Point{Loop: loop})
}
