package models

import (
	"cmp"
	"net/textproto"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A request is what is known of an HTTP request.
type request struct {
	method, url, header, body *value.Value
	context                   *value.Value
	built                     value.Place
	foreign                   bool // it was built out of sight
}

// prepare stands in for the calls that build a request or give it a key, and for those that wrap a reader.
func (m *Interpreter) prepare(c *calls.Call) ([]machine.Outcome, bool) {
	w, entry, result := &c.Path, c.Entry, c.ResultType()
	switch {
	case entry != nil && entry.Builds:
		return c.Gives(m.newRequest(c), value.Nil), true
	case entry != nil && entry.KeyFrom > 0:
		return m.attach(c, value.KeyPart{Name: c.Short, Value: c.Arg(entry.KeyFrom), SetAt: m.Here()}), true
	case entry != nil && entry.Header > 0:
		if name, ok := c.Arg(entry.Header).Exact(); ok && m.IsKeyName(name) {
			return m.attach(c, value.KeyPart{Name: name, Value: c.Arg(entry.Header + 1), SetAt: m.Here()}), true
		}
		return m.attach(c, append(m.keysIn(w, []*value.Value{c.Arg(entry.Header)}), m.keysInMetadata(c)...)...), true
	case entry != nil && entry.SetsBody > 0 && c.IsMethod():
		m.store(w, value.Inside(c.Args[0], value.BodyMember, value.NoType), c.Arg(entry.SetsBody))
		return m.attach(c), true
	case c.Reach == "" || c.Reach == catalog.Remote || len(c.Args) == 0:
		return nil, false
	case result.Base().Name == "Request" && c.Args[0].Type.Base().Name == "Request" && c.Option == nil && len(c.Sig.Returns) <= 2:
		m.fillArguments(c, value.Provenance{})
		if ctx := c.Context(); ctx != nil && c.Args[0].Kind == value.Ref {
			m.store(w, value.Inside(c.Args[0], value.ContextMember, value.NoType), ctx)
		}
		return c.Gives([]*value.Value{c.Args[0], value.Nil}[:len(c.Sig.Returns)]...), true
	case c.Args[0].Aspect == value.ResponseBody && c.Symbol() == "io.LimitReader":
		return c.Gives(c.Args[0].WithAspect(value.BodyStart)), true
	case !c.IsMethod() && len(c.Sig.Returns) == 1 && c.Args[0].Kind != value.Null &&
		(result.Reader && c.ParamType(0).Reader || c.ParamType(0).Has("Write") && strings.HasPrefix(c.Short, "New")):
		// A wrapper is as good as the reader or the writer that it wraps.
		return c.Gives(c.Args[0]), true
	}
	return nil, false
}

func (m *Interpreter) newRequest(c *calls.Call) *value.Value {
	w, entry, here := &c.Path, c.Entry, m.Here()
	method := c.Arg(entry.MethodArg)
	if entry.Method != "" {
		method = value.TextOf(entry.Method)
	}
	header := m.Alloc(w, c.ID.With(1), value.NoType, &value.Value{Kind: value.Record, ID: c.ID.With(1), Type: value.NoType})
	content := &value.Value{Kind: value.Record, ID: c.ID, Type: c.ResultType().Base(), Rest: value.UnknownOf(c.ID.With(2), c.ResultType().Base(), 0)}
	req := m.Alloc(w, c.ID, c.ResultType(), content)
	content.Fields = []value.Field{
		{Name: "Method", Value: method, SetAt: here}, {Name: value.UrlMember, Value: c.Arg(entry.URL), SetAt: here}, {Name: "Header", Value: header, SetAt: here}, {Name: value.BodyMember, Value: c.Arg(entry.Body), SetAt: here},
		{Name: "Request", Value: req, SetAt: here}, {Name: value.ContextMember, Value: cmp.Or(c.Context(), value.Nil), SetAt: here},
	}
	return req
}

// attach makes marks travel in a call's receiver and in its result.
func (m *Interpreter) attach(c *calls.Call, marks ...value.KeyPart) []machine.Outcome {
	l := value.Provenance{Keys: marks}
	if c.IsMethod() && value.Refers(c.Args[0].Type) {
		m.Amend(&c.Path, c.Args[0], func(content *value.Value) {
			content.Keys = slices.DeleteFunc(slices.Clone(content.Keys), func(old value.KeyPart) bool {
				return slices.ContainsFunc(marks, func(m value.KeyPart) bool { return m.Name == old.Name })
			})
			content.Absorb(l)
		})
		if c.ResultType().Symbol() == c.Args[0].Type.Symbol() {
			return c.Gives(c.Args[0])
		}
	}
	l.Absorb(m.ProvenanceOf(&c.Path, c.Args...))
	return c.Gives(c.Results(l, value.Nil)...)
}

// callHeader runs the methods of http.Header and url.Values, which are maps.
func (m *Interpreter) callHeader(c *calls.Call) *value.Value {
	if c.Target.Name == "ParseTime" && c.Args[0].Empty() {
		return value.TupleOf(value.Absent, parseError(c))
	}
	if owner, _, _ := strings.Cut(c.Target.Name, "."); owner != "Header" && owner != "Values" && owner != "MIMEHeader" || !c.IsMethod() {
		return nil
	}
	w, header := &c.Path, c.Args[0]
	headerName := headerName
	if c.Target.Pkg == "net/url" {
		headerName = value.IndexName
	}
	switch c.Short {
	case "Set", "Add":
		m.store(w, value.Inside(header, headerName(c.Args[1]), value.NoType), c.Args[2])
		return value.Nil
	case "Clone":
		return m.Alloc(w, c.ID, c.ResultType(), m.Load(w, header, value.NoType))
	case "Get", "Values":
		content := m.Load(w, header, value.NoType)
		if m.observeHeader(c.Args[1]) && content.Aspect == value.FailedResponse && c.Short == "Get" && m.current() != scenario.AnyFailure {
			return value.TextOf(m.Scenario.RetryAfterHeader())
		}
		if content.Aspect == value.FailedResponse {
			return value.UnknownOf(content.ID.With(c.Args[1].ID), c.ResultType(), value.FromBody)
		}
		return content.Member(headerName(c.Args[1]), c.ResultType())
	}
	return nil
}

func headerName(name *value.Value) string {
	if s, ok := name.Exact(); ok {
		return textproto.CanonicalMIMEHeaderKey(s)
	}
	return value.AnyIndex
}

// observeHeader notes a look at the header in which a server says when to come back, and reports whether it is Retry-After itself.
func (m *Interpreter) observeHeader(name *value.Value) bool {
	s, ok := name.Exact()
	if !ok || !m.inTrial() || !guess.RetryAfterHeaders.In(s) {
		return false
	}
	m.Scenario.ReadsRetryAfter = true
	return strings.EqualFold(s, "Retry-After")
}

// requestOf returns the HTTP request that a call sends, or nil if it sends none.
func (m *Interpreter) requestOf(c *calls.Call) *request {
	w, entry := &c.Path, c.Entry
	if c.Effect() != catalog.HTTP && !isUnseenClient(c) {
		return nil
	}
	req := requestParam(c)
	if req != value.Absent || entry == nil {
		get := func(name string) *value.Value { return m.Load(w, value.Inside(req, name, value.NoType), value.NoType) }
		r := &request{method: get("Method"), url: get(value.UrlMember), header: get("Header"), body: get(value.BodyMember), context: get(value.ContextMember)}
		if f := m.Load(w, req, value.NoType).Field(value.UrlMember); f != nil {
			r.built = f.SetAt
		} else {
			r.foreign = true
		}
		return r
	}
	r := &request{method: c.Arg(entry.MethodArg), url: c.Arg(entry.URL), header: value.Nil, body: c.Arg(entry.Body), context: value.Nil}
	if entry.Method != "" {
		r.method = value.TextOf(entry.Method)
	}
	if c.IsMethod() && c.Args[0].Type.Base().Name == "Request" {
		r.header, r.context = c.Args[0], value.UnknownOf(c.ID, value.NoType, 0)
		if f := m.Load(w, c.Args[0], value.NoType).Field(value.BodyMember); f != nil {
			r.body = f.Value
		}
		r.foreign = c.Args[0].DependsOn(value.FromParam) && !c.Args[0].NonNil
	} else if r.body == value.Absent && c.Short == "PostForm" {
		r.body = c.Arg(2)
	}
	return r
}

func requestParam(c *calls.Call) *value.Value {
	return c.Arg(1 + slices.IndexFunc(c.Sig.Vars, func(v ir.Var) bool { return c.Sig.Of(v.Type).Base().Name == "Request" }))
}

// isUnseenClient holds for an uncatalogued call that hands over a response as it came. An SDK's method
// for one resource returns a response too, but has read it, and has made an error of a failed one.
func isUnseenClient(c *calls.Call) bool {
	return c.Entry == nil && c.Reach == "" && c.ResultType().Is("net/http", "Response") && len(c.Sig.Returns) == 2 &&
		(c.Target == nil || c.Body != nil || requestParam(c) != value.Absent || guess.Requesters.Is(c.Short) && !guess.ResourceServices.Ends(strings.TrimSuffix(c.Target.Name, c.Short)))
}

// throughTransport sends a client's request through the user's own RoundTripper, if the client has one.
func (m *Interpreter) throughTransport(c *calls.Call) ([]machine.Outcome, bool) {
	if c.Effect() != catalog.HTTP || c.Target.Pkg != "net/http" || !strings.HasPrefix(c.Target.Name, "Client.") {
		return nil, false
	}
	transport, body := m.transportOf(&c.Path, c.Args[0])
	if body == nil || len(body.Retries) == 0 {
		return nil, false
	}
	req := c.Arg(c.Entry.Request)
	if req == value.Absent {
		building := *c
		building.Sig = &ir.Type{}
		req = m.newRequest(&building)
		c.Path = building.Path
	}
	through := *c
	through.Callee, through.Args = &state.Callee{Short: "RoundTrip", Body: body}, []*value.Value{transport, req}
	if !m.follows(&through) {
		return nil, false
	}
	return m.inline(&through)
}

func (m *Interpreter) transportOf(w *state.Path, client *value.Value) (*value.Value, *ir.Func) {
	if client.Kind != value.Ref || !client.Type.Is("net/http", "Client") {
		return nil, nil
	}
	transport := m.Load(w, value.Inside(client, "Transport", value.NoType), value.NoType)
	if t := transport.Type.Base(); transport.Boxed {
		return transport, m.Know(t.Pkg, t.Name+".RoundTrip", "").Body
	}
	return nil, nil
}

func (m *Interpreter) hasOwnTransport(w *state.Path, client *value.Value) bool {
	_, body := m.transportOf(w, client)
	return body != nil
}
