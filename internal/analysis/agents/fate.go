package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// An outcome is what becomes of a handler's Go error, from the lightest to the gravest.
type outcome int

const (
	unread outcome = iota // the model is not known to read it
	shown                 // its text reaches the model
	raised                // the SDK sends it as a protocol error
)

// A fate is an outcome with its reason.
type fate struct {
	outcome outcome
	why     site.Reason
}

func newFate(o outcome, id, claim string) fate { return fate{o, because(id, claim, token.NoPos)} }

// The fates.
var (
	notHandler  = newFate(unread, "tool.helper", "no server is seen to get its Go error")
	textOnly    = newFate(unread, "tool.text", "only its text goes into a tool's result")
	passesOn    = newFate(unread, "tool.wrapper", "it wraps a handler, so its own errors are the server's")
	handedAway  = newFate(unread, "tool.foreign", "it is handed to a library of which nothing is known")
	endsRun     = newFate(unread, "tool.ends-run", "the SDK ends the run on its Go error")
	shownBySDK  = newFate(shown, "tool.shown", "the SDK shows the model the text of its Go error")
	ownResult   = newFate(shown, "tool.own", "it is a tool of your own agent, which is taken to show the model its Go error")
	converted   = newFate(shown, "tool.converted", "a wrapper, a caller or a middleware makes a result of its Go error")
	unconverted = fate{raised, site.Reason{
		ID: "tool.raised", Basis: site.ByFlow, Overrule: "toolMiddleware: true, if a package above converts it",
		Claim: "nothing in this package or its imports makes a result of its Go error",
	}}
	declaredConverted = fate{shown, site.Reason{
		ID: "tool.middleware", Basis: site.ByDirective, Claim: "toolMiddleware says that its Go error becomes a result",
	}}
)

// or returns the graver of two fates.
func (f fate) or(other fate) fate {
	if other.outcome > f.outcome || f == notHandler {
		return other
	}
	return f
}

// A use is an instruction that calls a function, or takes it as a value.
type use struct {
	instr ssa.Instruction
	value ssa.Value
}

// wrapping is what a package does about the Go errors of its handlers.
type wrapping struct {
	converter  bool // it has, or uses, a function that turns them into results
	middleware bool // it puts something around every handler of a server
}

// index notes what a function does with other functions.
func (d *handlerSearch) index(fn *ssa.Function) {
	d.wrapping.converter = d.wrapping.converter || d.summarize(fn).Traits&converts != 0
	for instr := range ssautil.Instructions[ssa.Instruction](fn) {
		if call, ok := instr.(*ssa.Call); ok && listed(ssautil.Callee(call.Common()), installing) {
			d.wrapping.middleware = true
		}
		for _, v := range ssautil.Operands(instr) {
			used := d.function(v)
			if used == nil {
				continue
			}
			d.wrapping.converter = d.wrapping.converter || d.summarize(used).Traits&converts != 0
			if next, ok := instr.(ssa.Value); !ok || d.function(next) != used {
				d.uses[used] = append(d.uses[used], use{instr, v})
			}
		}
	}
}

func isRequest(t types.Type) bool {
	for _, t := range []types.Type{t, deref(t)} {
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		// One SDK's request is an alias of a generic type.
		if named, ok := t.(interface{ Obj() *types.TypeName }); ok && sdkOf(named.Obj().Pkg()).Request == named.Obj().Name() {
			return true
		}
	}
	return false
}

func takesRequest(sig *types.Signature) bool { return anyVar(sig.Params(), isRequest) }

// fateOfError tells what becomes of the error of a function that returns an MCP result.
func (d *handlerSearch) fateOfError(fn *ssa.Function, seen map[*ssa.Function]bool) fate {
	switch results, client := fn.Signature.Results(), guesser.ToolClient(fn.Name()); {
	case seen[fn], results.Len() < 2, sdkResult(results.At(0).Type()) == nil:
		return notHandler
	case client.Fired():
		return fate{unread, client.Reason(fn.Pos())}
	case callsHandler(fn) != nil && takesRequest(callsHandler(fn).Call.Signature()):
		return passesOn
	case results.Len() > 2:
		return shownBySDK
	case clearsError(fn), d.wrapping.converter && d.wrapping.middleware:
		return converted
	}
	seen[fn] = true
	f := notHandler
	for _, u := range d.uses[fn] {
		f = f.or(d.fateAt(u, seen))
	}
	if len(d.uses[fn]) == 0 && takesRequest(fn.Signature) {
		f = unconverted
	}
	if f.outcome == raised && d.converted {
		return declaredConverted
	}
	return f
}

