package ir

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// Input is what Lower reads.
type Input struct {
	Package *ssa.Package
	Funcs   []*ssa.Function
	Files   []*ast.File
	Info    *types.Info
	Own     bool
	Version func(*types.Package) string // of an imported package's module
}

// An Origin ties a lowered function to its source.
type Origin struct {
	Syntax ast.Node   // its declaration, literal or range statement
	Loops  []ast.Stmt // for each loop, its statement or label; nil if it has none
}

type lowerer struct {
	Input
	unit      *Unit
	types     map[types.Type]typeEntry
	callees   map[calleeKey]CalleeID
	names     map[*ssa.Function]string
	sentinels map[sentinelKey]string
	syntax    syntaxIndex
	foreign   int64 // how many constants of C have been met
}

type calleeKey struct {
	pkg, name string
	signature types.Type
}

type sentinelKey struct {
	t     types.Type
	value string
}

// Lower translates a package.
func Lower(in Input) (*Unit, map[*Func]Origin) {
	l := &lowerer{
		Input:     in,
		unit:      &Unit{Path: in.Package.Pkg.Path(), Own: in.Own, code: code{Types: []*Type{{}}, Callees: []*Callee{{}}}},
		types:     map[types.Type]typeEntry{},
		callees:   map[calleeKey]CalleeID{},
		names:     nameFuncs(in.Funcs),
		sentinels: map[sentinelKey]string{},
		syntax:    indexSyntax(in.Files),
	}
	origins := map[*Func]Origin{}
	for _, fn := range in.Funcs {
		if fn.Synthetic == "package initializer" {
			l.initializers(fn)
			continue
		}
		out, number := l.function(fn)
		origins[out] = Origin{Syntax: fn.Syntax(), Loops: lowerLoops(out, fn, number)}
		l.unit.code.Funcs = append(l.unit.code.Funcs, out)
	}
	l.setters()
	l.declaredErrors()
	l.unit.listPackages()
	l.unit.link()
	l.unit.findComponents()
	return l.unit, origins
}

// nameFuncs gives each function a name that is unique in its package.
func nameFuncs(funcs []*ssa.Function) map[*ssa.Function]string {
	names := map[*ssa.Function]string{}
	for _, fn := range funcs {
		obj, declared := fn.Object().(*types.Func)
		switch parent := fn.Parent(); {
		case parent != nil:
			names[fn] = names[parent] + "$" + strconv.Itoa(slices.Index(parent.AnonFuncs, fn)+1)
		case declared && obj.Signature().Recv() != nil:
			names[fn] = ssautil.FuncName(obj)
		default:
			names[fn] = fn.Name()
		}
		if fn.Name() == "_" {
			names[fn] += "#" + strconv.Itoa(len(names))
		}
	}
	return names
}

// A body lowers the instructions of one function.
type body struct {
	*lowerer
	out  *Func
	regs map[ssa.Value]Reg
}

func (l *lowerer) newBody(name string) *body {
	return &body{lowerer: l, out: &Func{Head: Head{Name: name}}, regs: map[ssa.Value]Reg{}}
}

// function returns a lowered function, and the place in it of each block by its index.
func (l *lowerer) function(fn *ssa.Function) (*Func, []int) {
	b := l.newBody(l.names[fn])
	b.out.Method = fn.Signature.Recv() != nil
	_, b.out.Yield = fn.Syntax().(*ast.RangeStmt)
	for _, param := range fn.Params {
		b.reg(param)
		b.out.Params = append(b.out.Params, Var{Name: param.Name(), Type: l.typeOf(param.Type())})
	}
	for _, free := range fn.FreeVars {
		b.reg(free)
		b.out.Free = append(b.out.Free, Var{Name: free.Name(), Type: l.typeOf(free.Type())})
	}
	for result := range fn.Signature.Results().Variables() {
		b.out.Results = append(b.out.Results, l.typeOf(result.Type()))
	}
	order, number := ssautil.ReversePostorder(fn), make([]int, len(fn.Blocks))
	for i, block := range order {
		number[block.Index] = i
	}
	b.out.Blocks = make([]Block, len(order))
	for i, block := range order {
		out := &b.out.Blocks[i]
		out.Instrs = make([]Instr, 0, len(block.Instrs))
		for _, instr := range block.Instrs {
			if phi, ok := instr.(*ssa.Phi); ok {
				out.Phis = append(out.Phis, Phi{Dst: b.reg(phi), Type: l.typeOf(phi.Type()), Args: b.operands(phi.Edges...)})
			} else {
				out.Instrs = append(out.Instrs, b.instr(instr))
			}
		}
		for _, succ := range block.Succs {
			out.Succs = append(out.Succs, Edge{To: number[succ.Index], Pred: slices.Index(succ.Preds, block)})
		}
	}
	return b.out, number
}

