package key

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// header returns the header that carries the key: one that the code already sends to the service, or else the standard one.
func (k *fixer) header() string {
	if slot := k.write.Key.Slot; isHeaderName(slot) {
		return slot
	}
	if header := k.headerOfService(); header != "" {
		return header
	}
	k.Doubt("the server reads Idempotency-Key, as net/http itself may repeat a request that has it")
	return "Idempotency-Key"
}

// isRequest holds for an *http.Request, and for a type that embeds one.
func isRequest(t types.Type) bool {
	header, _, _ := types.LookupFieldOrMethod(t, true, nil, "Header")
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "GetBody")
	return header != nil && method != nil && edit.IsNamed(header.Type(), "net/http", "Header")
}

// inRequest sets the header of a request that this function makes.
func (k *fixer) inRequest(s step, _ *types.Signature, key *key) bool {
	for _, arg := range s.call.Args {
		if !isRequest(k.TypeOf(arg)) {
			continue
		}
		// Clone and WithContext keep the header.
		if call, ok := arg.(*ast.CallExpr); ok {
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && isRequest(k.TypeOf(method.X)) {
				arg = method.X
			}
		}
		if _, built := arg.(*ast.CallExpr); built && evaluatedFirst(s) && !key.optional && !k.inHelper {
			name := s.Name("req", "request")
			k.ahead(s, fmt.Sprintf("%s := %s\n%[1]s.Header.Set(%[3]q, %s)", name, s.Text(arg), k.header(), key.expr()))
			s.Replace(arg, name)
			return true
		}
		req := s.Var(arg)
		return req != nil && req.Kind() == types.LocalVar && k.store(s, req, key, false, func(text string) string {
			set := fmt.Sprintf("%s.Header.Set(%q, %s)", req.Name(), k.header(), text)
			if test := k.wantsKey(s, req, key); test != "" {
				return edit.Block("if "+test, set)
			}
			return set
		})
	}
	return false
}

// wantsKey returns the test, if one is needed, by which code that serves many requests picks those that get the key.
func (k *fixer) wantsKey(s step, req *types.Var, key *key) string {
	var tests []string
	if key.optional {
		tests = append(tests, key.name+` != ""`)
	}
	if k.inHelper && !k.fixedMethod(s) {
		tests = append(tests, s.Sprintf("(%s.Method == ${net/http}.MethodPost || %[1]s.Method == ${net/http}.MethodPatch)", req.Name()))
	}
	if k.inHelper && k.takesHeaders(s, req) {
		tests = append(tests, fmt.Sprintf(`%s.Header.Get(%q) == ""`, req.Name(), k.header()))
	}
	if len(tests) == 1 && tests[0][0] == '(' {
		return strings.Trim(tests[0], "()")
	}
	return strings.Join(tests, " && ")
}

func (k *fixer) fixedMethod(s step) bool {
	if build := edit.Enclosing[*ast.CallExpr](s.Fix, k.write.Request); build != nil {
		for _, arg := range build.Args {
			if method, _ := k.StringOf(arg); method == "POST" || method == "PATCH" {
				return true
			}
		}
	}
	return false
}

// takesHeaders reports whether some other caller may have given the request a key: it gets headers that are not named here.
func (k *fixer) takesHeaders(s step, req *types.Var) bool {
	for _, id := range s.References(req) {
		call := edit.Enclosing[*ast.CallExpr](s.Fix, id.Pos())
		member, _ := s.Parent(id).(*ast.SelectorExpr)
		if id.Pos() >= s.call.Pos() || member != nil && member.Sel.Name != "Header" {
			continue
		}
		if member == nil || call == nil || len(call.Args) == 0 {
			return true
		}
		if _, named := k.StringOf(call.Args[0]); !named || k.namesKey(call.Args[0]) {
			return true
		}
	}
	return !edit.Holds(s.Decl, k.write.Request)
}

// inHeaders adds the key to a map of headers that the call takes.
func (k *fixer) inHeaders(s step, sig *types.Signature, key *key) bool {
	for i, arg := range s.call.Args[:min(len(s.call.Args), sig.Params().Len())] {
		param := sig.Params().At(i)
		entry, set := "%q: %s", "%s[%q] = %s"
		if m, ok := param.Type().Underlying().(*types.Map); ok && edit.IsNamed(param.Type(), "net/http", "Header") {
			entry, set = "%q: {%s}", "%s.Set(%q, %s)"
		} else if !ok || !isString(m.Key()) || !isString(m.Elem()) || !k.guess.HeaderMap(param.Name()).Fired() {
			continue
		}
		switch arg := ast.Unparen(arg).(type) {
		case *ast.CompositeLit:
			s.AddElement(arg, fmt.Sprintf(entry, k.header(), key.expr()))
			return true
		case *ast.Ident:
			if k.IsNil(arg) {
				s.Replace(arg, s.Type(param.Type())+"{"+fmt.Sprintf(entry, k.header(), key.expr())+"}")
				return true
			}
			return k.ownMap(s, arg) && k.store(s, s.Var(arg), key, false, func(text string) string { return fmt.Sprintf(set, arg.Name, k.header(), text) })
		}
	}
	return false
}

