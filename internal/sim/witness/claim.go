package witness

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A claim is what a test has found: "the status is not" and "401", "403". The zero value says nothing.
type claim struct {
	lead     string
	objects  []string
	excludes bool
}

// maxObjects is how many members of a stop list are named.
const maxObjects = 6

func (c *claim) add(other claim) {
	if !slices.Contains(c.objects, other.objects[0]) {
		c.objects = append(c.objects, other.objects[0])
	}
}

func (c claim) String() string {
	objects := c.objects
	if more := len(objects) - maxObjects; more > 1 {
		objects = append(objects[:maxObjects:maxObjects], fmt.Sprintf("%d others", more))
	}
	text := objects[len(objects)-1]
	if len(objects) > 1 {
		text = strings.Join(objects[:len(objects)-1], ", ") + " or " + text
	}
	return c.lead + " " + text
}

func identity(subject, object string, holds bool) claim {
	if holds {
		return claim{subject + " is", []string{object}, false}
	}
	return claim{subject + " is not", []string{object}, true}
}

func claimOf(e *state.Event) claim {
	switch e.Instr.Op {
	case ir.Return:
		return claim{}
	case ir.Binary:
		if isNilTest(e) {
			return claim{}
		}
		return comparison(token.Token(e.Instr.N), e.Operands[0], e.Operands[1], e.Holds)
	case ir.Assert:
		return hasType(e.Func.Type(e.Instr.Owner), e.Holds)
	}
	return call(e)
}

func isNilTest(e *state.Event) bool {
	return e.Instr.Op == ir.Binary && slices.ContainsFunc(e.Operands, func(v *value.Value) bool { return v.Kind == value.Null })
}

func hasType(t *ir.Type, holds bool) claim {
	if t.Base().Name == "" {
		return claim{}
	}
	return identity("the error", "of type "+t.Base().Name, holds)
}

func call(e *state.Event) claim {
	last := e.Operands[len(e.Operands)-1]
	text, isText := last.Exact()
	switch {
	case strings.HasSuffix(e.Symbol, "errors.Is") && last.Aspect == value.Sentinel:
		return identity("the error", last.Str, e.Holds)
	case strings.HasSuffix(e.Symbol, "errors.As"):
		return hasType(last.Type.Elem(), e.Holds)
	case e.Symbol == "strings.Contains" && isText && e.Holds:
		return claim{"the text contains", []string{strconv.Quote(text)}, false}
	case e.Symbol == "strings.Contains" && isText:
		return claim{"the text does not contain", []string{strconv.Quote(text)}, true}
	}
	name := e.Name
	if strings.Contains(name, "$") {
		name = ""
	}
	return claim{cmp.Or(name, "the predicate") + " returns", []string{strconv.FormatBool(e.Holds)}, false}
}

// relations words each ordering when it does not hold, and when it does.
var relations = map[token.Token][2]string{
	token.LSS: {"at least", "below"}, token.GEQ: {"below", "at least"},
	token.GTR: {"at most", "above"}, token.LEQ: {"above", "at most"},
}

var mirrored = map[token.Token]token.Token{
	token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

func comparison(op token.Token, a, b *value.Value, holds bool) claim {
	if b.DependsOn(value.FromFailure) || a.Aspect == value.Sentinel && b.Aspect != value.Sentinel {
		a, b, op = b, a, cmp.Or(mirrored[op], op)
	}
	var subject, object string
	switch text, isText := b.Exact(); {
	case b.Aspect == value.Sentinel:
		subject, object = "the error", b.Str
	case a.Aspect == value.FailedCode && b.Kind == value.Number && b.Num >= 0 && int(b.Num) < len(catalog.Codes):
		subject, object = "the code", catalog.Codes[b.Num]
	case a.Aspect == value.FailedStatus && a.Num != 0 && b.Kind == value.Number:
		subject, object = "the status", b.Template()
	case isText && text != "":
		subject, object = "the code", strconv.Quote(text)
	default:
		return claim{}
	}
	relation, orders := relations[op]
	switch {
	case !orders:
		return identity(subject, object, holds == (op == token.EQL))
	case holds:
		return identity(subject, relation[1]+" "+object, true)
	}
	return identity(subject, relation[0]+" "+object, true)
}
