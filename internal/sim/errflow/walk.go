package errflow

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// A walk follows the error results of one function back to where they are made.
type walk struct {
	index *Index // nil if calls are not followed
	fn    *ir.Func
	set   Set

	defs     map[ir.Reg]*ir.Instr
	phis     map[ir.Reg]*ir.Phi
	stored   map[ir.Reg][]ir.Reg // by the variable or the array that is stored into
	escaped  map[ir.Reg]bool     // the variables that a closure or a callee may set
	compared map[[2]string]bool  // the sentinels that the function asks for
	seen     map[ir.Reg]bool
	later    []ir.Reg  // what variables hold, to be followed once each return has claimed its own
	at       *ir.Instr // the return that is being followed
	block    int       // and its block
}

func newWalk(index *Index, fn *ir.Func) *walk { return &walk{index: index, fn: fn} }

func (w *walk) returns() {
	result := slices.IndexFunc(w.fn.Results, func(t ir.TypeID) bool { return calls.IsErrorType(w.fn.Type(t)) })
	if result < 0 {
		w.set.Open = true
		return
	}
	w.readBody()
	for b, block := range w.fn.Blocks {
		if last := &block.Instrs[len(block.Instrs)-1]; last.Op == ir.Return && result < len(last.Args) {
			w.at, w.block = last, b
			w.follow(last.Args[result])
		}
	}
	for i := 0; i < len(w.later); i++ {
		w.follow(w.later[i])
	}
}

func (w *walk) readBody() {
	w.defs, w.phis, w.stored = map[ir.Reg]*ir.Instr{}, map[ir.Reg]*ir.Phi{}, map[ir.Reg][]ir.Reg{}
	w.escaped, w.compared, w.seen = map[ir.Reg]bool{}, map[[2]string]bool{}, map[ir.Reg]bool{}
	// Blocks are in reverse postorder, so an instruction comes after those that define its operands.
	for _, block := range w.fn.Blocks {
		for _, phi := range block.Phis {
			w.phis[phi.Dst] = &phi
		}
		for i := range block.Instrs {
			w.read(&block.Instrs[i])
		}
	}
}

func (w *walk) read(in *ir.Instr) {
	if in.Dst >= 0 {
		w.defs[in.Dst] = in
	}
	switch in.Op {
	case ir.Load:
	case ir.Store:
		target := in.Args[0]
		if def := w.defs[target]; def != nil && def.Op == ir.IndexAddr {
			target = def.Args[0]
		}
		w.stored[target] = append(w.stored[target], in.Args[1])
	default:
		tests := w.fn.Type(in.Type).Kind == ir.Bool
		for _, arg := range in.Args {
			w.escaped[arg] = true
			if c, ok := w.sentinel(arg); ok && tests {
				w.compared[[2]string{c.Pkg, c.Str}] = true
			}
		}
	}
}

// sentinel returns the package variable or the constant that a register holds, if that is an error.
func (w *walk) sentinel(r ir.Reg) (ir.Const, bool) {
	if r < 0 {
		return w.fn.Consts[^r], w.fn.Consts[^r].Kind == ir.Sentinel
	}
	switch def := w.defs[r]; {
	case def == nil:
	case def.Op == ir.Box, def.Op == ir.Copy:
		return w.sentinel(def.Args[0])
	case def.Op == ir.Load && def.Args[0] < 0:
		return w.fn.Consts[^def.Args[0]], w.fn.Type(def.Type).Error
	}
	return ir.Const{}, false
}

func (w *walk) made(pkg, name string) {
	w.set.add(Error{Pkg: pkg, Name: name, Func: w.fn, Return: w.at})
}

// follow adds the errors that a register can hold.
func (w *walk) follow(r ir.Reg) {
	if w.seen[r] {
		return
	}
	w.seen[r] = true
	c, isSentinel := w.sentinel(r)
	switch def := w.defs[r]; {
	case isSentinel:
		w.made(c.Pkg, c.Str)
	case r < 0: // nil
	case w.phis[r] != nil:
		w.followAll(w.phis[r].Args)
	case def == nil:
		w.set.Open = true
	default:
		w.followInstr(def)
	}
}

