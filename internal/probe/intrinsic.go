package probe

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
)

// intrinsic runs the functions whose meaning the interpreter must know exactly, as it knows the language's.
func (m *machine) intrinsic(c *call) ([]outcome, bool) {
	if c.callee == nil {
		return m.cancel(c)
	}
	if c.isMethod() {
		if outcomes, ok := m.methodOfOutcome(c); ok {
			return outcomes, true
		}
	}
	var v *value
	switch c.callee.Pkg {
	case "errors", "github.com/pkg/errors", "github.com/cockroachdb/errors", "golang.org/x/xerrors":
		v = m.callErrors(c)
	case "google.golang.org/grpc/status":
		v = m.callStatus(c)
	case "fmt":
		v = m.callFmt(c)
	case "strings", "bytes":
		v = m.callStrings(c)
	case "strconv":
		v = parse(c)
	case "slices", "golang.org/x/exp/slices":
		return m.callSlices(c)
	case "cmp":
		if choices, _ := m.elements(&c.world, c.arg(1)); c.short == "Or" && len(choices) > 0 && choices[0].filled() {
			v = choices[0]
		}
	case "math", "math/bits":
		v = callMath(c)
	case "time":
		v = m.callTime(c)
	case "context":
		v = m.callContext(c)
	case "net/http", "net/url", "net/textproto":
		v = m.callHeader(c)
	}
	if v == nil {
		return nil, false
	}
	return c.gives(v), true
}

func (m *machine) callFmt(c *call) *value {
	switch c.short {
	case "Sprintf":
		v, _ := m.format(c, c.args[0], c.args[1])
		if strings.Contains(v.str, `":`) {
			return v.inheriting(lineage{marks: m.marksInText(v)}) // it is JSON, and may become a body
		}
		return v
	case "Errorf":
		message, wrapped := m.format(c, c.args[0], c.args[1])
		return m.newError(c, message, wrapped...)
	}
	return nil
}

// format prints as far as it can, and returns the operands of %w too.
func (m *machine) format(c *call, format, list *value) (printed *value, wrapped []*value) {
	args, known := m.elements(&c.world, list)
	if format.kind != text || !known {
		l := m.deep(&c.world, format, list)
		return templated(hole, c.name).inheriting(l), nil
	}
	var out strings.Builder
	used := []*value{format}
	for rest := format.str; ; {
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
			out.WriteString(hole)
			continue
		}
		part := m.printed(&c.world, arg)
		out.WriteString(part.template())
		used = append(used, part)
	}
	return templated(out.String(), c.name, append(used, args...)...), wrapped
}

// printed returns a value as text.
func (m *machine) printed(w *world, v *value) *value {
	switch {
	case v.aspect == sentinel:
		return textOf(m.message(v.pkg, v.str)).tainted(v.taint)
	case v.kind == text, v.kind == number:
		return v
	}
	out := templated(v.template(), v.id.with(4)).inheriting(m.deep(w, v))
	if out.from(fromFailure) && (v.kind == fault || v.typ.Error) {
		return out.as(errorText)
	}
	return out
}

func (m *machine) callStrings(c *call) *value {
	if c.isMethod() || len(c.args) == 0 {
		return nil
	}
	s := c.args[0]
	switch c.short {
	case "Contains", "HasPrefix", "HasSuffix", "EqualFold":
		return m.testText(&c.world, c.short, s, c.args[1])
	case "ToLower", "ToUpper", "TrimSpace":
		change := map[string]func(string) string{"ToLower": strings.ToLower, "ToUpper": strings.ToUpper, "TrimSpace": strings.TrimSpace}
		return templated(change[c.short](s.template()), s.id.named(c.short), s)
	case "TrimRight", "TrimLeft", "Trim", "TrimSuffix", "TrimPrefix":
		if _, exact := s.exact(); s.kind == text && (!exact || c.args[1].str == "/") {
			return s
		}
	}
	return nil
}

// parse reads a number or a duration from known text.
func parse(c *call) *value {
	if len(c.args) == 0 {
		return nil
	}
	if n, ok := c.args[0].integer(); ok && (c.short == "Itoa" || c.short == "FormatInt") {
		return derived(textOf(strconv.FormatInt(n, 10)), c.args[0])
	}
	s, ok := c.args[0].exact()
	if !ok {
		return nil
	}
	var v *value
	var err error
	switch c.short {
	case "Atoi", "ParseInt", "ParseUint":
		var n int64
		n, err = strconv.ParseInt(s, 10, 64)
		v = numberOf(n)
	case "ParseFloat":
		var f float64
		f, err = strconv.ParseFloat(s, 64)
		v = floatOf(f)
	case "ParseDuration":
		var d time.Duration
		d, err = time.ParseDuration(s)
		v = numberOf(int64(d))
	default:
		return nil
	}
	if err != nil {
		return tupleOf(v, parseError(c))
	}
	return tupleOf(v, nilVal)
}

func parseError(c *call) *value { return &value{kind: fault, id: c.name, typ: noType, str: hole} }

func (m *machine) callSlices(c *call) ([]outcome, bool) {
	if c.short != "Contains" && c.short != "ContainsFunc" {
		return nil, false
	}
	elements, known := m.elements(&c.world, c.args[0])
	if !known {
		return nil, false
	}
	found := no
	for _, element := range elements {
		var holds *value
		if c.short == "Contains" {
			holds = m.compare(&c.world, token.EQL, c.args[1], element)
		} else if outcomes := m.invoke(c, c.world, c.args[1], func(*ir.Type) *value { return element }); len(outcomes) == 1 {
			c.world, holds = outcomes[0].world, outcomes[0].result
		} else {
			return nil, false
		}
		found = either(found, holds)
	}
	return c.gives(found), true
}

// either returns a || b.
func either(a, b *value) *value {
	switch {
	case a.kind == truth && a.num != 0, b.kind == truth && b.num == 0:
		return a
	case a.kind == truth, b.kind == truth:
		return b
	}
	return someValue(a.id.with(b.id), noType, a.taint|b.taint)
}

func callMath(c *call) *value {
	if len(c.args) == 0 || slices.ContainsFunc(c.args, func(v *value) bool { return v.kind != float && v.kind != number }) {
		return nil
	}
	x := c.args[0]
	switch c.short {
	case "Pow":
		return derived(floatOf(math.Pow(x.float, c.args[1].float)), c.args...)
	case "Exp2":
		return derived(floatOf(math.Exp2(x.float)), x)
	case "Round":
		return derived(floatOf(math.Round(x.float)), x)
	case "Floor":
		return derived(floatOf(math.Floor(x.float)), x)
	case "Ceil":
		return derived(floatOf(math.Ceil(x.float)), x)
	case "Min", "Max":
		return extreme(c.name, c.short == "Min", c.args)
	case "Len", "Len64":
		return derived(numberOf(int64(bits.Len64(uint64(x.num)))), x)
	}
	return nil
}
