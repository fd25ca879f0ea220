package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A slot is one place where a call may take a key. It fills that place if the call has it, and edits nothing otherwise.
type slot func(step, *types.Signature, *key) bool

// place puts a key into a call, if the call has a slot for one.
func (k *fixer) place(s step, key *key) bool {
	sig, ok := k.TypeOf(s.call.Fun).Underlying().(*types.Signature)
	if !ok {
		return false
	}
	slots := []slot{k.inArgument, k.inField, k.inRequest, k.inSibling, k.inShorthand}
	if !key.optional { // these would send an empty key
		slots = append(slots, k.inHeaders, k.inOption, k.inContext, k.inBuilder)
	}
	return slices.ContainsFunc(slots, func(fill slot) bool { return fill(s, sig, key) })
}

// entry returns what the catalog knows of a step, which is nothing unless it is the write itself.
func (k *fixer) entry(s step) catalog.Call {
	if chain := k.write.Chain; k.write.Entry != nil && len(chain) > 0 && chain[len(chain)-1].Pos == s.call.Lparen {
		return *k.write.Entry
	}
	return catalog.Call{}
}

// inArgument fills a key parameter that the call leaves empty.
func (k *fixer) inArgument(s step, sig *types.Signature, key *key) bool {
	for i, arg := range s.call.Args[:min(len(s.call.Args), sig.Params().Len())] {
		if text, ok := k.StringOf(arg); ok && text == "" && isString(sig.Params().At(i).Type()) &&
			(k.entry(s).Key.Arg == i+1 || k.isKey(sig.Params().At(i).Name()) || k.carriesKey(s.target(), i, maxDepth)) {
			s.Replace(arg, key.expr())
			return true
		}
	}
	return false
}

// carriesKey reports whether a parameter is a key, by its name or by where the function passes it.
func (k *fixer) carriesKey(fn *types.Func, i, depth int) bool {
	if fn == nil || i >= fn.Signature().Params().Len() {
		return false
	}
	param := fn.Origin().Signature().Params().At(i)
	if k.isKey(param.Name()) {
		return true
	}
	f, decl := k.set.Declaration(fn.Origin())
	if decl == nil || depth == 0 {
		return false
	}
	return slices.ContainsFunc(f.References(param), func(id *ast.Ident) bool {
		call, ok := f.Parent(id).(*ast.CallExpr)
		if !ok {
			return false
		}
		at := slices.Index(call.Args, ast.Expr(id))
		return at > 0 && k.namesKey(call.Args[at-1]) || at >= 0 && k.carriesKey(k.Callee(call), at, depth-1)
	})
}

// inSibling calls the variant of the function that takes a key, such as postKeyed for post.
func (k *fixer) inSibling(s step, sig *types.Signature, key *key) bool {
	for _, sibling := range k.relatives(s.target()) {
		if !k.guess.KeyedVariant(sibling.Name(), s.target().Name()).Fired() || edit.Holds(s.Decl, sibling.Pos()) ||
			!types.Identical(sibling.Signature().Results(), sig.Results()) || sibling.Signature().Variadic() != sig.Variadic() {
			continue
		}
		params := typesOf(sibling.Signature().Params())
		for i, param := range params {
			rest := slices.Delete(slices.Clone(params), i, i+1)
			if isString(param) && slices.EqualFunc(rest, typesOf(sig.Params()), types.Identical) && k.carriesKey(sibling, i, maxDepth) &&
				(!key.optional || k.allowsEmpty(sibling, i)) {
				passKey(s, keyed{name: sibling.Name(), index: i}, key.expr())
				return true
			}
		}
	}
	return false
}

// allowsEmpty reports whether a function tests a parameter for the empty string, and so does not send it as a key.
func (k *fixer) allowsEmpty(fn *types.Func, i int) bool {
	f, decl := k.set.Declaration(fn)
	return decl != nil && slices.ContainsFunc(f.References(fn.Signature().Params().At(i)), func(id *ast.Ident) bool { return k.comparesEmpty(f.Parent(id)) })
}

