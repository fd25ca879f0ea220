package agents

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// calleeName returns the name of the function, method or variable that is called.
func calleeName(call *ssa.CallCommon) string {
	if obj := ssautil.Callee(call); obj != nil {
		return obj.Name()
	}
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	if _, curried := call.Value.(*ssa.Call); curried {
		return ""
	}
	return nameOf(call.Value)
}

// calleePackage returns the import path of what a call names, if it names anything.
func calleePackage(call *ssa.CallCommon) string {
	if pkg := objectPackage(call); pkg != nil {
		return pkg.Path()
	}
	return ""
}

func isBuiltin(call *ssa.CallCommon) bool {
	_, ok := call.Value.(*ssa.Builtin)
	return ok
}

func takesContext(call *ssa.CallCommon) bool { return anyVar(call.Signature().Params(), isContext) }

func takesError(call *ssa.CallCommon) bool { return anyVar(call.Signature().Params(), isError) }

func canFail(call *ssa.CallCommon) bool { return anyVar(call.Signature().Results(), isError) }

// isPure reports whether a call does no more than compute with its operands.
func isPure(call *ssa.CallCommon) bool {
	if isBuiltin(call) || call.IsInvoke() && isError(call.Value.Type()) {
		return true
	}
	return slices.Contains(catalog.AgentStd().Pure, calleePackage(call))
}

// arguments returns what a call passes, its receiver first.
func arguments(call *ssa.CallCommon) []ssa.Value {
	if call.IsInvoke() {
		return slices.Concat([]ssa.Value{call.Value}, call.Args)
	}
	if closure, ok := call.Value.(*ssa.MakeClosure); ok && closure.Fn.(*ssa.Function).Object() != nil {
		return slices.Concat(closure.Bindings, call.Args)
	}
	return call.Args
}

// function returns the function that a value stands for, or nil. It has no blocks unless it is of this package.
func (s *survey) function(v ssa.Value) *ssa.Function {
	switch v := plain(v).(type) {
	case *ssa.Function:
		if obj, ok := v.Object().(*types.Func); ok && obj.Pkg() == s.pass.Pkg {
			return v.Prog.FuncValue(obj.Origin())
		}
		return v
	case *ssa.MakeClosure:
		return s.function(v.Fn)
	case *ssa.UnOp:
		if stores := ssautil.Users[*ssa.Store](cell(v.X)); len(stores) == 1 && loaded(plain(stores[0].Val)) == nil {
			return s.function(stores[0].Val)
		}
	}
	return nil
}

// body returns the function of this package that a call is sure to run, or nil.
func (s *survey) body(call *ssa.CallCommon) *ssa.Function {
	if fn := s.function(call.Value); !call.IsInvoke() && s.owns(fn) {
		return fn
	}
	return nil
}

func (s *survey) owns(fn *ssa.Function) bool {
	return fn != nil && fn.Pkg == s.code.SSA && len(fn.Blocks) > 0
}

// bodies returns the functions of this package that a call may run.
func (s *survey) bodies(call *ssa.CallCommon) []*ssa.Function {
	if fn := s.body(call); fn != nil {
		return []*ssa.Function{fn}
	}
	return s.resolver.Bodies(s.code.SSA.Prog, call)
}

// isForeign reports whether a call goes to a dependency of which nothing is known.
func (s *survey) isForeign(call *ssa.CallCommon) bool {
	pkg := objectPackage(call)
	switch {
	case pkg == nil, pkg == s.pass.Pkg, isPure(call), len(sdkOf(pkg).Packages) > 0:
		return false
	case slices.Contains(s.pass.Pkg.Imports(), pkg): // under go vet, only these have their facts
		return !s.pass.ImportPackageFact(pkg, &ownPackage{})
	}
	return s.pass.Module == nil || !strings.HasPrefix(pkg.Path()+"/", s.pass.Module.Path+"/")
}

// imported returns the summary of a function of another package. It is empty if there is none.
func (s *survey) imported(obj types.Object) *summary {
	sum := &summary{}
	if fn, ok := obj.(*types.Func); ok && fn != nil && fn.Pkg() != s.pass.Pkg {
		s.pass.ImportObjectFact(fn.Origin(), sum)
	}
	return sum
}

// objectPackage returns the package of what a call names, or nil.
func objectPackage(call *ssa.CallCommon) *types.Package {
	if obj := ssautil.Callee(call); obj != nil {
		return obj.Pkg()
	}
	return nil
}
