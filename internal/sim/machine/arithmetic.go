package machine

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

func (m *Machine) unary(w *state.Path, op token.Token, v *value.Value, t *ir.Type) *value.Value {
	switch {
	case op == token.NOT:
		return value.Negate(v)
	case op == token.SUB && v.Kind == value.Float:
		return value.Derived(value.FloatOf(-v.Float), v)
	}
	return m.Binary(w, op, value.NumberOf(0), v, t)
}

// Binary returns a op b, whose type is t.
func (m *Machine) Binary(w *state.Path, op token.Token, a, b *value.Value, t *ir.Type) *value.Value {
	name := value.ID(op).With(a.ID).With(b.ID)
	if (a.Taint|b.Taint)&value.FromCounter != 0 {
		m.Mode.OnCount(op, a, b)
	}
	switch {
	case op.Precedence() == token.EQL.Precedence():
		return m.Compare(w, op, a, b)
	case t.Kind == ir.String:
		return value.Templated(a.Template()+b.Template(), name, a, b)
	case a.Kind == value.Number && b.Kind == value.Number:
		if a.Aspect == value.FailedStatus {
			w.Note().StatusTested = true
		}
		if n, ok := value.IntegerOp(op, a.Num, b.Num); ok {
			return value.Derived(value.NumberOf(n), a, b)
		}
	case a.Kind == value.Float && b.Kind == value.Float:
		return value.Derived(value.FloatOf(value.FloatOp(op, a.Float, b.Float)), a, b)
	case yieldsZero(op, a, b):
		return value.NumberOf(0).Tainted((a.Taint | b.Taint) & value.FromCounter)
	case op == token.ADD && b.Empty():
		return a.Inheriting(b.Provenance)
	}
	v := value.Derived(value.UnknownOf(name, t, 0), a, b)
	v.Approximate = false
	if op == token.ADD && a.Aspect == value.Rising && b.Kind == value.Number {
		v.Aspect, v.Float = value.Rising, a.Float+float64(b.Num)
	}
	return v
}

// yieldsZero reports whether one operand makes a op b zero, whatever the other is.
// A product with a random factor is left unknown, so that it still shows as jitter.
func yieldsZero(op token.Token, a, b *value.Value) bool {
	annuls := func(zero, other *value.Value) bool { return zero.Empty() && !other.DependsOn(value.FromRandom) }
	if op == token.MUL {
		return annuls(a, b) || annuls(b, a)
	}
	return op == token.SHL && a.Empty()
}

// Compare returns a op b, for a comparison operator. Every comparison is reduced to == or <, so that a condition has
// one ID however it is written.
func (m *Machine) Compare(w *state.Path, op token.Token, a, b *value.Value) *value.Value {
	switch op {
	case token.NEQ:
		return value.Negate(m.Compare(w, token.EQL, a, b))
	case token.GTR:
		return m.Compare(w, token.LSS, b, a)
	case token.GEQ:
		return value.Negate(m.Compare(w, token.LSS, a, b))
	case token.LEQ:
		return value.Negate(m.Compare(w, token.LSS, b, a))
	}
	if v := m.models.Compare(w, op, a, b); v != nil {
		return v
	}
	if result, known := value.CompareKnown(op, a, b); known {
		return value.TruthOf(result)
	}
	if op == token.LSS {
		return m.undecided(op, a, b)
	}
	if m.differs(w, a, b) || m.differs(w, b, a) {
		return value.False
	}
	if a.Kind == value.Truth {
		a, b = b, a
	}
	switch {
	case b.Kind == value.Truth && b.Num == 0:
		return value.Negate(a)
	case b.Kind == value.Truth:
		return a
	}
	return m.undecided(op, a, b)
}

// differs reports whether the path has found a to be less than b, or a is a fresh value and b is blank.
func (m *Machine) differs(w *state.Path, a, b *value.Value) bool {
	less := w.Condition.Get(lessID(a.ID, b.ID)) == state.WentTrue
	return less || m.models.IsRemembered(a) && value.IsBlank(b)
}

// IsNonZero reports whether a path has found an unknown count to be above zero.
func IsNonZero(w state.Path, count value.ID) bool {
	return w.Condition.Get(EqualID(count, zero.ID)) == state.WentFalse || isPositive(w, count)
}

var zero = value.NumberOf(0)

func isPositive(w state.Path, number value.ID) bool {
	return w.Condition.Get(lessID(zero.ID, number)) == state.WentTrue
}

// undecided returns the unknown condition a == b or a < b.
func (m *Machine) undecided(op token.Token, a, b *value.Value) *value.Value {
	m.Examined[a.ID], m.Examined[b.ID] = true, true
	v := value.UnknownOf(EqualID(a.ID, b.ID), value.NoType, a.Taint|b.Taint)
	if op == token.LSS {
		v.ID = lessID(a.ID, b.ID)
	}
	checksResult := v.DependsOn(value.FromResult) && (value.IsTrivial(a) || value.IsTrivial(b))
	checksShared := v.DependsOn(value.FromShared) && (value.IsBlank(a) || value.IsBlank(b))
	if checksResult || checksShared {
		v.Taint |= value.FromCheck
	}
	if quick, slow := a.Aspect == value.Elapsed, b.Aspect == value.Elapsed; op == token.LSS && quick != slow {
		m.Atoms[v.ID] = Atom{Taint: v.Taint, Pos: m.Pos(m.Top), Quick: quick, Slow: slow}
	}
	// Shared state may have changed since the last epoch. A shared integer is taken for a limit, which stays.
	ofIntegers := a.Type.Kind == ir.Int || b.Type.Kind == ir.Int
	if epoch := m.Mode.Epoch(); epoch != 0 && v.DependsOn(value.FromShared) && !ofIntegers {
		v.ID = v.ID.With(value.ID(epoch))
	}
	return v
}
