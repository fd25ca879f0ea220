package agents

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// A fate is what becomes of a handler's Go error.
type fate int

const (
	unread fate = iota // the model is not known to read it
	shown              // its text reaches the model
	raised             // the SDK sends it as a protocol error
)

// A desk is the search for a package's handlers.
type desk struct {
	*survey
	fates    map[*ssa.Function]fate // of the functions whose results a model reads
	queue    []*ssa.Function
	failures map[*ssa.Function][]Failure
	uses     map[*ssa.Function][]use
	wrapping wrapping
}

func (s *survey) findHandlers() {
	d := &desk{survey: s, fates: map[*ssa.Function]fate{}, failures: map[*ssa.Function][]Failure{}, uses: map[*ssa.Function][]use{}}
	s.each(d.index)
	s.each(d.enlistByShape)
	s.each(d.findSinks)
	for ; len(d.queue) > 0; d.queue = d.queue[1:] {
		s.guard(d.queue[0], func() { d.inspect(d.queue[0]) })
	}
	s.each(func(fn *ssa.Function) {
		failures := d.failures[fn]
		if len(failures) == 0 {
			return
		}
		slices.SortStableFunc(failures, func(a, b Failure) int { return cmp.Compare(a.Pos, b.Pos) })
		h := &Handler{Func: symbol.Holder(fn), Failures: slices.Compact(failures)}
		if results := fn.Signature.Results(); results.Len() > 0 {
			h.Result = sdkResult(results.At(0).Type())
		}
		if h.Result != nil && len(sdkOf(h.Result.Obj().Pkg()).Errors) > 0 {
			pkg := h.Result.Obj().Pkg()
			h.NewError, _ = pkg.Scope().Lookup(sdkOf(pkg).Errors[0]).(*types.Func)
		}
		s.found.Handlers = append(s.found.Handlers, h)
	})
}

// enlist notes that a model reads what a function returns.
func (d *desk) enlist(fn *ssa.Function, f fate) {
	if _, known := d.fates[fn]; !known && d.owns(fn) {
		d.fates[fn] = f
		d.queue = append(d.queue, fn)
	}
}

// enlistByShape enlists a function whose signature or receiver shows it to be a handler.
func (d *desk) enlistByShape(fn *ssa.Function) {
	results := fn.Signature.Results()
	if results.Len() == 0 || fn.Synthetic != "" {
		return
	}
	if entry := d.implemented(fn); entry != nil {
		d.enlist(fn, fateOf(entry))
	}
	switch first := results.At(0).Type(); {
	case sdkResult(first) != nil:
		d.enlist(fn, d.fateOfError(fn, map[*ssa.Function]bool{}))
	case d.isAnswer(first), d.isToolMethod(fn):
		d.enlist(fn, shown)
	}
}

func fateOf(entry *sdk) fate {
	if entry.Raises == "shown" {
		return shown
	}
	return unread
}

// implemented returns the SDK whose tool interface a method belongs to, or nil.
func (d *desk) implemented(fn *ssa.Function) *sdk {
	if fn.Signature.Recv() == nil {
		return nil
	}
	for _, pkg := range d.pass.Pkg.Imports() {
		for _, listed := range sdkOf(pkg).Methods {
			name, method, _ := strings.Cut(listed, ".")
			if obj := pkg.Scope().Lookup(name); obj != nil && method == fn.Name() &&
				types.AssignableTo(types.NewPointer(deref(fn.Signature.Recv().Type())), obj.Type()) {
				return sdkOf(pkg)
			}
		}
	}
	return nil
}

// isToolMethod reports whether a method runs a value that is named as a tool, and describes itself.
func (d *desk) isToolMethod(fn *ssa.Function) bool {
	recv := fn.Signature.Recv()
	if recv == nil || !words().Runs.Is(fn.Name()) || isError(fn.Signature.Results().At(0).Type()) {
		return false
	}
	named, ok := deref(recv.Type()).(*types.Named)
	if !ok || !words().Tools.In(named.Obj().Name()) && !words().Tools.In(d.pass.Pkg.Name()) {
		return false
	}
	return slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return words().Manifests.Is(m.Name()) })
}

// findSinks looks at the places where a function hands an SDK a handler, or puts a text in a tool's result.
func (d *desk) findSinks(fn *ssa.Function) {
	for instr := range instructions[ssa.Instruction](fn) {
		switch instr := instr.(type) {
		case *ssa.Call:
			call := instr.Common()
			if listed(calleeObject(call), registering) {
				for _, arg := range call.Args {
					d.enlistValue(arg, fateOf(sdkOf(objectPackage(call))))
				}
			}
			if _, isHandler := d.fates[fn]; !isHandler && d.callTraits(instr)&answers != 0 {
				d.inspectAnswering(instr)
			}
		case *ssa.Store:
			field, base := fieldOf(instr.Addr)
			if _, isHandler := d.fates[fn]; field != nil && !isHandler && words().Contents.Is(field.Name()) && d.isToolMessage(base) {
				d.inspectValue(instr.Val, instr, instr.Pos())
			}
		}
	}
}

// enlistValue enlists a function, or the literals that a factory returns.
func (d *desk) enlistValue(v ssa.Value, f fate) {
	d.enlist(d.function(v), f)
	if call := callOf(plain(v)); call != nil && d.body(call.Common()) != nil && is[*types.Signature](v.Type()) {
		for ret := range instructions[*ssa.Return](d.body(call.Common())) {
			d.enlist(d.function(ret.Results[0]), f)
		}
	}
}

// inspectAnswering looks at a call that makes the result of a tool call.
func (d *desk) inspectAnswering(call *ssa.Call) {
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
func (d *desk) isToolMessage(base ssa.Value) bool {
	for _, addr := range users[*ssa.FieldAddr](base) {
		for _, store := range users[*ssa.Store](addr) {
			if role, _ := constString(store.Val); role == "tool" && d.shapes.of(base.Type()).message || d.traitsOf(store)&answers != 0 {
				return true
			}
		}
	}
	return false
}
