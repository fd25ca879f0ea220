package agents

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// inspect looks at everything that a handler returns.
func (d *handlerSearch) inspect(fn *ssa.Function) {
	if len(fn.Blocks) == 1 && !works(fn) && !takesRequest(fn.Signature) {
		// It only puts a result together, which is judged where it is called.
		for ret := range ssautil.Instructions[*ssa.Return](fn) {
			for _, r := range d.replies(ret.Results[0], ret.Block()) {
				d.follow(r)
			}
		}
		return
	}
	for ret := range ssautil.Instructions[*ssa.Return](fn) {
		if ret.Block() == fn.Recover {
			continue
		}
		last := current(ret.Results[len(ret.Results)-1])
		if isError(last.Type()) && !isNil(last) && d.inspectError(last, ret) {
			continue
		}
		for _, result := range ret.Results {
			if !isError(result.Type()) {
				d.inspectValue(result, ret, ret.Pos())
			}
		}
	}
}

// inspectError looks at a Go error that a handler returns, and reports whether the other results go unread.
func (d *handlerSearch) inspectError(err ssa.Value, ret *ssa.Return) bool {
	fn, sure := ret.Parent(), true
	for _, r := range d.replies(err, ret.Block()) {
		op := culprit(r)
		switch {
		case r.isNil():
			sure = false
		case op != nil && d.forwards(op) && (d.fates[fn].outcome != raised || d.isJudgedItself(op)):
			d.enlist(d.body(op.Common()), d.fates[fn])
			sure = false
		case op != nil && calleePackage(op.Common()) == "context":
			d.toolNotes[because("tool.canceled", "the call's context has ended, so nobody reads the answer", ret.Pos())] = true
		case isRPCError(err):
			d.toolNotes[because("tool.protocol", "the error is made to be a protocol error", ret.Pos())] = true
		case d.fates[fn].outcome == raised:
			d.record(fn, d.raise(r, op, ret.Pos()))
		case d.fates[fn].outcome == shown:
			r.traits |= flags
			d.record(fn, d.judge(r, ret.Pos()))
		}
	}
	return sure
}

// forwards reports whether a call returns a tool's result of its own, beside its error.
func (d *handlerSearch) forwards(call *ssa.Call) bool {
	results := call.Call.Signature().Results()
	return results.Len() > 1 && d.isAnswer(results.At(0).Type())
}

// isJudgedItself reports whether the errors of a call that a handler forwards are another handler's to answer for:
// one of this package, one that is known as a handler by its request, or that of a server which is called as a client.
func (d *handlerSearch) isJudgedItself(call *ssa.Call) bool {
	return d.owns(d.body(call.Common())) || takesRequest(call.Call.Signature()) ||
		d.toolNotes.guessed(guesser.ToolClient(calleeName(call.Common())), call.Pos())
}

// isRPCError reports whether an error is made to be a protocol error.
func isRPCError(err ssa.Value) bool {
	named, ok := deref(plain(err).Type()).(*types.Named)
	return ok && slices.Contains(sdkOf(named.Obj().Pkg()).Protocol, named.Obj().Name())
}

func (d *handlerSearch) inspectValue(v ssa.Value, at ssa.Instruction, pos token.Pos) {
	d.answering[at.Parent()] = true
	for _, r := range d.replies(v, at.Block()) {
		d.follow(r)
		d.record(at.Parent(), d.judge(r, pos))
	}
}

// follow enlists the function whose result is the whole of a reply.
func (d *handlerSearch) follow(r *reply) {
	if len(r.inputs) != 1 || len(r.texts) > 0 {
		return
	}
	if call := callOf(r.inputs[0]); call != nil && isString(r.inputs[0].Type()) {
		d.enlist(d.body(call.Common()), textOnly)
	}
}

func (d *handlerSearch) record(fn *ssa.Function, f Failure) {
	if f.Pos.IsValid() && (f.Flaw != None || f.Raised) {
		d.failures[fn] = append(d.failures[fn], f)
	}
}
