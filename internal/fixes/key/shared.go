package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Separate returns the fix for different operations that share one key.
func Separate(pass *analysis.Pass, pkg *site.Package, shared site.SharedKey) []edit.Proposal {
	k := newFixer(pass, pkg, shared.Set, nil)
	if k == nil || k.Func(shared.Set) == nil {
		return nil
	}
	value := k.valueAt(k.Fix, shared.Set)
	switch {
	case value == nil || k.calledByRetry():
		return nil
	case shared.Sharing == site.HoistedKey:
		k.sink(shared, value)
		return k.set.Done("Make an idempotency key for each item")
	}
	k.renew(shared.Set, value)
	return k.set.Done("Make an idempotency key for each operation")
}

// valueAt returns the key that the call, field or map entry at pos sets, or nil.
func (k *fixer) valueAt(f *edit.Fix, pos token.Pos) ast.Expr {
	if !edit.Holds(f.Decl, pos) {
		return nil
	}
	for n := range f.Around(pos) {
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			return k.unwrap(n.Value)
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Lhs, func(e ast.Expr) bool { return edit.Holds(e, pos) }); len(n.Lhs) == len(n.Rhs) {
				return k.unwrap(n.Rhs[max(i, 0)])
			}
			return nil
		case *ast.CallExpr:
			for i, arg := range n.Args {
				if len(n.Args) == 1 || i > 0 && k.namesKey(n.Args[i-1]) || k.carriesKey(k.Callee(n), i, maxDepth) {
					return k.unwrap(arg)
				}
			}
			return nil
		}
	}
	return nil
}

// unwrap returns the string in a header's list, a conversion or a call such as aws.String, or nil if there is none.
func (k *fixer) unwrap(e ast.Expr) ast.Expr {
	if isString(k.TypeOf(e)) {
		return e
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		if len(e.Elts) == 1 {
			return k.unwrap(e.Elts[0])
		}
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return k.unwrap(e.Args[0])
		}
	}
	return nil
}

// calledByRetry reports whether a retry elsewhere repeats this function, so that a key made in it would change between attempts.
func (k *fixer) calledByRetry() bool {
	decl, ok := k.Decl.(*ast.FuncDecl)
	if !ok {
		return true
	}
	return slices.ContainsFunc(k.pkg.Sites, func(s *site.Site) bool {
		r := attempt.Of(k.set.At(s.Stmt.Pos()), s)
		uses := func(n ast.Stmt) bool { return k.Uses(n, k.Info.Defs[decl.Name]) }
		return r != nil && r.Fix != k.Fix && (slices.ContainsFunc(r.Stmts, uses) || s.Helper == nil && slices.ContainsFunc(s.Writes, func(w site.Write) bool {
			return slices.ContainsFunc(w.Chain, func(link site.Step) bool { return edit.Holds(decl, link.Pos) })
		}))
	})
}

// renew replaces a key that never changes by a new one, which is made before the attempts if there are any.
func (k *fixer) renew(set token.Pos, value ast.Expr) {
	// A header of the client goes out with all its requests.
	if call := edit.Enclosing[*ast.CallExpr](k.Fix, set); call != nil && call.Lparen == set && len(call.Args) == 2 && k.namesKey(call.Args[0]) {
		if recv := k.Callee(call); recv != nil && recv.Signature().Recv() != nil && ssautil.Named(recv.Signature().Recv().Type()).Obj().Name() == "Client" {
			return
		}
	}
	text := k.maker()
	for _, s := range k.pkg.Sites {
		if !edit.Holds(k.Decl, s.Stmt.Pos()) {
			continue
		}
		k.Retry = attempt.Of(k.Fix, s)
		if primed := k.Primed(); primed != nil && edit.Holds(primed, value.Pos()) {
			return // the fix of the same key in the loop serves both
		}
		if k.Repeats(value.Pos()) {
			call := edit.Enclosing[*ast.CallExpr](k.Fix, value.Pos()-1)
			calls := k.withTwins(step{Fix: k.Fix, call: call, value: value})
			key := k.operationKey(calls, text, types.Typ[types.String], "")
			if key == nil || !k.replaceInTwins(calls, value, key) {
				k.Abandon()
				return
			}
			text = key.variable()
			break
		}
	}
	k.Replace(value, text)
	k.Retire(text, value)
	k.retireGlobal(value)
}

// retireGlobal removes the constant or package variable that served as the key and as nothing else.
func (k *fixer) retireGlobal(value ast.Expr) {
	id, _ := value.(*ast.Ident)
	obj := k.Info.Uses[id]
	if obj == nil || obj.Parent() != k.Pass.Pkg.Scope() || !k.onlyUsers(obj, 1) {
		return
	}
	if f := k.set.At(obj.Pos()); f != nil {
		if decl := f.Decl.(*ast.GenDecl); decl.Doc == nil && !decl.Lparen.IsValid() && len(decl.Specs[0].(*ast.ValueSpec).Names) == 1 && decl.Specs[0].(*ast.ValueSpec).Comment == nil {
			f.Delete(decl)
		}
	}
}

// sink makes a key inside the loop over the items.
func (k *fixer) sink(shared site.SharedKey, value ast.Expr) {
	var body *ast.BlockStmt
	for n := range k.Around(shared.Loop) {
		if body = edit.LoopBody(n); body != nil {
			break
		}
	}
	if body == nil {
		return
	}
	if !edit.Holds(body, value.Pos()) {
		k.sinkStatement(value, body)
		return
	}
	for _, id := range k.Free(value) {
		def, once := k.Definition(id)
		assign, _ := def.Node.(*ast.AssignStmt)
		if once && assign != nil && len(assign.Lhs) == 1 && edit.Holds(assign, shared.Made) && k.Fits(assign, body.Lbrace+1) && k.Lookup(id.Name, body.Rbrace) == k.Var(id) &&
			!slices.ContainsFunc(k.References(k.Var(id)), func(use *ast.Ident) bool { return !edit.Holds(body, use.Pos()) }) {
			k.Prepend(body, k.Cut(assign))
			return
		}
	}
	name := k.Name("key", "itemKey")
	k.Prepend(body, name+" := "+k.maker())
	k.Replace(value, name)
	k.Retire(name, value)
}

// sinkStatement serves a key that is put into a request or its headers before the loop.
func (k *fixer) sinkStatement(value ast.Expr, body *ast.BlockStmt) {
	stmt := k.Statement(value)
	assign, _ := stmt.(*ast.AssignStmt)
	if len(k.Free(value)) > 0 {
		return
	}
	if assign == nil || assign.Tok == token.ASSIGN {
		if k.Fits(stmt, body.Lbrace+1) {
			k.Prepend(body, k.Cut(stmt))
		}
		return
	}
	// The field of a literal gets a new value for each item.
	if field := edit.Enclosing[*ast.KeyValueExpr](k.Fix, value.Pos()); field != nil && len(assign.Lhs) == 1 && k.Var(assign.Lhs[0]) != nil {
		holder := k.Var(assign.Lhs[0])
		member, _, _ := types.LookupFieldOrMethod(holder.Type(), true, k.Pass.Pkg, k.Text(field.Key))
		if member != nil && k.Visible(holder, body.Lbrace+1) {
			k.Prepend(body, holder.Name()+"."+member.Name()+" = "+k.Text(field.Value))
		}
	}
}
