package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Store is one place that declares a variable, or may change it.
type Store struct {
	Node  ast.Node // the statement, or the expression that takes its address
	Value ast.Expr // what it gets, if that is an expression of its own
}

// Stores returns the stores to a local variable, in source order. That a parameter gets its argument is none.
func (f *Fix) Stores(v *types.Var) []Store {
	var stores []Store
	add := func(n ast.Node, target ast.Expr, i, count int, values []ast.Expr) {
		if target == nil || v == nil || f.Var(target) != v {
			return
		}
		store := Store{Node: n}
		if len(values) == count {
			store.Value = values[i]
		}
		stores = append(stores, store)
	}
	for n := range ast.Preorder(f.Decl) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			values := n.Rhs
			if n.Tok != token.ASSIGN && n.Tok != token.DEFINE {
				values = nil
			}
			for i, target := range n.Lhs {
				add(n, target, i, len(n.Lhs), values)
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				add(f.Parent(f.Parent(n)), name, i, len(n.Names), n.Values)
			}
		case *ast.IncDecStmt:
			add(n, n.X, 0, 1, nil)
		case *ast.RangeStmt:
			add(n, n.Key, 0, 1, nil)
			add(n, n.Value, 0, 1, nil)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				add(n, n.X, 0, 1, nil)
			}
		}
	}
	return stores
}

// Definition returns the store that declares the local variable that e names, if it has no other.
func (f *Fix) Definition(e ast.Expr) (Store, bool) {
	v := f.Var(e)
	if stores := f.Stores(v); len(stores) == 1 && Holds(stores[0].Node, v.Pos()) {
		return stores[0], true
	}
	return Store{}, false
}

// Origin follows variables that are set once back to the expression that gives e its value.
func (f *Fix) Origin(e ast.Expr) ast.Expr {
	if def, ok := f.Definition(e); ok && def.Value != nil {
		return f.Origin(def.Value)
	}
	return ast.Unparen(e)
}

// References returns the places in the declaration that name an object, but for the one that declares it.
func (f *Fix) References(obj types.Object) []*ast.Ident {
	var found []*ast.Ident
	for n := range ast.Preorder(f.Decl) {
		if id, ok := n.(*ast.Ident); ok && f.Info.Uses[id] == obj {
			found = append(found, id)
		}
	}
	return found
}

// Free returns the names in n that refer to local objects declared outside n.
func (f *Fix) Free(n ast.Node) []*ast.Ident {
	var found []*ast.Ident
	for inner := range ast.Preorder(n) {
		id, _ := inner.(*ast.Ident)
		obj := f.Info.Uses[id]
		if obj != nil && obj.Parent() != nil && obj.Parent() != f.Pass.Pkg.Scope() && Holds(f.Decl, obj.Pos()) && !Holds(n, obj.Pos()) {
			found = append(found, id)
		}
	}
	return found
}

// Fits reports whether every name in n means the same at pos.
func (f *Fix) Fits(n ast.Node, pos token.Pos) bool {
	for inner := range ast.Preorder(n) {
		id, _ := inner.(*ast.Ident)
		obj := f.Info.Uses[id]
		if obj != nil && obj.Parent() != nil && obj.Pkg() == f.Pass.Pkg && !Holds(n, obj.Pos()) && !f.Visible(obj, pos) {
			return false
		}
	}
	return true
}

// Stands reports whether n is a whole member of a statement list, with no label.
func (f *Fix) Stands(n ast.Node) bool {
	stmt, ok := n.(ast.Stmt)
	return ok && slices.Contains(List(f.Parent(n)), stmt)
}

// Cut removes a statement with the comments above and beside it, and returns their text.
func (f *Fix) Cut(stmt ast.Node) string {
	if !f.Stands(stmt) || !f.startsLine(stmt.Pos()) || !f.endsLine(stmt.End()) {
		f.Abandon()
		return ""
	}
	start, margin := f.above(stmt.Pos()), f.Indent(stmt.Pos())
	text := strings.TrimPrefix(f.Between(start, f.lineEnd(stmt.End())), margin)
	if spansRawString(text) {
		f.Abandon()
	}
	f.add(start, f.nextLine(stmt.End()), "")
	return strings.ReplaceAll(text, "\n"+margin, "\n")
}

// Retire removes the local variables that nothing reads once some code has given way to a replacement.
func (f *Fix) Retire(replacement string, gone ...ast.Node) {
	seen := map[*types.Var]bool{}
	for i := 0; i < len(gone); i++ {
		for _, id := range f.Free(gone[i]) {
			v := f.Var(id)
			if v == nil || seen[v] || v.Kind() != types.LocalVar || Names(replacement, v.Name()) {
				continue
			}
			if updates, dead := f.updates(v, gone); dead {
				seen[v] = true
				for _, n := range updates {
					gone = append(gone, f.drop(n, v))
				}
			}
		}
	}
}

// updates returns the statements that keep a variable up to date, and whether only they and the gone code read it.
func (f *Fix) updates(v *types.Var, gone []ast.Node) (updates []ast.Node, dead bool) {
	for _, store := range f.Stores(v) {
		n := store.Node
		if _, address := n.(ast.Expr); address {
			continue
		}
		// A test that guards nothing but the store, as a cap does, goes with it.
		if block, ok := f.Parent(n).(*ast.BlockStmt); ok && len(block.List) == 1 {
			if guard, ok := f.Parent(block).(*ast.IfStmt); ok && guard.Else == nil && guard.Init == nil {
				n = guard
			}
		}
		updates = append(updates, n)
	}
	return updates, !slices.ContainsFunc(f.References(v), func(id *ast.Ident) bool {
		return !slices.ContainsFunc(slices.Concat(gone, updates), func(n ast.Node) bool { return LoopBody(n) == nil && Holds(n, id.Pos()) })
	})
}

// drop removes one update of a variable, and returns the code that goes.
func (f *Fix) drop(n ast.Node, v *types.Var) ast.Node {
	if loop, ok := n.(*ast.RangeStmt); ok && loop.Value == nil {
		f.Splice(loop.Key.Pos(), loop.Range, "")
		return loop.Key
	}
	if assign, ok := n.(*ast.AssignStmt); ok && len(assign.Lhs) > 1 || LoopBody(n) != nil || !f.Stands(n) {
		f.Abandon()
	}
	for spec := range Within[*ast.ValueSpec](n) {
		if len(spec.Names) > 1 || f.Var(spec.Names[0]) != v {
			f.Abandon()
		}
	}
	f.Delete(n)
	return n
}

// Element returns the value that a struct literal gives a field by name, or nil.
// It also reports whether the literal names its fields, so that one more can be added.
func Element(literal *ast.CompositeLit, field string) (value ast.Expr, keyed bool) {
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return nil, false
		}
		if key, ok := pair.Key.(*ast.Ident); ok && key.Name == field {
			return pair.Value, true
		}
	}
	return nil, true
}

// Names reports whether a piece of source has an identifier.
func Names(text, name string) bool {
	return strings.Contains(text, name) && slices.Contains(scan(text), word{token.IDENT, name})
}
