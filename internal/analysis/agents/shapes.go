package agents

import (
	"go/types"
	"slices"
)

// A shape is what the fields of a struct show it to be. SDKs and users give a
// tool call, a message and a result much the same fields.
type shape struct {
	name, args *types.Var // both are set for a tool call
	inner      *types.Var // the tool call that this one wraps, to give it an ID
	message    bool       // it has a role
	result     bool       // it is named as the result of a tool
	content    bool       // it has a field for text
}

func (s shape) call() bool { return s.args != nil || s.inner != nil }

// maxWrapperFields tells a call's wrapper from a union of all the things that a model can say.
const maxWrapperFields = 8

// shapes remembers the shapes of types.
type shapes map[types.Type]shape

// of returns the shape of a type, or of the type that it points to.
func (m shapes) of(t types.Type) shape {
	t = deref(t)
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return shape{}
	}
	if s, ok := m[t]; ok {
		return s
	}
	m[t] = shape{} // a type may point to itself
	w := words()
	s := shape{result: w.Results.In(typeName(t))}
	described := false
	for field := range fields.Fields() {
		switch name := field.Name(); {
		case w.Names.Is(name) && isString(deref(field.Type())):
			s.name = field
		case w.Arguments.Is(name) && s.args == nil:
			s.args = field
		case w.Contents.Is(name):
			s.content = true
		case name == "Role" || name == "role":
			s.message = true
		case name == "Description" || name == "description":
			described = true
		case s.inner == nil && m.of(field.Type()).args != nil:
			s.inner = field
		}
	}
	// A tool's definition has a name and parameters too, but describes them.
	named := typeName(t) == "" || w.Calls.In(typeName(t))
	if s.name == nil || described || !named || s.result {
		s.args = nil
	}
	if s.args != nil || s.message || s.content || !named || fields.NumFields() > maxWrapperFields {
		s.inner = nil
	}
	m[t] = s
	return s
}

// holds reports whether a value of the type can hold a struct whose shape passes the test.
func (m shapes) holds(t types.Type, test func(shape) bool) bool {
	level, seen := []types.Type{t}, map[types.Type]bool{}
	for range 6 { // response, choice, content, part, call
		var next []types.Type
		for _, t := range level {
			if t = element(t); seen[t] {
				continue
			}
			seen[t] = true
			if test(m.of(t)) {
				return true
			}
			next = append(next, parts(t)...)
		}
		level = next
	}
	return false
}

// parts returns the types that a value gives access to: its fields, what its
// getters return, and what it is called with or instantiated for.
func parts(t types.Type) []types.Type {
	var found []types.Type
	add := func(vars *types.Tuple) {
		for v := range vars.Variables() {
			found = append(found, v.Type())
		}
	}
	if named, ok := t.(*types.Named); ok {
		found = slices.AppendSeq(found, named.TypeArgs().Types())
		for method := range named.Methods() {
			if method.Signature().Params().Len() == 0 && words().Calls.In(method.Name()) {
				add(method.Signature().Results())
			}
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			found = append(found, field.Type())
		}
	case *types.Tuple:
		add(t)
	case *types.Signature:
		add(t.Params())
	case *types.Interface:
		for method := range t.Methods() {
			if method.Signature().Params().Len() == 0 {
				add(method.Signature().Results())
			}
		}
	}
	return found
}

// A Signature is the fields that tell one tool call from another.
type Signature struct {
	Name, Args []*types.Var // the selections that lead to them
	Mixed      bool         // values of the type may be other parts of an answer too
}

// SignatureOf returns the signature of a type whose values are tool calls.
func SignatureOf(t types.Type) (Signature, bool) {
	known := shapes{}
	s := known.of(t)
	if s.inner != nil {
		inner := known.of(s.inner.Type())
		return Signature{Name: []*types.Var{s.inner, inner.name}, Args: []*types.Var{s.inner, inner.args}}, true
	}
	return Signature{Name: []*types.Var{s.name}, Args: []*types.Var{s.args}, Mixed: s.content}, s.args != nil
}
