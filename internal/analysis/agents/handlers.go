package agents

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// A handlerSearch is the search for a package's handlers.
type handlerSearch struct {
	*survey
	fates     map[*ssa.Function]fate // of the functions whose results a model reads
	settled   map[*ssa.Function]bool // their fates can no longer change
	answering map[*ssa.Function]bool // they put a text in a tool's result
	queues    [raised + 1][]*ssa.Function
	failures  map[*ssa.Function][]Failure
	uses      map[*ssa.Function][]use
	wrapping  wrapping
}

// findHandlers goes over all functions with each step before it takes the next, so that their order does not matter.
func (s *survey) findHandlers() {
	d := &handlerSearch{
		survey: s, fates: map[*ssa.Function]fate{}, settled: map[*ssa.Function]bool{}, answering: map[*ssa.Function]bool{},
		failures: map[*ssa.Function][]Failure{}, uses: map[*ssa.Function][]use{},
	}
	s.each(d.index)
	s.each(d.enlistByShape)
	s.each(d.enlistRegistered)
	handlers := maps.Clone(d.fates)
	s.each(func(fn *ssa.Function) {
		if _, isHandler := handlers[fn]; !isHandler {
			d.findSinks(fn)
		}
	})
	d.inspectAll()
	s.each(d.describeHandler)
}

// enlist notes that a model reads what a function returns. Of several fates the gravest holds.
func (d *handlerSearch) enlist(fn *ssa.Function, f fate) {
	if known, ok := d.fates[fn]; d.owns(fn) && !d.settled[fn] && (!ok || f.outcome > known.outcome) {
		d.fates[fn] = f
		d.queues[f.outcome] = append(d.queues[f.outcome], fn)
	}
}

// inspectAll inspects the enlisted functions, those of the gravest fate first: a handler passes on no graver one.
func (d *handlerSearch) inspectAll() {
	for f := raised; f >= unread; f-- {
		for ; len(d.queues[f]) > 0; d.queues[f] = d.queues[f][1:] {
			if fn := d.queues[f][0]; d.fates[fn].outcome == f {
				d.guard(fn, func() { d.inspect(fn) })
			}
		}
	}
}

func (d *handlerSearch) describeHandler(fn *ssa.Function) {
	failures := d.failures[fn]
	if f, enlisted := d.fates[fn]; fn.Syntax() != nil && (enlisted || d.answering[fn]) {
		verdict := Verdict{Node: fn.Syntax(), Func: ssautil.HolderName(fn)}
		if results := fn.Signature.Results(); enlisted && anyVar(results, isError) {
			verdict.Reasons = []site.Reason{f.why}
		}
		d.found.HandlerVerdicts = append(d.found.HandlerVerdicts, verdict)
	}
	if len(failures) == 0 {
		return
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return cmp.Compare(a.Pos, b.Pos) })
	h := &Handler{Func: ssautil.HolderName(fn), Failures: slices.Compact(failures)}
	if results := fn.Signature.Results(); results.Len() > 0 {
		h.Result = sdkResult(results.At(0).Type())
	}
	if h.Result != nil && len(sdkOf(h.Result.Obj().Pkg()).Errors) > 0 {
		pkg := h.Result.Obj().Pkg()
		h.NewError, _ = pkg.Scope().Lookup(sdkOf(pkg).Errors[0]).(*types.Func)
	}
	d.found.Handlers = append(d.found.Handlers, h)
}

// enlistByShape enlists a function whose signature or receiver shows it to be a handler. That settles its fate.
func (d *handlerSearch) enlistByShape(fn *ssa.Function) {
	results := fn.Signature.Results()
	if results.Len() == 0 || fn.Synthetic != "" {
		return
	}
	switch entry, first := d.implemented(fn), results.At(0).Type(); {
	case entry != nil:
		d.enlist(fn, fateOf(entry))
	case sdkResult(first) != nil:
		d.enlist(fn, d.fateOfError(fn, map[*ssa.Function]bool{}))
	case d.isAnswer(first), d.isToolMethod(fn):
		d.enlist(fn, ownResult)
	default:
		return
	}
	d.settled[fn] = true
}

