package ir

import (
	"iter"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// mentioned yields the functions of its own unit that a function calls or takes as a value.
func (f *Func) mentioned() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		mention := func(id CalleeID) bool {
			callee := f.Callee(id)
			return callee == nil || callee.Pkg != f.unit.Path || f.unit.Func(callee.Name) == nil || yield(f.unit.Func(callee.Name))
		}
		for _, c := range f.Consts {
			if !mention(c.Callee) {
				return
			}
		}
		for _, block := range f.Blocks {
			for i := range block.Instrs {
				if !mention(block.Instrs[i].Callee) {
					return
				}
			}
		}
	}
}

// CalleesFirst returns the functions so that, but for cycles, each follows those that it mentions.
// Names settle the rest, so that the order of declarations has no say.
func (u *Unit) CalleesFirst() []*Func {
	var order []*Func
	seen := map[*Func]bool{}
	var visit func(*Func)
	visit = func(fn *Func) {
		if seen[fn] {
			return
		}
		seen[fn] = true
		for callee := range fn.mentioned() {
			visit(callee)
		}
		order = append(order, fn)
	}
	byName := slices.SortedFunc(slices.Values(u.Funcs()), func(a, b *Func) int { return strings.Compare(a.Name, b.Name) })
	// A client reaches its transport with no call that names it.
	for _, fn := range byName {
		if strings.HasSuffix(fn.Name, ".RoundTrip") {
			visit(fn)
		}
	}
	for _, fn := range byName {
		visit(fn)
	}
	return order
}

// findComponents numbers the strongly connected components of the call graph that have several functions.
func (u *Unit) findComponents() {
	for i, members := range ssautil.Components(u.code.Funcs, func(fn *Func) []*Func { return slices.Collect(fn.mentioned()) }) {
		if len(members) > 1 {
			for _, fn := range members {
				fn.Component = i + 1
			}
		}
	}
}

// MutuallyRecursive reports whether the two functions are mutually recursive.
func (f *Func) MutuallyRecursive(other *Func) bool {
	return f.Component != 0 && f.Component == other.Component && f.unit == other.unit
}
