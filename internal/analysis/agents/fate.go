package agents

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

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
func (d *desk) index(fn *ssa.Function) {
	d.wrapping.converter = d.wrapping.converter || d.summarize(fn).Traits&converts != 0
	for instr := range instructions[ssa.Instruction](fn) {
		if call, ok := instr.(*ssa.Call); ok && listed(calleeObject(call.Common()), installing) {
			d.wrapping.middleware = true
		}
		for _, v := range operands(instr) {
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
func (d *desk) fateOfError(fn *ssa.Function, seen map[*ssa.Function]bool) fate {
	results := fn.Signature.Results()
	switch {
	case seen[fn], results.Len() < 2, sdkResult(results.At(0).Type()) == nil, fn.Name() == "CallTool", callsHandler(fn) != nil:
		return unread // a helper, a client or a wrapper
	case results.Len() > 2, clearsError(fn), d.wrapping.converter && d.wrapping.middleware:
		return shown
	}
	seen[fn] = true
	f := unread
	for _, u := range d.uses[fn] {
		f = max(f, d.fateAt(u, seen))
	}
	if len(d.uses[fn]) == 0 && takesRequest(fn.Signature) {
		f = raised
	}
	if f == raised && d.importers.convert(d.pass) {
		return shown
	}
	return f
}

func (d *desk) fateAt(u use, seen map[*ssa.Function]bool) fate {
	call, isCall := u.instr.(*ssa.Call)
	switch {
	case !isCall:
	case call.Call.Value == u.value:
		if err := errorOf(call); err == nil || survives(err) {
			return shown
		}
		return d.fateOfError(call.Parent(), seen)
	case listed(calleeObject(call.Common()), adding):
		return raised
	case d.calleeConverts(call.Common()):
		return shown
	case d.isForeign(call.Common()):
		return unread
	case is[*types.Signature](call.Type()):
		f := unread
		for _, next := range handedOn(call) {
			f = max(f, d.fateAt(next, seen))
		}
		return f
	}
	// It goes into a table or out of the package, where a converter may pick it up.
	if d.wrapping.converter {
		return shown
	}
	return raised
}

func (d *desk) calleeConverts(call *ssa.CallCommon) bool {
	fn := d.function(call.Value)
	return fn != nil && d.summarize(fn).Traits&converts != 0
}

// isForeign reports whether a call goes to a dependency of which nothing is known.
func (s *survey) isForeign(call *ssa.CallCommon) bool {
	pkg := objectPackage(call)
	if pkg == nil || pkg == s.pass.Pkg || sdkOf(pkg) != noSDK || isPure(call) {
		return false
	}
	return s.pass.Module == nil || !strings.HasPrefix(pkg.Path()+"/", s.pass.Module.Path+"/")
}

// handedOn returns the uses of a func value, under any of its types.
func handedOn(v ssa.Value) []use {
	var found []use
	for _, instr := range users[ssa.Instruction](v) {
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
	for _, result := range users[*ssa.Extract](call) {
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
		after := reach(failed, func(edge) bool { return true })
		after[failed] = true
		for ret := range instructions[*ssa.Return](err.Parent()) {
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
		for store := range instructions[*ssa.Store](literal) {
			if _, captured := store.Addr.(*ssa.FreeVar); captured && isNil(store.Val) && isError(store.Val.Type()) {
				return true
			}
		}
	}
	return false
}

// callsHandler returns the call by which a function runs a handler that it does not know, or nil.
func callsHandler(fn *ssa.Function) *ssa.Call {
	for call := range instructions[*ssa.Call](fn) {
		results := call.Call.Signature().Results()
		if call.Call.StaticCallee() != nil || results.Len() != 2 || calleeName(call.Common()) == "CallTool" {
			continue
		}
		if named, ok := deref(results.At(0).Type()).(*types.Named); ok && sdkOf(named.Obj().Pkg()).Result != "" &&
			(sdkResult(named) != nil || types.IsInterface(named)) {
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
