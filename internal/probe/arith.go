package probe

import (
	"cmp"
	"go/token"
	"math"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// derived returns a new value v with the lineage of the operands that it was computed from.
func derived(v *value, operands ...*value) *value {
	for _, operand := range operands {
		v.absorb(operand.lineage)
		v.rough = v.rough || operand.rough
	}
	return v
}

// truncate converts as the hardware does, which makes an overflow the least integer.
func truncate(f float64) int64 {
	if math.IsNaN(f) || math.Abs(f) >= math.MaxInt64 {
		return math.MinInt64
	}
	return int64(f)
}

func (m *machine) unary(w *world, op token.Token, v *value, t *ir.Type) *value {
	switch {
	case op == token.NOT:
		return negate(v)
	case op == token.SUB && v.kind == float:
		return derived(floatOf(-v.float), v)
	}
	return m.binary(w, op, numberOf(0), v, t)
}

func negate(v *value) *value {
	if v.kind == truth {
		return truthOf(v.num == 0)
	}
	v = v.clone()
	v.num ^= 1
	return v
}

// maxText is the length at which the known part of a string is cut off.
const maxText = 2000

func templated(s string, name id, operands ...*value) *value {
	if len(s) > maxText {
		s = s[:maxText] + hole
	}
	v := derived(textOf(s), operands...)
	v.rough = false
	if strings.Contains(s, hole) {
		v.id = name
	}
	for _, operand := range operands {
		if operand.aspect == errorText {
			v.aspect = errorText
		}
	}
	return v
}

func (m *machine) binary(w *world, op token.Token, a, b *value, t *ir.Type) *value {
	name := id(op).with(a.id).with(b.id)
	if m.trial != nil && m.trial.reckonings != nil && (a.taint|b.taint)&fromCounter != 0 {
		m.trial.reckonings[id(op).with(a.gist()).with(b.gist())] = true
	}
	switch {
	case op.Precedence() == token.EQL.Precedence():
		return m.compare(w, op, a, b)
	case t.Kind == ir.String:
		return templated(a.template()+b.template(), name, a, b)
	case a.kind == number && b.kind == number:
		if a.aspect == failedStatus {
			w.note().statusTested = true
		}
		if n, ok := integerOp(op, a.num, b.num); ok {
			return derived(numberOf(n), a, b)
		}
	case a.kind == float && b.kind == float:
		return derived(floatOf(floatOp(op, a.float, b.float)), a, b)
	case op == token.MUL && (a.empty() && !b.from(fromRandom) || b.empty() && !a.from(fromRandom)), op == token.SHL && a.empty():
		return numberOf(0).tainted((a.taint | b.taint) & fromCounter)
	case op == token.ADD && b.empty():
		return a.inheriting(b.lineage)
	}
	v := derived(someValue(name, t, 0), a, b)
	v.rough = false
	if op == token.ADD && a.aspect == rising && b.kind == number {
		v.aspect, v.float = rising, a.float+float64(b.num)
	}
	return v
}

func integerOp(op token.Token, a, b int64) (int64, bool) {
	switch op {
	case token.ADD:
		return a + b, true
	case token.SUB:
		return a - b, true
	case token.MUL:
		return a * b, true
	case token.AND:
		return a & b, true
	case token.OR:
		return a | b, true
	case token.XOR:
		return a ^ b, true
	case token.SHL:
		return a << uint64(b), true
	case token.SHR:
		return a >> uint64(b), true
	case token.QUO:
		return a / cmp.Or(b, 1), b != 0
	case token.REM:
		return a % cmp.Or(b, 1), b != 0
	}
	return 0, false
}

func floatOp(op token.Token, a, b float64) float64 {
	switch op {
	case token.ADD:
		return a + b
	case token.SUB:
		return a - b
	case token.MUL:
		return a * b
	}
	return a / b
}

// extreme returns the least or the greatest of some numbers.
func extreme(name id, least bool, values []*value) *value {
	best := values[0]
	for _, v := range values {
		if v.kind != number && v.kind != float {
			return derived(someValue(name, v.typ, 0), values...)
		}
		if less := v.num < best.num || v.float < best.float; less == least {
			best = v
		}
	}
	return derived(best.as(plain), values...)
}

func (m *machine) compare(w *world, op token.Token, a, b *value) *value {
	switch op {
	case token.NEQ:
		return negate(m.compare(w, token.EQL, a, b))
	case token.GTR:
		return m.compare(w, token.LSS, b, a)
	case token.GEQ:
		return negate(m.compare(w, token.LSS, a, b))
	case token.LEQ:
		return negate(m.compare(w, token.LSS, b, a))
	}
	m.observeUse(w, a, b)
	if v := m.compareOutcome(w, op, a, b); v != nil {
		return v
	}
	if result, known := compareKnown(op, a, b); known {
		return truthOf(result)
	}
	isLess := func(a, b *value) bool { return w.ways.get(id(token.LSS).with(a.id).with(b.id)) == wentTrue }
	if op == token.EQL && (isLess(a, b) || isLess(b, a) || m.wasFilledIn(a) && isBlank(b) || m.wasFilledIn(b) && isBlank(a)) {
		return no
	}
	if op == token.EQL && a.kind == truth {
		a, b = b, a
	}
	if op == token.EQL && b.kind == truth {
		if b.num == 0 {
			return negate(a)
		}
		return a
	}
	if op == token.EQL && a.id > b.id {
		a, b = b, a
	}
	m.examined[a.id], m.examined[b.id] = true, true
	v := someValue(id(op).with(a.id).with(b.id), noType, a.taint|b.taint)
	if v.from(fromResult) && (isTrivial(a) || isTrivial(b)) || v.from(fromShared) && (isBlank(a) || isBlank(b)) {
		v.taint |= fromCheck
	}
	if op == token.LSS && (a.aspect == elapsed) != (b.aspect == elapsed) {
		m.conditions[v.id] = condition{taint: v.taint, pos: m.pos(m.top), quick: a.aspect == elapsed, slow: b.aspect == elapsed}
	}
	if m.trial != nil && v.from(fromShared) && a.typ.Kind != ir.Int && b.typ.Kind != ir.Int {
		v.id = v.id.with(id(m.trial.pass))
	}
	return v
}

// isTrivial holds for what a result is compared with to see whether it is there at all.
func isTrivial(v *value) bool { return v.empty() || v.kind == number && v.num == 1 }

func isBlank(v *value) bool { return v.empty() && (v.kind == null || v.kind == text) }

func compareKnown(op token.Token, a, b *value) (result, known bool) {
	order := func(c int) (bool, bool) { return op == token.EQL && c == 0 || op == token.LSS && c < 0, true }
	x, xExact := a.exact()
	y, yExact := b.exact()
	switch {
	case a.kind == b.kind && (a.kind == number || a.kind == truth):
		// A rough pause that is held against its cap is as good as an exact one.
		if !a.rough && !b.rough || op == token.LSS && (a.from(fromCounter) || b.from(fromCounter)) {
			return order(cmp.Compare(a.num, b.num))
		}
	case a.kind == float && b.kind == float:
		if !a.rough && !b.rough {
			return order(cmp.Compare(a.float, b.float))
		}
	case a.aspect == rising && b.kind == number && float64(b.num) < a.float:
		return order(1)
	case b.aspect == rising && a.kind == number && float64(a.num) < b.float:
		return order(-1)
	case xExact && yExact:
		return order(cmp.Compare(x, y))
	case op != token.EQL:
	case a.kind == null && b.kind == null:
		return true, true
	case a.kind == null && b.notNil(), b.kind == null && a.notNil():
		return false, true
	case xExact && x == "" && b.filled(), yExact && y == "" && a.filled():
		return false, true
	case a.kind == ref && b.kind == ref && a.rest == nil && b.rest == nil:
		return a.id == b.id, true
	}
	return false, false
}

// filled reports whether a string is certainly not empty.
func (v *value) filled() bool {
	return v.solid && v.draw != nil || strings.Trim(v.str, hole) != "" && v.kind == text
}
