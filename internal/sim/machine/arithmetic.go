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
	case op == token.MUL && (a.Empty() && !b.DependsOn(value.FromRandom) || b.Empty() && !a.DependsOn(value.FromRandom)), op == token.SHL && a.Empty():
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
	isLess := func(a, b *value.Value) bool {
		return w.Condition.Get(value.ID(token.LSS).With(a.ID).With(b.ID)) == state.WentTrue
	}
	if op == token.EQL && (isLess(a, b) || isLess(b, a) || m.models.IsRemembered(a) && value.IsBlank(b) || m.models.IsRemembered(b) && value.IsBlank(a)) {
		return value.False
	}
	if op == token.EQL && a.Kind == value.Truth {
		a, b = b, a
	}
	if op == token.EQL && b.Kind == value.Truth {
		if b.Num == 0 {
			return value.Negate(a)
		}
		return a
	}
	if op == token.EQL && a.ID > b.ID {
		a, b = b, a
	}
	m.Examined[a.ID], m.Examined[b.ID] = true, true
	v := value.UnknownOf(value.ID(op).With(a.ID).With(b.ID), value.NoType, a.Taint|b.Taint)
	if v.DependsOn(value.FromResult) && (value.IsTrivial(a) || value.IsTrivial(b)) || v.DependsOn(value.FromShared) && (value.IsBlank(a) || value.IsBlank(b)) {
		v.Taint |= value.FromCheck
	}
	if op == token.LSS && (a.Aspect == value.Elapsed) != (b.Aspect == value.Elapsed) {
		m.Atoms[v.ID] = Atom{Taint: v.Taint, Pos: m.Pos(m.Top), Quick: a.Aspect == value.Elapsed, Slow: b.Aspect == value.Elapsed}
	}
	if epoch := m.Mode.Epoch(); epoch != 0 && v.DependsOn(value.FromShared) && a.Type.Kind != ir.Int && b.Type.Kind != ir.Int {
		v.ID = v.ID.With(value.ID(epoch))
	}
	return v
}
