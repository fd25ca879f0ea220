package key

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// lift moves a draw, which lies in the declaration of the last step, to before the attempts.
func (k *fixer) lift(route []step, draw *ast.CallExpr) bool {
	last := route[len(route)-1]
	if _, fails := k.TypeOf(draw).(*types.Tuple); fails {
		return len(route) == 1 && isKeyLike(k.TypeOf(draw)) && k.liftWithCheck(route[0], draw)
	}
	if len(route) == 1 && k.dropRenewal(route[0], draw) {
		return true
	}
	calls := k.withTwins(route[0])
	fresh := k.widest(route, draw)
	if fresh == nil || calls == nil || !isKeyLike(k.TypeOf(fresh)) {
		return false
	}
	t, def := types.Default(k.TypeOf(fresh)), definitionOf(last, fresh)
	if len(route) == 1 && def != nil && len(calls) == 1 && k.Site.Form != site.Recursion && k.moveDefinition(def, route[0]) {
		return true
	}
	// A variable that the whole function sees becomes the parameter.
	names := make([]string, len(route))
	if def != nil && last.Parent(def) == last.Decl.(*ast.FuncDecl).Body && (len(route) > 1 || k.Site.Form == site.Recursion) {
		names[len(route)-1] = def.Lhs[0].(*ast.Ident).Name
	}
	value, _ := k.express(route, fresh, 0)
	users := calls
	if len(route) == 1 {
		users = append([]step{{Fix: k.Fix, call: draw}}, calls...)
	}
	key := k.operationKey(users, value, t, names[0])
	if key == nil {
		return false
	}
	for i := 1; i < len(route); i++ {
		others, _ := k.express(route, fresh, i)
		key = k.thread(calls, route[i].Fix, key, t, others, names[i])
		calls = route[i : i+1]
	}
	if names[len(route)-1] != "" {
		last.Delete(def)
	} else {
		last.Replace(fresh, key.variable())
	}
	return len(route) > 1 || k.replaceInTwins(calls, fresh, key)
}

// isKeyLike is false for a value that holds more than a key, such as a request, which attempts must not come to share.
func isKeyLike(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Tuple:
		return u.Len() > 0 && isKeyLike(u.At(0).Type())
	case *types.Pointer, *types.Interface, *types.Map:
		return false
	}
	return true
}

// replaceInTwins gives the other attempts that are written out the same key, if they draw theirs in the call itself.
func (k *fixer) replaceInTwins(calls []step, fresh ast.Expr, key *key) bool {
	for _, twin := range calls[1:] {
		if !edit.Holds(calls[0].call, fresh.Pos()) {
			return false
		}
		offset := twin.call.Pos() - calls[0].call.Pos()
		if k.Between(fresh.Pos()+offset, fresh.End()+offset) != k.Between(fresh.Pos(), fresh.End()) {
			return false
		}
		k.Splice(fresh.Pos()+offset, fresh.End()+offset, key.variable())
	}
	return true
}

// widest returns the largest string around a draw that can be written before the attempts, or else the draw itself, or nil.
func (k *fixer) widest(route []step, draw *ast.CallExpr) (widest ast.Expr) {
	f := route[len(route)-1].Fix
	for e := ast.Expr(draw); ; {
		if _, ok := k.express(route, e, 0); !ok {
			return widest
		}
		if e == ast.Expr(draw) || isString(k.TypeOf(e)) {
			widest = e
		}
		switch parent := f.Parent(e).(type) {
		case *ast.BinaryExpr, *ast.ParenExpr, *ast.SelectorExpr:
			e = parent.(ast.Expr)
		case *ast.CallExpr:
			if passes(k.write, parent) || parent == k.Site.Stmt || parent.Lparen == k.write.Key.Set {
				return widest
			}
			e = parent
		default:
			return widest
		}
	}
}

// definitionOf returns the statement "name := e", if that variable is set nowhere else.
func definitionOf(s step, e ast.Expr) *ast.AssignStmt {
	if assign, ok := s.Parent(e).(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && s.Stands(assign) {
		if _, once := s.Definition(assign.Lhs[0]); once {
			return assign
		}
	}
	return nil
}

// moveDefinition moves a statement, with its comments, to before the attempts if its name is free there.
func (k *fixer) moveDefinition(def *ast.AssignStmt, top step) bool {
	setup := k.Setup(def.Pos(), top.call.Pos())
	if setup == nil || !k.movable(k.Var(def.Lhs[0]), setup) {
		return false
	}
	k.Before(setup, k.Cut(def))
	return true
}

// movable reports whether a variable can be declared before a statement without meeting another of its name.
func (k *fixer) movable(v *types.Var, before ast.Stmt) bool {
	for n := range ast.Preorder(k.Parent(before)) {
		if id, ok := n.(*ast.Ident); ok && id.Name == v.Name() {
			if obj := k.Info.ObjectOf(id); obj != v && (obj == nil || obj.Parent() != nil) {
				return false
			}
		}
	}
	return k.Lookup(v.Name(), before.Pos()) == nil
}

// liftWithCheck moves "id, err := draw()" and the test of its error.
func (k *fixer) liftWithCheck(top step, draw *ast.CallExpr) bool {
	assign, ok := k.Parent(draw).(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 2 || assign.Tok != token.DEFINE || !k.Stands(assign) || len(k.Free(draw)) > 0 || len(k.withTwins(top)) != 1 {
		return false
	}
	id, err, setup := k.Var(assign.Lhs[0]), k.Var(assign.Lhs[1]), k.Setup(assign.Pos())
	if setup == nil || id == nil || len(k.Stores(id)) != 1 || !k.movable(id, setup) {
		return false
	}
	if err == nil {
		k.Before(setup, k.Cut(assign))
		return true
	}
	_, after := k.Siblings(assign)
	if len(after) == 0 || !k.Uses(after[0], err) {
		return false
	}
	check, ok := after[0].(*ast.IfStmt)
	if !ok || check.Init != nil || check.Else != nil {
		return false
	}
	name := k.Name("err", "keyErr")
	failure := k.Return(setup.Pos(), k.Sprintf(`$fmt.Errorf("make an idempotency key: %%w", %s)`, name))
	k.Before(setup, id.Name()+", "+name+" := "+k.Text(draw)+"\n"+edit.Block("if "+name+" != nil", failure))
	k.Delete(check)
	if edit.Holds(assign, err.Pos()) && k.References(err)[len(k.References(err))-1].Pos() > check.End() {
		k.Replace(assign, "var "+err.Name()+" error")
	} else {
		k.Delete(assign)
	}
	return true
}
