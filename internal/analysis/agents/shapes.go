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

// shapes remembers the shapes of types.
type shapes map[types.Type]shape

// of returns the shape of a type, or of the type that it points to.
func (m shapes) of(t types.Type) shape {
	t = deref(t)
	if !is[*types.Struct](t) {
		return shape{}
	}
	s, ok := m[t]
	if !ok {
		var others []*types.Var
		if s, others = flatShape(t); s.mayWrap(t) {
			s.inner = wrappedCall(others)
		}
		m[t] = s
	}
	return s
}

// flatShape returns what the names of a struct's own fields show, and the fields that show nothing.
func flatShape(t types.Type) (s shape, others []*types.Var) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return shape{}, nil
	}
	s.result = guesser.ToolResultType(typeName(t)).Fired()
	described := false
	for field := range fields.Fields() {
		switch name := field.Name(); {
		case guesser.ToolNameField(name).Fired() && isString(deref(field.Type())):
			s.name = field
		case guesser.ArgumentsField(name).Fired() && s.args == nil:
			s.args = field
		case isContent(field):
			s.content = true
		case guesser.RoleField(name).Fired():
			s.message = true
		case guesser.DescriptionField(name).Fired():
			described = true
		default:
			others = append(others, field)
		}
	}
	// A tool's definition has a name and parameters too, but describes them.
	if s.name == nil || described || s.result || !mayBeCall(t) {
		s.args = nil
	}
	return s, others
}

func mayBeCall(t types.Type) bool {
	return typeName(t) == "" || guesser.ToolCallType(typeName(t)).Fired()
}

// mayWrap reports whether a struct of this shape can be no more than a tool call with an ID.
func (s shape) mayWrap(t types.Type) bool {
	if s.args != nil || s.message || s.content {
		return false
	}
	return mayBeCall(t) && guesser.CallWrapper(t.Underlying().(*types.Struct).NumFields()).Fired()
}

// wrappedCall returns the first of the fields that is a tool call, or nil.
func wrappedCall(fields []*types.Var) *types.Var {
	for _, field := range fields {
		if inner, _ := flatShape(deref(field.Type())); inner.args != nil {
			return field
		}
	}
	return nil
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
			if method.Signature().Params().Len() == 0 && guesser.ToolCallType(method.Name()).Fired() {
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
