package effects

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// namesOf sorts the functions on the stack by their part in a request. A request is judged by the
// functions that choose it, and never by their callers.
func (d Describer) namesOf(c *calls.Call, r *request, path string) guess.Request {
	named := guess.Request{Path: path, BesidePut: alsoReplaces(r)}
	pathHarm, _ := d.Guess.RequestHarm(named)
	if c.Entry == nil && !d.Guess.Plumbing(c.Short).Fired() {
		named.Choosers = append(named.Choosers, c.Name)
	}
	for f := declaring(c.Frame); f != nil; f = declaring(f.Parent) {
		name := calls.Declared(f.Func.Name)
		whole, address := d.isHanded(&c.Path, f, r, guess.LastSegment(path))
		// A function that spells out a telling path chooses the request, however little its own name says.
		spellsOut := !address && pathHarm != "" && pathHarm != guess.SomeHarm
		if whole || !spellsOut && d.Guessed(d.Guess.Plumbing(calls.LastName(name))) {
			named.Carriers = append(named.Carriers, name)
			continue
		}
		if named.Choosers = append(named.Choosers, name); !address {
			if caller := declaring(f.Parent); caller != nil {
				named.Caller = calls.Declared(caller.Func.Name)
			}
			break
		}
	}
	return named
}

// declaring returns, for the frame of a function literal, that of the declaration around it, if that is on the stack.
func declaring(f *machine.Frame) *machine.Frame {
	if f == nil || !strings.Contains(f.Func.Name, "$") {
		return f
	}
	for outer := f.Parent; outer != nil; outer = outer.Parent {
		if calls.SameDeclaration(outer.Func, f.Func) {
			return declaring(outer)
		}
	}
	return f
}

// isHanded reports whether a frame's caller has chosen the whole request, and whether it has at least chosen where it goes.
func (d Describer) isHanded(w *state.Path, f *machine.Frame, r *request, segment string) (whole, address bool) {
	method, _ := r.method.Exact()
	for i, arg := range f.Args {
		if arg.Kind == value.Closure || arg.Type.Is("net/http", "Request") {
			return true, true
		}
		parts := []value.Field{{Value: arg}}
		switch arg.Kind {
		case value.Record:
			parts = arg.Fields
		case value.Ref:
			parts = d.Load(w, arg, value.NoType).Fields
		}
		for _, part := range parts {
			text := part.Value
			whole = whole || method != "" && text.Kind == value.Text && text.Str == method
			address = address || text.ID == r.url.ID || segment != "" && text.Kind == value.Text && strings.Contains(text.Str, segment)
		}
		if unknown := arg.Kind == value.Unknown && arg.Type.Kind == ir.String; unknown && segment == "" && !address {
			address = d.Guessed(d.Guess.AddressParam(f.Func.Params[i].Name))
		}
	}
	return whole, address
}

// alsoReplaces reports whether the function that names a request's method names PUT too.
func alsoReplaces(r *request) bool {
	return r.method.Origin != nil && slices.ContainsFunc(r.method.Origin.Consts, func(c ir.Const) bool {
		return c.Kind == ir.Text && c.Str == http.MethodPut
	})
}
