// Package errflow works out which sentinels and error types a function can return, without running it.
//
// The simulation sees the errors of the paths that it takes. It cannot say that there are no others, and it does not
// enter a function that is too costly. This package answers both from data flow alone, callees first and across
// packages: it follows each error result back through phis, variables, wrappers and calls to where it is made.
package errflow

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// A Set holds the errors of a function.
type Set struct {
	Errors []Error
	Open   bool // it can return others, such as those of a library or of errors.New
}

// An Error is a sentinel or an error type, with the return that makes it.
type Error struct {
	Pkg, Name string
	Func      *ir.Func
	Return    *ir.Instr

	Tested bool // a function on its way up asks for it, and so may keep it back
}

// An Index remembers the sets of functions. It is not safe for concurrent use.
type Index struct {
	program *calls.Program
	sets    map[*ir.Func]Set
	makers  map[*ir.Unit]map[string][]string
}

// New returns an index of the code that a program can see.
func New(program *calls.Program) *Index {
	return &Index{program, map[*ir.Func]Set{}, map[*ir.Unit]map[string][]string{}}
}

// Of returns the errors of a function. What comes back from a recursive call is taken to be unknown.
func (x *Index) Of(fn *ir.Func) Set {
	if set, known := x.sets[fn]; known {
		return set
	}
	w := newWalk(x, fn)
	w.returns()
	x.sets[fn] = w.set
	return w.set
}

// MakersOf returns the last names of the functions of a package that return one of its errors by themselves.
func (x *Index) MakersOf(unit *ir.Unit, name string) []string {
	if x.makers[unit] == nil {
		makers := map[string][]string{}
		for _, fn := range unit.Funcs() {
			w := newWalk(nil, fn)
			w.returns()
			for _, e := range w.set.Errors {
				if e.Pkg == unit.Path {
					makers[e.Name] = append(makers[e.Name], calls.LastName(calls.Declared(fn.Name)))
				}
			}
		}
		x.makers[unit] = makers
	}
	return x.makers[unit][name]
}

// maxErrors keeps the sets of the functions at the top of a large program small.
const maxErrors = 64

func (s *Set) add(e Error) {
	switch i := slices.IndexFunc(s.Errors, func(known Error) bool { return known.Pkg == e.Pkg && known.Name == e.Name }); {
	case i < 0 && len(s.Errors) == maxErrors:
		s.Open = true
	case i < 0:
		s.Errors = append(s.Errors, e)
	case s.Errors[i].Tested && !e.Tested:
		s.Errors[i] = e
	}
}
