package budget

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// guesser needs no catalog, as no setting extends the words for budgets.
var guesser = guess.New(catalog.Words{})

// metered reports whether a site may draw on a counter that it shares with others.
// What its operation counts is that operation's own business.
func (g *graph) metered(s *site.Site) bool {
	whole := s.Form == site.Goto || s.Form == site.Recursion
	return g.meters(g.homes[s], func(pos token.Pos) bool {
		isAttempt := s.Attempt.Call != nil && pos == s.Attempt.Call.Lparen && s.Attempt.Call != s.Stmt
		return (whole || within(pos, s.Stmt)) && !isAttempt
	})
}

// meters reports whether a part of a function, or what it calls, both changes and tests a number that outlives the call.
func (g *graph) meters(fn *ssa.Function, part func(token.Pos) bool) bool {
	changed, tested := map[types.Object]bool{}, map[types.Object]bool{}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if !part(instr.Pos()) {
				continue
			}
			switch instr := instr.(type) {
			case *ssa.Store:
				changed[sharedNumber(instr.Addr)] = true
			case *ssa.BinOp:
				if isComparison(instr.Op) {
					tested[sharedNumber(instr.X)], tested[sharedNumber(instr.Y)] = true, true
				}
			case *ssa.Call:
				if g.callMeters(instr) {
					return true
				}
			}
		}
	}
	for counter := range changed {
		if counter != nil && tested[counter] {
			return true
		}
	}
	return slices.ContainsFunc(fn.AnonFuncs, func(literal *ssa.Function) bool {
		return part(literal.Pos()) && g.meters(literal, part)
	})
}

func (g *graph) callMeters(call *ssa.Call) bool {
	meters := func(fn *ssa.Function) bool { return g.summarize(fn).Meters }
	return countsAtomically(call) || namesBudget(call.Common()) || slices.ContainsFunc(g.callees(call.Common()), meters)
}

// countsAtomically reports whether a call changes an atomic number, and its result is used.
func countsAtomically(call *ssa.Call) bool {
	callee := ssautil.Callee(call.Common())
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "sync/atomic" {
		return false
	}
	return catalog.Budget().Atomics.Starts(callee.Name()) && len(*call.Referrers()) > 0
}

// namesBudget reports whether a callee, or the type of an argument, is named as a shared counter.
func namesBudget(call *ssa.CallCommon) bool {
	if callee := ssautil.Callee(call); callee != nil && guesser.SharedBudget(ssautil.FuncName(callee)).Fired() {
		return true
	}
	return slices.ContainsFunc(call.Args, func(arg ssa.Value) bool {
		named := ssautil.Named(arg.Type())
		return named != nil && guesser.SharedBudget(named.Obj().Name()).Fired()
	})
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

// sharedNumber returns the field, package variable or pointer parameter that holds the number
// that a value is or points to, or nil.
func sharedNumber(v ssa.Value) types.Object {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		v = load.X
	}
	pointer, ok := v.Type().Underlying().(*types.Pointer)
	if !ok {
		return nil
	}
	if basic, ok := pointer.Elem().Underlying().(*types.Basic); !ok || basic.Info()&types.IsNumeric == 0 {
		return nil
	}
	switch v := v.(type) {
	case *ssa.Global:
		return v.Object()
	case *ssa.Parameter:
		return v.Object()
	case *ssa.FreeVar:
		return capturedVariable(v)
	case *ssa.FieldAddr:
		_, local := v.X.(*ssa.Alloc)
		if owner, ok := v.X.Type().Underlying().(*types.Pointer); ok && !local {
			if fields, ok := owner.Elem().Underlying().(*types.Struct); ok {
				return fields.Field(v.Field)
			}
		}
	}
	return nil
}

// capturedVariable returns the variable that a literal shares with the function around it, or nil.
func capturedVariable(v *ssa.FreeVar) types.Object {
	pkg := v.Parent().Package()
	if pkg == nil {
		return nil
	}
	if scope := pkg.Pkg.Scope().Innermost(v.Parent().Pos()); scope != nil {
		_, obj := scope.LookupParent(v.Name(), v.Parent().Pos())
		return obj
	}
	return nil
}
