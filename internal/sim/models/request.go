package models

import (
	"cmp"
	"net/textproto"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// prepare stands in for the calls that build a request or give it a key, and for those that wrap a reader.
func (m *Interpreter) prepare(c *calls.Call) ([]machine.Outcome, bool) {
	w, entry, result := &c.Path, c.Entry, c.ResultType()
	switch {
	case entry != nil && entry.Builds:
		return c.Gives(m.newRequest(c, result), value.Nil), true
	case entry != nil && entry.KeyFrom > 0:
		return m.attach(c, value.KeyPart{Name: c.Short, Value: c.Arg(entry.KeyFrom), SetAt: m.Here()}), true
	case entry != nil && entry.Header > 0:
		if name, ok := c.Arg(entry.Header).Exact(); ok && m.IsKeyName(name) {
			return m.attach(c, value.KeyPart{Name: name, Value: c.Arg(entry.Header + 1), SetAt: m.Here()}), true
		}
		return m.attach(c, append(m.KeysIn(w, []*value.Value{c.Arg(entry.Header)}), m.KeysInMetadata(c)...)...), true
	case entry != nil && entry.SetsBody > 0 && c.IsMethod():
		m.store(w, value.Inside(c.Args[0], value.BodyMember, value.NoType), c.Arg(entry.SetsBody))
		return m.attach(c), true
	case c.Reach == "" || c.Reach == catalog.Remote || len(c.Args) == 0:
		return nil, false
	case c.Option == nil && len(c.Sig.Returns) <= 2 && m.IsRequestType(result) && m.IsRequestType(c.Args[0].Type):
		m.fillArguments(c, value.Provenance{})
		if ctx := c.Context(); ctx != nil && c.Args[0].Kind == value.Ref {
			m.store(w, value.Inside(c.Args[0], value.ContextMember, value.NoType), ctx)
		}
		return c.Gives([]*value.Value{c.Args[0], value.Nil}[:len(c.Sig.Returns)]...), true
	case c.Args[0].Aspect == value.ResponseBody && c.Symbol() == "io.LimitReader":
		return c.Gives(c.Args[0].WithAspect(value.BodyStart)), true
	case !c.IsMethod() && len(c.Sig.Returns) == 1 && c.Args[0].Kind != value.Null && m.wrapsStream(c):
		// A wrapper is as good as the reader or the writer that it wraps.
		return c.Gives(c.Args[0]), true
	}
	return nil, false
}

// wrapsStream holds for a function that puts a reader around a reader, or an encoder on a writer.
func (m *Interpreter) wrapsStream(c *calls.Call) bool {
	inner := c.ParamType(0)
	return inner.Reader && c.ResultType().Reader || inner.Has("Write") && m.byName(c, m.Guess.WriterWrapper(c.Short))
}

// newRequest returns the request that a call builds, as a value of the given type.
func (m *Interpreter) newRequest(c *calls.Call, pointer *ir.Type) *value.Value {
	w, entry, here := &c.Path, c.Entry, m.Here()
	method := c.Arg(entry.MethodArg)
	if entry.Method != "" {
		method = value.TextOf(entry.Method)
	}
	header := m.Alloc(w, c.ID.With(1), headerOf(pointer), &value.Value{Kind: value.Record, ID: c.ID.With(1), Type: value.NoType})
	t := pointer.Base()
	content := &value.Value{Kind: value.Record, ID: c.ID, Type: t, Rest: value.UnknownOf(c.ID.With(2), t, 0)}
	req := m.Alloc(w, c.ID, pointer, content)
	content.Fields = []value.Field{
		{Name: "Method", Value: method, SetAt: here},
		{Name: value.UrlMember, Value: c.Arg(entry.URL), SetAt: here},
		{Name: "Header", Value: header, SetAt: here},
		{Name: value.BodyMember, Value: c.Arg(entry.Body), SetAt: here},
		{Name: "Request", Value: req, SetAt: here},
		{Name: value.ContextMember, Value: cmp.Or(c.Context(), value.Nil), SetAt: here},
	}
	return req
}

// headerOf returns the type of a request's Header.
func headerOf(request *ir.Type) *ir.Type {
	if t := request.Base().Member("Header"); t.Kind == ir.Map {
		return t
	}
	return value.NoType
}

// attach makes keys travel in a call's receiver and in its result.
func (m *Interpreter) attach(c *calls.Call, keys ...value.KeyPart) []machine.Outcome {
	l := value.Provenance{Keys: keys}
	if c.IsMethod() && value.Refers(c.Args[0].Type) {
		m.Amend(&c.Path, c.Args[0], func(content *value.Value) {
			content.Keys = slices.DeleteFunc(slices.Clone(content.Keys), func(old value.KeyPart) bool {
				return slices.ContainsFunc(keys, func(k value.KeyPart) bool { return k.Name == old.Name })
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
	owner, _, _ := strings.Cut(c.Target.Name, ".")
	if owner != "Header" && owner != "Values" && owner != "MIMEHeader" || !c.IsMethod() {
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
	case "Del":
		if name := headerName(c.Args[1]); name != value.AnyIndex && m.Load(w, header, value.NoType).Field(name) != nil {
			m.Assign(w, value.Inside(header, name, value.NoType), value.TextOf(""))
		}
		return value.Nil
	case "Clone":
		return m.Alloc(w, c.ID, c.ResultType(), m.Load(w, header, value.NoType))
	case "Get", "Values":
		content := m.Load(w, header, value.NoType)
		failed := content.Aspect == value.FailedResponse
		if m.observeHeader(c.Args[1]) && failed && c.Short == "Get" && !m.Scenario.IsOpen() {
			return value.TextOf(m.Scenario.RetryAfterHeader())
		}
		if failed {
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

// observeHeader notes a look at the header in which a server says when to come back,
// and reports whether it is Retry-After itself.
func (m *Interpreter) observeHeader(name *value.Value) bool {
	s, ok := name.Exact()
	if !ok || !m.inTrial() {
		return false
	}
	standard := strings.EqualFold(s, "Retry-After")
	if standard || m.Guessed(m.Guess.RetryAfterHeader(s)) {
		m.Scenario.NoteRetryAfter()
	}
	return standard
}
