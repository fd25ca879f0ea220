package keyfix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Steady returns the fix for a key that changes from one attempt to the next.
func Steady(pass *analysis.Pass, pkg *site.Package, s *site.Site, w *site.Write) []analysis.SuggestedFix {
	k := newFixer(pass, pkg, s.Stmt.Pos(), s)
	if k == nil {
		return nil
	}
	k.write = w
	if w.Key.Maker == "" {
		k.dropAttemptNumber()
		return k.set.Done("Leave the attempt number out of the idempotency key (the server must honour the key)")
	}
	if !k.makeOnce() {
		return nil
	}
	return k.set.Done("Make the idempotency key once, before the attempts (the server must honour it)")
}

// route returns the steps from the retry down, as far as they can be edited.
func (k *fixer) route() []step {
	route := []step{k.top()}
	for len(route) <= maxDepth && route[0].node() != nil {
		next, ok := k.below(route[len(route)-1])
		if !ok {
			break
		}
		route = append(route, next)
	}
	return route
}

func (k *fixer) makeOnce() bool {
	route := k.route()
	if route[0].call == k.Site.Stmt && k.Site.Form == site.Helper {
		return k.enterHelper() && k.makeOnce()
	}
	for i, s := range route {
		if draw := k.drawIn(s); draw != nil {
			if k.retriedFromAbove(route[0]) || slices.ContainsFunc(route[:i+1], k.amongItems) {
				return false
			}
			return i == 0 && k.supersede(s, draw) || i > 0 && k.preempt(route[0], s, draw) || k.lift(k.intoBuilders(route[:i+1], draw))
		}
	}
	return false
}

// intoBuilders leaves the way to the write for a function that builds the request, and draws the key as it does so.
func (k *fixer) intoBuilders(route []step, draw *ast.CallExpr) ([]step, *ast.CallExpr) {
	for len(route) <= maxDepth && !k.isKeyLike(k.typeOf(draw)) {
		f, _ := k.set.Declaration(k.callee(draw))
		if f == nil {
			break
		}
		inner := k.drawIn(step{Fix: f, call: draw})
		if inner == nil {
			break
		}
		route[len(route)-1].call = draw
		route, draw = append(route, step{Fix: f, call: inner}), inner
	}
	return route, draw
}

// supersede puts a new key in the place of one that cannot be moved: it is
// drawn into a buffer, or holds the attempt number as well.
func (k *fixer) supersede(top step, draw *ast.CallExpr) bool {
	value := k.valueAt(k.Fix, k.write.Key.Set)
	if value == nil {
		value = k.valueAt(k.Fix, top.call.Lparen)
	}
	if value == nil || !k.Repeats(value.Pos()) || !k.Repeats(draw.Pos()) || k.Site.Form == site.Recursion {
		return false
	}
	value = k.Origin(value)
	gone := []ast.Node{value}
	if fills := len(draw.Args) > 0 && k.callee(draw) != nil && strings.HasPrefix(k.callee(draw).Name(), "Read"); fills {
		stmt := k.Statement(draw)
		if assign, ok := stmt.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return k.Var(e) != nil }) {
			return false
		}
		gone = append(gone, stmt)
	} else if !k.counts(value) {
		return false
	}
	calls := k.withTwins(top)
	key := k.operationKey(calls, k.maker(k.Fix), types.Typ[types.String], "")
	if key == nil || len(calls) != 1 {
		return false
	}
	for _, stmt := range gone[1:] {
		k.Cut(stmt)
	}
	k.Replace(value, key.variable())
	k.Retire("", gone...)
	return true
}

// preempt sets the key field of the request, if the draw below is only the default for an empty one.
func (k *fixer) preempt(top, below step, draw *ast.CallExpr) bool {
	guard := edit.Enclosing[*ast.IfStmt](below.Fix, draw.Pos())
	if guard == nil || top.call == nil || k.Site.Form == site.Recursion || !k.comparesEmpty(guard.Cond) {
		return false
	}
	tested, ok := guard.Cond.(*ast.BinaryExpr).X.(*ast.SelectorExpr)
	if !ok || !slices.ContainsFunc(top.call.Args, func(arg ast.Expr) bool {
		field, _ := k.keyField(top, k.typeOf(arg))
		return field != nil && field == below.Var(tested.Sel)
	}) {
		return false
	}
	calls := k.withTwins(top)
	key := k.operationKey(calls, k.maker(k.Fix), types.Typ[types.String], "")
	return key != nil && !slices.ContainsFunc(calls, func(call step) bool { return !k.inField(call, nil, key) })
}

// drawIn returns the call in a step's declaration that draws the key or leads to the draw, or nil.
func (k *fixer) drawIn(s step) *ast.CallExpr {
	made := k.write.Key.Made
	if s.call == nil {
		return nil
	}
	if edit.Holds(s.Decl, made) {
		return edit.Enclosing[*ast.CallExpr](s.Fix, made)
	}
	var draws []*ast.CallExpr
	for n := range ast.Preorder(s.Decl) {
		call, ok := n.(*ast.CallExpr)
		if ok && !k.sends(call) && (s.Fix != k.Fix || k.Repeats(call.Pos())) && k.reaches(k.callee(call), made, maxDepth) {
			draws = append(draws, call)
		}
	}
	if len(draws) > 1 {
		value := k.valueAt(s.Fix, k.write.Key.Set)
		draws = slices.DeleteFunc(draws, func(call *ast.CallExpr) bool { return value == nil || !edit.Holds(s.Origin(value), call.Pos()) })
	}
	if len(draws) != 1 {
		return nil
	}
	return draws[0]
}

// sends reports whether a call leads into the way to the write. It may draw a key too, but for a request of its own.
func (k *fixer) sends(call *ast.CallExpr) bool {
	return slices.ContainsFunc(k.write.Chain, func(s site.Step) bool { return s.Pos == call.Lparen || k.reaches(k.callee(call), s.Pos, maxDepth) })
}

func (k *fixer) reaches(fn *types.Func, pos token.Pos, depth int) bool {
	_, decl := k.set.Declaration(fn)
	if decl == nil || depth == 0 {
		return false
	}
	return edit.Holds(decl, pos) || slices.ContainsFunc(slices.Collect(edit.Within[*ast.CallExpr](decl)), func(call *ast.CallExpr) bool {
		return k.reaches(k.callee(call), pos, depth-1)
	})
}

// lift moves a draw, which lies in the declaration of the last step, to before the attempts.
func (k *fixer) lift(route []step, draw *ast.CallExpr) bool {
	last := route[len(route)-1]
	if _, fails := k.typeOf(draw).(*types.Tuple); fails {
		return len(route) == 1 && k.isKeyLike(k.typeOf(draw)) && k.liftWithCheck(route[0], draw)
	}
	if len(route) == 1 && k.dropRenewal(route[0], draw) {
		return true
	}
	calls := k.withTwins(route[0])
	fresh := k.widest(route, draw)
	if fresh == nil || calls == nil || !k.isKeyLike(k.typeOf(fresh)) {
		return false
	}
	t, def := types.Default(k.typeOf(fresh)), k.definitionOf(last, fresh)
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
func (k *fixer) isKeyLike(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Tuple:
		return u.Len() > 0 && k.isKeyLike(u.At(0).Type())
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
		if e == ast.Expr(draw) || isString(k.typeOf(e)) {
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
func (k *fixer) definitionOf(s step, e ast.Expr) *ast.AssignStmt {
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
			if obj := k.Pass.TypesInfo.ObjectOf(id); obj != v && (obj == nil || obj.Parent() != nil) {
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
