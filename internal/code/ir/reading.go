package ir

import "slices"

// A Reading records what the analysis of one package reads of the code of the user's other packages. If that
// is the same after an edit, so is the outcome: see [Reading.Excerpt]. It is not safe for concurrent use.
type Reading struct {
	Units    map[string]*Read // by import path
	Subjects map[Subject]bool // those whose uses were looked up, in any of the units

	views map[string]*Unit
}

// A Read says what was read of one unit, besides its fields and its heads.
type Read struct {
	Whole   bool
	Funcs   map[string]bool // by name: whether positions in it were read too
	Callees map[string]bool // the packages whose callees were listed
}

// NewReading returns a reading of nothing yet.
func NewReading() *Reading {
	return &Reading{Units: map[string]*Read{}, Subjects: map[Subject]bool{}, views: map[string]*Unit{}}
}

// Watch returns an imported fact with units that tell the reading what is read of them.
func (r *Reading) Watch(f *Fact) *Fact {
	watched := &Fact{version: f.version, parcels: slices.Clone(f.parcels)}
	for i, p := range f.parcels {
		watched.parcels[i].unit = func() *Unit { return r.viewOf(p.unit()) }
	}
	return watched
}

func (r *Reading) viewOf(base *Unit) *Unit {
	if !base.Own {
		return base
	}
	u := r.views[base.Path]
	if u == nil {
		u = new(*base)
		read := &Read{Funcs: map[string]bool{}, Callees: map[string]bool{}}
		u.view = &view{unit: u, read: read, subjects: r.Subjects, opened: map[string]*Func{}}
		r.views[base.Path], r.Units[base.Path] = u, read
	}
	return u
}

// A view hands out the functions of a unit as copies that lead back to it, so that nothing can be read around it.
type view struct {
	unit     *Unit
	read     *Read
	subjects map[Subject]bool
	opened   map[string]*Func
	all      []*Func
}

func (v *view) open(name string) *Func {
	fn, known := v.opened[name]
	if !known {
		if base := v.unit.funcs[name]; base != nil {
			fn = new(*base)
			fn.unit = v.unit
		}
		v.opened[name], v.read.Funcs[name] = fn, false
	}
	return fn
}

func (v *view) openAll() []*Func {
	if v.read.Whole = true; v.all == nil {
		for _, fn := range v.unit.code.Funcs {
			v.all = append(v.all, v.open(fn.Name))
		}
	}
	return v.all
}

func (v *view) uses(s Subject) []Use {
	v.subjects[s] = true
	uses := slices.Clone(v.unit.uses()[s])
	for i := range uses {
		uses[i].Func = v.open(uses[i].Func.Name)
	}
	return uses
}

func (v *view) noteCallees(paths []string) {
	for _, path := range paths {
		v.read.Callees[path] = true
	}
}
