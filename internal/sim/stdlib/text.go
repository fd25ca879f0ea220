package stdlib

import (
	"net/url"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// callStrings runs the functions that put a text together from known parts.
func (m Model) callStrings(c *calls.Call) *value.Value {
	switch c.Target.Name {
	case "Join":
		parts, known := m.Elements(&c.Path, c.Args[0])
		if known && slices.ContainsFunc(parts, saysSomething) {
			return joined(c.ID, c.Args[1], parts...)
		}
	case "Replace", "ReplaceAll":
		n, counted := int64(-1), true
		if c.Short == "Replace" {
			n, counted = c.Args[3].Integer()
		}
		s, with := c.Args[0], c.Args[2]
		if old, exact := c.Args[1].Exact(); exact && old != "" && counted && saysSomething(s) {
			return value.Templated(strings.Replace(s.Str, old, with.Template(), int(n)), c.ID, s, with)
		}
	}
	return nil
}

// saysSomething holds for a text of which some part is known.
func saysSomething(v *value.Value) bool {
	return v.Kind == value.Text && strings.Trim(v.Str, value.Hole) != ""
}

func joined(name value.ID, separator *value.Value, parts ...*value.Value) *value.Value {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Template()
	}
	return value.Templated(strings.Join(texts, separator.Template()), name, append([]*value.Value{separator}, parts...)...)
}

// callURL keeps the known parts of a path through packages net/url and path. It never knows a URL exactly.
func (m Model) callURL(c *calls.Call) *value.Value {
	w := &c.Path
	switch c.Target.Name {
	case "Parse", "ParseRequestURI", "URL.Parse":
		if text := c.Arg(1); saysSomething(text) {
			return value.TupleOf(m.newURL(c, text), value.Nil)
		}
	case "URL.ResolveReference":
		if text := m.urlText(w, c.Arg(1)); text != nil {
			return m.newURL(c, text)
		}
	case "URL.String", "URL.RequestURI":
		return m.urlText(w, c.Args[0])
	case "Join":
		return m.joinedPath(c, nil)
	case "JoinPath":
		if text := m.joinedPath(c, c.Args[0]); text != nil {
			return value.TupleOf(text, value.Nil)
		}
	case "URL.JoinPath":
		if text := m.joinedPath(c, m.Load(w, value.Inside(c.Args[0], "Path", value.NoType), value.NoType)); text != nil {
			return m.newURL(c, text)
		}
	case "PathEscape":
		if word, exact := c.Args[0].Exact(); exact {
			return value.Derived(value.TextOf(url.PathEscape(word)), c.Args[0])
		}
	}
	return nil
}

// joinedPath returns a base, which may be nil, and the call's variadic arguments as one path, or nil if none is known.
func (m Model) joinedPath(c *calls.Call, base *value.Value) *value.Value {
	parts, known := m.Elements(&c.Path, c.Args[len(c.Args)-1])
	if base != nil {
		parts = append([]*value.Value{base}, parts...)
	}
	if !known || !slices.ContainsFunc(parts, saysSomething) {
		return nil
	}
	text := joined(c.ID, value.TextOf("/"), parts...)
	scheme, rest, found := strings.Cut(text.Str, "://")
	if found {
		rest = scheme + "://" + strings.ReplaceAll(rest, "//", "/")
	} else {
		rest = strings.ReplaceAll(text.Str, "//", "/")
	}
	return value.Templated(value.Hole+rest, c.ID, text)
}

// newURL returns a *url.URL with the path and the query of a text. The rest depends on the call's arguments.
func (m Model) newURL(c *calls.Call, text *value.Value) *value.Value {
	path, query, _ := strings.Cut(text.Template(), "?")
	if _, rest, absolute := strings.Cut(path, "://"); absolute {
		_, path, _ = strings.Cut(rest, "/")
		path = "/" + path
	}
	t := c.ResultType()
	rest := &value.Value{ID: c.ID.With(1), Type: t.Base(), Provenance: m.ProvenanceOf(&c.Path, c.Args...)}
	return m.Alloc(&c.Path, c.ID, t, &value.Value{Kind: value.Record, ID: c.ID, Type: t.Base(), Rest: rest, Fields: []value.Field{
		{Name: "Path", Value: value.Templated(value.Hole+strings.TrimLeft(path, value.Hole), text.ID.Named("path"), text)},
		{Name: "RawQuery", Value: value.Templated(query+value.Hole, text.ID.Named("query"), text)},
	}})
}

// urlText returns a *url.URL as text, or nil if nothing is known of its path.
func (m Model) urlText(w *state.Path, u *value.Value) *value.Value {
	if u.Kind == value.Null {
		return nil
	}
	content := m.Load(w, u, value.NoType)
	path, query := content.Member("Path", value.NoType), content.Member("RawQuery", value.NoType)
	if !saysSomething(path) {
		return nil
	}
	text := value.Hole + strings.TrimLeft(path.Str, value.Hole) + "?" + query.Template()
	return value.Templated(text, content.ID.Named("text")).Inheriting(m.ProvenanceOf(w, u))
}
