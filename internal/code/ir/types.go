package ir

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// TypeID is an index in the types of a unit; 0 is a type of which nothing is known.
type TypeID int32

// Kind is the shape of a type.
type Kind uint8

// The kinds.
const (
	Other Kind = iota
	Bool
	Int
	Float
	String
	Pointer
	Struct
	List // a slice
	Array
	Map
	Chan
	Signature
	Interface
	Tuple
)

// A Type is as much of a Go type as the interpreter needs.
type Type struct {
	Kind      Kind
	Pkg, Name string // if it is named
	ElemID    TypeID
	Len       int      // of an array
	Vars      []Var    // fields, parameters, or the components of a tuple
	Returns   []TypeID // the results of a signature
	Variadic  bool
	Methods   []string // of an interface or an error
	Error     bool     // it implements error
	Reader    bool     // it implements io.Reader

	unit *Unit
}

// A Var is a field or a parameter.
type Var struct {
	Name     string
	Type     TypeID
	Embedded bool
	Wire     string // the name that a field's tag gives it in a request, if any; "-" if it is never sent
}

// Of returns a type that t refers to.
func (t *Type) Of(id TypeID) *Type {
	if t.unit == nil {
		return t
	}
	return t.unit.code.Types[id]
}

// Elem returns the type of a pointer's target or a container's elements.
func (t *Type) Elem() *Type { return t.Of(t.ElemID) }

// Base returns t or, if it is a pointer, its target.
func (t *Type) Base() *Type {
	if t.Kind == Pointer {
		return t.Elem()
	}
	return t
}

// Symbol returns the full name of t or of its target, or "" if it has none.
func (t *Type) Symbol() string {
	if base := t.Base(); base.Name != "" {
		return base.Pkg + "." + base.Name
	}
	return ""
}

// Is reports whether t, or its target, is the named type.
func (t *Type) Is(pkg, name string) bool { return t.Base().Name == name && t.Base().Pkg == pkg }

// Member returns the type of a field, or else of an element.
func (t *Type) Member(name string) *Type {
	if t.Kind != Struct {
		return t.Elem()
	}
	if i := slices.IndexFunc(t.Vars, func(v Var) bool { return v.Name == name }); i >= 0 {
		return t.Of(t.Vars[i].Type)
	}
	return t.Of(0)
}

// Has reports whether an interface or an error type has the method.
func (t *Type) Has(method string) bool { return slices.Contains(t.Methods, method) }

// typeDepth is how many levels of fields are described below a type that the code mentions.
const typeDepth = 3

type typeEntry struct {
	id    TypeID
	depth int
}

func (l *lowerer) typeOf(t types.Type) TypeID { return l.describe(t, typeDepth) }

func (l *lowerer) describe(t types.Type, depth int) TypeID {
	if t == nil {
		return 0
	}
	t = types.Unalias(t)
	entry, seen := l.types[t]
	if seen && entry.depth >= depth {
		return entry.id
	}
	if !seen {
		entry.id = TypeID(len(l.unit.code.Types))
		l.unit.code.Types = append(l.unit.code.Types, outline(t))
	}
	l.types[t] = typeEntry{entry.id, depth}
	out := l.unit.code.Types[entry.id]
	switch under := t.Underlying().(type) {
	case *types.Struct:
		if depth > 0 {
			out.Vars = l.vars(slices.Collect(under.Fields()), depth-1)
			for i := range out.Vars {
				out.Vars[i].Wire = wireName(under.Tag(i))
			}
		}
	case *types.Tuple:
		out.Vars = l.vars(slices.Collect(under.Variables()), depth)
	case *types.Signature:
		out.Variadic = under.Variadic()
		out.Vars = l.vars(slices.Collect(under.Params().Variables()), max(depth-2, 0))
		out.Returns = nil
		for result := range under.Results().Variables() {
			out.Returns = append(out.Returns, l.describe(result.Type(), depth))
		}
	case interface{ Elem() types.Type }:
		out.ElemID = l.describe(under.Elem(), depth)
	}
	return entry.id
}

func (l *lowerer) vars(vars []*types.Var, depth int) []Var {
	out := make([]Var, len(vars))
	for i, v := range vars {
		out[i] = Var{Name: v.Name(), Type: l.describe(v.Type(), depth), Embedded: v.Embedded()}
	}
	return out
}

func wireName(tag string) (name string) {
	for _, encoding := range [...]string{"json", "header", "form", "url", "xml"} {
		if named, _, _ := strings.Cut(reflect.StructTag(tag).Get(encoding), ","); named == "-" {
			name = named
		} else if named != "" {
			return named
		}
	}
	return name
}

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// outline describes a type without the types that it refers to.
func outline(t types.Type) *Type {
	out := &Type{Kind: kindOf(t)}
	base := t
	if pointer, ok := t.(*types.Pointer); ok {
		base = types.Unalias(pointer.Elem())
	}
	named, isNamed := base.(*types.Named)
	if isNamed && base == t {
		out.Name = named.Obj().Name()
		if pkg := named.Obj().Pkg(); pkg != nil {
			out.Pkg = pkg.Path()
		}
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		out.Len = int(array.Len())
	}
	if !isNamed && out.Kind != Interface {
		return out
	}
	out.Error = types.Implements(t, errorType)
	out.Reader = isReader(t)
	if out.Error || out.Kind == Interface {
		for method := range types.NewMethodSet(t).Methods() {
			out.Methods = append(out.Methods, method.Obj().Name())
		}
	}
	return out
}

func isReader(t types.Type) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, "Read")
	read, ok := obj.(*types.Func)
	if !ok {
		return false
	}
	sig := read.Signature()
	return sig.Params().Len() == 1 && sig.Results().Len() == 2 && kindOf(sig.Params().At(0).Type()) == List
}

func kindOf(t types.Type) Kind {
	if _, generic := t.(*types.TypeParam); generic {
		return Other
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsBoolean != 0:
			return Bool
		case info&types.IsInteger != 0:
			return Int
		case info&types.IsFloat != 0:
			return Float
		case info&types.IsString != 0:
			return String
		}
	case *types.Pointer:
		return Pointer
	case *types.Struct:
		return Struct
	case *types.Slice:
		return List
	case *types.Array:
		return Array
	case *types.Map:
		return Map
	case *types.Chan:
		return Chan
	case *types.Signature:
		return Signature
	case *types.Interface:
		return Interface
	case *types.Tuple:
		return Tuple
	}
	return Other
}
