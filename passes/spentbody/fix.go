package spentbody

import (
	"go/ast"
	"go/token"
	"go/types"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A body is a reader or a request that outlives the attempts which send it.
type body struct {
	*attempt.Retry
	v     *types.Var
	field string     // the field of v that holds the reader, as in r.Body; empty if v does
	args  []ast.Expr // where the attempts pass it on
}

const repeatDoubt = "the server can take this request twice, as it has no idempotency key and will now really be repeated"

func fixes(pass *analysis.Pass, s *site.Site) []edit.Proposal {
	r := attempt.Of(edit.New(pass, s.Stmt.Pos()), s)
	if r == nil {
		return nil
	}
	if repeatsPost(r) {
		r.Doubt(repeatDoubt)
	}
	if renewField(r) {
		return r.Done(renewTitle)
	}
	b, ok := spent(r)
	switch {
	case !ok:
		return edit.Advise("Make the reader inside the attempt, or seek back to its start before each call of %s", s.Attempt.Name)
	case b.field != "":
		return b.Done(b.buffer())
	case isRequest(b.v.Type()):
		return b.Done(b.rewindRequest())
	}
	return b.Done(b.renewReader())
}

// repeatsPost reports whether a write without a key, or any such POST or PATCH, is tried again when it may have gone through.
// The spent body is then all that keeps it from happening twice.
func repeatsPost(r *attempt.Retry) bool {
	if _, ambiguous := r.Site.Ambiguous(); !ambiguous {
		return false
	}
	if len(r.Site.Writes) > 0 {
		return slices.ContainsFunc(r.Site.Writes, func(w site.Write) bool { return w.Key.State != site.StableKey && w.Repeated != "" })
	}
	return r.Site.Attempt.Method == http.MethodPost || r.Site.Attempt.Method == http.MethodPatch
}

// spent returns the variable that holds the body: the only one that can, or the one that the model points at.
func spent(r *attempt.Retry) (body, bool) {
	var all []body
	code := slices.Clone(r.Stmts)
	if primed := r.Primed(); primed != nil {
		code = slices.Insert(code, 0, ast.Stmt(&ast.ExprStmt{X: primed}))
	}
	for _, stmt := range code {
		for call := range edit.Within[*ast.CallExpr](stmt) {
			for i, arg := range call.Args {
				v, field := r.Var(subject(r, arg)), ""
				if member, ok := arg.(*ast.SelectorExpr); ok && isReader(paramType(r, call, i)) && types.IsInterface(r.TypeOf(arg)) {
					v, field = r.Var(member.X), "."+member.Sel.Name
				}
				if v == nil || !edit.Holds(r.Decl, v.Pos()) || r.Repeats(v.Pos()) || !isRequest(v.Type()) && !takesReader(r, call, i) {
					continue
				}
				at := slices.IndexFunc(all, func(b body) bool { return b.v == v && b.field == field })
				if at < 0 {
					at, all = len(all), append(all, body{Retry: r, v: v, field: field})
				}
				all[at].args = append(all[at].args, arg)
			}
		}
	}
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(b body) bool {
			made := r.Site.SpentBody.Made
			return b.v.Pos() != made && !slices.ContainsFunc(r.Stores(b.v), func(store edit.Store) bool { return edit.Holds(store.Node, made) })
		})
	}
	if len(all) != 1 {
		return body{}, false
	}
	return all[0], true
}

// subject returns what an argument stands for: the x of &x, and the req of req.Clone(ctx).
func subject(r *attempt.Retry, arg ast.Expr) ast.Expr {
	switch arg := ast.Unparen(arg).(type) {
	case *ast.UnaryExpr:
		if arg.Op == token.AND {
			return arg.X
		}
	case *ast.CallExpr:
		if method, ok := arg.Fun.(*ast.SelectorExpr); ok && isRequest(r.TypeOf(method.X)) && isRequest(r.TypeOf(arg)) {
			return method.X
		}
	}
	return arg
}

// takesReader reports whether a parameter is an io.Reader, or an interface that asks for more and gets something that can seek.
func takesReader(r *attempt.Retry, call *ast.CallExpr, i int) bool {
	param := paramType(r, call, i)
	return isReader(param) || param != nil && types.IsInterface(param) && hasMethod(param, "Read") && hasMethod(r.TypeOf(call.Args[i]), "Seek")
}

func hasMethod(t types.Type, name string) bool {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return method != nil
}

