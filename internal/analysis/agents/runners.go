package agents

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// findRunners records the SDK loops that a function sets up without a step limit.
func (s *survey) findRunners(fn *ssa.Function) {
	for call := range ssautil.Instructions[*ssa.Call](fn) {
		obj := ssautil.Callee(call.Common())
		for _, entry := range sdkOf(objectPackage(call.Common())).Runners {
			if !slices.Contains(entry.New, ssautil.FuncName(obj)) {
				continue
			}
			config, limit, _ := strings.Cut(entry.Limit, ".")
			expr := s.callAt(call.Pos())
			switch lit := s.settings(expr, config); {
			case lit == nil:
				s.decideLoop(fn, expr, because("agent.unseen-settings", "its settings are made elsewhere", token.NoPos))
			case !s.leavesZero(lit, limit):
				s.decideLoop(fn, expr, limitAt(lit.Pos()))
			case s.setsLater(fn, expr, lit, limit):
				s.decideLoop(fn, expr, because("agent.changed-settings", "other code may set "+limit, lit.Pos()))
			case s.stepsByHand(fn, entry):
				s.decideLoop(fn, expr, because("agent.by-hand", "the function takes its steps, and counts them", token.NoPos))
			default:
				s.found.Runners = append(s.found.Runners, Runner{Call: expr, Name: obj.Name(), Config: lit, Limit: limit})
			}
		}
	}
}

// settings returns the literal of the named type that a call is given, itself or in a variable; or nil.
func (s *survey) settings(call *ast.CallExpr, config string) *ast.CompositeLit {
	info := s.pass.TypesInfo
	i := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return typeName(info.TypeOf(arg)) == config })
	if i < 0 {
		return nil
	}
	value := withoutAddress(call.Args[i])
	if name, ok := value.(*ast.Ident); ok {
		declared := s.path(info.Uses[name].Pos(), info.Uses[name].Pos()+1)
		if len(declared) < 2 {
			return nil
		}
		switch decl := declared[1].(type) {
		case *ast.AssignStmt:
			value = decl.Rhs[0]
		case *ast.ValueSpec:
			if len(decl.Values) == 1 {
				value = decl.Values[0]
			}
		}
	}
	if lit, ok := withoutAddress(value).(*ast.CompositeLit); ok && typeName(info.TypeOf(lit)) == config {
		return lit
	}
	return nil
}

func withoutAddress(e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok {
		return address.X
	}
	return ast.Unparen(e)
}

// leavesZero reports whether a literal leaves a field zero.
func (s *survey) leavesZero(lit *ast.CompositeLit, field string) bool {
	for _, element := range lit.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return false
		}
		value := s.pass.TypesInfo.Types[pair.Value].Value
		if types.ExprString(pair.Key) == field && (value == nil || value.String() != "0") {
			return false
		}
	}
	return true
}

// setsLater reports whether a function names the field after all, or lends out the address of the settings.
func (s *survey) setsLater(fn *ssa.Function, call *ast.CallExpr, lit *ast.CompositeLit, field string) bool {
	info := s.pass.TypesInfo
	isSettings := func(e ast.Expr) bool { return types.Identical(deref(info.TypeOf(e)), info.TypeOf(lit)) }
	if fn.Syntax() == nil || lit.Pos() < fn.Syntax().Pos() || lit.End() > fn.Syntax().End() {
		return true // they are declared elsewhere, where anything may change them
	}
	for n := range ast.Preorder(fn.Syntax()) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if n.Sel.Name == field && isSettings(n.X) {
				return true
			}
		case *ast.CallExpr:
			lends := func(arg ast.Expr) bool { return is[*types.Pointer](info.TypeOf(arg)) && isSettings(arg) }
			if n != call && slices.ContainsFunc(n.Args, lends) {
				return true
			}
		}
	}
	return false
}

// stepsByHand reports whether a function takes a runner's steps in a loop that counts them.
func (s *survey) stepsByHand(fn *ssa.Function, entry catalog.AgentRunner) bool {
	stepped, counted := false, false
	for n := range ast.Preorder(fn.Syntax()) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if callee, ok := typeutil.Callee(s.pass.TypesInfo, n).(*types.Func); ok {
				stepped = stepped || slices.Contains(entry.Steps, ssautil.FuncName(callee))
			}
		case *ast.RangeStmt:
			counted = counted || isBasic(s.pass.TypesInfo.TypeOf(n.X), types.IsInteger)
		case *ast.BinaryExpr:
			counted = counted || s.testsCount(n)
		}
	}
	return stepped && counted
}

// testsCount reports whether an expression compares a count. What a call gives is a length, unless it is named as one.
func (s *survey) testsCount(test *ast.BinaryExpr) bool {
	info := s.pass.TypesInfo
	if !isBasic(info.TypeOf(test), types.IsBoolean) || !isBasic(info.TypeOf(test.X), types.IsInteger) {
		return false
	}
	_, called := test.X.(*ast.CallExpr)
	return !called || guesser.CountsSteps(types.ExprString(test.X)).Fired()
}
