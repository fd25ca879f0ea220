package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/inject"
)

// A call can be a retry although no function on its way has one: it is handed a retrying client, or its receiver is
// an interface with a retry helper behind it. This file finds those calls.

// How far a study looks for the retry that a call is handed.
const (
	clientDepth  = 6 // in calls
	fuelToClient = 30_000
)

// Wire returns an engine for a view of the program in which one package is a copy, and in which each slot holds
// what a variant of the wiring puts there. It is called once the retries of e's own package are known.
func (e *Engine) Wire(view *ir.Program, variant int) *Engine {
	wired := newEngine(view, e.Catalog, e.failures, e.carriers)
	wired.injector.Variant = variant
	return wired
}

// Carriers returns the wiring that is visible from the package.
func (e *Engine) Carriers() *wiring.Carriers { return e.carriers }

// makesClient holds for the functions and the types of a library whose clients retry what they are given.
func makesClient(c *catalog.Catalog) func(pkg, name string) bool {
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
func (e *Engine) ClientSlots(fn *ir.Func, call *ir.Instr) (slots []ir.Slot, holds bool) {
	if call.Op != ir.Call || !e.maySend(fn, call, clientDepth) {
		return nil, false
	}
	operands := call.Args
	if callee := fn.Callee(call.Callee); callee == nil || e.KnowCallee(callee).Body == nil {
		operands = operands[:min(len(operands), 1)]
	}
	for _, r := range operands {
		has, from := e.carriers.Operand(fn, r)
		slots, holds = append(slots, from...), holds || has
	}
	return slots, holds
}

// isHandedRetry reports whether a call may reach a retry that one of its operands carries.
func (e *Engine) isHandedRetry(fn *ir.Func, call *ir.Instr) bool {
	slots, holds := e.ClientSlots(fn, call)
	return holds || e.injector.Variant != inject.Off && slices.ContainsFunc(slots, e.carriers.Slot)
}

// maySend reports whether a call sends a request, or may lead to one or to a callback by a way that is not known yet.
func (e *Engine) maySend(fn *ir.Func, call *ir.Instr, depth int) bool {
	callee := fn.Callee(call.Callee)
	if callee == nil {
		return returnsError(fn.Type(call.Owner))
	}
	if callee.Builtin {
		return false
	}
	switch k := e.KnowCallee(callee); {
	case k.Effect() == catalog.HTTP:
		return callee.Method
	case calls.IsStub(callee.Signature()):
		return true
	case k.Body != nil:
		return depth > 0 && len(e.sendsOf(k.Body, depth-1)) > 0
	default:
		return callee.Dynamic && k.Reach == "" && !k.Logs && returnsError(callee.Signature())
	}
}

func returnsError(sig *ir.Type) bool {
	return slices.ContainsFunc(sig.Returns, func(t ir.TypeID) bool { return calls.IsErrorType(sig.Of(t)) })
}

type sendsKey struct {
	fn    *ir.Func
	depth int
}

// sendsOf returns the calls of a function that may send, and that lie in no retry of its own.
func (e *Engine) sendsOf(fn *ir.Func, depth int) []ir.Retry {
	key := sendsKey{fn, depth}
	sends, done := e.sends[key]
	if done {
		return sends
	}
	e.sends[key] = nil
	for p, in := range fn.Instrs() {
		isRetried := func(r ir.Retry) bool { return r.Point == p || r.Loop != 0 && fn.Within(p.Block, r.Loop) }
		// A loop over options or hooks has to run pass by pass, which it does not on the way to a retry.
		isHook := in.Callee == 0 && fn.Blocks[p.Block].Loop != 0
		if in.Op == ir.Call && !isHook && !slices.ContainsFunc(fn.Retries, isRetried) && e.maySend(fn, in, depth) {
			sends = append(sends, ir.Retry{Point: p, Handed: true})
		}
	}
	e.sends[key] = sends
	return sends
}

// Wiring is what a study has had to do with the things that are wired in.
type Wiring struct {
	Passages []Passage // the calls between the site and a retry that it is handed
	Needs    []ir.Slot // as in [ir.Func]
	Variants int       // how many things there are to choose from, where the site calls one
}

// StudyWiring is [Engine.Study], and also tells what the observation owes to the wiring, or lacks for want of it.
func (e *Engine) StudyWiring(fn *ir.Func, candidate ir.Retry) (found *Observation, _ Wiring) {
	e.passed = nil
	record := e.injector.Watch(func() { found = e.Study(fn, candidate) })
	if found.Site != nil {
		found.Site.Wiring = record.Used
	}
	return found, Wiring{e.passed, record.Needs, record.Variants}
}

// A Passage is a call that a study has gone through on its way to a retry that it was handed.
type Passage struct {
	Func *ir.Func
	ir.Retry
}

// StudyPassage tries a call as the package that wires its function would, or returns nil if that gives it no retry.
func (e *Engine) StudyPassage(p Passage) *Observation {
	found, done := e.passages[p]
	if !done {
		variant := e.injector.Variant
		defer func() { e.injector.Variant = variant }()
		if e.injector.Variant = 0; e.isHandedRetry(p.Func, p.Func.Instr(p.Point)) {
			found, _ = e.StudyWiring(p.Func, p.Retry)
		}
		e.passages[p] = found
	}
	return found
}
