package value

import (
	"cmp"
	"go/token"
	"math"
	"strings"
)

// Truncate converts as the hardware does, which makes an overflow the least integer.
func Truncate(f float64) int64 {
	if math.IsNaN(f) || math.Abs(f) >= math.MaxInt64 {
		return math.MinInt64
	}
	return int64(f)
}

// Negate returns !v. An unknown keeps its ID, so that a branch on it decides v too.
func Negate(v *Value) *Value {
	if v.Kind == Truth {
		return TruthOf(v.Num == 0)
	}
	v = v.Clone()
	v.Num ^= 1
	return v
}

// Either returns a || b.
func Either(a, b *Value) *Value {
	switch {
	case a.Kind == Truth && a.Num != 0, b.Kind == Truth && b.Num == 0:
		return a
	case a.Kind == Truth, b.Kind == Truth:
		return b
	}
	return UnknownOf(a.ID.With(b.ID), NoType, a.Taint|b.Taint)
}

// Both returns a && b.
func Both(a, b *Value) *Value { return Negate(Either(Negate(a), Negate(b))) }

// maxText is the length at which the known part of a string is cut off.
const maxText = 2000

// Templated returns the string s, which is computed from the operands. If s has holes, name is its ID.
func Templated(s string, name ID, operands ...*Value) *Value {
	if len(s) > maxText {
		s = s[:maxText] + Hole
	}
	v := Derived(TextOf(s), operands...)
	v.Approximate = false
	if strings.Contains(s, Hole) {
		v.ID = name
	}
	for _, operand := range operands {
		if operand.Aspect == ErrorText {
			v.Aspect = ErrorText
		}
	}
	return v
}

// IntegerOp returns a op b. It reports false for a division by zero, and for an operator that is not modelled.
func IntegerOp(op token.Token, a, b int64) (int64, bool) {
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

// FloatOp returns a op b, for one of + - * /.
func FloatOp(op token.Token, a, b float64) float64 {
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

// Extreme returns the least or the greatest of some numbers.
func Extreme(name ID, least bool, values []*Value) *Value {
	best := values[0]
	for _, v := range values {
		if v.Kind != Number && v.Kind != Float {
			return Derived(UnknownOf(name, v.Type, 0), values...)
		}
		if less := v.Num < best.Num || v.Float < best.Float; less == least {
			best = v
		}
	}
	return Derived(best.WithAspect(Plain), values...)
}

// CompareKnown returns a == b or a < b, if the values decide it.
func CompareKnown(op token.Token, a, b *Value) (result, known bool) {
	order := func(c int) (bool, bool) { return op == token.EQL && c == 0 || op == token.LSS && c < 0, true }
	x, xExact := a.Exact()
	y, yExact := b.Exact()
	switch {
	case a.Kind == b.Kind && (a.Kind == Number || a.Kind == Truth):
		// An approximate pause that is held against its cap is as good as an exact one.
		againstCap := op == token.LSS && (a.Taint|b.Taint)&FromCounter != 0
		if !a.Approximate && !b.Approximate || againstCap {
			return order(cmp.Compare(a.Num, b.Num))
		}
	case a.Kind == Float && b.Kind == Float:
		if !a.Approximate && !b.Approximate {
			return order(cmp.Compare(a.Float, b.Float))
		}
	case a.IsPositive() && b.Kind == Number && b.Num <= 0 && !b.Approximate:
		return order(1)
	case b.IsPositive() && a.Kind == Number && a.Num <= 0 && !a.Approximate:
		return order(-1)
	case a.Aspect == Rising && b.Kind == Number && float64(b.Num) < a.Float:
		return order(1)
	case b.Aspect == Rising && a.Kind == Number && float64(a.Num) < b.Float:
		return order(-1)
	case xExact && yExact:
		return order(cmp.Compare(x, y))
	case op != token.EQL:
	case a.Kind == Null && b.Kind == Null:
		return true, true
	case a.Kind == Null && b.IsNonNil(), b.Kind == Null && a.IsNonNil():
		return false, true
	case xExact && x == "" && b.Filled(), yExact && y == "" && a.Filled():
		return false, true
	case a.Kind == Ref && b.Kind == Ref && a.Rest == nil && b.Rest == nil:
		return a.ID == b.ID, true
	}
	return false, false
}

// IsTrivial reports whether v is what a result is compared with to see whether it is there at all.
func IsTrivial(v *Value) bool { return v.Empty() || v.Kind == Number && v.Num == 1 }

// IsBlank reports whether v is nil or the empty string.
func IsBlank(v *Value) bool { return v.Empty() && (v.Kind == Null || v.Kind == Text) }