func fateOf(entry *catalog.AgentSDK) fate {
	if entry.Raises == "shown" {
		return shownBySDK
	}
	return endsRun
}

// implemented returns the SDK whose tool interface a method belongs to, or nil.
func (d *handlerSearch) implemented(fn *ssa.Function) *catalog.AgentSDK {
	declared, ok := fn.Object().(*types.Func)
	if !ok {
		return nil
	}
	for _, pkg := range d.pass.Pkg.Imports() {
		for _, listed := range sdkOf(pkg).Methods {
			name, method, _ := strings.Cut(listed, ".")
			obj := pkg.Scope().Lookup(name)
			if obj == nil || method != fn.Name() {
				continue
			}
			if iface, ok := obj.Type().Underlying().(*types.Interface); ok && ssautil.Implements(declared, iface) {
				return sdkOf(pkg)
			}
		}
	}
	return nil
}

// isToolMethod reports whether a method runs a value that is named as a tool, and describes itself.
func (d *handlerSearch) isToolMethod(fn *ssa.Function) bool {
	recv := fn.Signature.Recv()
	if recv == nil || !guesser.RunsTool(fn.Name()).Fired() || isError(fn.Signature.Results().At(0).Type()) {
		return false
	}
	owner := ssautil.Named(recv.Type())
	var methods []string
	for method := range owner.Methods() {
		methods = append(methods, method.Name())
	}
	return d.toolNotes.guessed(guesser.ToolMethod(d.pass.Pkg.Name(), owner.Obj().Name(), fn.Name(), methods), fn.Pos())
}

func isContent(field *types.Var) bool { return guesser.ContentField(field.Name()).Fired() }

// enlistRegistered enlists the handlers that a function hands to an SDK.
func (d *handlerSearch) enlistRegistered(fn *ssa.Function) {
	for instr := range ssautil.Instructions[*ssa.Call](fn) {
		if call := instr.Common(); listed(ssautil.Callee(call), registering) {
			for _, arg := range call.Args {
				d.enlistValue(arg, fateOf(sdkOf(objectPackage(call))))
			}
		}
	}
}

// findSinks looks at the places where a function that is no handler puts a text in a tool's result.
func (d *handlerSearch) findSinks(fn *ssa.Function) {
	for instr := range ssautil.Instructions[ssa.Instruction](fn) {
		switch instr := instr.(type) {
		case *ssa.Call:
			if d.callTraits(instr)&answers != 0 {
				d.inspectAnswering(instr)
			}
		case *ssa.Store:
			if field, base := fieldOf(instr.Addr); field != nil && isContent(field) && d.isToolMessage(base) {
				d.inspectValue(instr.Val, instr, instr.Pos())
			}
		}
	}
}

// enlistValue enlists a function, or the literals that a factory returns.
func (d *handlerSearch) enlistValue(v ssa.Value, f fate) {
	d.enlist(d.function(v), f)
	if call := callOf(plain(v)); call != nil && d.body(call.Common()) != nil && is[*types.Signature](v.Type()) {
		for ret := range ssautil.Instructions[*ssa.Return](d.body(call.Common())) {
			d.enlist(d.function(ret.Results[0]), f)
		}
	}
}

// inspectAnswering looks at a call that makes the result of a tool call.
func (d *handlerSearch) inspectAnswering(call *ssa.Call) {
	if d.composes(call) {
		d.inspectValue(call, call, call.Pos())
		return
	}
	for _, arg := range call.Call.Args {
		if isString(arg.Type()) && d.label(arg)&(callID|toolName) == 0 {
			d.inspectValue(arg, call, call.Pos())
		}
	}
}

// isToolMessage reports whether a struct is filled in as the result of a tool.
func (d *handlerSearch) isToolMessage(base ssa.Value) bool {
	for _, addr := range ssautil.Users[*ssa.FieldAddr](base) {
		for _, store := range ssautil.Users[*ssa.Store](addr) {
			role, _ := constString(store.Val)
			if guesser.ToolRole(role).Fired() && d.shapes.of(base.Type()).message || d.traitsOf(store)&answers != 0 {
				return true
			}
		}
	}
	return false
}
