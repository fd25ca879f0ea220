package key

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A keyed function is one that this fix has given a parameter for the key.
type keyed struct {
	name  string
	index int // of the parameter
	param *key
}

// thread passes a key from some calls to the function that f fixes, and returns it as that function sees it.
// A function with other users keeps its signature, and passes others to a new sibling that takes over its body.
func (k *fixer) thread(calls []step, f *edit.Fix, from *key, t types.Type, others, name string) *key {
	decl, fn := f.Decl.(*ast.FuncDecl), calls[0].target().Origin()
	to, done := k.threaded[decl]
	if !done {
		to = keyed{name: fn.Name(), index: keyIndex(fn), param: &key{fix: f, name: paramName(f, name), optional: from.optional}}
		switch param := to.param.name + " " + f.Type(t); {
		case f.Uses(decl.Body, fn):
			f.Abandon()
		case k.onlyUsers(fn, len(calls)):
			addParam(f, decl, param)
		default:
			to.name, to.param.optional = k.split(f, decl, param, others), others == `""`
		}
		k.threaded[decl] = to
	}
	for _, call := range calls {
		passKey(call, to, from.expr())
	}
	return to.param
}

// threadRecursion makes the key in the recursive function, and hands the attempts to a sibling that takes it.
func (k *fixer) threadRecursion(value string, t types.Type, name string) *key {
	decl, ok := k.Func(k.Site.Stmt.Pos()).Node.(*ast.FuncDecl)
	if _, done := k.threaded[decl]; !ok || done {
		return nil
	}
	fn := k.Info.Defs[decl.Name].(*types.Func)
	to := keyed{index: keyIndex(fn), param: &key{fix: k.Fix, name: paramName(k.Fix, name)}}
	to.name = k.split(k.Fix, decl, to.param.name+" "+k.Type(t), value)
	k.threaded[decl] = to
	passed := 0
	for call := range edit.Within[*ast.CallExpr](decl.Body) {
		retries := slices.ContainsFunc(k.pkg.Sites, func(s *site.Site) bool { return s.Stmt == call })
		if k.Callee(call) == fn && (retries || k.Text(call) == k.Text(k.Site.Stmt)) {
			passKey(step{Fix: k.Fix, call: call}, to, to.param.name)
			passed++
		}
	}
	if passed == 0 || passed != len(k.References(fn)) {
		return nil
	}
	return to.param
}

func paramName(f *edit.Fix, name string) string {
	if name != "" {
		return name
	}
	return f.Name("idempotencyKey")
}

// keyIndex returns the place for one more parameter: the last, or the one before a variadic.
func keyIndex(fn *types.Func) int {
	if fn.Signature().Variadic() {
		return fn.Signature().Params().Len() - 1
	}
	return fn.Signature().Params().Len()
}

// onlyUsers reports whether nothing but that many uses depends on an object: no other code, and no interface.
func (k *fixer) onlyUsers(obj types.Object, uses int) bool {
	for _, used := range k.Info.Uses {
		if used.Pos() == obj.Pos() {
			uses--
		}
	}
	for _, defined := range k.Info.Defs {
		if method, ok := defined.(*types.Func); ok && method.Name() == obj.Name() && method.Signature().Recv() != nil && types.IsInterface(method.Signature().Recv().Type()) {
			return false
		}
	}
	return uses == 0 && !obj.Exported() && !edit.MentionedElsewhere(k.Pass, obj.Name())
}

func variadic(decl *ast.FuncDecl) *ast.Field {
	if list := decl.Type.Params.List; len(list) > 0 {
		if _, ok := list[len(list)-1].Type.(*ast.Ellipsis); ok {
			return list[len(list)-1]
		}
	}
	return nil
}

func addParam(f *edit.Fix, decl *ast.FuncDecl, param string) {
	switch params := decl.Type.Params; {
	case len(params.List) == 0:
		f.Insert(params.Opening+1, param)
	case len(params.List[0].Names) == 0:
		f.Abandon()
	case variadic(decl) != nil:
		f.Insert(variadic(decl).Pos(), param+", ")
	case f.SameLine(params.List[len(params.List)-1].End(), params.Closing):
		f.Insert(params.List[len(params.List)-1].End(), ", "+param)
	default:
		f.Insert(params.Closing, "\t"+param+",\n")
	}
}

