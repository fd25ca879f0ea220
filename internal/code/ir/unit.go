package ir

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Unit is the code of one package. It does not change once it is exported.
//
// The code is reached through methods only, so that a [Reading] can tell how much of it an importer has seen.
type Unit struct {
	Path string
	Own  bool // it belongs to the user's modules
	// Packages lists the import paths of the types and the callees that the code has to do with.
	Packages []string
	// Makers names, for a package variable or an unexported field that is set
	// in one place only, the function that sets it.
	Makers []Maker
	// Marks holds the effects that directives declare.
	Marks []Mark
	// Handlers names the functions and interface methods that a directive says are run again.
	Handlers []string
	// Errors holds what this package, and the imports that it calls, declare.
	Errors []Declared

	// The rest is set for the user's own packages only.
	Module string
	Main   bool
	// Rewired names the functions and sites, of any package, that this one has studied, each with its dependencies.
	Rewired []string
	// Adopted names the declarations with a retry site that only the package's own wiring shows.
	Adopted []string

	code   code
	funcs  map[string]*Func
	makers map[string]string
	uses   func() map[Subject][]Use
	view   *view // nil unless a Reading has made the unit
}

// The code of a unit is its bulk.
type code struct {
	Funcs   []*Func
	Types   []*Type
	Callees []*Callee
	Layout
}

// A Layout says where the code of one of the user's packages lies.
type Layout struct {
	Files   []File
	Ignores []Ignore
}

// An Ignore is the code in which a directive silences a rule.
type Ignore struct {
	Rule string
	Span
}

// A Maker is the function that gives a variable or a field ("Type.field") its only value.
type Maker struct{ Name, Func string }

// A Mark is the declared effect of a function or an interface method.
type Mark struct{ Name, Effect string }

func (u *Unit) listPackages() {
	paths := map[string]bool{}
	for _, t := range u.code.Types {
		paths[t.Pkg] = true
	}
	for _, c := range u.code.Callees {
		paths[c.Pkg] = true
	}
	delete(paths, "")
	u.Packages = slices.Sorted(maps.Keys(paths))
}

// link rebuilds what is not encoded.
func (u *Unit) link() {
	u.linkFuncs()
	for _, t := range u.code.Types {
		t.unit = u
	}
	for _, c := range u.code.Callees {
		c.unit, c.symbol = u, c.Pkg+"."+c.Name
	}
}

func (u *Unit) linkFuncs() {
	u.uses = sync.OnceValue(u.findUses)
	u.funcs, u.makers = map[string]*Func{}, map[string]string{}
	for _, fn := range u.code.Funcs {
		fn.unit, u.funcs[fn.Name] = u, fn
	}
	for _, maker := range u.Makers {
		u.makers[maker.Name] = maker.Func
	}
}

// Func returns the function with that name, or nil.
func (u *Unit) Func(name string) *Func {
	if u.view != nil {
		return u.view.open(name)
	}
	return u.funcs[name]
}

// Maker returns the function that alone sets a package variable or a field, or nil.
func (u *Unit) Maker(name string) *Func {
	if maker, ok := u.makers[name]; ok {
		return u.Func(maker)
	}
	return nil
}

// Funcs returns all the functions, in the order of the code. An importer that asks is analyzed again after any edit
// of the package, which [Unit.Heads] and [Unit.Uses] can spare it.
func (u *Unit) Funcs() []*Func {
	if u.view != nil {
		return u.view.openAll()
	}
	return u.code.Funcs
}

// Heads yields those of the declared functions, and of the literals in which something was found.
func (u *Unit) Heads() iter.Seq[*Head] {
	return func(yield func(*Head) bool) {
		for _, fn := range u.code.Funcs {
			isPlainLiteral := len(fn.Retries)+len(fn.Needs)+len(fn.Sends) == 0 && strings.Contains(fn.Name, "$")
			if !isPlainLiteral && !yield(&fn.Head) {
				return
			}
		}
	}
}

// CalleesIn returns the functions and methods that the code names, of the packages that are wanted.
func (u *Unit) CalleesIn(wanted func(path string) bool) (callees []*Callee) {
	paths := slices.DeleteFunc(slices.Clone(u.Packages), func(path string) bool { return !wanted(path) })
	if len(paths) == 0 {
		return nil
	}
	if u.view != nil {
		u.view.noteCallees(paths)
	}
	for _, c := range u.code.Callees {
		if slices.Contains(paths, c.Pkg) {
			callees = append(callees, c)
		}
	}
	return callees
}

// Layout returns where the code lies. As with [Unit.Funcs], an importer then depends on all of the package.
func (u *Unit) Layout() *Layout {
	if u.view != nil {
		u.view.read.Whole = true
	}
	return &u.code.Layout
}
