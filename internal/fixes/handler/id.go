// Package handler holds the parts of fixes that speak to a queue, each in its framework's own idiom.
// The idioms are catalog data.
package handler

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// ID returns an expression for the ID that is the same on every run of a handler, as the code at pos can name it.
// It returns "" if that code has no way to it.
func ID(f *edit.Fix, s *site.Site, pos token.Pos) string {
	id := s.Handler.Queue.ID
	if len(s.Handler.Queue.Messages) == 0 && id.Code == "" {
		return ownID(f, s, pos)
	}
	if id.Optional {
		f.Doubt("every publisher sets " + id.Name)
	}
	code := id.Code
	if id.Helper != "" {
		source := id.Helper
		if msg := message(f, s, pos); msg != nil {
			source = strings.ReplaceAll(source, "@type", f.Type(msg.Type()))
		}
		name, args, _ := strings.Cut(code, "(")
		code = f.Helper(name, source) + "(" + args
	}
	return expand(f, s, code, pos)
}

// ownID returns the ID in the one message of a declared handler.
func ownID(f *edit.Fix, s *site.Site, pos token.Pos) string {
	var ids []string
	for param := range f.Func(s.Stmt.End() - 1).Sig.Params().Variables() {
		field, _, _ := types.LookupFieldOrMethod(param.Type(), true, f.Pass.Pkg, "ID")
		if v, ok := field.(*types.Var); ok && types.Identical(v.Type(), types.Typ[types.String]) && f.Visible(param, pos) {
			ids = append(ids, param.Name()+".ID")
		}
	}
	if len(ids) != 1 {
		return ""
	}
	f.Doubt(ids[0] + " names this one operation, and is the same on every run")
	return ids[0]
}

// expand fills in the catalog's code for use at pos. It returns "" if something that the code needs is not at hand.
func expand(f *edit.Fix, s *site.Site, code string, pos token.Pos) string {
	msg, ctx := message(f, s, pos), f.Context(pos)
	if strings.Contains(code, "@msg") && msg == nil || strings.Contains(code, "@ctx") && !isHandlersContext(f, s, ctx, pos) {
		return ""
	}
	code = f.Sprintf(strings.ReplaceAll(code, "%", "%%"))
	if msg != nil {
		code = strings.ReplaceAll(code, "@msg", msg.Name())
	}
	return strings.ReplaceAll(code, "@ctx", ctx)
}

// isHandlersContext reports whether a name stands for a parameter, as the context that knows of the message is.
func isHandlersContext(f *edit.Fix, s *site.Site, name string, pos token.Pos) bool {
	v, ok := f.Lookup(name, pos).(*types.Var)
	return ok && v.Kind() == types.ParamVar && edit.Holds(s.Handler.Func, v.Pos())
}

// message returns the variable that holds a handler's message at pos, or nil.
func message(f *edit.Fix, s *site.Site, pos token.Pos) (first *types.Var) {
	for _, v := range f.Locals(pos) {
		t := types.Unalias(v.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		named, ok := t.(*types.Named)
		if ok && named.Obj().Pkg() != nil && s.Library.Covers(named.Obj().Pkg().Path()) &&
			catalog.Match(s.Handler.Queue.Messages, named.Obj().Name()) {
			first = v // a later one may be a message that the handler sends
		}
	}
	return first
}
