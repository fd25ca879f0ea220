package candidate

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/inject"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// A Finder looks for the candidates of one program.
type Finder struct {
	*calls.Program
	carriers    *wiring.Carriers
	injector    *inject.Injector
	sends       map[sendsKey][]ir.Retry
	seesClients bool
}

// NewFinder returns a finder that goes by the injector's variant of the wiring.
func NewFinder(p *calls.Program, carriers *wiring.Carriers, injector *inject.Injector) *Finder {
	f := &Finder{Program: p, carriers: carriers, injector: injector, sends: map[sendsKey][]ir.Retry{}}
	f.seesClients = f.seeClients(p.Code.Near())
	return f
}

// In returns a function's loops, its recursion and the calls that may retry, inner ones first.
// The functions that it calls must have been studied, so that the helpers among them are known.
func (f *Finder) In(fn *ir.Func) (candidates []ir.Retry) {
	recursive := false
	var detour *ir.Retry // the first call that leads back by way of other functions
	for b, block := range fn.Blocks {
		for i := range block.Instrs {
			in, at := &block.Instrs[i], ir.Retry{Point: ir.Point{Block: b, Index: i}}
			switch {
			case f.TargetOf(fn, in) == fn:
				if at.Recursive = true; !recursive {
					candidates = append(candidates, at)
				}
				recursive = true
			case in.Op != ir.Call:
			case f.mayRetry(fn, in):
				candidates = append(candidates, at)
			case detour == nil && f.mayRetryThrough(fn, f.detourOf(fn, in)):
				detour = &ir.Retry{Point: at.Point, Recursive: true}
			case f.IsHandedRetry(fn, in):
				at.Handed = true
				candidates = append(candidates, at)
			}
		}
	}
	if detour != nil && !recursive {
		candidates = append(candidates, *detour)
	}
	for loop := len(fn.Loops); loop > 0; loop-- {
		candidates = append(candidates, ir.Retry{Point: ir.Point{Loop: loop}})
	}
	return candidates
}

// Spawns returns the go statements of a function that start a literal with a retry.
func (f *Finder) Spawns(fn *ir.Func) (spawns []ir.Retry) {
	for p, in := range fn.Instrs() {
		if in.Op != ir.Go || in.Callee != 0 {
			continue
		}
		if literal := f.closureIn(fn, in.Args[0]); literal != nil && len(literal.Retries) > 0 {
			spawns = append(spawns, ir.Retry{Point: p})
		}
	}
	return spawns
}

// mayRetry reports whether a call may run a library, a helper, a retrying client or an iterator.
func (f *Finder) mayRetry(fn *ir.Func, in *ir.Instr) bool {
	callee := fn.Callee(in.Callee)
	if callee == nil {
		t := fn.Type(in.Owner)
		if len(t.Vars) == 1 && len(t.Returns) == 0 && f.yieldMayFail(fn, in.Args[len(in.Args)-1]) {
			return true
		}
		// A variable that tests can replace may hold a library's function.
		takesFunc := slices.ContainsFunc(t.Vars, func(v ir.Var) bool { return t.Of(v.Type).Kind == ir.Signature })
		return takesFunc && f.Guess.NamesRetries(in.Name).Fired()
	}
	switch k := f.KnowCallee(callee); {
	case k.Runner != nil:
		return true
	case k.Body != nil:
		return slices.ContainsFunc(k.Body.Retries, func(r ir.Retry) bool { return r.Open > 0 })
	case k.Effect() == catalog.HTTP:
		return callee.Method && f.seesClients
	}
	return false
}

// YieldOf returns the body of the range over a function that a call starts, or nil.
func (f *Finder) YieldOf(fn *ir.Func, arg ir.Reg) *ir.Func {
	if body := f.closureIn(fn, arg); body != nil && body.Yield {
		return body
	}
	return nil
}

// closureIn returns the body of the closure that a function makes in a register, or nil.
func (f *Finder) closureIn(fn *ir.Func, reg ir.Reg) *ir.Func {
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			if in.Op == ir.Closure && in.Dst == reg {
				return f.KnowCallee(fn.Callee(fn.Consts[^in.Args[0]].Callee)).Body
			}
		}
	}
	return nil
}

// literalOf returns the body of the function literal that a call runs on the spot, or nil.
func (f *Finder) literalOf(fn *ir.Func, call *ir.Instr) *ir.Func {
	if call.Callee != 0 || len(fn.Type(call.Owner).Returns) > 0 {
		return nil
	}
	if body := f.closureIn(fn, call.Args[0]); body != nil && strings.HasPrefix(body.Name, fn.Name+"$") {
		return body
	}
	return nil
}

func (f *Finder) yieldMayFail(fn *ir.Func, arg ir.Reg) bool {
	body := f.YieldOf(fn, arg)
	return body != nil && f.MayFail(body, 0)
}

// MayFail reports whether a loop makes a call that may be, or hide, an operation.
func (f *Finder) MayFail(fn *ir.Func, loop int) bool {
	for b, block := range fn.Blocks {
		if !fn.Within(b, loop) {
			continue
		}
		for _, in := range block.Instrs {
			if in.Op == ir.Make && fn.Type(in.Type).Kind == ir.Chan && models.CarriesOutcome(fn.Type(in.Type)) {
				return true
			}
			if in.Op != ir.Call {
				continue
			}
			if literal := f.literalOf(fn, &in); literal != nil && f.MayFail(literal, 0) {
				return true
			}
			if f.tellsOfFailure(fn, &in) {
				return true
			}
		}
	}
	return false
}

// tellsOfFailure reports whether a call has a way to say that something has failed.
func (f *Finder) tellsOfFailure(fn *ir.Func, call *ir.Instr) bool {
	sig, k := fn.Type(call.Owner), &state.Callee{}
	if callee := fn.Callee(call.Callee); callee != nil {
		sig, k = callee.Signature(), f.KnowCallee(callee)
	}
	switch {
	case k.Runner != nil, call.Callee == 0 && calls.IsErrorIterator(sig):
		return true
	case k.Reach == catalog.Pure:
		return false
	case k.Entry != nil && k.Entry.Deferred:
		return true
	}
	return slices.ContainsFunc(sig.Returns, func(id ir.TypeID) bool {
		switch t := sig.Of(id); {
		case calls.IsErrorType(t):
			return true
		case t.Kind == ir.Bool:
			return k.Body != nil || call.Callee == 0
		case k.Reach == "" && t.Kind == ir.Pointer && f.Guess.OwnErrorValue(t.Elem().Name).Fired():
			return true
		case k.Body == nil:
			return k.Reach == "" && calls.CarriesError(t)
		case t.Kind == ir.Int:
			return f.SummaryOf(k.Body).Remote
		default:
			return calls.CarriesError(t)
		}
	})
}

// seeClients reports whether the code in sight makes an HTTP client that retries.
func (f *Finder) seeClients(units []*ir.Unit) bool {
	for _, unit := range units {
		for _, callee := range unit.CalleesIn(func(pkg string) bool { return pkg == "net/http" || f.HasRetries(pkg) }) {
			for _, library := range f.Catalog.Package(callee.Pkg, callee.Version) {
				if library.Retry != nil && library.Retry.On != nil && !library.Retry.BuiltIn {
					return true
				}
			}
			if callee.Symbol() == "net/http.RoundTripper.RoundTrip" {
				return true
			}
		}
	}
	return false
}
