package edit

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"strconv"
)

// Name returns a name for a new local variable, constant or label: the first
// of the choices that is free, or else the first with a number. The name hides
// nothing that the declaration uses, and nothing in it hides the name.
func (f *Fix) Name(choices ...string) string {
	name := firstFree(choices, func(name string) bool { return f.names[name] || f.mentions(name) || f.atFileLevel(name) != nil })
	f.names[name] = true
	return name
}

func firstFree(choices []string, taken func(string) bool) string {
	for i := 0; ; i++ {
		name := choices[min(i, len(choices)-1)]
		if i >= len(choices) {
			name = choices[0] + strconv.Itoa(i-len(choices)+2)
		}
		if !taken(name) {
			return name
		}
	}
}

// mentions reports whether the declaration uses a name for anything but a field, a method or another package's member.
func (f *Fix) mentions(name string) bool {
	for n := range ast.Preorder(f.Decl) {
		id, ok := n.(*ast.Ident)
		if !ok || id.Name != name {
			continue
		}
		obj := f.Info.ObjectOf(id)
		_, label := obj.(*types.Label)
		if obj == nil || label || obj.Parent() != nil && (obj.Pkg() == nil || obj.Pkg() == f.Pass.Pkg) {
			return true
		}
	}
	return false
}

// declares reports whether the declaration has a local object of that name.
func (f *Fix) declares(name string) bool {
	for n := range ast.Preorder(f.Decl) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			if obj := f.Info.Defs[id]; obj != nil && obj.Parent() != nil && obj.Parent() != f.Pass.Pkg.Scope() {
				return true
			}
		}
	}
	return false
}

func (f *Fix) atFileLevel(name string) types.Object {
	_, obj := f.Info.Scopes[f.File].LookupParent(name, token.NoPos)
	return obj
}

// Lookup returns what a name means at pos, or nil.
func (f *Fix) Lookup(name string, pos token.Pos) types.Object {
	_, obj := f.scope(pos).LookupParent(name, pos)
	return obj
}

// Visible reports whether an object's name means that object at pos.
func (f *Fix) Visible(obj types.Object, pos token.Pos) bool { return f.Lookup(obj.Name(), pos) == obj }

func (f *Fix) scope(pos token.Pos) *types.Scope {
	file := f.Info.Scopes[f.File]
	if inner := file.Innermost(pos); inner != nil {
		return inner
	}
	return file
}

// Locals returns the local variables that can be named at pos, the latest declared first.
func (f *Fix) Locals(pos token.Pos) []*types.Var {
	var found []*types.Var
	for n := range ast.Preorder(f.Decl) {
		if id, ok := n.(*ast.Ident); ok {
			if v, ok := f.Info.Defs[id].(*types.Var); ok && v.Parent() != f.Pass.Pkg.Scope() && f.Visible(v, pos) {
				found = append([]*types.Var{v}, found...)
			}
		}
	}
	return found
}

// Context returns an expression for the context that is at hand at pos: the
// nearest variable, or that of an *http.Request parameter. It is empty if there is none.
func (f *Fix) Context(pos token.Pos) string {
	locals := f.Locals(pos)
	for _, v := range locals {
		if IsNamed(v.Type(), "context", "Context") {
			return v.Name()
		}
	}
	for _, v := range locals {
		if v.Kind() == types.ParamVar && IsNamed(v.Type(), "net/http", "Request") {
			return v.Name() + ".Context()"
		}
	}
	return ""
}

// A word is one token of source text.
type word struct {
	tok  token.Token
	text string
}

// scan returns the tokens of a piece of source, without its comments.
func scan(text string) []word {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var words []word
	for {
		_, tok, lit := s.Scan()
		if tok == token.EOF {
			return words
		}
		words = append(words, word{tok, lit})
	}
}

// qualifies reports whether a piece of source selects from that name.
func qualifies(text []byte, name string) bool {
	words := scan(string(text))
	for i := 0; i+1 < len(words); i++ {
		if words[i] == (word{token.IDENT, name}) && words[i+1].tok == token.PERIOD && (i == 0 || words[i-1].tok != token.PERIOD) {
			return true
		}
	}
	return false
}