func (b *body) operands(values ...ssa.Value) []Reg {
	regs := make([]Reg, len(values))
	for i, v := range values {
		regs[i] = b.reg(v)
	}
	return regs
}

func (b *body) reg(v ssa.Value) Reg {
	r, ok := b.regs[v]
	if ok {
		return r
	}
	if c, isConst := b.constant(v); isConst {
		r = ^Reg(len(b.out.Consts))
		b.out.Consts = append(b.out.Consts, c)
	} else {
		r = Reg(b.out.Regs)
		b.out.Regs++
	}
	b.regs[v] = r
	return r
}

func (l *lowerer) constant(v ssa.Value) (Const, bool) {
	switch v := v.(type) {
	case nil:
		return Const{}, true
	case *ssa.Global:
		return Const{Kind: Global, Type: l.typeOf(v.Type()), Pkg: pathOf(v), Str: v.Name()}, true
	case *ssa.Function:
		return Const{Kind: Function, Type: l.typeOf(v.Type()), Callee: l.static(v)}, true
	case *ssa.Const:
		return l.literal(v), true
	}
	return Const{}, false
}

func pathOf(global *ssa.Global) string {
	if obj := global.Object(); obj != nil {
		return obj.Pkg().Path()
	}
	return global.Pkg.Pkg.Path()
}

func (l *lowerer) literal(v *ssa.Const) Const {
	c := Const{Kind: Zero, Type: l.typeOf(v.Type())}
	if v.Value == nil {
		return c
	}
	if v.Value.Kind() == constant.Unknown {
		l.foreign++
		return Const{Kind: Foreign, Type: c.Type, Pkg: l.unit.Path, Int: l.foreign}
	}
	t := l.unit.code.Types[c.Type]
	if name := l.sentinelName(t, v); name != "" {
		c.Kind, c.Pkg, c.Str = Sentinel, t.Pkg, name
		return c
	}
	switch t.Kind {
	case Bool:
		if constant.BoolVal(v.Value) {
			c.Kind = Truth
		}
	case Int:
		c.Kind = Number
		c.Int, _ = constant.Int64Val(constant.ToInt(v.Value))
	case Float:
		c.Kind, c.Float = Real, v.Float64()
	case String:
		c.Kind, c.Str = Text, constant.StringVal(v.Value)
	default:
		c.Kind = Absent
	}
	return c
}

// sentinelName returns the declared name of a constant that is an error, such as EINTR.
func (l *lowerer) sentinelName(t *Type, v *ssa.Const) string {
	named, ok := types.Unalias(v.Type()).(*types.Named)
	if !t.Error || !ok {
		return ""
	}
	key := sentinelKey{named, v.Value.ExactString()}
	if _, seen := l.sentinels[key]; !seen {
		l.sentinels[key] = ""
		scope := named.Obj().Pkg().Scope()
		for _, name := range scope.Names() {
			if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && c.Type() == named && c.Val().ExactString() == key.value {
				l.sentinels[key] = name
				break
			}
		}
	}
	return l.sentinels[key]
}

// static returns the callee for a function, a literal, or a wrapper that go/ssa made for a method.
func (l *lowerer) static(fn *ssa.Function) CalleeID {
	signature := fn.Signature
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	if obj, ok := fn.Object().(*types.Func); ok {
		if fn.Synthetic != "" && obj.Signature().Recv() != nil && signature.Recv() == nil {
			signature = obj.Signature()
		}
		return l.declared(obj, signature)
	}
	return l.intern(Callee{Pkg: l.unit.Path, Name: l.names[fn]}, signature)
}

func (l *lowerer) declared(obj *types.Func, signature *types.Signature) CalleeID {
	c := Callee{Name: ssautil.FuncName(obj)}
	if pkg := obj.Pkg(); pkg != nil {
		c.Pkg, c.Version = pkg.Path(), l.Version(pkg)
	}
	if recv := obj.Signature().Recv(); recv != nil {
		c.Method, c.Dynamic = true, types.IsInterface(recv.Type())
	}
	return l.intern(c, signature)
}

func (l *lowerer) intern(c Callee, signature types.Type) CalleeID {
	key := calleeKey{c.Pkg, c.Name, signature}
	id, ok := l.callees[key]
	if !ok {
		c.Type = l.typeOf(signature)
		id = CalleeID(len(l.unit.code.Callees))
		l.unit.code.Callees = append(l.unit.code.Callees, &c)
		l.callees[key] = id
	}
	return id
}
