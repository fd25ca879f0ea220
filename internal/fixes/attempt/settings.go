package attempt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// A Choice is a value that the function gives to a field or a parameter on the way to a retry.
type Choice struct {
	Name  string        // of the field or the parameter
	Value ast.Expr      // nil for an option without arguments
	Call  *ast.CallExpr // the call whose parameter it is, or nil for a field
	Sets  []catalog.Setting
}

// Origins returns the calls, literals and assignments of the function that make up the arguments and the receiver of a call.
func (r *Retry) Origins(call *ast.CallExpr) []ast.Node {
	fn := r.Func(call.Pos())
	if fn == nil {
		return nil
	}
	var nodes []ast.Node
	seen := map[*types.Var]bool{}
	var follow func(ast.Node)
	follow = func(root ast.Node) {
		for n := range edit.Within[ast.Node](root) {
			switch n := n.(type) {
			case *ast.CallExpr, *ast.CompositeLit, *ast.AssignStmt:
				if !slices.Contains(nodes, n) {
					nodes = append(nodes, n)
				}
			case *ast.Ident:
				if v := r.Var(n); v != nil && v.Kind() == types.LocalVar && !seen[v] && !edit.IsError(v.Type()) {
					seen[v] = true
					for _, stmt := range r.settersOf(v, call.Pos()) {
						follow(stmt)
					}
				}
			}
		}
	}
	follow(call)
	return nodes
}

// settersOf returns the statements before pos that set a variable, one of its fields, or call one of its methods.
func (r *Retry) settersOf(v *types.Var, pos token.Pos) []ast.Stmt {
	var setters []ast.Stmt
	for n := range ast.Preorder(r.Decl) {
		var target ast.Node
		switch n := n.(type) {
		case *ast.AssignStmt:
			target = n.Lhs[0]
		case *ast.DeclStmt:
			target = n
		case *ast.ExprStmt:
			if call, ok := n.X.(*ast.CallExpr); ok {
				target = call.Fun
			}
		}
		if target != nil && n.End() < pos && (edit.Holds(target, v.Pos()) || r.Uses(target, v)) {
			setters = append(setters, n.(ast.Stmt))
		}
	}
	return setters
}

// Choices returns the values among the origins of a call, with what they mean to a library, which may be nil.
func (r *Retry) Choices(call *ast.CallExpr, lib *catalog.Library) []Choice {
	var choices []Choice
	for _, n := range r.Origins(call) {
		switch n := n.(type) {
		case *ast.CallExpr:
			choices = append(choices, r.arguments(n, lib)...)
		case *ast.CompositeLit:
			for _, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok && r.Var(pair.Key) != nil {
					name := r.Var(pair.Key).Name()
					choices = append(choices, Choice{name, pair.Value, nil, FieldSets(lib, r.TypeOf(n), name)})
				}
			}
		case *ast.AssignStmt:
			if field, ok := n.Lhs[0].(*ast.SelectorExpr); ok && len(n.Lhs) == 1 && n.Tok == token.ASSIGN {
				choices = append(choices, Choice{field.Sel.Name, n.Rhs[0], nil, FieldSets(lib, r.TypeOf(field.X), field.Sel.Name)})
			}
		}
	}
	return choices
}

func (r *Retry) arguments(call *ast.CallExpr, lib *catalog.Library) []Choice {
	fn := r.Callee(call)
	if fn == nil {
		return nil
	}
	var sets catalog.Settings
	if name := r.member(lib, call); name != "" {
		options := slices.Clone(lib.Retry.Options)
		for _, runner := range lib.Retry.Runners {
			options = append(options, runner.Option)
		}
		if i := slices.IndexFunc(options, func(o catalog.Option) bool { return catalog.Match(o.Names, name) }); i >= 0 {
			sets = options[i].Sets
		}
	}
	if len(call.Args) == 0 {
		return []Choice{{Name: fn.Name(), Call: call, Sets: settingsFrom(sets, string(catalog.Forever))}}
	}
	var choices []Choice
	for i, arg := range call.Args {
		name := fn.Name()
		if params := fn.Signature().Params(); len(call.Args) > 1 && params.Len() > 0 {
			name = params.At(min(i, params.Len()-1)).Name()
		}
		choices = append(choices, Choice{name, arg, call, settingsFrom(sets, "$"+strconv.Itoa(i+1))})
	}
	return choices
}