func (w *walk) followAll(regs []ir.Reg) {
	for _, r := range regs {
		w.follow(r)
	}
}

func (w *walk) followInstr(def *ir.Instr) {
	switch def.Op {
	case ir.Copy, ir.Extract:
		w.follow(def.Args[0])
	case ir.Box:
		if made := w.defs[def.Args[0]]; made != nil && made.Op == ir.Call && w.fn.Type(def.Owner).Kind == ir.Pointer {
			w.follow(def.Args[0]) // it may be nil
		} else if t := w.fn.Type(def.Owner).Base(); t.Name != "" {
			w.made(t.Pkg, t.Name)
		} else {
			w.set.Open = true
		}
	case ir.Alloc:
		t := w.fn.Type(def.Type).Base()
		w.made(t.Pkg, t.Name)
	case ir.Load:
		w.followVariable(def.Args[0])
	case ir.Call:
		w.followCall(def)
	default:
		w.set.Open = true
	}
}

func (w *walk) followVariable(cell ir.Reg) {
	if def := w.defs[cell]; def == nil || def.Op != ir.Alloc {
		w.set.Open = true
		return
	}
	w.set.Open = w.set.Open || w.escaped[cell]
	// A function with defers returns through a variable. Each return sets it first, and that value is its own.
	for _, in := range slices.Backward(w.fn.Blocks[w.block].Instrs) {
		if in.Op == ir.Store && in.Args[0] == cell && !w.seen[in.Args[1]] {
			w.follow(in.Args[1])
		}
	}
	w.later, w.stored[cell] = append(w.later, w.stored[cell]...), nil
}

func (w *walk) followCall(call *ir.Instr) {
	callee := w.fn.Callee(call.Callee)
	if callee == nil || callee.Builtin {
		w.set.Open = true
		return
	}
	if wrapped := w.wrappedBy(call, callee); len(wrapped) > 0 {
		w.followAll(wrapped)
		return
	}
	var body *ir.Func
	if w.index != nil {
		body = w.index.program.KnowCallee(callee).Body
	}
	if body == nil || body == w.fn || body.MutuallyRecursive(w.fn) {
		w.set.Open = true
		return
	}
	below := w.index.Of(body)
	w.set.Open = w.set.Open || below.Open
	for _, e := range below.Errors {
		e.Tested = e.Tested || w.compared[[2]string{e.Pkg, e.Name}]
		w.set.add(e)
	}
}

// wrappedBy returns the errors that a call of fmt.Errorf, or of a package of errors, keeps within its result.
func (w *walk) wrappedBy(call *ir.Instr, callee *ir.Callee) (wrapped []ir.Reg) {
	switch {
	case callee.Symbol() == "fmt.Errorf":
		if format := call.Args[0]; format >= 0 || !strings.Contains(w.fn.Consts[^format].Str, "%w") {
			return nil
		}
	case callee.Method || !calls.IsErrorsPackage(callee.Pkg):
		return nil
	}
	for _, arg := range call.Args {
		operands := []ir.Reg{arg}
		if list := w.defs[arg]; list != nil && list.Op == ir.Slice {
			operands = w.stored[list.Args[0]]
		}
		wrapped = append(wrapped, slices.DeleteFunc(slices.Clone(operands), func(r ir.Reg) bool { return !w.isError(r) })...)
	}
	return wrapped
}

// isError reports whether a register holds an error, perhaps as a value of the type any.
func (w *walk) isError(r ir.Reg) bool {
	switch def := w.defs[r]; {
	case r < 0:
		return w.fn.Consts[^r].Kind == ir.Sentinel
	case w.phis[r] != nil:
		return w.fn.Type(w.phis[r].Type).Error
	case def == nil:
		return w.fn.Type(slices.Concat(w.fn.Params, w.fn.Free)[r].Type).Error
	case def.Op == ir.Box:
		return w.fn.Type(def.Owner).Error
	case def.Op == ir.Copy:
		return w.isError(def.Args[0])
	default:
		return w.fn.Type(def.Type).Error
	}
}