// ownMap reports whether the function makes a map itself, so that it is neither nil nor shared.
func (k *fixer) ownMap(s step, e ast.Expr) bool {
	switch origin := s.Origin(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		return k.Info.Types[origin.Fun].IsBuiltin()
	}
	return false
}

// inBuilder serves a request that is built by a chain of methods, as resty's is.
func (k *fixer) inBuilder(s step, _ *types.Signature, key *key) bool {
	method, ok := s.function().(*ast.SelectorExpr)
	if !ok || k.Info.Selections[method] == nil {
		return false
	}
	builder, text := k.TypeOf(method.X), types.Typ[types.String]
	name, params, header := k.entry(s).Key.Setter, []types.Type{text}, ""
	if k.entry(s).Effect == catalog.HTTP {
		name, params = "SetHeader", []types.Type{text, text}
	}
	setter, _, _ := types.LookupFieldOrMethod(builder, true, k.Pass.Pkg, name)
	if fn, ok := setter.(*types.Func); !ok || !hasSignature(fn, params, builder) {
		return false
	}
	if k.entry(s).Effect == catalog.HTTP {
		header = fmt.Sprintf("%q, ", k.header())
	}
	separator := "."
	if !s.SameLine(method.X.End(), method.Sel.Pos()) {
		separator = ".\n"
	}
	s.Insert(method.Sel.Pos(), name+"("+header+key.expr()+")"+separator)
	return true
}

const postSource = `
// %[4]s is client.Post with an idempotency key, by which the server can drop a repeat.
func %[4]s(client *${%[1]s}.Client, url, contentType string, body %[2]s, key string) (*${net/http}.Response, error) {
	req, err := ${%[1]s}.NewRequest(${net/http}.MethodPost, url, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", contentType)
	if key != "" {
		req.Header.Set(%[3]q, key)
	}
	return client.Do(req)
}`

// inShorthand replaces Post and PostForm, which take no header, in net/http and in clients that follow its API.
func (k *fixer) inShorthand(s step, sig *types.Signature, key *key) bool {
	fn := s.target()
	if k.entry(s).Method != "POST" || fn == nil || len(s.call.Args) != sig.Params().Len() || fn.Pkg().Scope().Lookup("NewRequest") == nil {
		return false
	}
	client, body := k.clientOf(s), "$io.Reader"
	if fn.Pkg().Path() != "net/http" {
		body = "interface{}"
		if s.GoAtLeast("go1.18") {
			body = "any"
		}
	}
	if client == "" || fn.Name() != "Post" && fn.Name() != "PostForm" {
		return false
	}
	name := fn.Pkg().Name() + "PostWithKey"
	s.Splice(s.call.Pos(), s.call.Lparen+1, s.Helper(name, fmt.Sprintf(postSource, fn.Pkg().Path(), body, k.header(), name))+"("+client+", ")
	if form := s.call.Args[1]; fn.Name() == "PostForm" {
		s.Insert(form.Pos(), s.Sprintf(`"application/x-www-form-urlencoded", $strings.NewReader(`))
		s.Insert(form.End(), ".Encode())")
		if _, address := form.(*ast.StarExpr); address || !edit.IsNamed(k.TypeOf(form), "net/url", "Values") {
			s.Abandon()
		}
	}
	s.AddArg(s.call, key.expr())
	return true
}

// clientOf returns a pointer to the client that a shorthand uses, or "".
func (k *fixer) clientOf(s step) string {
	pkg := s.target().Pkg()
	if s.target().Signature().Recv() == nil {
		if pkg.Path() == "net/http" {
			return s.Qualifier(pkg) + "DefaultClient"
		}
		return s.Qualifier(pkg) + "NewClient()"
	}
	receiver := s.function().(*ast.SelectorExpr).X
	_, pointer := k.TypeOf(receiver).(*types.Pointer)
	switch {
	case !edit.IsNamed(k.TypeOf(receiver), pkg.Path(), "Client"):
		return ""
	case pointer:
		return s.Text(receiver)
	}
	return "&" + s.Text(receiver)
}