// FieldSets returns the settings that take their value from a field of one of a library's types.
func FieldSets(lib *catalog.Library, owner types.Type, field string) []catalog.Setting {
	named := ssautil.Named(owner)
	if lib == nil || lib.Retry == nil || named == nil {
		return nil
	}
	for _, option := range lib.Retry.Fields {
		if catalog.Match(option.Names, named.Obj().Name()+"."+field) {
			return settingsFrom(option.Sets, "$1")
		}
	}
	return nil
}

func settingsFrom(sets catalog.Settings, value string) []catalog.Setting {
	var found []catalog.Setting
	for setting, from := range sets {
		if from == value {
			found = append(found, setting)
		}
	}
	slices.Sort(found)
	return found
}

// CountOf returns what a choice counts: catalog.Attempts, catalog.Retries or "". The user's own helpers are understood by their names.
func (r *Retry) CountOf(c Choice, own bool) catalog.Setting {
	for _, setting := range []catalog.Setting{catalog.Attempts, catalog.Retries} {
		if slices.Contains(c.Sets, setting) {
			return setting
		}
	}
	if !own || c.Value != nil && !isCount(r.TypeOf(c.Value)) {
		return ""
	}
	if count, hit := r.Guess.CountSetting(c.Name); hit.Fired() {
		return count
	}
	return ""
}

func isCount(t types.Type) bool {
	basic, ok := types.Unalias(t).(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

// CountOption returns the library's function that takes a count, and the index of that parameter.
func (r *Retry) CountOption(lib *catalog.Library) (*types.Func, int, catalog.Setting) {
	if lib == nil || lib.Retry == nil {
		return nil, 0, ""
	}
	for _, option := range lib.Retry.Options {
		for _, setting := range []catalog.Setting{catalog.Attempts, catalog.Retries} {
			number, ok := strings.CutPrefix(option.Sets[setting], "$")
			if fn := r.Function(lib, option.Names[0]); ok && fn != nil && len(option.Sets) == 1 {
				i, _ := strconv.Atoi(number)
				return fn, i - 1, setting
			}
		}
	}
	return nil, 0, ""
}

// Accepts reports whether a call takes what an option returns as one more argument.
func (r *Retry) Accepts(call *ast.CallExpr, option *types.Func) bool {
	sig, ok := r.TypeOf(call.Fun).(*types.Signature)
	if !ok || !sig.Variadic() || call.Ellipsis.IsValid() || option.Signature().Results().Len() != 1 {
		return false
	}
	options, ok := sig.Params().At(sig.Params().Len() - 1).Type().(*types.Slice)
	return ok && ssautil.Named(options.Elem()) != nil && types.AssignableTo(option.Signature().Results().At(0).Type(), options.Elem())
}

// Fields returns the fields that a keyed struct literal leaves unset, and that the package can set.
func (r *Retry) Fields(literal *ast.CompositeLit) []*types.Var {
	fields, ok := r.TypeOf(literal).Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		return !field.Exported() && field.Pkg() != r.Pass.Pkg || slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
			pair, ok := element.(*ast.KeyValueExpr)
			return !ok || r.Var(pair.Key) == field
		})
	})
}

// Option returns the library's function that takes nothing but the value of a setting, or nil.
func (r *Retry) Option(setting catalog.Setting) *types.Func {
	if lib := r.Site.Library; lib != nil && lib.Retry != nil {
		for _, option := range lib.Retry.Options {
			if fn := r.Function(lib, option.Names[0]); fn != nil && option.Sets[setting] == "$1" && fn.Signature().Params().Len() == 1 {
				return fn
			}
		}
	}
	return nil
}

// SeesOptions reports whether the list of options that ends the call is written out in the function.
func (r *Retry) SeesOptions() bool {
	_, literal := r.Origin(r.Call.Args[len(r.Call.Args)-1]).(*ast.CompositeLit)
	return literal
}
