package probe

import (
	"cmp"
	"net/textproto"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// A request is what is known of an HTTP request.
type request struct {
	method, url, header, body *value
	context                   *value
	built                     place
	foreign                   bool // it was built out of sight
}

// The members of a request or a request builder that its type does not have.
const (
	urlMember     = hole + "url"
	contextMember = hole + "context"
	bodyMember    = "Body"
)

// prepare stands in for the calls that build a request or give it a key, and for those that wrap a reader.
func (m *machine) prepare(c *call) ([]outcome, bool) {
	w, entry, result := &c.world, c.entry, c.resultType()
	switch {
	case entry != nil && entry.Builds:
		return c.gives(m.newRequest(c), nilVal), true
	case entry != nil && entry.KeyFrom > 0:
		return m.attach(c, mark{name: c.short, val: c.arg(entry.KeyFrom), set: m.here()}), true
	case entry != nil && entry.Header > 0:
		if name, ok := c.arg(entry.Header).exact(); ok && m.isKeyName(name) {
			return m.attach(c, mark{name: name, val: c.arg(entry.Header + 1), set: m.here()}), true
		}
		return m.attach(c, append(m.scan(w, []*value{c.arg(entry.Header)}), m.marksInMetadata(c)...)...), true
	case entry != nil && entry.SetsBody > 0 && c.isMethod():
		m.store(w, inside(c.args[0], bodyMember, noType), c.arg(entry.SetsBody))
		return m.attach(c), true
	case c.reach == "" || c.reach == catalog.Remote || len(c.args) == 0:
		return nil, false
	case result.Base().Name == "Request" && c.args[0].typ.Base().Name == "Request" && c.option == nil && len(c.sig.Returns) <= 2:
		m.fillArguments(c, lineage{})
		if ctx := c.context(); ctx != nil && c.args[0].kind == ref {
			m.store(w, inside(c.args[0], contextMember, noType), ctx)
		}
		return c.gives([]*value{c.args[0], nilVal}[:len(c.sig.Returns)]...), true
	case c.args[0].aspect == answerBody && c.symbol() == "io.LimitReader":
		return c.gives(c.args[0].as(bodyStart)), true
	case !c.isMethod() && len(c.sig.Returns) == 1 && c.args[0].kind != null &&
		(result.Reader && c.paramType(0).Reader || c.paramType(0).Has("Write") && strings.HasPrefix(c.short, "New")):
		// A wrapper is as good as the reader or the writer that it wraps.
		return c.gives(c.args[0]), true
	}
	return nil, false
}

func (m *machine) newRequest(c *call) *value {
	w, entry, here := &c.world, c.entry, m.here()
	method := c.arg(entry.MethodArg)
	if entry.Method != "" {
		method = textOf(entry.Method)
	}
	header := m.alloc(w, c.name.with(1), noType, &value{kind: record, id: c.name.with(1), typ: noType})
	content := &value{kind: record, id: c.name, typ: c.resultType().Base(), rest: someValue(c.name.with(2), c.resultType().Base(), 0)}
	req := m.alloc(w, c.name, c.resultType(), content)
	content.fields = []field{
		{"Method", method, here}, {urlMember, c.arg(entry.URL), here}, {"Header", header, here}, {bodyMember, c.arg(entry.Body), here},
		{"Request", req, here}, {contextMember, cmp.Or(c.context(), nilVal), here},
	}
	return req
}

// attach makes marks travel in a call's receiver and in its result.
func (m *machine) attach(c *call, marks ...mark) []outcome {
	l := lineage{marks: marks}
	if c.isMethod() && refers(c.args[0].typ) {
		m.amend(&c.world, c.args[0], func(content *value) {
			content.marks = slices.DeleteFunc(slices.Clone(content.marks), func(old mark) bool {
				return slices.ContainsFunc(marks, func(m mark) bool { return m.name == old.name })
			})
			content.absorb(l)
		})
		if c.resultType().Symbol() == c.args[0].typ.Symbol() {
			return c.gives(c.args[0])
		}
	}
	l.absorb(m.deep(&c.world, c.args...))
	return c.gives(c.results(l, nilVal)...)
}

// callHeader runs the methods of http.Header and url.Values, which are maps.
func (m *machine) callHeader(c *call) *value {
	if c.callee.Name == "ParseTime" && c.args[0].empty() {
		return tupleOf(absent, parseError(c))
	}
	if owner, _, _ := strings.Cut(c.callee.Name, "."); owner != "Header" && owner != "Values" && owner != "MIMEHeader" || !c.isMethod() {
		return nil
	}
	w, header := &c.world, c.args[0]
	headerName := headerName
	if c.callee.Pkg == "net/url" {
		headerName = indexName
	}
	switch c.short {
	case "Set", "Add":
		m.store(w, inside(header, headerName(c.args[1]), noType), c.args[2])
		return nilVal
	case "Clone":
		return m.alloc(w, c.name, c.resultType(), m.load(w, header, noType))
	case "Get", "Values":
		content := m.load(w, header, noType)
		if m.observeHeader(c.args[1]) && content.aspect == failedAnswer && c.short == "Get" && m.current() != anyFailure {
			return textOf(m.trial.retryAfterHeader())
		}
		if content.aspect == failedAnswer {
			return someValue(content.id.with(c.args[1].id), c.resultType(), fromBody)
		}
		return content.member(headerName(c.args[1]), c.resultType())
	}
	return nil
}

func headerName(name *value) string {
	if s, ok := name.exact(); ok {
		return textproto.CanonicalMIMEHeaderKey(s)
	}
	return anyIndex
}

// observeHeader notes a look at the header in which a server says when to come back, and reports whether it is Retry-After itself.
func (m *machine) observeHeader(name *value) bool {
	s, ok := name.exact()
	if !ok || m.trial == nil || !retryAfterHeaders.In(s) {
		return false
	}
	m.trial.readsRetryAfter = true
	return strings.EqualFold(s, "Retry-After")
}

// requestOf returns the HTTP request that a call sends, or nil if it sends none.
func (m *machine) requestOf(c *call) *request {
	w, entry := &c.world, c.entry
	if c.effect() != catalog.HTTP && !isUnseenClient(c) {
		return nil
	}
	req := requestParam(c)
	if req != absent || entry == nil {
		get := func(name string) *value { return m.load(w, inside(req, name, noType), noType) }
		r := &request{method: get("Method"), url: get(urlMember), header: get("Header"), body: get(bodyMember), context: get(contextMember)}
		if f := m.load(w, req, noType).field(urlMember); f != nil {
			r.built = f.set
		} else {
			r.foreign = true
		}
		return r
	}
	r := &request{method: c.arg(entry.MethodArg), url: c.arg(entry.URL), header: nilVal, body: c.arg(entry.Body), context: nilVal}
	if entry.Method != "" {
		r.method = textOf(entry.Method)
	}
	if c.isMethod() && c.args[0].typ.Base().Name == "Request" {
		r.header, r.context = c.args[0], someValue(c.name, noType, 0)
		if f := m.load(w, c.args[0], noType).field(bodyMember); f != nil {
			r.body = f.val
		}
		r.foreign = c.args[0].from(fromParam) && !c.args[0].solid
	} else if r.body == absent && c.short == "PostForm" {
		r.body = c.arg(2)
	}
	return r
}

func requestParam(c *call) *value {
	return c.arg(1 + slices.IndexFunc(c.sig.Vars, func(v ir.Var) bool { return c.sig.Of(v.Type).Base().Name == "Request" }))
}

// isUnseenClient holds for an uncatalogued call that hands over a response as it came. An SDK's method
// for one resource returns a response too, but has read it, and has made an error of a failed one.
func isUnseenClient(c *call) bool {
	return c.entry == nil && c.reach == "" && c.resultType().Is("net/http", "Response") && len(c.sig.Returns) == 2 &&
		(c.callee == nil || c.body != nil || requestParam(c) != absent || requesters.Is(c.short) && !resourceServices.Ends(strings.TrimSuffix(c.callee.Name, c.short)))
}

// throughTransport sends a client's request through the user's own RoundTripper, if the client has one.
func (m *machine) throughTransport(c *call) ([]outcome, bool) {
	if c.effect() != catalog.HTTP || c.callee.Pkg != "net/http" || !strings.HasPrefix(c.callee.Name, "Client.") {
		return nil, false
	}
	transport, body := m.transportOf(&c.world, c.args[0])
	if body == nil || len(body.Retries) == 0 {
		return nil, false
	}
	req := c.arg(c.entry.Request)
	if req == absent {
		building := *c
		building.sig = &ir.Type{}
		req = m.newRequest(&building)
		c.world = building.world
	}
	through := *c
	through.knowledge, through.args = &knowledge{short: "RoundTrip", body: body}, []*value{transport, req}
	if !m.follows(&through) {
		return nil, false
	}
	return m.inline(&through)
}

func (m *machine) transportOf(w *world, client *value) (*value, *ir.Func) {
	if client.kind != ref || !client.typ.Is("net/http", "Client") {
		return nil, nil
	}
	transport := m.load(w, inside(client, "Transport", noType), noType)
	if t := transport.typ.Base(); transport.boxed {
		return transport, m.know(t.Pkg, t.Name+".RoundTrip", "").body
	}
	return nil, nil
}

func (m *machine) hasOwnTransport(w *world, client *value) bool {
	_, body := m.transportOf(w, client)
	return body != nil
}