// split ends a function with a call of a new sibling, whose head it writes above the old body. It returns the sibling's name.
func (k *fixer) split(f *edit.Fix, decl *ast.FuncDecl, param, value string) string {
	fn := k.Info.Defs[decl.Name].(*types.Func)
	var params, args []string
	for _, field := range decl.Type.Params.List {
		params = append(params, f.Text(field))
	}
	for v := range fn.Signature().Params().Variables() {
		args = append(args, v.Name())
	}
	name, receiver, head := k.siblingName(f, fn), "", "func "
	if decl.Recv != nil {
		receiver, head = fn.Signature().Recv().Name()+".", head+f.Text(decl.Recv)+" "
	}
	if decl.Type.TypeParams != nil || slices.Contains(args, "") || slices.Contains(args, "_") || receiver == "." || receiver == "_." {
		f.Abandon()
	}
	args = slices.Insert(args, keyIndex(fn), value)
	if variadic(decl) != nil {
		args[len(args)-1] += "..."
		params = slices.Insert(params, len(params)-1, param)
	} else {
		params = append(params, param)
	}
	call, results := fmt.Sprintf("%s%s(%s)", receiver, name, strings.Join(args, ", ")), ""
	if decl.Type.Results != nil {
		call, results = "return "+call, f.Text(decl.Type.Results)+" "
	}
	doc := fmt.Sprintf("// %s is %s with the idempotency key that all attempts of an operation share.", name, fn.Name())
	f.Insert(decl.Body.Lbrace+1, fmt.Sprintf("\n\t%s\n}\n\n%s\n%s%s(%s) %s{", call, doc, head, name, strings.Join(params, ", "), results))
	return name
}

func (k *fixer) siblingName(f *edit.Fix, fn *types.Func) string {
	word := catalog.Split(fn.Name())[0]
	name := fn.Name() + "WithKey"
	if fn.Exported() {
		name = word + name[len(word):]
	}
	if recv := fn.Signature().Recv(); recv != nil {
		if taken, _, _ := types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), name); taken != nil {
			f.Abandon()
		}
	} else if f.Lookup(name, f.Decl.End()-1) != nil {
		f.Abandon()
	}
	if edit.MentionedElsewhere(k.Pass, name) {
		f.Abandon()
	}
	return name
}

// passKey makes a step call a keyed function.
func passKey(s step, to keyed, key string) {
	if s.call == nil {
		wrap(s, to, key)
		return
	}
	if s.name().Name != to.name {
		s.Replace(s.name(), to.name)
	}
	if selector, ok := s.function().(*ast.SelectorExpr); ok && s.Info.Types[selector.X].IsType() {
		s.Abandon()
	}
	switch args := s.call.Args; {
	case len(args) < to.index:
		s.Abandon()
	case len(args) == to.index:
		s.AddArg(s.call, key)
	default:
		s.Insert(args[to.index].Pos(), key+", ")
	}
}

// wrap turns an operation that is passed by name into a closure that adds the key.
func wrap(s step, to keyed, key string) {
	sig, receiver := s.target().Signature(), ""
	if selector, ok := s.value.(*ast.SelectorExpr); ok {
		receiver = s.Text(selector.X) + "."
		// The receiver is now evaluated for each attempt.
		if _, literal := selector.X.(*ast.CompositeLit); !literal && s.Var(selector.X) == nil {
			s.Abandon()
		}
	}
	var params, args, results []string
	for v := range sig.Params().Variables() {
		name := s.Name(v.Name(), "arg")
		if name == "" || name == "_" {
			name = s.Name("arg")
		}
		params, args = append(params, name+" "+s.Type(v.Type())), append(args, name)
	}
	for v := range sig.Results().Variables() {
		results = append(results, s.Type(v.Type()))
	}
	if sig.Variadic() || len(results) == 0 {
		s.Abandon()
	}
	result := strings.Join(results, ", ")
	if len(results) > 1 {
		result = "(" + result + ")"
	}
	s.Replace(s.value, fmt.Sprintf("func(%s) %s { return %s%s(%s) }", strings.Join(params, ", "), result, receiver, to.name, strings.Join(append(args, key), ", ")))
}
