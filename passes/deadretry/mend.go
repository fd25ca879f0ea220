package deadretry

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// mend returns the fix of a retry that is futile.
func mend(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	switch {
	case r == nil:
		return nil
	case s.Futile.Cause == site.SharedCount:
		ownBackoff(r)
		return r.Done("Make a new backoff for each call")
	case mayWriteTwice(s):
		return keyFirst(s)
	case s.Futile.Cause == site.NeverFails:
		catchPanics(r)
		return r.Done("Return the error that a Must function panics with")
	}
	return mendTest(r)
}

// mendTest lets the test of an error see the failure within it.
func mendTest(r *attempt.Retry) []edit.Proposal {
	why := r.Site.Futile
	f := r.Set().At(why.Pos)
	if f == nil {
		return nil
	}
	for node := range f.Around(why.Pos) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if why.Cause == site.Wrapped && node.OpPos == why.Pos {
				useIs(f, node)
				return r.Done("Compare with errors.Is")
			}
		case *ast.TypeAssertExpr:
			if why.Cause == site.Wrapped && node.Type != nil {
				useAs(f, node)
				return r.Done("Test the type with errors.As")
			}
		case *ast.CallExpr:
			if why.Cause == site.Flattened && node.Lparen == why.Pos {
				wrap(f, node)
				return r.Done("Wrap the error with %w")
			}
		}
	}
	return nil
}

func useIs(f *edit.Fix, test *ast.BinaryExpr) {
	err, sentinel := test.X, test.Y
	if v := f.Var(err); v == nil || v.Kind() == types.PackageVar {
		err, sentinel = sentinel, err
	}
	not := ""
	if test.Op == token.NEQ {
		not = "!"
	}
	f.Replace(test, f.Sprintf("%s$errors.Is(%s, %s)", not, f.Text(err), f.Text(sentinel)))
}

