package probe

import (
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

type kind uint8

const (
	unknown kind = iota
	null
	number
	float
	truth
	text    // a string, with a hole for each part that is not known
	record  // a struct, a tuple, or the content of a map, an array or a slice
	ref     // a pointer, a map or a slice
	closure // a func value, with its bindings as fields
	fault   // an error of no visible type; it wraps its fields
)

// An aspect is what a value stands for, beyond its kind.
type aspect uint8

const (
	plain        aspect = iota
	rawFailure          // the error that the failing operation returns
	sentinel            // an error named by pkg and str
	marked              // an error under a library's marker, whose mark is str
	failedAnswer        // the response, or a part of the error, of the failing operation
	goodAnswer          // an HTTP response that is a success
	answerBody          // the body of the response obj
	bodyStart           // a reader that stops short of that body's end
	failedStatus        // the HTTP status of the failure
	failedCode          // its gRPC code
	goodStatus          // some 2xx status
	errorText           // the message of an error that holds the failure
	endless             // a context, or its channel, that never ends
	timer               // a timer, a ticker or its channel; its field is the duration
	pending             // a result that reports its failure later; its field is the error
	rising              // a counter that is at least float
	iterating           // the entries of a map that a range has still to visit
	elapsed             // the time that has passed since a moment in this pass
	ownChannel          // a channel that is made within an attempt
	boundMethod         // a closure whose binding is its receiver
)

// A taint says what a value depends on.
type taint uint32

const (
	fromFailure taint = 1 << iota // the failure's error, status or response
	fromCause                     // an error that was made because of the failure
	fromBody                      // what came with the failure, and is not modelled
	fromEarlier                   // the result of an operation before the first attempt
	fromResult                    // the result of an operation that succeeded
	fromCounter                   // something that advances with the attempts
	fromItem                      // the next item, page or endpoint
	fromChange                    // something that the last pass replaced
	fromRandom
	fromClock
	fromContext
	fromShared  // memory that other code can change
	fromParam   // a parameter of the function under study, other than its receiver
	fromList    // a map or a slice that a caller passes, and that is not known
	fromUnseen  // a call whose body cannot be seen
	fromBudget  // a counter outside the function
	fromInner   // a counter that an inner retry advances
	fromRenewed // a timer that each pass starts anew
	fromCheck   // a test of whether a result is there, rather than of its state
	fromPerson  // the standard input
	fromGlobal  // a package variable that is set once
)

// A value is what is known of a Go value. It is never changed once it is shared.
type value struct {
	kind   kind
	aspect aspect
	boxed  bool // typ is the dynamic type
	solid  bool // an unknown that is not nil
	rough  bool // a number that only shows the size of a random one
	id     id
	typ    *ir.Type

	num      int64 // also a truth; the length of a slice, or -1; 1 for an unknown that is negated
	float    float64
	pkg, str string
	fields   []field
	rest     *value // of a record: what its other members come from, or nil if they are zero; of a ref: the unknown that it came from
	obj      id     // also the call that made a context for one attempt
	path     []string
	callee   *ir.Callee

	lineage
}

// A lineage is what a value hands on to those computed from it.
type lineage struct {
	taint    taint
	draw     *draw     // the latest fresh value that went into it
	marks    []mark    // the keys that it carries
	settings *settings // the retry settings that it carries
	origin   *ir.Func  // for a constant or a package variable, the function that names it
}

type field struct {
	name string
	val  *value
	set  place
}

// A place is a position in the analyzed package: the innermost one on the
// stack, and the one in the function under study.
type place struct{ inner, root token.Pos }

// A draw is one call of a source of fresh values.
type draw struct {
	id      id
	serial  int
	maker   string
	atStart bool // it is made once, as the process starts
	at      place
}

func (l *lineage) absorb(other lineage) {
	l.taint |= other.taint
	if other.draw != nil && (l.draw == nil || other.draw.serial > l.draw.serial) {
		l.draw = other.draw
	}
	for _, m := range other.marks {
		if len(l.marks) < maxMarks && !slices.Contains(l.marks, m) {
			l.marks = append(slices.Clip(l.marks), m)
		}
	}
	l.settings = l.settings.then(other.settings)
	if other.origin != nil {
		l.origin = other.origin
	}
}

const hole = "\x00"

var (
	noType = &ir.Type{}
	nilVal = &value{kind: null, id: 1, typ: noType}
	absent = &value{id: 9, typ: noType} // an operand that is left out
	yes    = &value{kind: truth, id: 2, num: 1, typ: noType}
	no     = &value{kind: truth, id: 3, typ: noType}
)

func someValue(name id, typ *ir.Type, t taint) *value {
	return &value{id: name, typ: typ, lineage: lineage{taint: t}}
}

func numberOf(n int64) *value {
	return &value{kind: number, id: id(4).with(id(n)), num: n, typ: noType}
}

func floatOf(f float64) *value {
	return &value{kind: float, id: id(5).with(id(math.Float64bits(f))), float: f, typ: noType}
}

func textOf(s string) *value { return &value{kind: text, id: id(6).named(s), str: s, typ: noType} }

func truthOf(b bool) *value {
	if b {
		return yes
	}
	return no
}

func tupleOf(parts ...*value) *value {
	if len(parts) == 1 {
		return parts[0]
	}
	v := &value{kind: record, typ: noType, fields: make([]field, len(parts))}
	for i, part := range parts {
		v.fields[i] = field{name: strconv.Itoa(i), val: part}
		v.id = v.id.with(part.id)
	}
	return v
}

// parts returns the n results that tupleOf has joined.
func (v *value) parts(n int) []*value {
	if n == 1 {
		return []*value{v}
	}
	parts := make([]*value, n)
	for i := range parts {
		parts[i] = v.member(strconv.Itoa(i), noType)
	}
	return parts
}

func zeroOf(t *ir.Type) *value {
	switch t.Kind {
	case ir.Bool:
		return no
	case ir.Int:
		return numberOf(0)
	case ir.Float:
		return floatOf(0)
	case ir.String:
		return textOf("")
	case ir.Struct, ir.Array:
		return &value{kind: record, id: 7, typ: t}
	case ir.Other:
		return someValue(8, t, 0)
	}
	return nilVal
}

func (v *value) clone() *value {
	c := *v
	return &c
}

func (v *value) tainted(t taint) *value {
	if v.taint&t == t {
		return v
	}
	c := v.clone()
	c.taint |= t
	return c
}

func (v *value) inheriting(l lineage) *value {
	if l.taint == 0 && l.draw == nil && l.marks == nil && l.settings == nil && l.origin == nil {
		return v
	}
	c := v.clone()
	c.absorb(l)
	return c
}

func (v *value) as(a aspect) *value {
	c := v.clone()
	c.aspect = a
	return c
}

func (v *value) from(t taint) bool { return v.taint&t != 0 }

// gist names a value in a way that two trials agree on, unlike the id of an unknown that is made in a pass.
func (v *value) gist() id {
	if v.kind == unknown {
		return id(v.taint)
	}
	return v.id
}

// exact returns the value of a string that is wholly known.
func (v *value) exact() (string, bool) {
	return v.str, v.kind == text && !strings.Contains(v.str, hole)
}

// integer returns the value of a number that is known for certain.
func (v *value) integer() (int64, bool) { return v.num, v.kind == number && !v.rough }

// template returns a value as it would be printed.
func (v *value) template() string {
	switch {
	case v.kind == text, v.kind == fault && v.aspect == plain:
		return v.str
	case v.kind == number && !v.rough && v.aspect != failedCode:
		return strconv.FormatInt(v.num, 10)
	}
	return hole
}

// key returns the name under which a map or a list holds an index.
func (v *value) key() (string, bool) {
	if n, ok := v.integer(); ok {
		return strconv.FormatInt(n, 10), true
	}
	return v.exact()
}

// empty reports whether the value is certainly zero.
func (v *value) empty() bool {
	return v.kind == null || v.kind == text && v.str == "" || (v.kind == number || v.kind == truth) && v.num == 0
}

func (v *value) field(name string) *field {
	if v.kind != record {
		return nil
	}
	if i := slices.IndexFunc(v.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return &v.fields[i]
	}
	return nil
}

// anyIndex is the member that stands for an index that is not known.
const anyIndex = "\x00?"

// member returns a field or an element, whose type is t if that is known.
func (v *value) member(name string, t *ir.Type) *value {
	if t == noType {
		t = v.typ.Member(name)
	}
	switch f := v.field(name); {
	case name == anyIndex:
	case f != nil:
		return f.val.tainted(v.taint & (fromItem | fromChange | fromGlobal))
	case v.kind == record && v.rest == nil, v.kind == null:
		return zeroOf(t)
	case v.kind == record:
		return v.rest.member(name, t).tainted(v.taint)
	}
	part := &value{id: v.id.named(name), typ: t, lineage: v.lineage}
	if t.Is("net/http", "Client") {
		// The client within a retrying one does not retry.
		part.settings = nil
	}
	if v.aspect == timer {
		part.aspect, part.fields, part.num = timer, v.fields, v.num
	}
	return part
}

// withMember returns a record like v in which the member at the path is val.
func (v *value) withMember(path []string, val *value, at place) *value {
	if len(path) == 0 {
		return val
	}
	out := &value{kind: record, typ: v.typ, aspect: v.aspect, rest: v}
	if v.kind == record {
		out = v.clone()
	} else if v.kind == null || v.typ.Kind == ir.Other && v.id == 8 {
		out.rest = nil
	}
	name := path[0]
	if len(out.fields) >= 4*maxElements && out.typ.Kind != ir.Struct {
		// A big table decides no retry.
		name = anyIndex
	}
	if name == anyIndex && out.rest == nil {
		out.rest = someValue(v.id.with(val.id), v.typ, 0)
	}
	set := field{name, v.member(name, noType).withMember(path[1:], val, at), at}
	out.id = v.id.named(name).with(set.val.id)
	out.fields = slices.Clone(out.fields)
	if f := out.field(name); f != nil {
		*f = set
	} else {
		out.fields = append(out.fields, set)
	}
	return out
}