func (d *handlerSearch) fateAt(u use, seen map[*ssa.Function]bool) fate {
	call, isCall := u.instr.(*ssa.Call)
	switch {
	case !isCall:
	case call.Call.Value == u.value:
		if err := errorOf(call); err == nil || survives(err) {
			return converted
		}
		return d.fateOfError(call.Parent(), seen)
	case listed(ssautil.Callee(call.Common()), adding):
		return unconverted
	case d.calleeConverts(call.Common()):
		return converted
	case d.isForeign(call.Common()):
		return handedAway
	case is[*types.Signature](call.Type()):
		f := notHandler
		for _, next := range handedOn(call) {
			f = f.or(d.fateAt(next, seen))
		}
		return f
	}
	// It goes into a table or out of the package, where a converter may pick it up.
	if d.wrapping.converter {
		return converted
	}
	return unconverted
}

func (d *handlerSearch) calleeConverts(call *ssa.CallCommon) bool {
	fn := d.function(call.Value)
	return fn != nil && d.summarize(fn).Traits&converts != 0
}

// handedOn returns the uses of a func value, under any of its types.
func handedOn(v ssa.Value) []use {
	var found []use
	for _, instr := range ssautil.Users[ssa.Instruction](v) {
		if conversion, ok := instr.(*ssa.ChangeType); ok {
			found = append(found, handedOn(conversion)...)
		} else {
			found = append(found, use{instr, v})
		}
	}
	return found
}

// errorOf returns the error that a call with several results gives, or nil if it is dropped.
func errorOf(call *ssa.Call) ssa.Value {
	for _, result := range ssautil.Users[*ssa.Extract](call) {
		if isError(result.Type()) {
			return result
		}
	}
	return nil
}

// survives reports whether the function can return no error after it has found this one.
func survives(err ssa.Value) bool {
	for _, block := range err.Parent().Blocks {
		tested, failed := errorTest(block)
		if tested != err {
			continue
		}
		after := ssautil.Reach(failed, func(edge) bool { return true })
		after[failed] = true
		for ret := range ssautil.Instructions[*ssa.Return](err.Parent()) {
			if after[ret.Block()] && !returnsError(ret, after) {
				return true
			}
		}
	}
	return false
}

// returnsError reports whether a return gives an error on every way through some blocks.
func returnsError(ret *ssa.Return, through blocks) bool {
	if len(ret.Results) == 0 {
		return false
	}
	last := current(ret.Results[len(ret.Results)-1])
	if phi, ok := last.(*ssa.Phi); ok {
		for i, v := range phi.Edges {
			if isNil(v) && through[phi.Block().Preds[i]] {
				return false
			}
		}
	}
	return isError(last.Type()) && !isNil(last)
}

// clearsError reports whether a literal in a function, deferred as a rule, sets an error variable to nil.
func clearsError(fn *ssa.Function) bool {
	for _, literal := range fn.AnonFuncs {
		for store := range ssautil.Instructions[*ssa.Store](literal) {
			if _, captured := store.Addr.(*ssa.FreeVar); captured && isNil(store.Val) && isError(store.Val.Type()) {
				return true
			}
		}
	}
	return false
}

// callsHandler returns the call by which a function runs a handler that it does not know, or nil.
func callsHandler(fn *ssa.Function) *ssa.Call {
	for call := range ssautil.Instructions[*ssa.Call](fn) {
		results := call.Call.Signature().Results()
		if call.Call.StaticCallee() != nil || results.Len() != 2 || guesser.ToolClient(calleeName(call.Common())).Fired() {
			continue
		}
		named := ssautil.Named(results.At(0).Type())
		if named != nil && isMCP(named.Obj().Pkg()) && (sdkResult(named) != nil || types.IsInterface(named)) {
			return call
		}
	}
	return nil
}

// convertsError reports whether a function, or a literal in it, runs a handler and makes a result of its error.
func (s *survey) convertsError(fn *ssa.Function) bool {
	if call := callsHandler(fn); call != nil && (clearsError(fn) || errorOf(call) != nil && survives(errorOf(call))) {
		return true
	}
	return slices.ContainsFunc(fn.AnonFuncs, s.convertsError)
}
