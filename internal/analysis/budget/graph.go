package budget

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// A graph is the calls of one package, with what is known so far of each function.
type graph struct {
	pass     *analysis.Pass
	funcs    []*ssa.Function
	resolver *ssautil.Resolver
	values   []*ssa.Function        // those that are used as values, by name
	sinks    map[symbol.Symbol]bool // the policy's dead-letter functions

	homes     map[*site.Site]*ssa.Function
	sites     map[ssa.Instruction][]*site.Site // by the call that stands for each
	summaries map[*ssa.Function]*summary
}

func newGraph(pass *analysis.Pass, funcs []*ssa.Function, sites []*site.Site, p *policy.Policy) *graph {
	g := &graph{
		pass: pass, funcs: funcs, resolver: ssautil.NewResolver(pass.Pkg), sinks: map[symbol.Symbol]bool{},
		homes: map[*site.Site]*ssa.Function{}, sites: map[ssa.Instruction][]*site.Site{},
		summaries: map[*ssa.Function]*summary{},
	}
	for _, entry := range p.Entries {
		for _, sink := range entry.Sinks {
			g.sinks[sink] = true
		}
	}
	for _, fn := range funcs {
		g.values = append(g.values, stored(fn)...)
	}
	slices.SortStableFunc(g.values, byName)
	for _, s := range sites {
		if home := g.holder(s.Stmt); home != nil {
			call := standIn(home, s)
			g.homes[s], g.sites[call] = home, append(g.sites[call], s)
		}
	}
	return g
}

func byName(a, b *ssa.Function) int { return cmp.Compare(a.String(), b.String()) }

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
	for call := range calls(fn) {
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

func calls(fn *ssa.Function) iter.Seq[ssa.CallInstruction] {
	return ssautil.Instructions[ssa.CallInstruction](fn)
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
	switch {
	case call.IsInvoke() && call.Method.Pkg() == g.pass.Pkg:
		return g.resolver.Bodies(g.funcs[0].Prog, call)
	case !call.IsInvoke() && lookedUp(call.Value):
		differs := func(fn *ssa.Function) bool { return !types.Identical(fn.Signature, call.Signature()) }
		return slices.DeleteFunc(slices.Clone(g.values), differs)
	}
	return nil
}

// reached returns the functions that a call may run, itself or as callbacks.
func (g *graph) reached(call *ssa.CallCommon) []*ssa.Function {
	return slices.Concat(g.callees(call), callbacks(call))
}

// successors returns the functions with a body that fn holds or may run.
func (g *graph) successors(fn *ssa.Function) []*ssa.Function {
	found := slices.Clone(fn.AnonFuncs)
	for call := range calls(fn) {
		for _, callee := range g.reached(call.Common()) {
			if callee = declared(callee); len(callee.Blocks) > 0 {
				found = append(found, callee)
			}
		}
	}
	return found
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
	if fn.Synthetic == "" {
		return fn
	}
	// The members of an import cannot be looked up, but a wrapper calls what it stands for.
	for call := range calls(fn) {
		if callee := call.Common().StaticCallee(); callee != nil && callee != fn && callee.Object() != nil {
			return declared(callee)
		}
	}
	return fn
}

// symbolOf returns the symbol of a function or a method.
func symbolOf(fn *types.Func) symbol.Symbol {
	if fn == nil || fn.Pkg() == nil {
		return ""
	}
	return symbol.Symbol(fn.Pkg().Path() + "." + ssautil.FuncName(fn))
}
