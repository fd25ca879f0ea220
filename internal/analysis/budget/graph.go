package budget

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// A graph is the calls of one package, with what is known so far of each function.
type graph struct {
	pass    *analysis.Pass
	funcs   []*ssa.Function
	methods map[string][]*ssa.Function // by name
	values  []*ssa.Function            // those that are used as values
	sinks   map[symbol.Symbol]bool     // the policy's dead-letter functions

	homes     map[*site.Site]*ssa.Function
	sites     map[ssa.Instruction][]*site.Site // by the call that stands for each
	summaries map[*ssa.Function]*summary
}

func newGraph(pass *analysis.Pass, funcs []*ssa.Function, sites []*site.Site, p *policy.Policy) *graph {
	g := &graph{
		pass: pass, funcs: funcs, methods: map[string][]*ssa.Function{}, sinks: map[symbol.Symbol]bool{},
		homes: map[*site.Site]*ssa.Function{}, sites: map[ssa.Instruction][]*site.Site{}, summaries: map[*ssa.Function]*summary{},
	}
	for _, entry := range p.Entries {
		for _, sink := range entry.Sinks {
			g.sinks[sink] = true
		}
	}
	for _, fn := range funcs {
		if fn.Signature.Recv() != nil {
			g.methods[fn.Name()] = append(g.methods[fn.Name()], fn)
		}
		g.values = append(g.values, stored(fn)...)
	}
	for _, s := range sites {
		if home := g.holder(s.Stmt); home != nil {
			call := standIn(home, s)
			g.homes[s], g.sites[call] = home, append(g.sites[call], s)
		}
	}
	return g
}

// holder returns the innermost function that holds a statement, or nil.
func (g *graph) holder(stmt ast.Node) *ssa.Function {
	for _, fn := range slices.Backward(g.funcs) { // a literal follows the function that holds it
		if syntax := fn.Syntax(); syntax != nil && syntax.Pos() < stmt.Pos() && stmt.End() <= syntax.End() {
			return fn
		}
	}
	return nil
}

// standIn returns a call of the function that runs whenever the site does, or nil.
func standIn(fn *ssa.Function, s *site.Site) ssa.Instruction {
	wanted, ok := s.Stmt.(*ast.CallExpr)
	if !ok {
		wanted = s.Attempt.Call
	}
	var first ssa.Instruction
	for _, call := range calls(fn) {
		pos := call.Common().Pos()
		if wanted != nil && pos == wanted.Lparen {
			return call
		}
		if first == nil && within(pos, s.Stmt) {
			first = call
		}
	}
	return first
}

func calls(fn *ssa.Function) []ssa.CallInstruction {
	var all []ssa.CallInstruction
	for _, block := range fn.Blocks {
		all = append(all, callsIn(block)...)
	}
	return all
}

func callsIn(block *ssa.BasicBlock) []ssa.CallInstruction {
	var all []ssa.CallInstruction
	for _, instr := range block.Instrs {
		if call, ok := instr.(ssa.CallInstruction); ok {
			all = append(all, call)
		}
	}
	return all
}

// stored returns the functions that fn puts in a map or a field, as a table of tools does.
func stored(fn *ssa.Function) []*ssa.Function {
	var values []*ssa.Function
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.MapUpdate:
				values = append(values, function(instr.Value))
			case *ssa.Store:
				values = append(values, function(instr.Val))
			}
		}
	}
	return slices.DeleteFunc(values, func(fn *ssa.Function) bool { return fn == nil })
}

// function returns the function that a value plainly is, or nil.
func function(v ssa.Value) *ssa.Function {
	switch v := v.(type) {
	case *ssa.Function:
		return v
	case *ssa.MakeClosure:
		return function(v.Fn)
	case *ssa.ChangeType:
		return function(v.X)
	}
	return nil
}

// callees returns the functions, one of which a call runs. For an interface, and
// for a function that is looked up in a map, it returns the package's own candidates.
func (g *graph) callees(call *ssa.CallCommon) []*ssa.Function {
	if fn := function(call.Value); fn != nil && !call.IsInvoke() {
		return []*ssa.Function{fn}
	}
	if call.IsInvoke() {
		iface, _ := call.Value.Type().Underlying().(*types.Interface)
		return slices.DeleteFunc(slices.Clone(g.methods[call.Method.Name()]), func(method *ssa.Function) bool {
			return call.Method.Pkg() != g.pass.Pkg || iface == nil || !types.Implements(method.Signature.Recv().Type(), iface)
		})
	}
	if !lookedUp(call.Value) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.values), func(fn *ssa.Function) bool { return !types.Identical(fn.Signature, call.Signature()) })
}

func lookedUp(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Lookup:
		return true
	case *ssa.Extract:
		return lookedUp(v.Tuple)
	case *ssa.Field:
		return lookedUp(v.X)
	case *ssa.FieldAddr:
		return lookedUp(v.X)
	case *ssa.UnOp:
		return v.Op == token.MUL && lookedUp(v.X)
	}
	return false
}

// callbacks returns the functions that a call is handed, and is taken to run.
func callbacks(call *ssa.CallCommon) []*ssa.Function {
	var fns []*ssa.Function
	for _, arg := range call.Args {
		if fn := function(arg); fn != nil && !isHandler(fn) {
			fns = append(fns, fn)
		}
	}
	return fns
}

// declared returns the function that was written, for an instance, a bound method or a wrapper of it.
func declared(fn *ssa.Function) *ssa.Function {
	obj, ok := fn.Object().(*types.Func)
	if !ok {
		return fn
	}
	if written := fn.Prog.FuncValue(obj.Origin()); written != nil {
		return written
	}
	// The members of an import cannot be looked up, but a wrapper calls what it stands for.
	for _, call := range calls(fn) {
		if callee := call.Common().StaticCallee(); fn.Synthetic != "" && callee != nil && callee != fn && callee.Object() != nil {
			return declared(callee)
		}
	}
	return fn
}

// called returns the function or interface method that a call names, or nil.
func called(call *ssa.CallCommon) *types.Func {
	if call.IsInvoke() {
		return call.Method
	}
	if fn := function(call.Value); fn != nil {
		obj, _ := fn.Object().(*types.Func)
		return obj
	}
	return nil
}

// symbolOf returns the symbol of a function or a method.
func symbolOf(fn *types.Func) symbol.Symbol {
	if fn == nil || fn.Pkg() == nil {
		return ""
	}
	return symbol.Symbol(fn.Pkg().Path() + "." + symbol.Member(fn))
}
