package key

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// inField sets the key field of a struct that the call is given.
func (k *fixer) inField(s step, _ *types.Signature, key *key) bool {
	for _, arg := range s.call.Args {
		field, promoted := k.keyField(s, k.TypeOf(arg))
		if field == nil {
			continue
		}
		holder := ast.Unparen(arg)
		if address, ok := holder.(*ast.UnaryExpr); ok && address.Op == token.AND {
			holder = address.X
		}
		if k.setField(s, arg, holder, field, promoted, key) {
			return true
		}
	}
	return false
}

// keyField returns the field of a struct, or of one that it embeds, that holds a key as a string or a pointer to one.
func (k *fixer) keyField(s step, t types.Type) (field *types.Var, promoted bool) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil, false
	}
	for field := range fields.Fields() {
		named := k.isKey(field.Name()) || field.Name() == k.entry(s).Key.Field
		if named && (field.Exported() || field.Pkg() == k.Pass.Pkg) && (isString(field.Type()) || isStringPointer(field.Type())) {
			return field, false
		}
		if _, byValue := field.Type().Underlying().(*types.Struct); byValue && field.Embedded() {
			if inner, _ := k.keyField(s, field.Type()); inner != nil {
				return inner, true
			}
		}
	}
	return nil, false
}

func isStringPointer(t types.Type) bool {
	return types.Identical(t, types.NewPointer(types.Typ[types.String]))
}

func (k *fixer) setField(s step, arg, holder ast.Expr, field *types.Var, promoted bool, key *key) bool {
	pointer := isStringPointer(field.Type())
	if pointer && key.optional || s.Uses(s.Decl, field) {
		return false
	}
	setter, _, _ := types.LookupFieldOrMethod(k.TypeOf(arg), true, k.Pass.Pkg, "Set"+field.Name())
	value := func(text string) string {
		if pointer {
			return "&" + key.variable()
		}
		return text
	}
	assign := func(name, text string) string {
		if setter != nil {
			return name + "." + setter.Name() + "(" + text + ")"
		}
		return name + "." + field.Name() + " = " + value(text)
	}
	switch holder := holder.(type) {
	case *ast.Ident:
		// A struct that the caller lends may have a key, and may be lent again for another operation.
		v := s.Var(holder)
		if v == nil {
			return false
		}
		if _, lent := v.Type().Underlying().(*types.Pointer); v.Kind() == types.ParamVar && !lent && !pointer && !promoted && setter == nil {
			// A copy is the function's own, and keeps the caller's key if it has one.
			if k.passedElsewhere(s, v) {
				k.Doubt("the later calls that are given " + v.Name() + " may see its key")
			}
			return k.put(s, v, key, false, func(text string) string {
				return edit.Block("if "+v.Name()+"."+field.Name()+` == ""`, assign(v.Name(), text))
			})
		}
		return v.Kind() == types.LocalVar && k.store(s, v, key, pointer && setter == nil, func(text string) string { return assign(v.Name(), text) })
	case *ast.CompositeLit:
		if _, keyed := edit.Element(holder, field.Name()); keyed && !promoted {
			s.AddElement(holder, field.Name()+": "+value(key.expr()))
			return true
		}
	case *ast.CallExpr:
	default:
		return false
	}
	if !evaluatedFirst(s) {
		return false
	}
	name := s.Name("params", "request")
	k.ahead(s, name+" := "+s.Text(arg)+"\n"+assign(name, key.expr()))
	s.Replace(arg, name)
	return true
}
