package candidate

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/inject"
)

// A call can be a retry although no function on its way has one: it is handed a retrying client, or its receiver is
// an interface with a retry helper behind it. This file finds those calls.

// ClientDepth is how many calls deep a study looks for the retry that a call is handed.
const ClientDepth = 6

// MakesClient holds for the functions and the types of a library whose clients retry what they are given.
func MakesClient(c *catalog.Catalog) func(pkg, name string) bool {
	return func(pkg, name string) bool {
		return slices.ContainsFunc(c.Package(pkg, ""), func(library *catalog.Library) bool {
			retry := library.Retry
			if retry == nil || retry.On == nil {
				return false
			}
			addsAttempts := func(o catalog.Option) bool { return catalog.Match(o.Names, name) && o.Sets[catalog.Interceptors] == "" }
			return !retry.BuiltIn || retry.Channel && slices.ContainsFunc(retry.Options, addsAttempts)
		})
	}
}

// ClientSlots returns the slots that may give a call something that retries, and reports whether it has that anyway.
func (f *Finder) ClientSlots(fn *ir.Func, call *ir.Instr) (slots []ir.Slot, holds bool) {
	if call.Op != ir.Call || !f.maySend(fn, call, ClientDepth) {
		return nil, false
	}
	operands := call.Args
	if callee := fn.Callee(call.Callee); callee == nil || f.KnowCallee(callee).Body == nil {
		operands = operands[:min(len(operands), 1)]
	}
	for _, r := range operands {
		has, from := f.carriers.Operand(fn, r)
		slots, holds = append(slots, from...), holds || has
	}
	return slots, holds
}

// IsHandedRetry reports whether a call may reach a retry that one of its operands carries.
func (f *Finder) IsHandedRetry(fn *ir.Func, call *ir.Instr) bool {
	slots, holds := f.ClientSlots(fn, call)
	return holds || f.injector.Variant != inject.Off && slices.ContainsFunc(slots, f.carriers.Slot)
}

// maySend reports whether a call sends a request, or may lead to one or to a callback by a way that is not known yet.
func (f *Finder) maySend(fn *ir.Func, call *ir.Instr, depth int) bool {
	callee := fn.Callee(call.Callee)
	if callee == nil {
		return calls.ErrorResult(fn.Type(call.Owner)) >= 0
	}
	if callee.Builtin {
		return false
	}
	switch k := f.KnowCallee(callee); {
	case k.Effect() == catalog.HTTP:
		return callee.Method
	case calls.IsStub(callee.Signature()):
		return true
	case k.Body != nil:
		return depth > 0 && len(f.SendsOf(k.Body, depth-1)) > 0
	default:
		return callee.Dynamic && k.Reach == "" && !k.Logs && calls.ErrorResult(callee.Signature()) >= 0
	}
}

type sendsKey struct {
	fn    *ir.Func
	depth int
}

// SendsOf returns the calls of a function that may send, and that lie in no retry of its own.
func (f *Finder) SendsOf(fn *ir.Func, depth int) []ir.Retry {
	key := sendsKey{fn, depth}
	sends, done := f.sends[key]
	if done {
		return sends
	}
	f.sends[key] = nil
	for p, in := range fn.Instrs() {
		isRetried := func(r ir.Retry) bool { return r.Point == p || r.Loop != 0 && fn.Within(p.Block, r.Loop) }
		// A loop over options or hooks has to run pass by pass, which it does not on the way to a retry.
		isHook := in.Callee == 0 && fn.Blocks[p.Block].Loop != 0
		if in.Op == ir.Call && !isHook && !slices.ContainsFunc(fn.Retries, isRetried) && f.maySend(fn, in, depth) {
			sends = append(sends, ir.Retry{Point: p, Handed: true})
		}
	}
	f.sends[key] = sends
	return sends
}
