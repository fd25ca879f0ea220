// Package ir is a compact, self-contained form of go/ssa.
//
// SSA cannot leave its package: under go vet, only facts do. This form holds no
// syntax and no go/types, so it travels in a fact, and the interpreter follows
// a call into another package exactly as it follows one into its own.
package ir

import "go/token"

// A Func is a function with a body.
type Func struct {
	Head
	Yield   bool  // it is the body of a range over a function
	Params  []Var // in the first registers, the receiver first
	Free    []Var // in the next registers
	Results []TypeID
	Regs    int
	Consts  []Const
	Blocks  []Block // in reverse postorder
	Loops   []Loop  // outer ones first

	// Component is a number that the functions of a unit share if each leads to the other, and otherwise 0.
	Component int

	unit *Unit
}

// A Head is a function's name, with what its own package has found in it.
type Head struct {
	Name   string // "Name" or "Type.Name", with "$1" for a literal
	Method bool

	// Retries lists the retry sites in the function.
	Retries []Retry
	// Needs lists the slots behind which its retries make calls that were not followed.
	Needs []Slot
	// Sends lists the slots whose values it sends through, which may be set up to retry.
	Sends []Slot
}

// A Point is a loop or an instruction of a function.
type Point struct {
	Loop         int // its number, from 1, or 0
	Block, Index int // of a call; for recursion, of the call to itself
}

// A Retry is a retry site, as the callers of its function need to know it.
type Retry struct {
	Point
	Recursive  bool
	Polls      bool // it asks a condition, and retries only what that condition hides
	Contention bool // it repeats only what was not done, so it multiplies nothing
	Handed     bool // the call is handed the client or the helper that retries
	// Repeats names the passing failures of a remote call that it retries before its function returns an error,
	// with commas between them, and Attempts says how often, if that is a known count.
	Repeats  string
	Attempts int
	// Open counts the levels of callers that may still decide something about it.
	Open int
}

// A Block is a basic block. Its last instruction transfers control.
type Block struct {
	Phis   []Phi
	Instrs []Instr
	Succs  []Edge
	Loop   int // the innermost loop, from 1, or 0
}

// An Edge leads to a block, as its predecessor number Pred.
type Edge struct{ To, Pred int }

// A Phi chooses a register's value by the edge taken.
type Phi struct {
	Dst  Reg
	Type TypeID
	Args []Reg
}

// A Loop is a natural loop.
type Loop struct {
	Header  int
	Parent  int    // from 1, or 0
	Names   string // the identifiers in its clauses, and its label
	Head    Span   // its statement, up to the body
	Endless bool   // it has no condition
}

// Reg is a register or, if negative, the complement of a constant's index.
type Reg int32

// Op is what an instruction does.
type Op uint8

// The operations. Most are those of go/ssa, with the operands in Args.
const (
	Opaque    Op = iota // computes something from Args
	Alloc               // Type is the pointer's
	Load                // *Args[0]
	Store               // *Args[0] = Args[1]
	FieldAddr           // Name is the field, and Owner its struct
	Field               // the same
	IndexAddr
	Index
	Lookup // Flag: with ok
	MapUpdate
	Slice // operand, low, high
	Make  // a map, a channel, or a slice of length Args[0]
	Closure
	Box // make an interface of a value of type Owner
	Copy
	Convert
	Assert  // to type Owner; Flag: with ok
	Extract // component N
	Binary  // N is the token; for a comparison, Name is the variable that may count, and Flag says it is on the right
	Unary   // N is the token
	Recv    // Flag: with ok
	Send
	Select // Args are the channels; Flag: it blocks; Name has an r or an s for each case
	Range
	Next
	Call // Callee, or else the func value Args[0]; Name is the callee as it is written
	Go
	Defer
	RunDefers
	If
	Jump
	Return // Flag: the last result is a variable
	Panic
)

// An Instr is one instruction.
type Instr struct {
	Op     Op
	Flag   bool
	N      int32
	Dst    Reg
	Type   TypeID
	Owner  TypeID // for a call of a func value, its type
	Callee CalleeID
	Args   []Reg
	Name   string

	At   Offset // the position that go/ssa gives it
	From Offset // of a call: where its expression starts

	pos token.Pos
}

// Pos returns the position that go/ssa gives the instruction.
// It has a meaning only while the instruction's own package is analyzed.
func (i *Instr) Pos() token.Pos { return i.pos }

// CalleeID is an index in the callees of a unit; 0 is none.
type CalleeID int32

// A Callee is a function, a method or an interface method, seen or not.
type Callee struct {
	Pkg, Name string // as in the catalog
	Version   string // of its module, if known
	Method    bool   // the first argument is the receiver
	Dynamic   bool   // it is an interface method
	Builtin   bool
	Type      TypeID // its signature, without the receiver

	unit      *Unit
	symbol    string
	signature *Type // in place of Type, for a function that no instruction calls
}

// ConstKind tells what a constant operand is.
type ConstKind uint8

// The kinds of constant.
const (
	Absent ConstKind = iota // an operand that is left out
	Zero
	Number
	Real
	Truth
	Text
	Sentinel // a constant that is an error, named by Pkg and Str
	Global   // the address of a package variable, named likewise
	Function
	Foreign // a constant of C, whose value is not known; Pkg and Int tell it from the others
)

// A Const is an operand that is not a register.
type Const struct {
	Kind     ConstKind
	Type     TypeID
	Int      int64
	Float    float64
	Pkg, Str string
	Callee   CalleeID
}

// Unit returns the function's package.
func (f *Func) Unit() *Unit { return f.unit }

// Type returns the type that an instruction of the function refers to.
func (f *Func) Type(id TypeID) *Type { return f.unit.code.Types[id] }

// Callee returns the callee that an instruction of the function refers to, or nil.
func (f *Func) Callee(id CalleeID) *Callee {
	if id == 0 {
		return nil
	}
	return f.unit.code.Callees[id]
}

// Instr returns the instruction at a point.
func (f *Func) Instr(p Point) *Instr { return &f.Blocks[p.Block].Instrs[p.Index] }

// Within reports whether a block lies in a loop. Every block lies in loop 0.
func (f *Func) Within(block, loop int) bool {
	l := f.Blocks[block].Loop
	for l > loop {
		l = f.Loops[l-1].Parent
	}
	return l == loop
}

// Signature returns the callee's type.
func (c *Callee) Signature() *Type {
	if c.signature != nil {
		return c.signature
	}
	return c.unit.code.Types[c.Type]
}

// Symbol returns the callee's full name.
func (c *Callee) Symbol() string { return c.symbol }

// Static returns the named method, with the signature of the interface method c.
func (c *Callee) Static(pkg, name string) *Callee {
	method := *c
	method.Pkg, method.Name, method.Dynamic, method.symbol = pkg, name, false, pkg+"."+name
	return &method
}
