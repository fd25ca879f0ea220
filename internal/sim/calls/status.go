package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A Status is a field of an argument in which a call may say how it has gone.
type Status struct {
	Param int // among those that are not the receiver
	Field string
	Type  *ir.Type
}

// StatusesOf returns the numbers and flags that the methods which may be behind an interface's method
// set in the structs that they are given. Only those of the interface's own package are looked at.
func (e *Program) StatusesOf(method *ir.Callee) []Status {
	statuses, done := e.statuses[method]
	if done || !method.Dynamic {
		return statuses
	}
	if unit, sig := e.Code.Unit(method.Pkg), method.Signature(); unit != nil && unit.Own {
		for i, param := range sig.Vars {
			if t := sig.Of(param.Type); t.Kind == ir.Pointer && t.Elem().Kind == ir.Struct && t.Elem().Pkg == unit.Path {
				statuses = append(statuses, statusesIn(unit, method, i, t.Elem())...)
			}
		}
	}
	e.statuses[method] = statuses
	return statuses
}

// statusesIn returns the fields of one parameter that some method of that name sets to a constant.
func statusesIn(unit *ir.Unit, method *ir.Callee, param int, owner *ir.Type) (statuses []Status) {
	for _, field := range owner.Vars {
		t := owner.Of(field.Type)
		sets := func(store ir.Use) bool {
			fn := store.Func
			isLike := fn.Method && LastName(fn.Name) == LastName(method.Name) && len(fn.Params) == len(method.Signature().Vars)+1
			return isLike && store.Instr().Args[1] < 0
		}
		slot := ir.Slot{Pkg: owner.Pkg, Name: owner.Name + "." + field.Name}
		if (t.Kind == ir.Int || t.Kind == ir.Bool || t.Kind == ir.String) && slices.ContainsFunc(unit.Uses(ir.StoresTo(slot)), sets) {
			statuses = append(statuses, Status{param, field.Name, t})
		}
	}
	return statuses
}
