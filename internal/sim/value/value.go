package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

type kind uint8

// The kinds of value. The package documentation says which fields each of them uses.
const (
	Unknown kind = iota
	Null
	Number
	Float
	Truth
	Text       // a string, with a hole for each part that is not known
	Record     // a struct, a tuple, or the content of a map, an array or a slice
	Ref        // a pointer, a map or a slice
	Closure    // a func value, with its bindings as fields
	ErrorValue // an error of no visible type; it wraps its fields
)

// An aspect is what a value stands for, beyond its kind.
type aspect uint8

// The aspects.
const (
	Plain          aspect = iota
	InjectedError         // the error that the failing operation returns
	Sentinel              // an error named by Pkg and Str
	Marked                // an error under a library's marker, whose mark is Str
	FailedResponse        // the response, or a part of the error, of the failing operation
	GoodResponse          // an HTTP response that is a success
	ResponseBody          // the body of the response Obj
	BodyStart             // a reader that stops short of that body's end
	FailedStatus          // the HTTP status of the failure
	FailedCode            // its gRPC code
	GoodStatus            // some 2xx status
	ErrorText             // the message of an error that holds the failure
	Endless               // a context, or its channel, that never ends
	Timer                 // a timer, a ticker or its channel; its field is the duration
	Pending               // a result that reports its failure later; its field is the error
	Rising                // a counter that is at least Float
	Iterating             // the entries of a map that a range has still to visit
	Elapsed               // the time that has passed since a moment in this pass
	OwnChannel            // a channel that is made within an attempt
	BoundMethod           // a closure whose binding is its receiver
)

// A Value is what is known of a Go value. It is never changed once it is shared.
type Value struct {
	Kind        kind
	Aspect      aspect
	Boxed       bool // Type is the dynamic type
	NonNil      bool // an unknown that is not nil
	Positive    bool // an unknown number that is above zero
	Approximate bool // a number that only shows the size of a random one
	ID          ID
	Type        *ir.Type

	Num      int64 // also a truth; the length of a slice, or -1; 1 for an unknown that is negated
	Float    float64
	Pkg, Str string
	Fields   []Field
	Callee   *ir.Callee

	// Rest is what a record's other members come from, or nil if they are zero.
	// For a reference to an object that the path has not made, it is the unknown that the reference came from.
	Rest *Value
	Obj  ID       // the object that a reference points into; also the call that made a context for one attempt
	Path []string // the members that lead from that object to the reference's target

	Provenance
}

// Hole stands for a part of a string that is not known.
const Hole = "\x00"

// Values that every path shares.
var (
	NoType = &ir.Type{} // a type of which nothing is known
	Nil    = &Value{Kind: Null, ID: nilID, Type: NoType}
	Absent = &Value{ID: absentID, Type: NoType} // an operand that is left out
	True   = &Value{Kind: Truth, ID: trueID, Num: 1, Type: NoType}
	False  = &Value{Kind: Truth, ID: falseID, Type: NoType}
)

// UnknownOf returns a value of which only the type and the taint are known.
func UnknownOf(name ID, typ *ir.Type, t Taint) *Value {
	return &Value{ID: name, Type: typ, Provenance: Provenance{Taint: t}}
}

// NumberOf returns an integer.
func NumberOf(n int64) *Value {
	return &Value{Kind: Number, ID: numberID.With(ID(n)), Num: n, Type: NoType}
}

// FloatOf returns a floating-point number.
func FloatOf(f float64) *Value {
	return &Value{Kind: Float, ID: floatID.With(ID(math.Float64bits(f))), Float: f, Type: NoType}
}

// TextOf returns a string.
func TextOf(s string) *Value { return &Value{Kind: Text, ID: textID.Named(s), Str: s, Type: NoType} }

// TruthOf returns True or False.
func TruthOf(b bool) *Value {
	if b {
		return True
	}
	return False
}

// ZeroOf returns the zero value of a type.
func ZeroOf(t *ir.Type) *Value {
	switch t.Kind {
	case ir.Bool:
		return False
	case ir.Int:
		return NumberOf(0)
	case ir.Float:
		return FloatOf(0)
	case ir.String:
		return TextOf("")
	case ir.Struct, ir.Array:
		return &Value{Kind: Record, ID: zeroRecordID, Type: t}
	case ir.Other:
		return UnknownOf(zeroOpaqueID, t, 0)
	}
	return Nil
}

// Clone returns a shallow copy, which the caller may change until it shares it.
func (v *Value) Clone() *Value {
	c := *v
	return &c
}

// WithAspect returns a copy of v with the aspect a.
func (v *Value) WithAspect(a aspect) *Value {
	c := v.Clone()
	c.Aspect = a
	return c
}

// Fingerprint names a value in a way that two trials agree on, unlike the ID of an unknown that is made in a pass.
func (v *Value) Fingerprint() ID {
	if v.Kind == Unknown {
		return ID(v.Taint)
	}
	return v.ID
}

// Exact returns the value of a string that is wholly known.
func (v *Value) Exact() (string, bool) {
	return v.Str, v.Kind == Text && !strings.Contains(v.Str, Hole)
}

// Integer returns the value of a number that is known for certain.
func (v *Value) Integer() (int64, bool) { return v.Num, v.Kind == Number && !v.Approximate }

// Template returns a value as it would be printed.
func (v *Value) Template() string {
	switch {
	case v.Kind == Text, v.Kind == ErrorValue && v.Aspect == Plain:
		return v.Str
	case v.Kind == Number && !v.Approximate && v.Aspect != FailedCode:
		return strconv.FormatInt(v.Num, 10)
	}
	return Hole
}

// Key returns the name under which a map or a list holds an index.
func (v *Value) Key() (string, bool) {
	if n, ok := v.Integer(); ok {
		return strconv.FormatInt(n, 10), true
	}
	return v.Exact()
}

// Empty reports whether the value is certainly zero.
func (v *Value) Empty() bool {
	switch v.Kind {
	case Text:
		return v.Str == ""
	case Number, Truth:
		return v.Num == 0
	}
	return v.Kind == Null
}

// SentinelOf returns the error that a package variable or a constant names.
func SentinelOf(pkg, name string, t *ir.Type) *Value {
	id := sentinelID.Named(pkg).Named(name)
	return &Value{Kind: ErrorValue, Aspect: Sentinel, ID: id, Type: t, Pkg: pkg, Str: name}
}

// Filled reports whether a string is certainly not empty.
func (v *Value) Filled() bool {
	return v.Aspect == ErrorText || v.NonNil && v.Fresh != nil || strings.Trim(v.Str, Hole) != "" && v.Kind == Text
}

// IsNonNil reports whether the value is certainly not nil.
func (v *Value) IsNonNil() bool { return v.Kind != Null && (v.Kind != Unknown || v.NonNil || v.Boxed) }

// IsPositive reports whether the value is certainly a number above zero.
func (v *Value) IsPositive() bool { return v.Positive || v.Kind == Number && v.Num > 0 }
