package agents

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// calleeObject returns the function or method that a call names, or nil for a func value.
func calleeObject(call *ssa.CallCommon) *types.Func {
	if call.IsInvoke() {
		return call.Method.Origin()
	}
	if fn := call.StaticCallee(); fn != nil {
		if obj, ok := fn.Object().(*types.Func); ok {
			return obj.Origin()
		}
	}
	return nil
}

// calleeName returns the name of the function, method or variable that is called.
func calleeName(call *ssa.CallCommon) string {
	if obj := calleeObject(call); obj != nil {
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

var purePackages = []string{
	"bytes", "cmp", "encoding", "errors", "fmt", "maps", "math", "path", "reflect", "regexp", "slices", "sort",
	"strconv", "strings", "time", "unicode",
}

// isPure reports whether a call does no more than compute with its operands.
func isPure(call *ssa.CallCommon) bool {
	root, _, _ := strings.Cut(calleePackage(call), "/")
	return isBuiltin(call) || slices.Contains(purePackages, root) || call.IsInvoke() && isError(call.Value.Type())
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
		if stores := users[*ssa.Store](cell(v.X)); len(stores) == 1 && loaded(plain(stores[0].Val)) == nil {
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
	var found []*ssa.Function
	if iface, ok := call.Value.Type().Underlying().(*types.Interface); ok && call.IsInvoke() {
		for _, method := range s.methods[call.Method.Name()] {
			if types.Implements(types.NewPointer(deref(method.Signature.Recv().Type())), iface) {
				found = append(found, method)
			}
		}
	}
	return found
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
	if obj := calleeObject(call); obj != nil {
		return obj.Pkg()
	}
	return nil
}
