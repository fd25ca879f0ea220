package queues

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// Activity returns the function that a worker runs under a name, or nil if the code in sight does not show just one.
// That is the one that is registered with the name, or else the one that is called so.
func Activity(p *calls.Program, name string) *ir.Callee {
	var registered, called []*ir.Func
	for _, unit := range p.Code.Near() {
		if !unit.Own {
			continue
		}
		for _, fn := range unit.Funcs() {
			if calls.LastName(fn.Name) == name && returnsError(fn) && !takesWorkflowContext(p, fn) {
				called = append(called, fn)
			}
			registered = append(registered, registeredAs(p, fn, name)...)
		}
	}
	if len(registered) == 0 {
		registered = called
	}
	if registered = slices.Compact(registered); len(registered) != 1 {
		return nil
	}
	return registered[0].AsCallee()
}

func takesWorkflowContext(p *calls.Program, fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Params, func(v ir.Var) bool {
		t := fn.Type(v.Type)
		retrier := p.Know(t.Pkg, t.Name, "").Retrier
		return t.Kind == ir.Interface && retrier != nil && retrier.Queue != nil
	})
}

// registeredAs returns the functions that fn hands to a registry along with a name.
func registeredAs(p *calls.Program, fn *ir.Func, name string) (found []*ir.Func) {
	isName := func(c ir.Const) bool { return c.Kind == ir.Text && c.Str == name }
	if !slices.ContainsFunc(fn.Consts, isName) {
		return nil
	}
	for call := range instructions(fn) {
		callee := fn.Callee(call.Callee)
		if callee == nil || !slices.ContainsFunc(p.Catalog.Package(callee.Pkg, ""), func(l *catalog.Library) bool {
			return l.Queue != nil && catalog.Match(l.Queue.Names, callee.Name)
		}) {
			continue
		}
		behind := slice(fn, call.Args[len(call.Args)-2:])
		var bodies []*ir.Func
		named := false
		for in := range instructions(fn) {
			if in.Op == ir.Store && behind[in.Args[0]] && in.Args[1] < 0 {
				named = named || isName(fn.Consts[^in.Args[1]])
			}
			if behind[in.Dst] && in.Op != ir.Call {
				for activity := range calleesOf(fn, in) {
					bodies = append(bodies, p.KnowCallee(activity).Body)
				}
			}
		}
		if named && len(bodies) == 1 && bodies[0] != nil {
			found = append(found, bodies[0])
		}
	}
	return found
}
