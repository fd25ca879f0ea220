package cgo

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A role is what a name stands for. Of two uses, the one with the later role decides.
type role int

const (
	value  role = iota
	length      // of an array, which needs a known value
	function
	typeName
)

// A shape is a guess at a type: that of a variable, of a function's result, or the one that a name stands for.
type shape int

const (
	integer shape = iota // all of C's integer types are one here, so that none needs to be told from another
	integerPointer
	record // a struct that has every field
	recordPointer
	voidPointer
	boolean
	float
	integerConstant
	stringConstant
)

// The shapes of each role, in the order in which they are tried.
var (
	typeShapes   = []shape{integer, record, voidPointer}
	resultShapes = []shape{integer, integerPointer, recordPointer, voidPointer, record, boolean, float}
	valueShapes  = []shape{integerConstant, stringConstant, integer, voidPointer, integerPointer, recordPointer, record}
)

// basicTypes are those that cgo and the standard headers declare.
var basicTypes = map[string]shape{
	"char": integer, "schar": integer, "uchar": integer, "short": integer, "ushort": integer, "int": integer,
	"uint": integer, "long": integer, "ulong": integer, "longlong": integer, "ulonglong": integer,
	"size_t": integer, "ssize_t": integer, "intptr_t": integer, "uintptr_t": integer,
	"int8_t": integer, "int16_t": integer, "int32_t": integer, "int64_t": integer,
	"uint8_t": integer, "uint16_t": integer, "uint32_t": integer, "uint64_t": integer,
	"float": float, "double": float, "bool": boolean, "_Bool": boolean,
}

// knownResults are those of the functions that cgo provides, where they are C's types.
var knownResults = map[string]shape{"CString": integerPointer, "CBytes": voidPointer, "malloc": voidPointer}

// goResults are those of the functions that cgo provides, where they are Go's types.
var goResults = map[string]types.Type{
	"GoString": types.Typ[types.String], "GoStringN": types.Typ[types.String], "GoBytes": types.NewSlice(types.Typ[types.Byte]),
}

// A symbol is a name of package C, with the search for its shape.
type symbol struct {
	name    string
	role    role
	choice  int   // an index in its shapes
	errors  []int // how many each shape before that one has caused
	settled bool
}

func (s *symbol) shapes() []shape {
	if basic, ok := basicTypes[s.name]; ok {
		return []shape{basic}
	}
	if result, ok := knownResults[s.name]; ok {
		return []shape{result}
	}
	switch {
	case strings.HasPrefix(s.name, "struct_"):
		return []shape{record}
	case s.role == length || goResults[s.name] != nil:
		return []shape{integer}
	case s.role == typeName:
		return typeShapes
	case s.role == function:
		return resultShapes
	}
	return valueShapes
}

func (s *symbol) open() bool { return !s.settled && len(s.shapes()) > 1 }

// reject moves on to the next shape, or after the last to the one that caused the fewest errors.
func (s *symbol) reject(errors int) {
	s.errors = append(s.errors, errors)
	if s.choice++; s.choice == len(s.shapes()) {
		s.choice, s.settled = slices.Index(s.errors, slices.Min(s.errors)), true
	}
}

// declare returns package C as it is guessed at now. Only pkg can name the fields of its struct.
func (h *header) declare(pkg *types.Package) *types.Package {
	c := types.NewPackage(pkg.Path()+"/C", "C")
	named := func(name string, underlying types.Type) types.Type {
		object := types.NewTypeName(token.NoPos, c, name, nil)
		c.Scope().Insert(object)
		return types.NewNamed(object, underlying, nil)
	}
	number := named("int", types.Typ[types.Int64])
	var fields []*types.Var
	for _, name := range h.fields {
		fields = append(fields, types.NewField(token.NoPos, pkg, name, number, false))
	}
	structure := named("struct", types.NewStruct(fields, nil))
	shapes := map[shape]types.Type{
		integer: number, integerPointer: types.NewPointer(number),
		record: structure, recordPointer: types.NewPointer(structure),
		voidPointer: types.Typ[types.UnsafePointer], boolean: types.Typ[types.Bool], float: named("double", types.Typ[types.Float64]),
		integerConstant: types.Typ[types.UntypedInt], stringConstant: types.Typ[types.UntypedString],
	}
	for _, u := range h.uses {
		c.Scope().Insert(u.object(c, shapes[u.shapes()[u.choice]]))
	}
	c.MarkComplete()
	return c
}

func (u use) object(c *types.Package, t types.Type) types.Object {
	name := u.declaredName()
	switch basic, _ := t.(*types.Basic); {
	case u.role == typeName:
		return types.NewTypeName(token.NoPos, c, name, t)
	case u.role == function:
		return types.NewFunc(token.NoPos, c, name, u.signature(c, t))
	case u.role == length:
		return types.NewConst(token.NoPos, c, name, types.Typ[types.UntypedInt], constant.MakeInt64(arrayLength))
	case basic != nil && basic.Info()&types.IsUntyped != 0:
		return types.NewConst(token.NoPos, c, name, t, constant.MakeUnknown())
	}
	return types.NewVar(token.NoPos, c, name, t)
}

// arrayLength is long enough for any constant index.
const arrayLength = 1 << 16

func (u use) signature(c *types.Package, result types.Type) *types.Signature {
	if known := goResults[u.name]; known != nil {
		result = known
	}
	results := []*types.Var{types.NewParam(token.NoPos, c, "", result)}
	if u.errno {
		results = append(results, types.NewParam(token.NoPos, c, "", types.Universe.Lookup("error").Type()))
	}
	anything := types.NewParam(token.NoPos, c, "", types.NewSlice(types.Universe.Lookup("any").Type()))
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(anything), types.NewTuple(results...), true)
}