func paramType(r *attempt.Retry, call *ast.CallExpr, i int) types.Type {
	if sig, ok := r.TypeOf(call.Fun).Underlying().(*types.Signature); ok && i < sig.Params().Len() {
		return sig.Params().At(i).Type()
	}
	return nil
}

func isRequest(t types.Type) bool { return edit.IsNamed(t, "net/http", "Request") }
func isReader(t types.Type) bool  { return edit.IsNamed(t, "io", "Reader") }

// made returns the statement that gives the variable its only value, and that value. Both may be nil.
func (b body) made() (ast.Node, ast.Expr) {
	if stores := b.Stores(b.v); len(stores) == 1 && b.v.Kind() == types.LocalVar {
		if assign, ok := stores[0].Node.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
			return assign, assign.Rhs[0]
		}
	}
	return nil, nil
}

const freshBodySource = `
// freshBody returns the whole body of a request for one more attempt.
// A body that cannot be had again is read into memory on the first call.
func freshBody(req *${net/http}.Request) ($io.ReadCloser, error) {
	if req.Body == nil || req.Body == ${net/http}.NoBody {
		return ${net/http}.NoBody, nil
	}
	if req.GetBody == nil {
		data, err := $io.ReadAll(req.Body)
		_ = req.Body.Close()
		if err != nil {
			return nil, err
		}
		req.GetBody = func() ($io.ReadCloser, error) { return $io.NopCloser($bytes.NewReader(data)), nil }
	}
	return req.GetBody()
}`

func (b body) rewindRequest() string {
	req, title := b.v.Name(), "Give the request its body again for each attempt"
	def, source := b.source()
	inMemory := source != nil && replayable(b.TypeOf(source)) || b.builtInMemory()
	if source != nil && !inMemory && b.Var(source) != nil && b.Stands(def) {
		stream, data := body{Retry: b.Retry, v: b.Var(source)}, b.Name("data", "payload")
		b.Before(def, stream.readAll(def.(ast.Stmt), data, stream.v.Name()))
		b.Replace(source, b.Sprintf("$bytes.NewReader(%s)", data))
		inMemory, title = true, bufferTitle
	}
	if setup := b.Setup(); setup != nil && strings.HasSuffix(b.Site.Func, ".RoundTrip") && b.v.Kind() == types.ParamVar && len(b.Stores(b.v)) == 0 {
		b.Before(setup, "// A RoundTripper must not change its caller's request.\n"+req+" = "+req+".Clone("+req+".Context())")
	}
	for _, arg := range b.args {
		switch {
		case b.Parent(arg) == b.Site.Stmt: // a recursion passes the request to itself
		case inMemory:
			b.Ahead(arg, req+".Body, _ = "+req+".GetBody() // it is in memory, so this cannot fail")
		default:
			b.Doubt("each body of " + req + " has a GetBody, or fits in memory")
			fresh, err := b.Name("body", "reqBody"), b.Name("bodyErr")
			b.Ahead(arg, fresh+", "+err+" := "+b.Helper("freshBody", freshBodySource)+"("+req+")\n"+
				edit.Block("if "+err+" != nil", b.Return(arg.Pos(), err))+"\n"+req+".Body = "+fresh)
		}
	}
	return title
}

// source returns the statement that builds the request and the body that it is given, each of which may be nil.
func (b body) source() (ast.Node, ast.Expr) {
	def, value := b.made()
	return def, b.bodyOf(value)
}

// bodyOf returns the body that e gives to a new request, or nil if e makes none.
func (b body) bodyOf(e ast.Expr) ast.Expr {
	if build, _ := e.(*ast.CallExpr); b.Calls(e, "net/http.NewRequest", "net/http.NewRequestWithContext") {
		return build.Args[len(build.Args)-1]
	}
	return nil
}

// builtInMemory reports whether a function of the package makes the request, and always with a body in memory.
func (b body) builtInMemory() bool {
	_, value := b.made()
	call, ok := value.(*ast.CallExpr)
	if !ok {
		return false
	}
	_, builder := b.Set().Declaration(b.Callee(call))
	if builder == nil {
		return false
	}
	var sources []types.Type
	for call := range edit.Within[*ast.CallExpr](builder) {
		if source := b.bodyOf(call); source != nil {
			sources = append(sources, b.TypeOf(source))
		}
	}
	return len(sources) == 1 && replayable(sources[0])
}

// replayable reports whether net/http gives a request with such a body a GetBody.
func replayable(t types.Type) bool {
	return edit.IsNamed(t, "bytes", "Reader") || edit.IsNamed(t, "bytes", "Buffer") || edit.IsNamed(t, "strings", "Reader")
}