// useAs turns "v, ok := err.(T)" into a call of errors.As.
func useAs(f *edit.Fix, assertion *ast.TypeAssertExpr) {
	assign, ok := f.Parent(assertion).(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 2 || assign.Tok != token.DEFINE || f.Var(assign.Lhs[1]) == nil {
		return
	}
	target, holds := "new("+f.Text(assertion.Type)+")", f.Var(assign.Lhs[1])
	if v := f.Var(assign.Lhs[0]); v != nil {
		if f.Lookup(v.Name(), assign.Pos()) != nil {
			f.Abandon() // declared a line above, it would hide that one
		}
		f.Before(assign, "var "+v.Name()+" "+f.Text(assertion.Type))
		target = "&" + v.Name()
	}
	test := f.Sprintf("$errors.As(%s, %s)", f.Text(assertion.X), target)
	branch, heads := f.Parent(assign).(*ast.IfStmt)
	if uses := f.References(holds); heads && len(uses) == 1 && uses[0].Pos() <= branch.Cond.Pos()+1 {
		f.Splice(assign.Pos(), uses[0].End(), f.Between(branch.Cond.Pos(), uses[0].Pos())+test)
		return
	}
	f.Replace(assign, holds.Name()+" := "+test)
}

// wrap changes the last verb of a format to %w, if that prints the call's last argument and this is an error.
func wrap(f *edit.Fix, call *ast.CallExpr) {
	format, ok := call.Args[0].(*ast.BasicLit)
	isError := types.Implements(f.TypeOf(call.Args[len(call.Args)-1]), types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
	if !ok || !isError || strings.Count(format.Value, "%") != len(call.Args)-1 {
		return
	}
	verb := strings.LastIndex(format.Value, "%") + 1
	if format.Value[verb] == 'v' || format.Value[verb] == 's' {
		f.Splice(format.Pos()+token.Pos(verb), format.Pos()+token.Pos(verb+1), "w")
	}
}

// ownBackoff turns the package variable that all calls share into a function that makes one for each.
// That is possible if the variable is set where it is declared, and is used only by the calls that start retries.
func ownBackoff(r *attempt.Retry) {
	name := r.Site.Futile.Name[strings.LastIndex(r.Site.Futile.Name, ".")+1:]
	shared, _ := r.Pass.Pkg.Scope().Lookup(name).(*types.Var)
	if shared == nil || shared.Exported() || edit.MentionedElsewhere(r.Pass, name) || r.Set().At(shared.Pos()) == nil {
		return
	}
	there := r.Set().At(shared.Pos())
	spec := edit.Enclosing[*ast.ValueSpec](there, shared.Pos())
	if len(spec.Names) != 1 || len(spec.Values) != 1 || !makesAnew(there, spec.Values[0]) {
		return
	}
	maker := "new" + strings.ToUpper(name[:1]) + name[1:]
	if there.Lookup(maker, spec.Pos()) != nil || edit.MentionedElsewhere(r.Pass, maker) {
		return
	}
	for _, id := range r.UsesOf(shared) {
		user := r.Set().At(id.Pos())
		startsRetry := func(s *site.Site) bool {
			_, called := s.Stmt.(*ast.CallExpr)
			return called && s.Form != site.Recursion && edit.Holds(s.Stmt, id.Pos()) && user.Func(id.Pos()).Node == user.Func(s.Stmt.Pos()).Node
		}
		if user == nil || user.Func(id.Pos()) == nil || !slices.ContainsFunc(r.Package.Sites, startsRetry) {
			r.Abandon()
			return
		}
		user.Replace(id, maker+"()")
	}
	function := edit.Block("func "+maker+"() "+there.Type(shared.Type()), "return "+there.Text(spec.Values[0]))
	switch decl := there.Decl.(*ast.GenDecl); {
	case len(decl.Specs) > 1:
		there.Delete(spec)
		there.Insert(decl.End(), "\n\n"+function)
	default:
		there.Replace(decl, function)
	}
	if spec.Doc != nil || there.Decl.(*ast.GenDecl).Doc != nil && len(there.Decl.(*ast.GenDecl).Specs) == 1 {
		r.Doubt("the comment on " + name + " still holds, and the calls are not meant to share one budget")
	}
}

// makesAnew reports whether an expression is a call or a literal that names no variable, which might hold the shared state.
func makesAnew(f *edit.Fix, e ast.Expr) bool {
	for id := range edit.Within[*ast.Ident](e) {
		if v, ok := f.Info.Uses[id].(*types.Var); ok && !v.IsField() {
			if _, plain := v.Type().Underlying().(*types.Basic); !plain {
				return false
			}
		}
	}
	return true
}

const catchSource = `
// catchError turns a panic with an error, as of a Must function, into the result of the function that defers it.
func catchError(result *error) {
	cause := recover()
	err, isError := cause.(error)
	if _, isBug := cause.($runtime.Error); cause != nil && (isBug || !isError) {
		panic(cause)
	}
	if isError {
		*result = err
	}
}`

// catchPanics serves an operation whose calls, such as MustNavigate, fail by a panic.
func catchPanics(r *attempt.Retry) {
	if r.Op == nil || r.Op.Type.Results.NumFields() != 1 {
		return
	}
	var must string
	for call := range edit.Within[*ast.CallExpr](r.Op) {
		if fn := r.Callee(call); must == "" && fn != nil && r.Guess.Panics(fn.Name()).Fired() {
			must = fn.Name()
		}
	}
	if must == "" {
		return
	}
	result, err := r.Op.Type.Results.List[0], "err"
	switch {
	case len(result.Names) > 0:
		err = result.Names[0].Name
	case edit.Names(r.Between(r.Op.Pos(), r.Op.End()), err):
		err = r.Name("failure")
		fallthrough
	default:
		r.Replace(r.Op.Type.Results, "("+err+" error)")
	}
	r.Prepend(r.Op.Body, "defer "+r.Helper("catchError", catchSource)+"(&"+err+")")
	r.Aim.Panics = true
	r.Doubt(must + " panics with an error that is worth another attempt, and may be called twice")
}
