package key

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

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
		to = keyed{name: fn.Name(), index: edit.NextParam(fn), param: &key{fix: f, name: paramName(f, name), optional: from.optional}}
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
	to := keyed{index: edit.NextParam(fn), param: &key{fix: k.Fix, name: paramName(k.Fix, name)}}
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

// onlyUsers reports whether nothing but that many uses depends on an object: no other code, and no interface.
func (k *fixer) onlyUsers(obj types.Object, uses int) bool {
	for _, defined := range k.Info.Defs {
		if method, ok := defined.(*types.Func); ok && method.Name() == obj.Name() && method.Signature().Recv() != nil && types.IsInterface(method.Signature().Recv().Type()) {
			return false
		}
	}
	return len(k.UsesOf(obj)) == uses && !obj.Exported() && !edit.MentionedElsewhere(k.Pass, obj.Name())
}

func addParam(f *edit.Fix, decl *ast.FuncDecl, param string) {
	switch params := decl.Type.Params; {
	case len(params.List) == 0:
		f.Insert(params.Opening+1, param)
	case len(params.List[0].Names) == 0:
		f.Abandon()
	case edit.Variadic(decl) != nil:
		f.Insert(edit.Variadic(decl).Pos(), param+", ")
	case f.SameLine(params.List[len(params.List)-1].End(), params.Closing):
		f.Insert(params.List[len(params.List)-1].End(), ", "+param)
	default:
		f.Insert(params.Closing, "\t"+param+",\n")
	}
}

// split hands a function's body to a new sibling that takes the key, and returns the sibling's name.
func (k *fixer) split(f *edit.Fix, decl *ast.FuncDecl, param, value string) string {
	return f.Split(decl, edit.Sibling{Suffix: "WithKey", Param: param, Value: value, Has: "the idempotency key that all attempts of an operation share"})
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
