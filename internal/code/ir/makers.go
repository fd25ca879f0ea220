package ir

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// initializers makes a function of the code that initializes each package variable that nothing else changes.
func (l *lowerer) initializers(init *ssa.Function) {
	changed := l.changedGlobals(init)
	place := map[ssa.Instruction]int{}
	uses := map[*ssa.Global][]ssa.Instruction{}
	var globals []*ssa.Global
	for _, block := range init.Blocks {
		for _, instr := range block.Instrs {
			place[instr] = len(place)
			if global, ok := target(instr).(*ssa.Global); ok && global.Object() != nil && !changed[global] {
				if uses[global] == nil {
					globals = append(globals, global)
				}
				uses[global] = append(uses[global], instr)
			}
		}
	}
	for _, global := range globals {
		instrs, ok := initializerOf(uses[global])
		if !ok {
			continue
		}
		slices.SortFunc(instrs, func(a, b ssa.Instruction) int { return cmp.Compare(place[a], place[b]) })
		b := l.newBody("init$" + global.Name())
		var block Block
		for _, instr := range instrs {
			block.Instrs = append(block.Instrs, b.instr(instr))
		}
		block.Instrs = append(block.Instrs, Instr{Op: Return, Dst: -1})
		b.out.Blocks = []Block{block}
		l.unit.code.Funcs = append(l.unit.code.Funcs, b.out)
		l.unit.Makers = append(l.unit.Makers, Maker{Name: global.Name(), Func: b.out.Name})
	}
}

// target returns the variable or container that an instruction writes to or points into.
func target(instr ssa.Instruction) ssa.Value {
	switch instr := instr.(type) {
	case *ssa.Store:
		return instr.Addr
	case *ssa.FieldAddr:
		return instr.X
	case *ssa.IndexAddr:
		return instr.X
	case *ssa.MapUpdate:
		return instr.Map
	}
	return nil
}

// initializerLimit keeps big tables, which decide no retry, out of the facts.
const initializerLimit = 600

// initializerOf returns the instructions that the given ones need, if they run straight through.
func initializerOf(seeds []ssa.Instruction) (instrs []ssa.Instruction, ok bool) {
	seen := map[ssa.Instruction]bool{}
	add := func(instr ssa.Instruction) {
		if !seen[instr] {
			seen[instr] = true
			instrs = append(instrs, instr)
		}
	}
	for _, seed := range seeds {
		add(seed)
	}
	for i := 0; i < len(instrs); i++ {
		if _, branches := instrs[i].(*ssa.Phi); branches || len(instrs) > initializerLimit {
			return nil, false
		}
		for _, operand := range instrs[i].Operands(nil) {
			if instr, ok := (*operand).(ssa.Instruction); ok {
				add(instr)
			}
		}
		if v, ok := instrs[i].(ssa.Value); ok {
			for _, user := range *v.Referrers() {
				if target(user) == v {
					add(user)
				}
			}
		}
	}
	return instrs, true
}

// changedGlobals returns the package variables that code other than their initializer may change.
func (l *lowerer) changedGlobals(init *ssa.Function) map[*ssa.Global]bool {
	changed := map[*ssa.Global]bool{}
	var operands []*ssa.Value
	for _, fn := range l.Funcs {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				operands = instr.Operands(operands[:0])
				for _, operand := range operands {
					global, ok := (*operand).(*ssa.Global)
					if ok && !onlyReads(instr) && (fn != init || target(instr) != global) {
						changed[global] = true
					}
				}
			}
		}
	}
	return changed
}

// onlyReads reports whether an instruction that is given an address leaves what is there as it is.
func onlyReads(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.UnOp:
		return instr.Op == token.MUL && !slices.ContainsFunc(*instr.Referrers(), func(user ssa.Instruction) bool {
			_, updates := user.(*ssa.MapUpdate)
			return updates && target(user) == instr
		})
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return !slices.ContainsFunc(*instr.(ssa.Value).Referrers(), func(user ssa.Instruction) bool { return !onlyReads(user) })
	}
	return false
}

// setters finds the fields and package variables that only one function sets. A client is set before
// it is used, so any function may do that. Other values are zero till then, so only a constructor may.
func (l *lowerer) setters() {
	setters := map[string]*ssa.Function{} // nil if there is more than one, or it may not
	var names []string
	for _, fn := range l.Funcs {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				name, may := written(instr)
				if name == "" {
					continue
				}
				earlier, seen := setters[name]
				if !seen {
					names = append(names, name)
				}
				if may && fn.Parent() == nil && fn.Synthetic == "" && (!seen || earlier == fn) {
					setters[name] = fn
				} else {
					setters[name] = nil
				}
			}
		}
	}
	for _, name := range names {
		if fn := setters[name]; fn != nil {
			l.unit.Makers = append(l.unit.Makers, Maker{Name: name, Func: l.names[fn]})
		}
	}
}

// written returns the field ("Type.field") or package variable that an instruction may
// change, and whether it gives it a value that all of its readers see.
func written(instr ssa.Instruction) (name string, lasting bool) {
	switch instr := instr.(type) {
	case *ssa.Store:
		if global, ok := instr.Addr.(*ssa.Global); ok && global.Pkg == instr.Parent().Pkg {
			return global.Name(), isPointer(instr.Val.Type())
		}
	case *ssa.FieldAddr:
		pointer, ok := instr.X.Type().Underlying().(*types.Pointer)
		if !ok || onlyReads(instr) {
			break
		}
		if named, ok := types.Unalias(pointer.Elem()).(*types.Named); ok && named.Obj().Pkg() == instr.Parent().Pkg.Pkg {
			field := named.Underlying().(*types.Struct).Field(instr.Field)
			_, fresh := instr.X.(*ssa.Alloc)
			return named.Obj().Name() + "." + field.Name(), fresh && !field.Exported() || isPointer(field.Type())
		}
	}
	return "", false
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}
