package ir

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"maps"
	"slices"
)

// An excerpt is a part of a unit. Its types and callees are numbered anew and its offsets are cleared,
// so that it does not change with the rest.
type excerpt struct {
	Unit      *Unit
	Code      code
	Heads     []*Head
	Users     [][]string // for each subject, the functions that use it
	Named     []CalleeID
	Positions []Position

	types   map[TypeID]TypeID
	callees map[CalleeID]CalleeID
}

// Excerpt returns what the reading would have read of a version of one of its units.
// The excerpts of two versions can be compared within one process.
func (r *Reading) Excerpt(u *Unit) []byte {
	read := r.Units[u.Path]
	if read.Whole {
		return encode(u)
	}
	e := &excerpt{Unit: u, Heads: slices.Collect(u.Heads()), types: map[TypeID]TypeID{}, callees: map[CalleeID]CalleeID{}}
	e.addType(0)
	e.addCallee(0)
	for _, name := range slices.Sorted(maps.Keys(read.Funcs)) {
		if fn := u.Func(name); fn != nil {
			e.addFunc(fn, read.Funcs[name])
		}
	}
	for _, s := range slices.SortedFunc(maps.Keys(r.Subjects), compareSubjects) {
		var users []string
		for _, use := range u.Uses(s) {
			users = append(users, use.Func.Name)
		}
		e.Users = append(e.Users, users)
	}
	for id, c := range u.code.Callees {
		if read.Callees[c.Pkg] {
			e.Named = append(e.Named, e.addCallee(CalleeID(id)))
		}
	}
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(e); err != nil {
		panic(fmt.Sprintf("encoding an excerpt of %s: %v", u.Path, err))
	}
	return buf.Bytes()
}

func compareSubjects(a, b Subject) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Pkg, b.Pkg), cmp.Compare(a.Name, b.Name))
}

func (e *excerpt) addFunc(fn *Func, placed bool) {
	out := new(*fn)
	out.Params, out.Free, out.Results = e.addVars(fn.Params), e.addVars(fn.Free), e.addTypes(fn.Results)
	out.Consts = changed(fn.Consts, func(c *Const) { c.Type, c.Callee = e.addType(c.Type), e.addCallee(c.Callee) })
	out.Loops = changed(fn.Loops, func(l *Loop) { l.Head = Span{} })
	out.Blocks = changed(fn.Blocks, func(b *Block) {
		b.Phis = changed(b.Phis, func(phi *Phi) { phi.Type = e.addType(phi.Type) })
		b.Instrs = changed(b.Instrs, func(in *Instr) {
			if placed {
				e.Positions = append(e.Positions, fn.Position(in))
			}
			in.Type, in.Owner, in.Callee = e.addType(in.Type), e.addType(in.Owner), e.addCallee(in.Callee)
			in.At, in.From = 0, 0
		})
	})
	e.Code.Funcs = append(e.Code.Funcs, out)
}

func (e *excerpt) addType(id TypeID) TypeID {
	if _, known := e.types[id]; !known {
		t := new(*e.Unit.code.Types[id])
		e.types[id], e.Code.Types = TypeID(len(e.Code.Types)), append(e.Code.Types, t)
		t.ElemID, t.Vars, t.Returns = e.addType(t.ElemID), e.addVars(t.Vars), e.addTypes(t.Returns)
	}
	return e.types[id]
}

func (e *excerpt) addTypes(ids []TypeID) []TypeID {
	return changed(ids, func(id *TypeID) { *id = e.addType(*id) })
}

func (e *excerpt) addVars(vars []Var) []Var {
	return changed(vars, func(v *Var) { v.Type = e.addType(v.Type) })
}

func (e *excerpt) addCallee(id CalleeID) CalleeID {
	if _, known := e.callees[id]; !known {
		c := new(*e.Unit.code.Callees[id])
		e.callees[id], e.Code.Callees = CalleeID(len(e.Code.Callees)), append(e.Code.Callees, c)
		c.Type = e.addType(c.Type)
	}
	return e.callees[id]
}

// changed returns a copy of a list, with each element changed.
func changed[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}
