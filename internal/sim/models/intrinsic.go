package models

import (
	"go/token"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/stdlib"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// intrinsic runs the functions whose meaning the interpreter must know exactly, as it knows the language's.
func (m *Interpreter) intrinsic(c *calls.Call) ([]machine.Outcome, bool) {
	if c.Target == nil {
		if outcomes, ok := m.std().Iterate(c); ok {
			return outcomes, true
		}
		return m.Cancel(c)
	}
	if c.IsMethod() {
		if outcomes, ok := m.methodOfOutcome(c); ok {
			return outcomes, true
		}
	}
	v := m.std().Call(c)
	if v != nil {
		return c.Gives(v), true
	}
	switch c.Target.Pkg {
	case "google.golang.org/grpc/status":
		v = m.CallStatus(c)
	case "fmt":
		v = m.callFmt(c)
	case "strings", "bytes":
		v = m.callStrings(c)
	case "regexp":
		v = m.CallRegexp(c)
	case "strconv":
		v = parse(c)
	case "golang.org/x/sync/errgroup":
		return m.callGroup(c)
	case "slices", "golang.org/x/exp/slices":
		return m.callSlices(c)
	case "cmp":
		if choices, _ := m.Elements(&c.Path, c.Arg(1)); c.Short == "Or" && len(choices) > 0 && choices[0].Filled() {
			v = choices[0]
		}
	case "math", "math/bits":
		v = callMath(c)
	case "time":
		if v = m.CallTime(c); c.Short == "ParseDuration" {
			v = parse(c)
		}
	case "context":
		v = m.CallContext(c)
	case "net/http", "net/url", "net/textproto":
		v = m.callHeader(c)
	default:
		if calls.IsErrorsPackage(c.Target.Pkg) {
			v = m.callErrors(c)
		}
	}
	if v == nil {
		return nil, false
	}
	return c.Gives(v), true
}

func (m *Interpreter) std() stdlib.Model { return stdlib.Model{Run: m.Run, Host: hooks{m}} }

// Store implements [stdlib.Host].
func (h hooks) Store(w *state.Path, addr, val *value.Value) { h.m.store(w, addr, val) }

// CallBack implements [stdlib.Host].
func (h hooks) CallBack(from *calls.Call, w state.Path, fn *value.Value, args []*value.Value) []machine.Outcome {
	return h.m.invoke(from, w, fn, func(*ir.Type) (next *value.Value) {
		if len(args) > 0 {
			next, args = args[0], args[1:]
		}
		return next
	})
}

func (m *Interpreter) callFmt(c *calls.Call) *value.Value {
	switch c.Short {
	case "Sprintf":
		v, _ := m.format(c, c.Args[0], c.Args[1])
		if strings.Contains(v.Str, `":`) {
			return v.Inheriting(value.Provenance{Keys: m.KeysInText(v)}) // it is JSON, and may become a body
		}
		return v
	case "Fprintf", "Fprint", "Fprintln":
		if m.isOwnObject(&c.Path, c.Args[0]) {
			printed := value.Templated(value.Hole, c.ID).Inheriting(m.ProvenanceOf(&c.Path, c.Args[1:]...))
			if c.Short == "Fprintf" {
				printed, _ = m.format(c, c.Args[1], c.Args[2])
			}
			m.std().Write(&c.Path, c.Args[0], printed.Inheriting(value.Provenance{Keys: m.KeysInText(printed)}))
		}
	case "Errorf":
		message, wrapped := m.format(c, c.Args[0], c.Args[1])
		return m.NewError(c, message, wrapped...)
	}
	return nil
}

// format prints as far as it can, and returns the operands of %w too.
func (m *Interpreter) format(c *calls.Call, format, list *value.Value) (printed *value.Value, wrapped []*value.Value) {
	args, known := m.Elements(&c.Path, list)
	if format.Kind != value.Text || !known {
		l := m.ProvenanceOf(&c.Path, format, list)
		return value.Templated(value.Hole, c.ID).Inheriting(l), nil
	}
	var out strings.Builder
	used := []*value.Value{format}
	for rest := format.Str; ; {
		before, after, found := strings.Cut(rest, "%")
		out.WriteString(before)
		end := strings.IndexFunc(after, func(r rune) bool { return unicode.IsLetter(r) || r == '%' })
		if !found || end < 0 {
			break
		}
		rest = after[end+1:]
		if after[end] == '%' || len(args) == 0 {
			continue
		}
		arg := args[0]
		args = args[1:]
		if after[end] == 'w' {
			wrapped = append(wrapped, arg)
		}
		if after[end] == 'T' {
			out.WriteString(value.Hole)
			continue
		}
		part := m.Printed(&c.Path, arg)
		out.WriteString(part.Template())
		used = append(used, part)
	}
	return value.Templated(out.String(), c.ID, append(used, args...)...), wrapped
}

var textChanges = map[string]func(string) string{
	"ToLower": strings.ToLower, "ToUpper": strings.ToUpper, "TrimSpace": strings.TrimSpace,
}

func (m *Interpreter) callStrings(c *calls.Call) *value.Value {
	if c.IsMethod() || len(c.Args) == 0 {
		return nil
	}
	s := c.Args[0]
	switch c.Short {
	case "Contains", "HasPrefix", "HasSuffix", "EqualFold":
		return m.TestText(&c.Path, c.Short, s, c.Args[1])
	case "ToLower", "ToUpper", "TrimSpace":
		return value.Templated(textChanges[c.Short](s.Template()), s.ID.Named(c.Short), s)
	case "TrimRight", "TrimLeft", "Trim", "TrimSuffix", "TrimPrefix":
		if _, exact := s.Exact(); s.Kind == value.Text && (!exact || c.Args[1].Str == "/") {
			return s
		}
	}
	return nil
}

// parse reads a number or a duration from known text.
func parse(c *calls.Call) *value.Value {
	if len(c.Args) == 0 {
		return nil
	}
	if n, ok := c.Args[0].Integer(); ok && (c.Short == "Itoa" || c.Short == "FormatInt") {
		return value.Derived(value.TextOf(strconv.FormatInt(n, 10)), c.Args[0])
	}
	s, ok := c.Args[0].Exact()
	if !ok {
		return nil
	}
	var v *value.Value
	var err error
	switch c.Short {
	case "Atoi", "ParseInt", "ParseUint":
		var n int64
		n, err = strconv.ParseInt(s, 10, 64)
		v = value.NumberOf(n)
	case "ParseFloat":
		var f float64
		f, err = strconv.ParseFloat(s, 64)
		v = value.FloatOf(f)
	case "ParseDuration":
		var d time.Duration
		d, err = time.ParseDuration(s)
		v = value.NumberOf(int64(d))
	default:
		return nil
	}
	if err != nil {
		return value.TupleOf(v, parseError(c))
	}
	return value.TupleOf(v, value.Nil)
}

func parseError(c *calls.Call) *value.Value {
	return &value.Value{Kind: value.ErrorValue, ID: c.ID, Type: value.NoType, Str: value.Hole}
}

func (m *Interpreter) callSlices(c *calls.Call) ([]machine.Outcome, bool) {
	if c.Short != "Contains" && c.Short != "ContainsFunc" {
		return nil, false
	}
	elements, known := m.Elements(&c.Path, c.Args[0])
	if !known {
		return nil, false
	}
	found := value.False
	for _, element := range elements {
		var holds *value.Value
		offer := func(*ir.Type) *value.Value { return element }
		if c.Short == "Contains" {
			holds = m.Compare(&c.Path, token.EQL, c.Args[1], element)
		} else if outcomes := m.invoke(c, c.Path, c.Args[1], offer); len(outcomes) == 1 {
			c.Path, holds = outcomes[0].Path, outcomes[0].Result
		} else {
			return nil, false
		}
		found = value.Either(found, holds)
	}
	return c.Gives(found), true
}

func callMath(c *calls.Call) *value.Value {
	isUnknown := func(v *value.Value) bool { return v.Kind != value.Float && v.Kind != value.Number }
	if len(c.Args) == 0 || slices.ContainsFunc(c.Args, isUnknown) {
		return nil
	}
	x := c.Args[0]
	switch c.Short {
	case "Pow":
		return value.Derived(value.FloatOf(math.Pow(x.Float, c.Args[1].Float)), c.Args...)
	case "Exp2":
		return value.Derived(value.FloatOf(math.Exp2(x.Float)), x)
	case "Round":
		return value.Derived(value.FloatOf(math.Round(x.Float)), x)
	case "Floor":
		return value.Derived(value.FloatOf(math.Floor(x.Float)), x)
	case "Ceil":
		return value.Derived(value.FloatOf(math.Ceil(x.Float)), x)
	case "Min", "Max":
		return value.Extreme(c.ID, c.Short == "Min", c.Args)
	case "Len", "Len64":
		return value.Derived(value.NumberOf(int64(bits.Len64(uint64(x.Num)))), x)
	}
	return nil
}