func (k *fixer) comparesEmpty(n ast.Node) bool {
	test, ok := n.(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL && test.Op != token.NEQ {
		return false
	}
	text, constant := k.StringOf(test.Y)
	return constant && text == "" || k.IsNil(test.Y)
}

// relatives returns the functions of fn's package, or the methods of its type, that this package can call.
func (k *fixer) relatives(fn *types.Func) []*types.Func {
	var all []*types.Func
	add := func(other *types.Func) bool {
		if other.Exported() || other.Pkg() == k.Pass.Pkg {
			all = append(all, other)
		}
		return false
	}
	switch {
	case fn == nil || fn.Pkg() == nil:
	case fn.Signature().Recv() == nil:
		lookup(fn.Pkg(), add)
	default:
		for method := range types.NewMethodSet(fn.Signature().Recv().Type()).Methods() {
			add(method.Obj().(*types.Func))
		}
	}
	return all
}

// keyFunc returns a function of the callee's package that the catalog or its name shows to take a key, or nil.
func (k *fixer) keyFunc(s step, params []types.Type, result types.Type) *types.Func {
	if s.target() == nil || s.target().Pkg() == nil {
		return nil
	}
	return lookup(s.target().Pkg(), func(fn *types.Func) bool {
		named := fn.Name() == k.entry(s).Key.Option || k.isKey(fn.Name())
		return named && (fn.Exported() || fn.Pkg() == k.Pass.Pkg) && hasSignature(fn, params, result)
	})
}

// inOption adds an option: the API's own for keys, or a function that sets the request's header.
func (k *fixer) inOption(s step, sig *types.Signature, key *key) bool {
	if !sig.Variadic() || s.call.Ellipsis.IsValid() {
		return false
	}
	option := sig.Params().At(sig.Params().Len() - 1).Type().(*types.Slice).Elem()
	if basic, ok := option.Underlying().(*types.Interface); ok && basic.Empty() {
		return false
	}
	if fn := k.keyFunc(s, []types.Type{types.Typ[types.String]}, option); fn != nil {
		s.AddArg(s.call, s.Ref(fn)+"("+key.expr()+")")
		return true
	}
	hook, ok := option.Underlying().(*types.Signature)
	if !ok || hook.Params().Len() != 1 || hook.Results().Len() != 0 || !isRequest(hook.Params().At(0).Type()) {
		return false
	}
	req := s.Name("req", "r")
	s.AddArg(s.call, s.Sprintf("func(%s %s) { %[1]s.Header.Set(%[3]q, %s) }", req, s.Type(hook.Params().At(0).Type()), k.header(), key.variable()))
	return true
}

// inContext serves an API that reads the key from the context.
func (k *fixer) inContext(s step, _ *types.Signature, key *key) bool {
	for _, arg := range s.call.Args {
		t := k.TypeOf(arg)
		if !edit.IsNamed(t, "context", "Context") {
			continue
		}
		carrier := k.keyFunc(s, []types.Type{t, types.Typ[types.String]}, t)
		if carrier != nil && !s.Uses(s.Decl, carrier) {
			s.Replace(arg, s.Ref(carrier)+"("+s.Text(arg)+", "+key.expr()+")")
			return true
		}
	}
	return false
}

// store writes the statement that puts a key into a variable: once if the variable outlives the attempts, and otherwise before the call.
func (k *fixer) store(s step, v *types.Var, key *key, needsVariable bool, statement func(key string) string) bool {
	return !k.passedElsewhere(s, v) && k.put(s, v, key, needsVariable, statement)
}

// put is store for a variable that other calls may get too.
func (k *fixer) put(s step, v *types.Var, key *key, needsVariable bool, statement func(key string) string) bool {
	switch {
	case key.setup != nil && s.Visible(v, key.setup.Pos()) && !k.Changes(v) && !needsVariable:
		if key.name == "" && !k.stored[v] {
			s.Before(key.setup, keyComment+statement(key.value))
		} else if !k.stored[v] {
			s.Before(key.setup, statement(key.name))
		}
		k.stored[v] = true
	case evaluatedFirst(s):
		k.ahead(s, statement(key.variable()))
	default:
		return false
	}
	return true
}

// passedElsewhere reports whether a later call, which may be another operation, would get the key with the variable.
func (k *fixer) passedElsewhere(s step, v *types.Var) bool {
	return slices.ContainsFunc(s.References(v), func(id *ast.Ident) bool {
		call := edit.Enclosing[*ast.CallExpr](s.Fix, id.Pos())
		if call == nil || id.Pos() < s.call.End() || id.Pos() < call.Lparen || s.Fix == k.Fix && k.Repeats(id.Pos()) && s.Text(call) == s.Text(s.call) {
			return false
		}
		_, member := s.Parent(id).(*ast.SelectorExpr)
		return !member && !k.logs(call)
	})
}

// evaluatedFirst reports whether code before the statement of a call runs just when the call is about to, and sees what it sees.
func evaluatedFirst(s step) bool {
	stmt := s.Statement(s.call)
	for n := range s.Around(s.call.Lparen) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if edit.Holds(n.Y, s.call.Pos()) {
				return false
			}
		case *ast.IfStmt:
			if _, chained := s.Parent(n).(*ast.IfStmt); chained {
				return false
			}
		case *ast.ForStmt, *ast.CaseClause, *ast.CommClause:
			return false
		}
		if n == stmt {
			break
		}
	}
	return s.Fits(s.call, stmt.Pos())
}

func (k *fixer) ahead(s step, text string) {
	if s.Fix == k.Fix {
		k.Ahead(s.call, text)
	} else {
		s.Before(s.call, text)
	}
}
