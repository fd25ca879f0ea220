package queues

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// returnsTo returns the library to which a function returns its error, or nil.
func (f *Finder) returnsTo(fn *ir.Func) *catalog.Library {
	if !returnsError(fn) {
		return nil
	}
	for _, u := range f.usesOf(fn) {
		if callee := u.passedTo(); callee != nil {
			if library := f.queueOf(callee.Pkg, callee.Name,
				func(q *catalog.Queue) []string { return q.Registers }); library != nil {
				return library
			}
		}
	}
	library := f.signatureOf(fn)
	if library == nil || f.wraps(fn, library) {
		return nil
	}
	uses := f.usesOf(fn)
	isValue := slices.ContainsFunc(uses, func(u use) bool { return !u.called })
	if isValue || !slices.ContainsFunc(uses, func(u use) bool { return !f.dispatches(u.fn, library) }) {
		return library
	}
	return nil
}

func returnsError(fn *ir.Func) bool {
	return len(fn.Results) > 0 && calls.IsErrorType(fn.Type(fn.Results[len(fn.Results)-1]))
}

// signatureOf returns the library whose handlers have a function's signature, or nil.
func (f *Finder) signatureOf(fn *ir.Func) *catalog.Library {
	var params, results []*ir.Type
	for i, param := range fn.Params {
		if i > 0 || !fn.Method {
			params = append(params, fn.Type(param.Type))
		}
	}
	for _, result := range fn.Results {
		results = append(results, fn.Type(result))
	}
	return f.match(calls.LastName(fn.Name), params, results)
}

func (f *Finder) match(name string, params, results []*ir.Type) *catalog.Library {
	params = slices.DeleteFunc(params, calls.IsContextType)
	if len(params) != 1 || len(results) == 0 || len(results) > 2 || !calls.IsErrorType(results[len(results)-1]) {
		return nil
	}
	library, result := f.queueOfMessage(params[0]), results[0]
	if result.Kind == ir.List {
		result = result.Elem()
	}
	if library == nil && len(results) == 2 {
		for _, candidate := range f.Catalog.Package(result.Base().Pkg, "") {
			if q := candidate.Queue; q != nil &&
				slices.ContainsFunc(q.Methods, func(m string) bool { return calls.LastName(m) == name }) {
				library = candidate
			}
		}
	}
	if library == nil || !library.Queue.Returns || len(results) == 2 && !library.Covers(result.Base().Pkg) {
		return nil
	}
	return library
}

// wraps reports whether a function is middleware: it hands its message to a handler that it cannot name.
func (f *Finder) wraps(fn *ir.Func, library *catalog.Library) bool {
	for in := range instructions(fn) {
		callee, sig := fn.Callee(in.Callee), fn.Type(in.Owner)
		if in.Op != ir.Call || callee != nil && !callee.Dynamic {
			continue
		}
		if callee != nil {
			sig = callee.Signature()
		}
		var params, results []*ir.Type
		for _, param := range sig.Vars {
			params = append(params, sig.Of(param.Type))
		}
		for _, result := range sig.Returns {
			results = append(results, sig.Of(result))
		}
		if f.match("", params, results) == library {
			return true
		}
	}
	return false
}

// dispatches reports whether a function is a handler that only chooses another, and returns what that one does.
func (f *Finder) dispatches(fn *ir.Func, library *catalog.Library) bool {
	if f.signatureOf(fn) != library {
		return false
	}
	for in := range instructions(fn) {
		callee := fn.Callee(in.Callee)
		if in.Op != ir.Call || callee != nil && callee.Builtin {
			continue
		}
		if callee == nil {
			return false
		}
		k, sig := f.KnowCallee(callee), callee.Signature()
		fails := calls.ErrorResult(sig) >= 0
		handles := k.Body != nil && f.signatureOf(k.Body) == library
		if handles && !onlyReturned(fn, in.Dst) || !handles && fails && k.Reach != catalog.Pure {
			return false
		}
	}
	return true
}

// onlyReturned reports whether a function does nothing with a value but return it.
func onlyReturned(fn *ir.Func, r ir.Reg) bool {
	returned := false
	for in := range instructions(fn) {
		switch {
		case !slices.Contains(in.Args, r):
		case in.Op == ir.Return, in.Op == ir.Extract && onlyReturned(fn, in.Dst):
			returned = true
		default:
			return false
		}
	}
	return returned
}

// IsHandler reports whether a function of any of the user's packages is, as a whole, a framework's to call.
func (f *Finder) IsHandler(fn *ir.Func) bool {
	handlers := f.In(fn)
	return fn.Unit().Own && len(handlers) > 0 && handlers[0].From == nil && (handlers[0].Returns || len(fn.Results) == 0)
}
